"""A game as a mapping from cell paths to values. A cell is the unit of conflict detection.

| Cell path                                   | Value                                   |
|---------------------------------------------|-----------------------------------------|
| `7/bids/0/1`, `7/tricks/0/1`                | hand id 7, side 0, player index 1       |
| `7/bids/0`, `7/tricks/0`                    | one value for the whole side            |
| `7/dealer`, `7/adjustments`, `7/takeovers`  | as in the game file                     |
| `7/points`, `final_scores`                  | as in the game file                     |
| `7/removed`                                 | true once that hand is removed          |
| `sides`, `first_dealer`, `rules`, `stopped` | as in the game file                     |
| `seating`                                   | `PadState.seating`                      |
| `by_side`, `coach`, `chances`               | the fields of `PadSettings`             |

An empty cell is None or absent. Paths are stored in the entry log and in phones' outboxes.
"""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any, NamedTuple

from scorepad.serialization.codec import FormatError, decode_value, encode_value
from scorepad.spades.game import Game, Hand
from scorepad.spades.rules import MAX_HANDS
from scorepad.spades.validation import (
    validate_game,
    validate_hand,
    validate_hand_sequence,
    validate_setup,
)
from scorepad.storage.record import GameRecord, PadSettings, PadState

type Cells = dict[str, Any]

SETUP_CELLS = ("sides", "first_dealer", "rules", "stopped", "final_scores")
SETTING_CELLS = tuple(field.name for field in fields(PadSettings))
COUNT_FIELDS = ("bids", "tricks")
DETAIL_FIELDS = ("dealer", "adjustments", "takeovers", "points")
HAND_CELL_PATTERN = re.compile(
    r"([1-9][0-9]{0,5})/(?:(bids|tricks)/([0-5])(?:/([01]))?"
    rf"|({'|'.join(DETAIL_FIELDS)}|removed))"
)


class CellPath(NamedTuple):
    hand_id: int | None
    field: str
    side: int | None = None
    player_index: int | None = None


class DuplicateCountError(ValueError):
    """A side's bids or tricks have both a per-side value and per-player values."""


def format_cell_path(
    hand_id: int, field: str, side: int | None = None, player_index: int | None = None
) -> str:
    """Return the path of a hand's cell. `formatCellPath` is the JavaScript counterpart."""
    if side is None:
        return f"{hand_id}/{field}"
    return f"{hand_id}/{field}/{side}" + ("" if player_index is None else f"/{player_index}")


def parse_cell_path(cell: str) -> CellPath:
    """Return the segments of the path `cell`. Raises FormatError for an unknown path."""
    if cell in (*SETUP_CELLS, *SETTING_CELLS, "seating"):
        return CellPath(None, cell)
    if not (match := HAND_CELL_PATTERN.fullmatch(cell)):
        raise FormatError(f"Unknown cell path “{cell[:40]}”.", code="unknown-cell", field="cell")
    hand_id, count_field, side, player_index, detail_field = match.groups()
    indexes = (int(index) for index in (side, player_index) if index)
    return CellPath(int(hand_id), count_field or detail_field, *indexes)


def get_hand_ids(cells: Iterable[str]) -> set[int]:
    """Return the hand ids in the paths `cells`. Raises FormatError above MAX_HANDS."""
    hand_ids = {hand_id for cell in cells if (hand_id := parse_cell_path(cell).hand_id)}
    if len(hand_ids) > MAX_HANDS:
        message = f"Changes may name at most {MAX_HANDS} hands, got {len(hand_ids)}."
        raise FormatError(message, code="too-many", field="changes")
    return hand_ids


def get_setup_cells(game: Game) -> Cells:
    data = encode_value(game.setup) | {"rules": encode_value(game.rules, include_defaults=True)}
    return {cell: data.get(cell) for cell in SETUP_CELLS}


