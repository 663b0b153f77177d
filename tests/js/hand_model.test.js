import assert from "node:assert/strict";
import { test } from "node:test";
import { buildLocalGame, formatUndoLabel } from "../../static/js/keypad/hand_model.js";
import { createSavedState, createState, enterValues } from "./fixtures.js";

const getHand = (state) => buildLocalGame(state, []).currentHand;

test("the phase moves from bids to tricks to the next hand", () => {
  assert.equal(getHand(createSavedState(3, 3, 3)).phase, "bids");
  assert.equal(getHand(createSavedState(3, 3, 3, 3)).phase, "tricks");
  assert.equal(getHand(createSavedState(3, 3, 3, 3, 4, 3, 3)).number, 2);
});

test("counting by side still asks each player of a side with a nil", () => {
  const state = createSavedState("nil", 4, 3, 3);
  state.cells.by_side = true;
  assert.deepEqual(getHand(state).listSlots("tricks").map(({ name }) => name), ["Ana", "Them", "Cy"]);
});

test("a bid changed to nil clears its side's trick count", () => {
  const hand = getHand(createState({ cells: { "1/bids/0/0": 3, "1/tricks/0": 7 } }));
  assert.deepEqual(hand.enterValue(hand.findSeatSlot("bids", 0), "nil").changes, [
    { cell: "1/bids/0/0", seen: 3, value: "nil" },
    { cell: "1/tricks/0", seen: 7, value: null },
  ]);
});

test("a hand's values exclude those of a hand whose id starts alike", () => {
  assert.deepEqual(getHand(createState({ cells: { "1/bids/0": 3, "11/bids/0": 4 } })).values, { "1/bids/0": 3 });
});

test("an undo entry removes its target from the undo list, and leaves the state unchanged", () => {
  const state = createState();
  const [first, second] = enterValues(state, 3, 4);
  const undo = { id: "undo", undoes: second.id, hand: first.hand, changes: [{ cell: "1/bids/1/0", seen: 4, value: null }] };
  assert.deepEqual(buildLocalGame(state, [first, second, undo]).undoEntries, [first]);
  assert.deepEqual(state, createState());
});

test("the undo label of a side's entry uses the side's subject pronoun", () => {
  const { config } = createState();
  config.sides[0].subject = "We";
  const entry = { changes: [{ cell: "1/tricks/0", value: 7 }], hand: { number: 1 } };
  assert.equal(formatUndoLabel(config, entry), "Hand 1, We took: 7");
});
