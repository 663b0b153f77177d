// The scorepad's controller. A tap goes to the outbox, and is displayed and scored at once.

import { requestJson } from "../http.js";
import { getOwnPlayer, setOwnPlayer } from "../own_player.js";
import { DoubleTapFilter, RemoteEchoFilter } from "./duplicate_taps.js";
import { buildLocalGame, formatUndoLabel, parseCellPath, VERBS } from "./hand_model.js";
import * as outbox from "./outbox.js";
import { askChoice, findKey, getElement, renderPage } from "./render.js";
import { scoreUnsavedHands } from "./scores.js";
import { SyncClient } from "./sync.js";

const RESULT_MS = 3000;
const MIN_ENDING_MS = 7000;
const MAX_KEYS_PER_SIDE = 15;
const OFFLINE_REMARK = "That has to wait until the connection is back.";
const ACCESS_ERRORS = {
  401: "This phone’s link no longer works. Ask for a new invite.",
  403: "This phone can only watch now. Ask for a new invite.",
  404: "This game was deleted.",
};

const client = new SyncClient(JSON.parse(getElement("state").textContent), () => {
  render();
  if (!client.error) isRestored = false;
});
const { game } = client.state;
const { mode, adviceUrl } = getElement("keypad").dataset;
const isScoring = mode === "scoring";
const scoreTables = new Map();
const doubleTapFilter = new DoubleTapFilter();
const remoteEchoFilter = new RemoteEchoFilter();
const flashMessages = [...document.querySelectorAll("main > .notice")];

let knownNextGameId = client.state.nextGame?.id;
let isRestored = performance.getEntriesByType("navigation")[0]?.type === "back_forward"; // until the first poll
let lastInPlayTime = -Infinity;
let isLeaving = false;
let rejectionHandlers; // undefined until requested, null while loading
let lastHandId = null;
let selection = null; // a seat tapped out of turn, with the hand as it was then
let result = null; // the hand whose result replaces the keys
let isPlayingOn = false; // past a predicted win
let remark = flashMessages.map((message) => message.textContent).join(" ");

/** The request starts in a later task, so that it does not delay the new totals. */
function update() {
  render();
  setTimeout(() => client.sync());
}

function showRemark(text) {
  remark = text;
  render();
}

/** An entry has a snapshot of its hand, to be displayed in a conflict. */
function submitEntry(entry, hand) {
  outbox.putEntry(game, { ...entry, seating: hand?.config.seating, hand: hand?.withChanges(entry.changes).snapshot });
  selection = null;
  remoteEchoFilter.reset();
  update();
}

async function pressKey(hand, slot, key) {
  const echo = !selection && remoteEchoFilter.findEcho(key.value, performance.now());
  if (echo && echo.field === slot.field) {
    const action = `${VERBS[slot.field]} ${key.label}`;
    return showRemark(`Already entered: ${echo.name} ${action}. Tap again if ${slot.name} ${action} too.`);
  }
  if (key.violation && !(await askChoice(key.violation, [{ label: "Record it anyway" }]))) return;
  if (key.choices) {
    key = await askChoice(`${hand.config.sides[slot.side].name}: how many?`, key.choices);
    slot = hand.getSlot("bids", slot.side);
  } else if (key.splitsSide && slot.seats.length > 1) {
    const partnerSlots = slot.seats.map((seat) => hand.getSlot("bids", slot.side, seat));
    slot = await askChoice(`Who bids ${key.label.toLowerCase()}?`, partnerSlots);
  }
  if (!key || !slot) return;
  const { changes, filledSlot, finishesHand } = hand.enterValue(slot, key.value);
  if (finishesHand) showResult(hand.id, filledSlot);
  remark = "";
  if (changes.length) submitEntry({ changes }, hand);
  else selectSeat();
}

function undoEntry(entry, hands) {
  const changes = entry.changes.map(({ cell, seen, value }) => ({ cell, seen: value, value: seen }));
  const { handId } = parseCellPath(changes[0]?.cell ?? "");
  remark = `Took back: ${entry.label ?? formatUndoLabel(client.state.config, entry)}`;
  result = lastHandId = null;
  submitEntry({ undoes: entry.id, changes }, hands.find(({ id }) => id === handId));
}

async function resolveConflict(choice) {
  if (choice.question) choice = await askChoice(choice.question, choice.choices);
  if (!choice) return;
  const { removed, added } = choice;
  added.forEach((entry, index) => outbox.putEntry(game, { ...entry, turn: removed[0].turn + index / added.length }));
  outbox.removeEntries(removed);
  client.rejection = null;
  remoteEchoFilter.reset();
  update();
}

function selectSeat(hand, field, seat) {
  selection = hand && { hand, field, seat };
  render();
}

function showResult(handId, filledSlot) {
  const shownResult = (result = { handId, filledSlot });
  setTimeout(() => result === shownResult && hideResult(), RESULT_MS);
}

function hideResult() {
  result = null;
  render();
}

