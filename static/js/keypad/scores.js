// Totals of unsaved hands, from the table of presenters/score_table.py and the config's limits.

import { formatCellPath, HandModel, parseCellPath, sum, VERBS } from "./hand_model.js";

/**
 * Return { firstNumber, lines, standings, winner } from the first hand that `entries` change, or
 * null if the server's totals stand. `tables` maps URLs to the tables that have loaded.
 */
export function scoreUnsavedHands(state, hands, entries, tables) {
  const paths = entries.flatMap(({ changes }) => changes).filter(({ cell }) => cell !== "by_side").map(({ cell }) => parseCellPath(cell));
  if (paths.some(({ field }) => !VERBS[field] && field !== "adjustments")) return null;
  const firstIndex = hands.findIndex(({ id }) => paths.some(({ handId }) => handId === id));
  const firstHand = hands[firstIndex];
  if (!firstHand?.start) return null;
  const result = { firstNumber: firstHand.number, lines: [], standings: firstHand.start, winner: null };
  for (const hand of hands.slice(firstIndex)) {
    if (hand.phase) break;
    const table = tables.get(getTableUrl(state, hand));
    const scores = result.standings.map((standing, side) => table && lookUpScore(table, hand, side, standing));
    if (!scores.every(Boolean)) return null;
    result.lines.push({ hand, scores });
    result.standings = scores;
    result.winner ??= predictWinner(hand, scores);
  }
  return result.lines.length || !new HandModel(state.config, state.cells, firstHand).phase ? result : null;
}

function getTableUrl({ urls, cells, upcomingHandId }, hand) {
  const cell = formatCellPath(hand.id, "adjustments");
  if (!hand.cells[cell]) return urls.scoreTable;
  return hand.id === upcomingHandId && hand.cells[cell] === cells[cell] && urls.adjustedScoreTable;
}

/** Return the side's items and points with its new standing, or null if `table` has no such row. */
function lookUpScore(table, hand, side, standing) {
  const { trickCount, limits } = hand.config;
  const bids = hand.hasBids ? hand.listSideSlots("bids", side).map(({ value }) => hand.getBid(value)) : [];
  const counts = hand.listSideSlots("tricks", side).map(({ value }) => value);
  if (!bids.every(Boolean) || sum(counts) < table.minTricks[side]) return null;
  let key = bids.length === 2 ? bids[0].tricks + bids[1].tricks : (bids[0]?.value ?? "");
  let row = sum(counts);
  let order = [0, 1];
  if (bids.length === 2 && bids.some(({ splitsSide }) => splitsSide)) {
    if (!bids[0].splitsSide) order = [1, 0];
    key = order.map((index) => bids[index].value).join("+");
    // The rows form a triangle: each trick of the partner leaves one count fewer for the nil.
    const [nilCount, partnerCount] = order.map((index) => counts[index]);
    row = (partnerCount * (2 * trickCount + 3 - partnerCount)) / 2 + nilCount;
  }
  const columns = (table.sides[side] ?? table.sides[0])[key];
  if (columns?.newBags[row] === undefined) return null;
  const bagCount = standing.bags + columns.newBags[row];
  const [penalties, bags, warning] = table.bags[bagCount] ?? [[], bagCount, ""];
  const items = [...columns.items.map((column) => column[row]), ...penalties]
    .filter(Boolean)
    .map((index) => table.items[index])
    .map(([label, points, playerIndex]) => [label, points, order[playerIndex] ?? null]);
  const points = sum(items.map((item) => item[1]));
  const score = standing.score + points;
  const setCounts = standing.setCounts.map((count, index) =>
    columns.isSet[row] ? count + 1 : limits.sets[index].isStreak ? 0 : count,
  );
  const isOut =
    standing.isOut ||
    score <= (limits.floor ?? -Infinity) ||
    setCounts.some((count, index) => count >= limits.sets[index].count);
  return { items, points, score, bags, warning, setCounts, isOut, winsGame: columns.winsGame[row] };
}

/** Return the side that appears to have won, or null. Only the server ends a game. */
function predictWinner({ config: { limits }, number }, scores) {
  const outrightWinner = scores.findIndex(({ winsGame }) => winsGame);
  if (outrightWinner >= 0) return outrightWinner;
  const remaining = scores.filter(({ isOut }) => !isOut);
  const [first, second] = (remaining.length ? remaining : scores).toSorted((a, b) => b.score - a.score);
  const isOver = remaining.length < scores.length || first.score >= limits.target || number >= (limits.hands ?? Infinity);
  return isOver && first.score !== second?.score ? scores.indexOf(first) : null;
}
