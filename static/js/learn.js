// Opens the topic that the URL's fragment points to, and prints the rules card.

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const topic = target?.closest("details");
  if (!topic) return;
  topic.open = true;
  target.scrollIntoView();
}

revealTarget();
addEventListener("hashchange", revealTarget);
document.getElementById("print")?.addEventListener("click", () => print());
