"""The single write path. Every change to a game is an entry: a list of cell changes.

Each change has the cell's value as the client last saw it, and its new value. The log of entries
makes retries idempotent, and provides Undo and the list of corrections.
"""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.serialization.codec import FormatError
from scorepad.spades.errors import InputError
from scorepad.spades.model import Items, StrictModel
from scorepad.storage import event_progress, games
from scorepad.storage.cells import (
    COUNT_FIELDS,
    SETTING_CELLS,
    Cells,
    DuplicateCountError,
    apply_cells,
    format_cell_path,
    get_cells,
    get_hand_ids,
    parse_cell_path,
)
from scorepad.storage.database import transaction
from scorepad.storage.record import GameRecord

MAX_ID_LENGTH = 64


@dataclass(frozen=True)
class Change(StrictModel):
    cell: str
    seen: Any
    value: Any


@dataclass(frozen=True)
class Entry(StrictModel):
    """Either `changes`, or the id of the entry that this one `undoes`.

    Cell paths depend on the seats, so a queued entry has the `seating` under which it was made.
    """

    id: str
    changes: Items[Change] = ()
    undoes: str | None = None
    seating: Items[int] | None = None


class LoggedEntry(NamedTuple):
    id: str
    changes: tuple[Change, ...]


class ConflictError(InputError):
    """The game has changed since the client saw it. Nothing was stored."""


def diff_cells(old_cells: Cells, new_cells: Cells) -> tuple[Change, ...]:
    """Return a change for each cell whose value differs."""
    return tuple(
        Change(cell, old_cells.get(cell), new_cells.get(cell))
        for cell in old_cells | new_cells
        if old_cells.get(cell) != new_cells.get(cell)
    )


def write_entry(db: Database, game_id: str, entry: Entry) -> GameRecord:
    """Apply `entry` unless its id is in the log, and return the game.

    Raises ConflictError, GameValidationError or FormatError.
    """
    if not 0 < len(entry.id) <= MAX_ID_LENGTH:
        message = f"entry.id length must be 1 to {MAX_ID_LENGTH}, got {len(entry.id)}."
        raise FormatError(message, code="out-of-range", field="id")
    with transaction(db):
        record = games.load_game(db, game_id)
        if _query_log(db, game_id, "id = ?", entry.id):
            return record
        if not entry.undoes and entry.seating not in (None, record.pad.seating):
            message = "Players have changed seats since this was entered. Check whose it is."
            raise ConflictError(message, code="seats-changed")
        requested = _undo_entry(db, game_id, entry.undoes) if entry.undoes else entry.changes
        updated_record, applied = apply_changes(record, requested)
        game_changes = [change for change in applied if change.cell not in SETTING_CELLS]
        db.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            [
                game_id,
                entry.id,
                time.time(),
                bool(game_changes) and not entry.undoes,
                any(change.seen is not None for change in game_changes),
                to_json(applied).decode(),
            ],
        )
        return event_progress.save_game(db, record, updated_record) if applied else record


def apply_changes(
    record: GameRecord, changes: tuple[Change, ...]
) -> tuple[GameRecord, tuple[Change, ...]]:
    """Return `record` with `changes` applied, and the changes that took effect. Stores nothing.

    The result keeps the order of `changes`, because an entry's first change is its Undo label.
    """
    hand_ids = get_hand_ids(change.cell for change in changes)
    old_cells = get_cells(record, hand_ids)
    new_cells = old_cells | {change.cell: change.value for change in changes}
    _validate_target_hands(record, old_cells, new_cells)
    if any(old_cells.get(change.cell) not in (change.seen, change.value) for change in changes):
        raise ConflictError("Another phone entered something else.", code="value-changed")
    try:
        updated_record = apply_cells(record, new_cells, hand_ids)
    except DuplicateCountError:
        message = "Another phone counted this team another way."
        raise ConflictError(message, code="duplicate-count") from None
    ordered_cells = dict.fromkeys(change.cell for change in changes) | old_cells
    return updated_record, diff_cells(ordered_cells, get_cells(updated_record, hand_ids))


def list_undoable_entries(db: Database, game_id: str, limit: int) -> list[LoggedEntry]:
    """Return the entries that Undo can reverse, newest first."""
    return _query_log(db, game_id, "undoable ORDER BY number DESC LIMIT ?", limit)


def _validate_target_hands(record: GameRecord, old_cells: Cells, new_cells: Cells) -> None:
    """Raise ConflictError for a value in a hand that is removed, not next, or after the ending."""
    if new_cells["stopped"] and not old_cells["stopped"] and record.sheet.ending:
        raise ConflictError("The game is already over.", code="game-over")
    filled_cells = [
        cell
        for cell, value in new_cells.items()
        if value is not None and parse_cell_path(cell).field != "removed"
    ]
    hand_ids = get_hand_ids(filled_cells)
    if any(new_cells.get(format_cell_path(hand_id, "removed")) for hand_id in hand_ids):
        message = "That hand was removed on another phone, or changed before it could be."
        raise ConflictError(message, code="hand-removed")
    added_paths = (parse_cell_path(cell) for cell in filled_cells if cell not in old_cells)
    for hand_id, field, *_ in added_paths:
        hand = record.hands.get(hand_id or 0)
        if not hand_id or hand_id in record.pad.removed or (hand and hand.finished):
            continue
        if not hand and hand_id != next(record.iter_next_hand_ids()):
            message = "The hand before this one is not on the sheet."
            raise ConflictError(message, code="hand-skipped")
        if field in COUNT_FIELDS and record.sheet.ending:
            message = "The game is over. To count more hands, change its rules or play on."
            raise ConflictError(message, code="game-over")


def _undo_entry(db: Database, game_id: str, entry_id: str) -> tuple[Change, ...]:
    """Mark an entry as undone and return its changes reversed, or () if it is not undoable."""
    matches = _query_log(db, game_id, "undoable AND id = ?", entry_id)
    db.execute("UPDATE entries SET undoable = 0 WHERE game_id = ? AND id = ?", [game_id, entry_id])
    return tuple(
        Change(change.cell, change.value, change.seen)
        for entry in matches
        for change in entry.changes
    )


def _query_log(db: Database, game_id: str, clauses: str, parameter: object) -> list[LoggedEntry]:
    rows = db.execute(
        f"SELECT id, changes FROM entries WHERE game_id = ? AND {clauses}",
        [game_id, parameter],
    )
    return [
        LoggedEntry(entry_id, tuple(Change(**change) for change in from_json(changes)))
        for entry_id, changes in rows
    ]