/** A table that fails to load is requested again after the next successful poll. */
function loadScoreTables({ scoreTable, adjustedScoreTable }) {
  for (const url of [scoreTable, adjustedScoreTable]) {
    if (!url || scoreTables.has(url)) continue;
    scoreTables.set(url, null);
    requestJson(url, { timeoutMs: 30_000 }).then(
      (table) => {
        scoreTables.set(url, table);
        render();
      },
      () => scoreTables.delete(url),
    );
  }
}

/** The query string permits a retry: a browser remembers a failed import by its URL. */
async function loadRejectionHandlers() {
  if (rejectionHandlers !== undefined) return;
  rejectionHandlers = null;
  const imports = ["conflict", "held_entries"].map((name) => import(`./${name}.js?${Date.now()}`));
  rejectionHandlers = await Promise.all(imports).then((modules) => Object.assign({}, ...modules), () => {});
  if (rejectionHandlers) render();
}

/** A page that was opened on an earlier game, or restored by Back, stays there. The large view never does. */
function followNextGame({ nextGame, mustFollow, html }) {
  if (isRestored || !nextGame) knownNextGameId = nextGame?.id;
  if (!nextGame || isLeaving || (html.ending && performance.now() - lastInPlayTime < MIN_ENDING_MS)) return;
  isLeaving = nextGame.id !== knownNextGameId || mustFollow || mode === "large";
  if (isLeaving) setTimeout(() => location.assign(mode === "large" ? nextGame.largeView : nextGame.page), nextGame.delayMs);
}

function render() {
  const { state, error } = client;
  if (isScoring && client.rejection && !error) loadRejectionHandlers();
  const { entries, notice } = rejectionHandlers?.holdLaterHands(client) ?? { entries: isScoring ? outbox.listEntries(game) : [] };
  const { rejection } = client;
  const isRejected = rejection && rejection.entry.id === entries[0]?.id;
  const conflict = isRejected && rejectionHandlers?.describeConflict(state, entries, rejection);
  if (conflict?.automaticChoice) return resolveConflict(conflict.automaticChoice);
  const { cells, undoEntries, hands, currentHand } = buildLocalGame(state, entries);
  const unsaved = isRejected ? null : scoreUnsavedHands(state, hands, entries, scoreTables);
  const accessError = ACCESS_ERRORS[error?.status] ?? (isScoring && !state.canScore && ACCESS_ERRORS[403]);

  if (isScoring && !error) loadScoreTables(state.urls);
  if (!entries.length && !notice) followNextGame(state);
  if (remark === OFFLINE_REMARK && !client.isOffline) remark = "";
  if (!state.html.ending && !state.nextGame) lastInPlayTime = performance.now();
  if (state.lastResult) localStorage.setItem("has-scored", "true");
  if (lastHandId !== currentHand?.id) {
    if (!result && lastHandId && lastHandId === state.lastResult?.handId) showResult(lastHandId);
    lastHandId = currentHand?.id;
    selection = null;
  }
  remoteEchoFilter.observe(currentHand, performance.now());

  const outboxText = describeEntries(notice ? outbox.listEntries(game) : entries);
  const offlineAdvice = isScoring ? "Play on: taps are kept on this phone." : "The score may be behind.";
  let screen;
  if (accessError) screen = { prompt: "Not connected", panel: { heading: accessError, text: outboxText } };
  else if (conflict) screen = { prompt: "Not saved", panel: { ...conflict, onChoice: resolveConflict } };
  else screen = buildScreen(hands, currentHand, entries, unsaved);
  renderPage({
    state,
    unsaved,
    remark,
    connection: error && !accessError ? `${error.message} ${outboxText || offlineAdvice}` : notice,
    showsTerms: !localStorage.getItem("has-scored"),
    onUndo: undoEntries.length && !conflict && !accessError && (() => undoEntry(undoEntries.at(-1), hands)),
    onKey: isScoring && pressKey,
    ...screen,
  });
  document.dispatchEvent(new CustomEvent("pad:render", { detail: { game, cells } }));
}

function buildScreen(hands, currentHand, entries, unsaved) {
  const { html, config } = client.state;
  const winner = config.sides[unsaved?.winner]?.name;
  const winText = winner && `Looks like a win for ${winner}.`;
  const finishedHand = hands.find((hand) => hand.id === result?.handId && !hand.phase);
  if (!winner) isPlayingOn = false;
  if (finishedHand) return buildResultScreen(finishedHand, entries, unsaved, winText);
  if (html.ending && !entries.some(({ undoes }) => undoes)) return { prompt: "Game over", isOver: true };
  if (winner && !isPlayingOn) {
    const onChoice = () => {
      isPlayingOn = true;
      render();
    };
    const text = "The game ends once the last hand is saved.";
    return { prompt: "Not saved yet", panel: { heading: winText, text, choices: [{ label: "Keep scoring" }], onChoice } };
  }
  return currentHand ? buildEntryScreen(currentHand) : { prompt: "Reconnect to continue", panel: {} };
}