def get_hand_cells(hand_id: int, hand: Hand) -> Cells:
    """Return the non-empty cells of `hand`."""
    data = encode_value(hand)
    cells = {format_cell_path(hand_id, field): data.get(field) for field in DETAIL_FIELDS}
    for field in COUNT_FIELDS:
        for side, entry in enumerate(data.get(field, ())):
            if isinstance(entry, list):
                for player_index, value in enumerate(entry):
                    cells[format_cell_path(hand_id, field, side, player_index)] = value
            else:
                cells[format_cell_path(hand_id, field, side)] = entry
    return {cell: value for cell, value in cells.items() if value is not None}


def get_cells(record: GameRecord, hand_ids: Iterable[int]) -> Cells:
    """Return the setup and setting cells of `record`, and the cells of `hand_ids`."""
    settings = encode_value(record.pad.settings, include_defaults=True)
    cells: Cells = get_setup_cells(record.game) | settings | {"seating": list(record.pad.seating)}
    for hand_id in hand_ids:
        if hand_id in record.hands:
            cells |= get_hand_cells(hand_id, record.hands[hand_id])
        elif hand_id in record.pad.removed:
            cells[format_cell_path(hand_id, "removed")] = True
    return cells


def apply_cells(record: GameRecord, cells: Cells, hand_ids: set[int]) -> GameRecord:
    """Return `record` with its setup, settings and `hand_ids` rebuilt from `cells` and validated.

    Raises FormatError, GameValidationError or DuplicateCountError.
    """
    setup = {cell: cells[cell] for cell in SETUP_CELLS if cells.get(cell) is not None}
    decoded = decode_value(Game, setup)
    game = validate_setup(
        replace(record.game, **{cell: getattr(decoded, cell) for cell in SETUP_CELLS})
    )
    if (len(game.sides), game.partners) != (len(record.game.sides), record.game.partners):
        message = "The number of players and sides cannot be changed."
        raise FormatError(message, code="immutable", field="sides")
    if any((parse_cell_path(cell).side or 0) >= len(game.sides) for cell in cells):
        message = f"A cell’s side must be 0 to {len(game.sides) - 1}."
        raise FormatError(message, code="unknown-cell", field="cell")

    removed_ids = {
        hand_id for hand_id in hand_ids if cells.get(format_cell_path(hand_id, "removed"))
    }
    hands = {hand_id: hand for hand_id, hand in record.hands.items() if hand_id not in removed_ids}
    hands |= {hand_id: _build_hand(game, hand_id, cells) for hand_id in hand_ids - removed_ids}
    ordered_ids = sorted(hands)
    for hand_id in hand_ids - removed_ids:
        hands[hand_id] = validate_hand(game, ordered_ids.index(hand_id) + 1, hands[hand_id])
    while ordered_ids and hands[ordered_ids[-1]] == Hand():
        ordered_ids.pop()

    game = replace(game, hands=tuple(hands[hand_id] for hand_id in ordered_ids))
    is_new_first_hand = ordered_ids[:1] != list(record.pad.hand_ids[:1])
    if game.rules != record.game.rules or removed_ids or is_new_first_hand:
        game = validate_game(game)  # these changes can invalidate hands outside `hand_ids`
    validate_hand_sequence(game)
    pad = {
        "hand_ids": ordered_ids,
        "removed": sorted(set(record.pad.removed) - hand_ids | removed_ids),
        "settings": {name: cells.get(name) for name in SETTING_CELLS},
        "seating": cells["seating"],
    }
    return GameRecord(record.id, record.version, game, decode_value(PadState, pad))


def _build_hand(game: Game, hand_id: int, cells: Cells) -> Hand:
    data = {field: cells.get(format_cell_path(hand_id, field)) for field in DETAIL_FIELDS}
    for field in COUNT_FIELDS:
        data[field] = [_get_entry(cells, hand_id, field, side) for side in range(len(game.sides))]
    return decode_value(Hand, {key: value for key, value in data.items() if value is not None})


def _get_entry(cells: Cells, hand_id: int, field: str, side: int) -> Any:
    side_cell = format_cell_path(hand_id, field, side)
    player_values = [cells.get(format_cell_path(hand_id, field, side, index)) for index in (0, 1)]
    if player_values == [None, None]:
        return cells.get(side_cell)
    if cells.get(side_cell) is not None:
        raise DuplicateCountError(side_cell)
    return player_values
