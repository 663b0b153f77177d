import assert from "node:assert/strict";
import { test } from "node:test";
import { describeConflict } from "../../static/js/keypad/conflict.js";
import { createSavedState, createState, enterValues, listBids } from "./fixtures.js";

const createHand = (bid) => [bid, bid, bid, bid, 4, 3, 3];

/** Return the bids of each hand after the choices with `labels`. */
function resolve(state, localValues, code, ...labels) {
  const entries = enterValues(createState(), ...localValues);
  let choice = describeConflict(state, entries, { entry: entries[0], code });
  for (const label of labels) choice = choice.choices.find((candidate) => candidate.label === label);
  return listBids(state, [...choice.added, ...entries.filter((entry) => !choice.removed.includes(entry))]);
}

const LOCAL_HANDS = [...createHand(1), ...createHand(2)];

for (const [savedValues, localValues, labels, expected] of [
  [createHand(3), LOCAL_HANDS, ["Keep the sheet’s"], ["3333", "2222"]],
  [createHand(3), LOCAL_HANDS, ["Use this phone’s"], ["1111", "2222"]],
  [createHand(3), LOCAL_HANDS, ["Keep both", "This phone’s"], ["1111", "2222", "3333"]],
  [createHand(3), LOCAL_HANDS, ["Keep both", "The sheet’s"], ["3333", "1111", "2222"]],
  [[3, 3], LOCAL_HANDS, ["Keep both"], ["1111", "2222", "33"]],
  [createHand(3), [1, 1], ["Keep both"], ["3333", "11"]],
  [[3], [1, 2], ["Keep the sheet’s"], ["32"]],
]) {
  test(`${labels.join(", ")} gives ${expected}`, () => {
    assert.deepEqual(resolve(createSavedState(...savedValues), localValues, "value-changed", ...labels), expected);
  });
}

test("hands entered under a removed id move to the next ids", () => {
  const state = createState({ handIds: [2, 3, 4] });
  assert.deepEqual(resolve(state, LOCAL_HANDS, "hand-removed", "Keep it"), ["1111", "2222"]);
});

test("hands can move past the last id in the config", () => {
  const entries = enterValues(createState(), ...LOCAL_HANDS);
  const { choices } = describeConflict(createState({ handIds: [2] }), entries, { entry: entries[0], code: "hand-removed" });
  assert.deepEqual(choices.at(-1).added.map(({ hand }) => hand.id), [2, 3]);
});

test("a value that this phone has since corrected needs no choice", () => {
  const [entry] = enterValues(createState(), 1);
  const [correction] = enterValues(createState(), 3);
  const entries = [entry, { ...correction, id: "correction" }];
  const { automaticChoice } = describeConflict(createSavedState(3), entries, { entry, code: "value-changed" });
  assert.deepEqual([automaticChoice.removed, automaticChoice.added], [entries, []]);
});
