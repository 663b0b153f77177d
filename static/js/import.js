// The import pages: checks an upload's size, polls for parse progress, and keeps the Import button
// true to the form.

import { requestJson } from "./http.js";

const POLL_INTERVAL_MS = 300;
const form = document.querySelector("form[data-progress]");
const progressBar = form.querySelector("progress");
const fileInput = form.querySelector("[type=file]");
const importButton = form.querySelector("[name=import]");
let pollTimer;

fileInput?.addEventListener("change", () => {
  const maxBytes = Number(fileInput.dataset.maxBytes);
  const isTooLarge = fileInput.files[0]?.size > maxBytes;
  fileInput.setCustomValidity(isTooLarge ? `A file is at most ${maxBytes / 1e6} MB. Split it in two.` : "");
  fileInput.reportValidity();
});

form.addEventListener("input", ({ target }) => {
  if (!importButton) return;
  if (target.name.startsWith("game-")) {
    updateImportCount();
  } else {
    // The games on the page no longer follow from the options, so they must be previewed again.
    importButton.hidden = true;
    form.querySelector("#preview-button").classList.add("primary");
  }
});

form.addEventListener("submit", () => {
  if (!progressBar) return;
  progressBar.hidden = false;
  pollTimer ??= setInterval(showProgress, POLL_INTERVAL_MS);
});

// The back/forward cache may restore this page with its state.
addEventListener("pagehide", () => {
  pollTimer = clearInterval(pollTimer);
  if (progressBar) progressBar.hidden = true;
});

function updateImportCount() {
  let count = Number(importButton.dataset.count);
  for (const input of form.querySelectorAll("[name^=game-][value=import]")) {
    count += input.checked - input.defaultChecked;
  }
  importButton.textContent = count ? `Import ${count} game${count === 1 ? "" : "s"}` : "Done";
}

async function showProgress() {
  const progress = await requestJson(form.dataset.progress).catch(() => null);
  if (progress?.read) progressBar.value = progress.read;
}
