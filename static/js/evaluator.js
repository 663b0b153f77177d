// Keeps the evaluator page in sync with its form. The server parses, counts and advises.

import { loadHandState, updateHandState } from "./advice_store.js";
import { RequestError, requestJson, sendRequest } from "./http.js";
import { setOwnPlayer } from "./own_player.js";
import { parsePage, swapElements } from "./swap.js";

const TOO_MANY_REQUESTS = 429;
const MAX_ATTEMPTS = 4;
const POLL_INTERVAL_MS = 1000;
const ADVICE_TIMEOUT_MS = 20000; // the first advice also fits the hand model
const NETWORK_ERROR = "No connection. Your cards are still here: try again.";

const getElement = (id) => document.getElementById(id);
const getState = () => getElement("advice-state").dataset;
const form = getElement("evaluator");
const { hand, shown, seen } = form.elements;
const gameUrl = form.elements.game && document.querySelector(".back-link").href;

let latestRequest = new AbortController();
let keptHand = null; // the last stored hand: {recapKey, body, advised}

/** Replace the hand with `text`, in any notation that can be typed, and show the advice. */
export async function setHand(text) {
  hand.value = text;
  if (await refreshFromText()) scrollToAnswer();
}

// Resolves to true if the page now matches the form. A later call cancels an earlier one.
async function refresh() {
  latestRequest.abort();
  const { signal } = (latestRequest = new AbortController());
  const isTyped = hand.value !== shown.value;
  if (seen && loadHandState(getRecapKey()).hasSeenCards) seen.value = form.elements.player.value;
  const values = new FormData(form);
  getElement("answer").ariaBusy = true;
  try {
    const page = await fetchPage(`${form.action}?${new URLSearchParams(values)}&coach=1`, signal);
    if (signal.aborted) return false;
    const hasNewerInput = swapKeepingInput(page, values);
    syncHandInputs(page, isTyped);
    getElement("picker").open ||= page.getElementById("picker").open;
    getElement("answer").ariaBusy = false;
    recordState();
    return hasNewerInput ? refresh() : true;
  } catch {
    if (!signal.aborted) showRetryButton();
    return false;
  }
}

function refreshFromText() {
  shown.value = `not ${hand.value}`; // the server reads the text only if it differs from `shown`
  return refresh();
}

async function fetchPage(url, signal, attemptsLeft = MAX_ATTEMPTS) {
  const response = await sendRequest(url, { signal, timeoutMs: ADVICE_TIMEOUT_MS });
  if (response.status === TOO_MANY_REQUESTS && attemptsLeft > 1) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    return fetchPage(url, signal, attemptsLeft - 1);
  }
  const page = await parsePage(response);
  if (page.getElementById("evaluator")) return page;
  if (gameUrl && response.status < 500) location.replace(gameUrl); // the hand is over
  throw new RequestError(response.status);
}

// Swaps in `page`, which was rendered for `sentValues`. Returns whether a replaced field had been
// edited since, in which case its value is restored.
function swapKeepingInput(page, sentValues) {
  const field = document.activeElement;
  const { name, value, selectionStart, selectionEnd } = field;
  swapElements(page);
  const replacement = document.activeElement;
  if (field.isConnected || !field.matches("input:not([type=radio], [type=checkbox])")) return false;
  if (replacement.name !== name) return false;
  replacement.value = value;
  if (selectionStart !== null) replacement.setSelectionRange(selectionStart, selectionEnd);
  return value !== sentValues.get(name);
}

// The keys and the text box hold the same hand. The one that was used last is the source.
function syncHandInputs(page, isTyped) {
  const sources = page.querySelectorAll("#keys input");
  getElement("keys").querySelectorAll("input").forEach((input, index) => {
    input.toggleAttribute("data-implied", "implied" in sources[index].dataset);
    if (isTyped) input.checked = sources[index].checked;
  });
  if (!isTyped) hand.value = shown.value = page.querySelector("textarea[name=hand]").value;
}

function recordState() {
  const { url, recapKey, advised, hasCards } = getState();
  if (url) history.replaceState(null, "", url);
  if (!recapKey) return;
  if (advised) updateHandState(recapKey, { advised });
  if (hasCards) updateHandState(recapKey, { hasSeenCards: true });
  syncKeptHand();
}

// The key of the selected player, who may differ from the one that the page was rendered for.
function getRecapKey() {
  return getState().recapKey.replace(/\d+$/, form.elements.player.value);
}

