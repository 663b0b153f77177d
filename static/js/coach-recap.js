// Shows the advice that this phone received next to the hand's result on the scorepad.

import { loadHandState } from "./advice_store.js";

function renderRecaps() {
  for (const recap of document.querySelectorAll(".recap")) {
    const { advised } = loadHandState(recap.dataset.recap);
    recap.hidden = !advised;
    recap.querySelector("b").textContent = advised ?? "";
  }
}

document.addEventListener("pad:render", renderRecaps);
renderRecaps();
