// Keeps the summaries of the rules form current: each row's value, and the selected preset.

const form = document.getElementById("rules").closest("form");

function showRowValue(row) {
  const choice = row.querySelector(":checked");
  const text = choice.value === "other" ? row.querySelector(".other-value").value : choice.nextElementSibling.textContent;
  row.querySelector(".row-value").textContent = text;
}

form.addEventListener("input", ({ target }) => {
  if (target.value === "other") target.closest(".rule")?.querySelector(".other-value").focus();
  const row = target.closest(".rule-row");
  if (!row) return;
  showRowValue(row);
  if (!target.closest(".rule")) return;
  // The server wrote these for the rules as they were before this change.
  for (const preset of form.querySelectorAll("[name=use_preset]")) preset.ariaPressed = "false";
  for (const group of form.querySelectorAll(".row-group")) {
    if (group.contains(row)) group.querySelector(":scope > summary .hint")?.remove();
  }
});

for (const preset of form.querySelectorAll("[name=use_preset][aria-pressed=true]")) {
  preset.parentElement.scrollLeft = preset.offsetLeft - preset.parentElement.clientWidth / 3;
}
