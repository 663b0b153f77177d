// A hand as the keypad sees it: which value comes next, and what each key enters.
// It has no DOM or network access. tests/js/test_parity.py compares it with the Python rules.

export const VERBS = { bids: "bid", tricks: "took" };

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const formatCellPath = (...segments) => segments.filter((segment) => segment !== undefined).join("/");

export function parseCellPath(cell) {
  const [handId, field, ...indexes] = cell.split("/");
  const [side, playerIndex] = indexes.map(Number);
  return { handId: Number(handId), field, side, playerIndex };
}

function applyChanges(cells, changes) {
  for (const { cell, value } of changes) cells[cell] = value;
  return cells;
}

/** Return the label of an outbox entry, as `summarize_changes` does for a stored one. */
export function formatUndoLabel(config, { changes: [change], hand }) {
  const { field, side, playerIndex } = parseCellPath(change?.cell ?? "");
  if (!VERBS[field]) return "a change";
  const name = config.seats[config.sides[side].seats[playerIndex]]?.name ?? config.sides[side].subject;
  return `Hand ${hand.number}, ${name} ${VERBS[field]}: ${`${change.value ?? "none"}`.replace("-", " ")}`;
}

/** Return the server's `state` with the outbox's `entries` applied. */
export function buildLocalGame(state, entries) {
  const cells = applyChanges({ ...state.cells }, entries.flatMap(({ changes }) => changes));
  let { undoEntries } = state;
  for (const entry of entries) {
    undoEntries = undoEntries.filter(({ id }) => id !== entry.undoes && id !== entry.id);
    if (entry.hand && !entry.undoes) undoEntries.push(entry);
  }
  const hands = state.config.hands.map((hand) => new HandModel(state.config, cells, hand));
  return { cells, undoEntries, hands, currentHand: hands.find((hand) => hand.phase) };
}

/** A slot is one value to enter: the bid or the tricks of a side, or of one of its seats. */
export class HandModel {
  constructor(config, cells, { id, number, dealer, hasBids, start }) {
    Object.assign(this, { config, cells, id, number, dealer, hasBids, start });
  }

  withChanges(changes) {
    return new HandModel(this.config, applyChanges({ ...this.cells }, changes), this);
  }

  /** "bids", "tricks", or undefined once the hand is finished. */
  get phase() {
    return (this.hasBids ? ["bids", "tricks"] : ["tricks"]).find((field) => this.listEmptySlots(field).length);
  }

  /** The non-empty bid and trick cells. */
  get values() {
    const prefixes = Object.keys(VERBS).map((field) => formatCellPath(this.id, field));
    const isOwn = ([cell, value]) => value !== null && prefixes.some((prefix) => cell.startsWith(prefix));
    return Object.fromEntries(Object.entries(this.cells).filter(isOwn));
  }

  get snapshot() {
    const { id, number, dealer, hasBids } = this;
    return { id, number, dealer, hasBids, cells: this.values };
  }

  getSlot(field, side, seat) {
    const { sides, seats } = this.config;
    const isForSide = seat === undefined || sides[side].seats.length === 1;
    const cell = formatCellPath(this.id, field, side, isForSide ? undefined : seats[seat].playerIndex);
    const owner = isForSide ? { name: sides[side].subject, seats: sides[side].seats } : { name: seats[seat].name, seats: [seat] };
    return { field, side, isForSide, cell, value: this.cells[cell] ?? null, ...owner };
  }

  listSideSlots(field, side) {
    const sideSlot = this.getSlot(field, side);
    const seatSlots = sideSlot.seats.map((seat) => this.getSlot(field, side, seat));
    if (sideSlot.value !== null) return [sideSlot];
    if (seatSlots.some(({ value }) => value !== null)) return seatSlots;
    if (field === "bids") return this.config.bidsBySide ? [sideSlot] : seatSlots;
    const isSplit = this.listSideSlots("bids", side).some(({ value }) => this.getBid(value)?.splitsSide);
    return this.cells.by_side && !isSplit ? [sideSlot] : seatSlots;
  }

