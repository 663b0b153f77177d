// Entries that the server cannot accept because an earlier hand is missing, as after a restore.
// They stay in the outbox while the keypad asks for that hand.

import { buildLocalGame } from "./hand_model.js";
import * as outbox from "./outbox.js";

let firstHeld = null;

/** Return the `entries` that are not held, and a `notice` if any are. Resumes `client` when it can send. */
export function holdLaterHands(client) {
  const { state, rejection } = client;
  const entries = outbox.listEntries(state.game);
  const followsGap = ({ hand }, applied) => !state.html.ending && buildLocalGame(state, applied).currentHand?.id < hand?.id;
  if (rejection && followsGap(rejection.entry, [])) firstHeld = rejection.entry;
  if (!entries.some(({ id }) => id === firstHeld?.id)) firstHeld = null;
  if (!firstHeld) return { entries };

  const { hand, turn, id } = firstHeld;
  const earlier = entries.filter((entry) => !(entry.hand?.id >= hand.id));
  const isBlocked = followsGap(firstHeld, earlier);
  const mustReorder = earlier.some((entry) => entry.turn >= turn);
  if (mustReorder) {
    const firstTurn = entries[0].turn - earlier.length;
    earlier.forEach((entry, index) => outbox.putEntry(state.game, { ...entry, turn: firstTurn + index }));
  }
  if (!isBlocked) firstHeld = null;
  if (rejection?.entry.id === id && (mustReorder || !isBlocked)) {
    client.rejection = null;
    queueMicrotask(() => client.sync());
  }
  if (!isBlocked) return { entries: outbox.listEntries(state.game) };
  const missingNumber = buildLocalGame(state, earlier).currentHand.number;
  return { entries: earlier, notice: `Enter hand ${missingNumber} first. Hand ${hand.number} is kept on this phone.` };
}