function buildEntryScreen(currentHand) {
  const hand = selection?.hand ?? currentHand;
  const field = selection?.field ?? hand.phase;
  const slot = selection ? hand.findSeatSlot(field, selection.seat) : hand.listEmptySlots(field)[0];
  const onSeat = isScoring && ((seat) => selectSeat(currentHand, currentHand.phase, seat));
  const screen = { hand: currentHand, keyHand: hand, activeSlots: [slot], onSeat };
  if (field === "bids") return { ...screen, help: hand.cells.coach && buildHelpLink(hand, slot) };
  const { sides, trickCount } = hand.config;
  const isBySide = hand.cells.by_side;
  if (sides[0].seats.length > 1) {
    const toggleCounting = () => submitEntry({ changes: [{ cell: "by_side", seen: isBySide, value: !isBySide }] });
    screen.tool = { label: isBySide ? "Count by player" : "Count by team", onClick: toggleCounting };
    if (isBySide && trickCount < MAX_KEYS_PER_SIDE) {
      screen.activeSlots = sides.map((_, side) => (side === slot.side ? slot : hand.findNextTrickSlot(side)));
    }
  }
  if (selection && hand.hasBids) {
    screen.tool = { label: "Change bid", onClick: () => selectSeat(currentHand, "bids", selection.seat) };
  }
  return screen;
}

/** The link is for the selected seat, else for this phone's player until they bid, else for the next bidder. */
function buildHelpLink(hand, slot) {
  const players = hand.config.seats.map(({ name }, seat) => ({ name, href: `${adviceUrl}&seat=${seat}`, seat }));
  const ownPlayer = players.find(({ name }) => name === getOwnPlayer());
  const isOwnBidOpen = ownPlayer && hand.findSeatSlot("bids", ownPlayer.seat).value === null;
  const player = players[selection?.seat ?? (isOwnBidOpen ? ownPlayer.seat : slot.seats[0])];
  async function onClick(event) {
    if (selection) setOwnPlayer(player.name);
    if (selection || ownPlayer || client.isOffline) return;
    event.preventDefault();
    const choice = await askChoice("Which player are you?", players);
    if (!choice) return;
    setOwnPlayer(choice.name);
    location.assign(choice.href);
  }
  return { name: selection || ownPlayer ? player.name : "me", href: player.href, onClick };
}

function buildResultScreen(hand, entries, unsaved, winText) {
  const { lastResult } = client.state;
  const filledSlot = result.filledSlot && hand.findSeatSlot("tricks", result.filledSlot.seats[0]);
  const isSaved = lastResult?.handId === hand.id && !entries.some((entry) => entry.hand?.id === hand.id);
  const scores = isSaved ? lastResult.scores : unsaved?.lines.find((line) => line.hand === hand)?.scores;
  const heading = filledSlot ? `${filledSlot.name} took the other ${filledSlot.value}` : `Hand ${hand.number} is scored`;
  const text = scores ? !isPlayingOn && winText : "This hand is scored once it is saved.";
  return { hand, filledSlot, onNext: hideResult, isLastHand: !!(client.state.html.ending || winText), panel: { heading, text, scores } };
}

function describeEntries(entries) {
  const numbers = [...new Set(entries.map(({ hand }) => hand?.number).filter(Boolean))];
  const range = numbers.length > 1 ? `hands ${Math.min(...numbers)}–${Math.max(...numbers)}` : `hand ${numbers[0]}`;
  return numbers.length ? `Kept on this phone, not saved yet: ${range}.` : "";
}

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, repeat }) => {
  if (isScoring && !(ctrlKey || metaKey || altKey || repeat)) findKey(key)?.click();
});

// A click with no `detail` comes from a keyboard or from this listener.
function filterTap(event) {
  for (const row of document.querySelectorAll(".sheet [open]")) row.open = false;
  getElement("scores").scrollTo(0, 0);
  const key = event.target.closest("button");
  if (!event.detail || !key) return;
  event.stopPropagation();
  const taps = doubleTapFilter.filter({ key, time: event.timeStamp, x: event.clientX, y: event.clientY });
  for (const tap of taps) if (!getElement("keys").hidden) tap.key.click();
}
getElement("keys").addEventListener("click", filterTap, true);

// Over plain http this page cannot be reopened without the server, so navigation is blocked.
for (const [type, selector] of [["click", "a"], ["submit", "form[action]"]]) {
  document.addEventListener(type, (event) => {
    if (!client.isOffline || !event.target.closest(selector)) return;
    event.preventDefault();
    showRemark(OFFLINE_REMARK);
  });
}

// An expanded hand could otherwise be out of view, behind the keys.
getElement("scores").addEventListener("click", ({ target }) => {
  const row = target.closest("summary")?.parentElement;
  if (row && !row.open) requestAnimationFrame(() => row.lastElementChild.scrollIntoView({ block: "nearest" }));
});

for (const message of flashMessages) message.remove();
addEventListener("pageshow", ({ persisted }) => persisted && ([isRestored, isLeaving] = [true, false]));
update();
if (isSecureContext) import("./offline.js").then(({ cachePage }) => cachePage(isScoring ? [client.state.urls.scoreTable] : []));
