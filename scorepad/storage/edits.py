"""Builders of the changes for each kind of edit, to be passed to `entries.write_entry`."""

from dataclasses import replace

from scorepad.spades import seating
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Hand
from scorepad.spades.validation import validate_hand
from scorepad.storage.cells import format_cell_path, get_cells, get_hand_cells, get_hand_ids
from scorepad.storage.entries import Change, ConflictError, diff_cells
from scorepad.storage.record import GameRecord

type Changes = tuple[Change, ...]


def build_correction(record: GameRecord, hand_id: int, hand: Hand) -> Changes:
    """Return the changes that replace the hand `hand_id` with `hand`."""
    current_cells = get_hand_cells(hand_id, record.hands.get(hand_id, Hand()))
    return diff_cells(current_cells, get_hand_cells(hand_id, hand))


def build_addition(record: GameRecord, number: int, hand: Hand) -> Changes:
    """Return the changes that add hand `number` or fill its empty cells.

    Raises ConflictError if `hand` would skip a number or overwrite a value.
    """
    if number > max(record.sheet.upcoming.number, len(record.game.hands)):
        message = f"Hand {record.sheet.upcoming.number} comes next, not hand {number}."
        raise ConflictError(message, code="hand-skipped", field="number")
    hand = validate_hand(record.game, number, hand)
    if hand == Hand():
        raise GameValidationError("A hand needs “bids” or “tricks”.", code="required", field="bids")
    hand_id = record.get_hand_id(number)
    line = record.get_line(hand_id)
    assert line, "number is at most that of the upcoming hand"
    current_cells = get_hand_cells(hand_id, line.hand)
    if line.hand.finished:
        current_cells[format_cell_path(hand_id, "dealer")] = line.dealer
    new_cells = {
        cell: value
        for cell, value in get_hand_cells(hand_id, hand).items()
        if current_cells.get(cell) != value
    }
    if new_cells and (line.hand.finished or new_cells.keys() & current_cells.keys()):
        message = f"Hand {number} already has different values. Correct it with PUT."
        raise ConflictError(message, code="value-changed")
    return diff_cells({}, new_cells)


def build_removal(record: GameRecord, hand_id: int) -> Changes:
    """Return the changes that remove a hand and move its takeovers to the next hand."""
    hand = record.hands[hand_id]
    next_id = record.get_hand_id(record.pad.hand_ids.index(hand_id) + 2)
    next_hand = record.hands.get(next_id, Hand())
    takeovers = {takeover.seat: takeover for takeover in (*hand.takeovers, *next_hand.takeovers)}
    return (
        *_build_tombstone(record, hand_id),
        *build_correction(record, next_id, replace(next_hand, takeovers=tuple(takeovers.values()))),
    )


def build_misdeal(record: GameRecord) -> Changes:
    """Return the changes that restart the current hand under a new id.

    A bid that is still queued for the old id is then rejected.
    """
    cleared_hand = replace(record.sheet.upcoming.hand, bids=(), tricks=())
    return (
        *_build_tombstone(record, record.upcoming_id),
        *build_correction(record, next(record.iter_next_hand_ids()), cleared_hand),
    )


def build_seat_swap(record: GameRecord, first_seat: int, second_seat: int) -> Changes:
    swapped = replace(
        record,
        game=seating.swap_seats(record.game, first_seat, second_seat),
        pad=replace(record.pad, seating=(*record.pad.seating, first_seat, second_seat)),
    )
    return diff_cells(get_cells(record, record.hands), get_cells(swapped, record.hands))


def build_restoration(record: GameRecord, changes: Changes) -> Changes:
    """Return the changes that restore the values that the earlier `changes` replaced."""
    cells = get_cells(record, get_hand_ids(change.cell for change in changes))
    return diff_cells(cells, cells | {change.cell: change.seen for change in changes})


def _build_tombstone(record: GameRecord, hand_id: int) -> Changes:
    """Return the changes that clear a hand and mark its id as removed."""
    marker = Change(format_cell_path(hand_id, "removed"), None, True)
    return (*build_correction(record, hand_id, Hand()), marker)
