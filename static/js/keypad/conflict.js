// The ways to resolve an entry that the server rejected. Each replaces entries in the outbox.

import { buildLocalGame, formatCellPath, HandModel, parseCellPath, VERBS } from "./hand_model.js";

/**
 * Return { text, rows, choices, automaticChoice } for the outbox's `entries`, the first of
 * which was rejected. A choice has either `removed` and `added` entries, or a `question` and `choices`.
 */
export function describeConflict(state, entries, { entry, error, code }) {
  const { config, cells } = state;
  // A hand is resolved as a whole.
  const handEntries = entries.filter(({ id, hand }) => id === entry.id || (hand && hand.id === entry.hand?.id));
  const snapshot = handEntries.at(-1).hand;
  if (!snapshot || handEntries.every(({ undoes }) => undoes)) {
    return { text: `That could not be undone. ${error}`, choices: [{ label: "OK", removed: handEntries, added: [] }] };
  }

  const [savedHand, localHand] = [cells, snapshot.cells].map((version) => new HandModel(config, version, snapshot));
  const savedHands = buildLocalGame(state, []).hands.filter(({ id }) => id >= snapshot.id);
  const laterEntries = entries.filter(({ hand }) => hand?.id >= snapshot.id);
  const localHands = [...new Map(laterEntries.map(({ hand }) => [hand.id, hand])).values()]
    .map((hand) => new HandModel(config, hand.cells, hand))
    .filter(hasValues);
  const createChoice = (label, values) => ({ label, removed: handEntries, added: buildEntries([savedHand], [values]) });

  if (code === "hand-removed") {
    // Each value is sent as new, so that the server still detects a conflict in the later hands.
    const emptyHands = savedHands.map((hand) => new HandModel(config, {}, hand));
    const added = buildEntries(emptyHands, localHands.map(({ values }) => values));
    return {
      text: `Another phone threw out hand ${snapshot.number}. Is this phone’s the new deal?`,
      rows: listDifferences(savedHand, localHand),
      choices: [createChoice("Discard this phone’s", {}), { label: "Keep it", removed: laterEntries, added }],
    };
  }

  const useLocal = createChoice("Use this phone’s", mergeValues(localHand.values, savedHand.values));
  const changes = useLocal.added[0]?.changes ?? [];
  const rows = listDifferences(savedHand, savedHand.withChanges(changes));
  // If only a value differs, this phone's other values are still valid.
  const isValueConflict = code === "value-changed";
  const savedValues = isValueConflict ? mergeValues(savedHand.values, localHand.values) : savedHand.values;
  if (changes.every(({ seen }) => seen === null)) {
    const choices = [createChoice("Discard this phone’s", savedValues), { ...useLocal, label: "Send it again" }];
    // This phone has since corrected the value that differed.
    return { text: error, rows, choices, automaticChoice: isValueConflict && useLocal };
  }
  const choices = [createChoice("Keep the sheet’s", savedValues), useLocal];
  const canMove = code !== "seats-changed" && snapshot.hasBids && savedHands[0]?.id === snapshot.id;
  if (canMove && !(savedHand.phase && localHand.phase)) choices.push(buildKeepBoth(savedHands, localHands, laterEntries));
  return { text: error, rows, choices };
}

const hasValues = (hand) => Object.keys(hand.values).length > 0;

/** Return a table of the values that differ, with a header row. */
function listDifferences(savedHand, localHand) {
  const rows = Object.entries(VERBS).flatMap(([field, verb]) =>
    savedHand.config.sides.map(({ subject }, side) => [
      `${subject} ${verb}`,
      ...[savedHand, localHand].map((hand) => hand.listSideSlots(field, side).map((slot) => hand.formatValue(slot)).join(" + ")),
    ]),
  );
  return [[`Hand ${savedHand.number}`, "Sheet", "This phone"], ...rows.filter(([, saved, local]) => saved !== local)];
}

/** Return the choice that treats the saved and the local hands as different deals. */
function buildKeepBoth(savedHands, localHands, removed) {
  const getValues = (hand) => {
    const cell = formatCellPath(hand.id, "adjustments");
    return { ...hand.values, [cell]: hand.cells[cell] ?? null };
  };
  const [saved, local] = [savedHands, localHands].map((hands) => hands.filter(({ phase }) => !phase));
  // Only the last hand can be unfinished.
  const unfinished = [...savedHands, ...localHands].find((hand) => hand.phase && hasValues(hand));
  const createChoice = (label, hands) => ({
    label,
    removed,
    added: buildEntries(savedHands, [...hands, unfinished].filter(Boolean).map(getValues)),
  });
  if (!saved.length || !local.length) return createChoice("Keep both", [...saved, ...local]);
  return {
    label: "Keep both",
    question: "Which was played first?",
    choices: [createChoice("This phone’s", [...local, ...saved]), createChoice("The sheet’s", [...saved, ...local])],
  };
}

/** Return `preferred`, with `fallback` in its gaps. */
function mergeValues(preferred, fallback) {
  // Tricks must add up, so they come from one version. So do a side's bid and its players' bids.
  const isTrickCell = (cell) => parseCellPath(cell).field === "tricks";
  const overlaps = (first, second) =>
    isTrickCell(first) ? isTrickCell(second) : first.startsWith(second) || second.startsWith(first);
  const gaps = Object.entries(fallback).filter(([cell]) => !Object.keys(preferred).some((other) => overlaps(cell, other)));
  return { ...Object.fromEntries(gaps), ...preferred };
}

/** Return the entries that give each of `hands` the cells at the same index of `valueLists`. */
function buildEntries(hands, valueLists) {
  return valueLists.flatMap((values, index) => {
    const last = hands.at(-1);
    const offset = index + 1 - hands.length;
    const hand = hands[index] ?? new HandModel(last.config, {}, { ...last, id: last.id + offset, number: last.number + offset });
    const newCells = Object.fromEntries(Object.keys(hand.values).map((cell) => [cell, null]));
    for (const [cell, value] of Object.entries(values)) {
      const { field, side, playerIndex } = parseCellPath(cell);
      newCells[formatCellPath(hand.id, field, side, playerIndex)] = value;
    }
    const changes = Object.entries(newCells)
      .map(([cell, value]) => ({ cell, seen: hand.cells[cell] ?? null, value }))
      .filter(({ seen, value }) => seen !== value);
    return changes.length ? [{ changes, seating: hand.config.seating, hand: hand.withChanges(changes).snapshot }] : [];
  });
}
