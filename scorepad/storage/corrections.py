"""A game's corrections: the logged entries that replaced or removed a value."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from itertools import batched
from typing import Any, NamedTuple

from pydantic_core import from_json
from sqlite_utils import Database

from scorepad.serialization.codec import decode_value, encode_value
from scorepad.spades import seating
from scorepad.spades.game import Game
from scorepad.storage.cells import format_cell_path, parse_cell_path
from scorepad.storage.entries import Change
from scorepad.storage.record import GameRecord

SEATED_SETUP_FIELDS = ("sides", "final_scores")
SEATED_HAND_FIELDS = ("adjustments", "takeovers", "points")


class Correction(NamedTuple):
    created: datetime
    changes: tuple[Change, ...]


def list_corrections(db: Database, record: GameRecord, limit: int) -> list[Correction]:
    """Return up to `limit` corrections, newest first, with cells that refer to the current seats.

    An undo, an undone entry and a seat swap are not corrections.
    """
    query = "SELECT made, undoable, changes FROM entries WHERE game_id = ? AND corrects"
    corrections: list[Correction] = []
    later_swaps: list[tuple[int, ...]] = []  # oldest first
    with closing(db.execute(f"{query} ORDER BY number DESC", [record.id])) as rows:
        for timestamp, is_in_effect, changes_json in rows:
            changes = tuple(Change(**change) for change in from_json(changes_json))
            if swap := next((change for change in changes if change.cell == "seating"), None):
                # A swap appends its two seats to the cell, and its undo removes them.
                shorter, longer = sorted((swap.seen, swap.value), key=len)
                later_swaps[:0] = batched(longer[len(shorter) :], 2, strict=False)
            elif is_in_effect:
                for seats in later_swaps:
                    changes = tuple(_swap_change(record.game, change, seats) for change in changes)
                corrections.append(Correction(datetime.fromtimestamp(timestamp, UTC), changes))
                if len(corrections) == limit:
                    break
    return corrections


def _swap_change(game: Game, change: Change, seats: tuple[int, ...]) -> Change:
    """Return `change` as it would have been logged after a swap of the two `seats`."""
    hand_id, field, side, player_index = parse_cell_path(change.cell)
    if hand_id is None or side is None:
        seen, value = (
            _swap_value(game, field, data, seats) for data in (change.seen, change.value)
        )
        return Change(change.cell, seen, value)
    side, new_index = game.locate_seat(_swap_seat(game.get_seats(side)[player_index or 0], seats))
    cell = format_cell_path(hand_id, field, side, None if player_index is None else new_index)
    return replace(change, cell=cell)


def _swap_value(game: Game, field: str, value: Any, seats: tuple[int, ...]) -> Any:
    if value is None:
        return None
    if field in ("dealer", "first_dealer"):
        return _swap_seat(value, seats)
    if field in SEATED_SETUP_FIELDS:
        return _swap_game_data(game, {field: value}, seats)[field]
    if field in SEATED_HAND_FIELDS:
        return _swap_game_data(game, {"hands": [{field: value}]}, seats)["hands"][0][field]
    return value


def _swap_game_data(game: Game, data: dict[str, Any], seats: tuple[int, ...]) -> Any:
    """Return `data`, a part of a game file, with the two `seats` swapped."""
    partial_game = decode_value(Game, {"sides": encode_value(game.setup)["sides"]} | data)
    return encode_value(seating.swap_seats(partial_game, *seats))


def _swap_seat(seat: int, seats: tuple[int, ...]) -> int:
    return sum(seats) - seat if seat in seats else seat