function scrollToAnswer() {
  if (document.querySelector(".answer")) getElement("result").scrollIntoView();
}

function showError(message, control) {
  document.querySelector("#answer .error")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "error", textContent: message });
  control.before(notice);
}

function showRetryButton() {
  const button = Object.assign(document.createElement("button"), { textContent: "Try again" });
  getElement("answer").replaceChildren(getElement("advice-state"), button);
  getElement("answer").ariaBusy = false;
  showError(NETWORK_ERROR, button);
}

hand.addEventListener("input", refreshFromText);

form.addEventListener("change", async ({ target }) => {
  if (target === hand) return;
  if (target.name === "player") setOwnPlayer(target.labels[0].textContent);
  const isKey = target.closest("#keys");
  if (isKey) shown.value = hand.value;
  // Scroll only when the hand becomes complete, so that the keys stay put during corrections.
  const hadAnswer = document.querySelector(".answer .fan");
  if ((await refresh()) && isKey && !hadAnswer) scrollToAnswer();
});

form.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-card]");
  if (!key) return;
  const checkbox = form.querySelector(`[name=card][value="${key.dataset.card}"]`);
  checkbox.click();
  key.ariaPressed = checkbox.checked;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  hand.blur();
  if (await refresh()) scrollToAnswer();
});

// In a game

// Other players bid while the cards are entered, and the advice must follow.
async function pollGame() {
  const stateUrl = !document.hidden && getElement("advice-state")?.dataset.stateUrl;
  const isIdle = getElement("answer")?.ariaBusy !== "true";
  const hasChanged = stateUrl && isIdle && (await requestJson(stateUrl).catch(({ status }) => status));
  if (hasChanged) await refresh();
  setTimeout(pollGame, POLL_INTERVAL_MS);
}

function buildBody({ name, value }) {
  return new URLSearchParams([...new FormData(getElement("enter")), [name, value]]);
}

function describeError(error) {
  return error.status ? error.message : NETWORK_ERROR;
}

// Posted by script, since a failed form submission would discard the page and its cards.
async function enterBid(button) {
  const options = { method: "POST", body: buildBody(button), redirect: "manual", headers: { Accept: "application/json" } };
  try {
    const response = await sendRequest(button.form.action, options);
    if (response.type === "opaqueredirect") location.assign(gameUrl);
    else showError((await response.json()).error, button);
  } catch {
    showError(NETWORK_ERROR, button); // the bid may have been stored, and a retry is idempotent
  }
}

async function postKeptHand(button, body, isKept) {
  const copy = new URLSearchParams(body);
  if (!isKept) copy.set("hand", "");
  await requestJson(button.formAction, { method: "POST", body: copy });
}

async function setKept(button, isKept) {
  const { recapKey, advised } = getState();
  const body = buildBody(button);
  button.ariaChecked = isKept;
  try {
    await postKeptHand(button, body, isKept);
    keptHand = isKept ? { recapKey, body, advised } : null;
    updateHandState(recapKey, { isKept });
  } catch (error) {
    showError(describeError(error), getElement("keep") ?? button);
  }
  getElement("keep")?.setAttribute("aria-checked", Boolean(loadHandState(getState().recapKey).isKept));
}

// Stores a kept hand again if its cards, its advice or its player have changed.
async function syncKeptHand() {
  const button = getElement("keep");
  const { recapKey, advised } = getState();
  if (!button) return;
  if (keptHand && keptHand.recapKey !== recapKey) {
    await postKeptHand(button, keptHand.body, false).catch(() => null);
    updateHandState(keptHand.recapKey, { isKept: false });
    return setKept(button, true);
  }
  button.ariaChecked = Boolean(loadHandState(recapKey).isKept);
  const isStored = keptHand?.advised === advised && `${keptHand?.body}` === `${buildBody(button)}`;
  if (loadHandState(recapKey).isKept && advised && !isStored) await setKept(button, true);
}

if (gameUrl) {
  getElement("enter")?.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (getElement("answer").ariaBusy === "true") return; // the button shows outdated advice
    if (button.id === "keep") setKept(button, button.ariaChecked !== "true");
    else enterBid(button);
  });
  setTimeout(pollGame, POLL_INTERVAL_MS);
  // The phone is passed on, and Back must not show the previous player's cards.
  addEventListener("pagehide", () => document.querySelector("main").remove());
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

history.scrollRestoration = "manual"; // a reload closes the picker, so the answer is at the top
if (getState().isPending) refresh();
