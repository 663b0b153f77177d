// Keeps a table's page current, and counts its timer down. `#table-state` says when to ask:
// `data-due-ms` until the server's next action, and `data-interval-ms` between polls, if any.

import { loadSwap, showError } from "./swap-forms.js";

const MIN_DELAY_MS = 100;
const RETRY_MS = 1000;
const WARNING_SECONDS = 5;

let dueAt, pollTimeout, pollRequest;
let isPaused = false;
let hasPollFailed = false;

const getState = () => document.getElementById("table-state");

function readDueTime() {
  dueAt = performance.now() + Number(getState()?.dataset.dueMs ?? Infinity);
  renderTimer();
}

function renderTimer() {
  const timer = document.querySelector("[role=timer]");
  if (!timer) return;
  const seconds = Math.max(Math.ceil((dueAt - performance.now()) / 1000), 0);
  timer.textContent = seconds;
  timer.classList.toggle("negative", seconds <= WARNING_SECONDS);
}

function cancelPoll() {
  clearTimeout(pollTimeout);
  pollRequest?.abort();
}

function schedulePoll(delayMs) {
  cancelPoll();
  if (!getState() || isPaused || document.hidden) return;
  const intervalMs = Number(getState().dataset.intervalMs || Infinity);
  delayMs ??= Math.max(Math.min(intervalMs, dueAt - performance.now()), MIN_DELAY_MS);
  if (delayMs < Infinity) pollTimeout = setTimeout(poll, delayMs);
}

async function poll() {
  const { signal } = (pollRequest = new AbortController());
  const error = await loadSwap(getState().dataset.pollUrl, `#${getState().parentElement.id}`, { signal }).catch(
    () => "No connection. Reconnecting…",
  );
  if (signal.aborted) return;
  if (error || hasPollFailed) showError(error);
  hasPollFailed = Boolean(error);
  schedulePoll(error ? RETRY_MS : undefined);
}

function setPaused(value) {
  isPaused = value;
  schedulePoll();
}

// The share sheet exists only over https, which is how a distant friend connects.
const shareButton = document.getElementById("share-link");
if (shareButton && navigator.share) {
  shareButton.hidden = false;
  shareButton.addEventListener("click", () => navigator.share({ url: shareButton.value }).catch(() => {}));
}

// A poll's response must not overtake that of a move.
document.addEventListener("swap:submit", () => setPaused(true));
document.addEventListener("swap:settled", () => setPaused(false));
document.addEventListener("swap:complete", readDueTime);
document.addEventListener("visibilitychange", () => schedulePoll(0));
// Back shows a stored copy of the page, from which the table may have moved on.
const isRestored = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
setInterval(renderTimer, 250);
readDueTime();
schedulePoll(isRestored ? 0 : undefined);
