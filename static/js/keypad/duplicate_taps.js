// Filters for a value that is entered twice by mistake, and would go to the next player.

const DOUBLE_TAP_MS = 250;
const RUN_GAP_MS = 500;
const SAME_POINT_PX = 16;
const REMOTE_ECHO_MS = 2000;

/** Two quick taps on one point count once, unless they are part of a longer run of quick taps. */
export class DoubleTapFilter {
  #previous = null;

  /** Return the taps to apply now: none, `tap`, or the held tap and then `tap`. */
  filter(tap) {
    const previous = this.#previous;
    const gap = previous ? tap.time - previous.time : Infinity;
    const isInRun = gap < RUN_GAP_MS;
    const isHeld =
      gap < DOUBLE_TAP_MS && !previous.isInRun && Math.hypot(tap.x - previous.x, tap.y - previous.y) < SAME_POINT_PX;
    this.#previous = { ...tap, isInRun, isHeld };
    if (isHeld) return [];
    return isInRun && previous.isHeld ? [previous, tap] : [tap];
  }
}

/** Detects a value that another phone has just entered for the player whom this phone was asking. */
export class RemoteEchoFilter {
  #cells = null;
  #recent = [];

  /** Record the slots of `hand` that were filled since the last call. */
  observe(hand, time) {
    const slots = hand && this.#cells ? [...hand.listSlots("bids"), ...hand.listSlots("tricks")] : [];
    const filledSlots = slots.filter(({ cell, value }) => value !== null && (this.#cells[cell] ?? null) === null);
    if (filledSlots.length) this.#recent = filledSlots.map((slot) => ({ ...slot, time }));
    this.#cells = hand?.cells;
  }

  /** Return the slot that a local tap on `value` repeats, if any. Each is reported once. */
  findEcho(value, time) {
    const echo = this.#recent.find((slot) => slot.value === value && time - slot.time < REMOTE_ECHO_MS);
    this.#recent = [];
    return echo;
  }

  /** Call before a local change, so that it is not observed as remote. */
  reset() {
    this.#cells = null;
    this.#recent = [];
  }
}