  /** Return the slots in bidding order. */
  listSlots(field) {
    const order = this.config.biddingOrders[this.dealer];
    const getTurn = ({ seats }) => Math.min(...seats.map((seat) => order.indexOf(seat)));
    return this.config.sides
      .flatMap((_, side) => this.listSideSlots(field, side))
      .sort((first, second) => getTurn(first) - getTurn(second));
  }

  listEmptySlots(field) {
    return this.listSlots(field).filter(({ value }) => value === null);
  }

  findSeatSlot(field, seat) {
    return this.listSlots(field).find(({ seats }) => seats.includes(seat));
  }

  /** Return a side's next empty trick slot, or else its last. */
  findNextTrickSlot(side) {
    const slots = this.listSlots("tricks").filter((slot) => slot.side === side);
    return slots.find(({ value }) => value === null) ?? slots.at(-1);
  }

  formatValue({ field, value }) {
    return `${(field === "bids" ? this.getBid(value)?.label : null) ?? value ?? "–"}`;
  }

  getBid(value) {
    return this.config.bids.find((bid) => bid.value === value);
  }

  /** Return the tricks bid or taken in `slots`. */
  sumTricks(slots) {
    return sum(slots.map(({ field, value }) => (field === "bids" ? this.getBid(value)?.tricks : value) ?? 0));
  }

  /** Return the keys of `slot`. A key with a `violation` needs confirmation. */
  listKeys(slot) {
    const { trickCount, bids, sides } = this.config;
    const relatedSlots = slot.field === "bids" ? this.listSideSlots("bids", slot.side) : this.listSlots("tricks");
    const otherSlots = relatedSlots.filter(({ cell }) => cell !== slot.cell);
    const remainder = trickCount - this.sumTricks(otherSlots);
    if (slot.field === "tricks") {
      const isLast = otherSlots.every(({ value }) => value !== null);
      return Array.from({ length: trickCount + 1 }, (_, value) => ({
        value,
        label: `${value}`,
        isDisabled: isLast ? value !== remainder : value > remainder,
      }));
    }
    const position = slot.isForSide ? "only" : (otherSlots[0].value ?? "first");
    const keys = bids.map((bid) => ({
      ...bid,
      isDisabled: !bid.isSideBid && bid.tricks > remainder,
      violation: sides[slot.side].violations[bid.splitsSide && slot.seats.length > 1 ? "first" : position]?.[bid.value],
    }));
    // The blind bids share one key, which then asks for the number.
    const blindKeys = keys.filter(({ isSideBid }) => isSideBid);
    if (!blindKeys.length) return keys;
    const allowedKeys = blindKeys.filter(({ violation }) => !violation);
    const choices = allowedKeys.length ? allowedKeys : blindKeys;
    const blindKey = { label: "Blind bid", violation: choices.at(-1).violation, choices };
    return [...keys.filter(({ isSideBid }) => !isSideBid), blindKey];
  }

  /** Return the `changes` that put `value` in `slot`, and the `filledSlot` that gets the remaining tricks. */
  enterValue(slot, value) {
    const replacedSlots = this.listSideSlots(slot.field, slot.side).filter((other) => other.isForSide !== slot.isForSide);
    if (slot.field === "bids" && !slot.isForSide && this.getBid(value).splitsSide) {
      replacedSlots.push(this.getSlot("tricks", slot.side));
    }
    const changes = [
      { cell: slot.cell, seen: slot.value, value },
      ...replacedSlots.map(({ cell, value: seen }) => ({ cell, seen, value: null })),
    ].filter((change) => change.seen !== change.value);
    const updated = this.withChanges(changes);
    const emptySlots = slot.field === "tricks" ? updated.listEmptySlots("tricks") : [];
    if (emptySlots.length !== 1) return { changes, finishesHand: !updated.phase };
    const remainder = this.config.trickCount - updated.sumTricks(updated.listSlots("tricks"));
    changes.push({ cell: emptySlots[0].cell, seen: null, value: remainder });
    return { changes, filledSlot: emptySlots[0], finishesHand: true };
  }
}
