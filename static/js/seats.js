// Tapping a recent player's name puts it in the first empty seat.

const recentPlayers = document.getElementById("recent-players");
const { form } = recentPlayers.closest("fieldset");

const listVisibleInputs = () => [...form.querySelectorAll(".seat > input")].filter((input) => input.offsetParent);

function updateSuggestions() {
  const seatedNames = listVisibleInputs().map(({ value }) => value.trim());
  for (const button of recentPlayers.children) button.hidden = seatedNames.includes(button.textContent);
  recentPlayers.hidden = seatedNames.every(Boolean);
}

for (const button of recentPlayers.children) {
  button.onclick = () => {
    listVisibleInputs().find(({ value }) => !value.trim()).value = button.textContent;
    updateSuggestions();
  };
}
form.addEventListener("input", updateSuggestions);
updateSuggestions();
