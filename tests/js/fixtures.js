// A four-player state, and helpers that enter values as the keypad does.

import { buildLocalGame } from "../../static/js/keypad/hand_model.js";

export function createState({ cells = {}, handIds = [1, 2, 3, 4, 5] } = {}) {
  const numbers = Array.from({ length: 13 }, (_, index) => ({ value: index + 1, label: `${index + 1}`, tricks: index + 1 }));
  const config = {
    trickCount: 13,
    seats: ["Ana", "Ben", "Cy", "Dee"].map((name, seat) => ({ name, playerIndex: seat >> 1 })),
    sides: ["Us", "Them"].map((name, side) => ({ name, subject: name, seats: [side, side + 2], violations: {} })),
    seating: [],
    biddingOrders: { 3: [0, 1, 2, 3] },
    bids: [{ value: "nil", label: "Nil", tricks: 0, splitsSide: true }, ...numbers],
    hands: handIds.map((id, index) => ({ id, number: index + 1, dealer: 3, hasBids: true })),
  };
  return { game: "sample", config, cells, undoEntries: [], html: {} };
}

/** Return the outbox entries for tapping each of `values` in turn. */
export function enterValues(state, ...values) {
  const entries = [];
  for (const value of values) {
    const hand = buildLocalGame(state, entries).currentHand;
    const { changes } = hand.enterValue(hand.listEmptySlots(hand.phase)[0], value);
    entries.push({ id: `entry-${entries.length}`, changes, hand: hand.withChanges(changes).snapshot });
  }
  return entries;
}

export const createSavedState = (...values) =>
  createState({ cells: buildLocalGame(createState(), enterValues(createState(), ...values)).cells });

/** Return the bids of each hand that has any, in bidding order. */
export const listBids = (state, entries) =>
  buildLocalGame(state, entries)
    .hands.map((hand) => hand.listSlots("bids").map(({ value }) => value ?? "").join(""))
    .filter(Boolean);
