// Evaluates the keypad's modules for test_parity.py: one JSON request and response per line.

import { createInterface } from "node:readline";
import { buildLocalGame, formatCellPath, formatUndoLabel, parseCellPath } from "../../static/js/keypad/hand_model.js";
import { scoreUnsavedHands } from "../../static/js/keypad/scores.js";

const commands = {
  roundTripCellPath(segments) {
    const cell = formatCellPath(...segments);
    return [cell, Object.values(parseCellPath(cell)).filter((segment) => segment !== undefined)];
  },

  scoreHands(state, changes, tables) {
    const entries = [{ changes }];
    const result = scoreUnsavedHands(state, buildLocalGame(state, entries).hands, entries, new Map(Object.entries(tables)));
    return result && { winner: result.winner, lines: result.lines.map(({ scores }) => scores) };
  },

  /** Return every key of the next slot, with the entry that it would make. */
  listNextKeys(state) {
    const hand = buildLocalGame(state, []).currentHand;
    const [slot] = hand.listEmptySlots(hand.phase);
    return hand
      .listKeys(slot)
      .filter((key) => !key.choices && !(key.splitsSide && slot.seats.length > 1))
      .map(({ value, isDisabled }) => {
        const { changes } = hand.enterValue(slot, value);
        return { isDisabled, changes, undoLabel: formatUndoLabel(state.config, { changes, hand }) };
      });
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...parameters] = JSON.parse(line);
  console.log(JSON.stringify(commands[name](...parameters)));
}
