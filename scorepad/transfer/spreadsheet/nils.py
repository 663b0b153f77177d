"""Nil and blind bids that a sheet keeps in columns of their own."""

from dataclasses import replace
from typing import Any, NamedTuple

from scorepad.spades.bids import BLIND_NIL, NIL, is_nil, make_blind_bid
from scorepad.spades.game import Game, Hand, get_values, normalize_name
from scorepad.transfer.spreadsheet import cells
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.mapping import NIL_ROLES, Owner
from scorepad.transfer.spreadsheet.rows import Row
from scorepad.transfer.spreadsheet.sides import Sides

MIN_NIL_BONUS = 25  # a larger number in a nil column is the points won or lost


class NilCells(NamedTuple):
    """What one owner's nil columns say about a hand."""

    column: int  # to name in an error
    nil_count: int = 0
    is_blind: bool = False
    player_index: int | None = None
    is_made: bool | None = None
    tricks: int | None = None


def apply_nil_columns(hand: Hand, row: Row, sides: Sides, game: Game) -> Hand:
    """Return `hand` with the bids and tricks that the nil columns add. Raises SheetError."""
    bids, tricks = list(hand.bids), list(hand.tricks)
    pending: list[tuple[int, NilCells]] = []  # sides with a nil and one trick count
    for side_index, side in enumerate(sides):
        names = [normalize_name(name or "") for name in game.sides[side_index].players]
        entries = [
            _parse_nil_cells(row, owner, names, index if index < len(side.players) else None)
            for index, owner in enumerate(side.owners)
            if owner.get_columns(*NIL_ROLES)
        ]
        for entry in entries:
            bids[side_index] = _apply_to_bids(row, entry, bids[side_index], len(names))
        if not entries:
            continue
        nil_indexes = [
            index for index, bid in enumerate(get_values(bids[side_index])) if is_nil(bid)
        ]
        entry = max(entries, key=lambda e: (e.nil_count, e.tricks or 0, e.is_made is not None))
        if not nil_indexes:
            if entry.tricks:
                raise row.build_error("invalid-nil", "nobody bid nil in this hand.", entry.column)
        elif game.partners and isinstance(tricks[side_index], int):
            pending.append((side_index, entry))

    missing_count = game.trick_count - sum(
        count or 0 for entry in tricks for count in get_values(entry)
    )
    for side_index, entry in pending:
        side_tricks: Any = tricks[side_index]
        side_bids = get_values(bids[side_index])
        nil_tricks = _count_nil_tricks(row, entry, side_tricks, missing_count, len(pending), game)
        if all(map(is_nil, side_bids)) and side_tricks + nil_tricks:
            message = "both partners bid nil. Write each one’s tricks, as “0+2”."
            raise row.build_error("invalid-nil", message, entry.column)
        # The team's count leaves out the nil's tricks exactly if the deal is short without them.
        partner_tricks = side_tricks if missing_count > 0 else side_tricks - nil_tricks
        pair = (nil_tricks, partner_tricks)
        tricks[side_index] = pair if is_nil(side_bids[0]) else pair[::-1]
    return replace(hand, bids=tuple(bids), tricks=tuple(tricks))


def _parse_nil_cells(
    row: Row, owner: Owner, player_names: list[str], player_index: int | None
) -> NilCells:
    entry = NilCells(owner.get_columns(*NIL_ROLES)[0], player_index=player_index)
    for role in NIL_ROLES:
        if not (cell := row.get_cell(column := owner.columns.get(role))) or column is None:
            continue
        try:
            if role in ("nil", "blind-nil"):
                entry = _parse_nil_flag(cell, entry, player_names, is_blind=role == "blind-nil")
            elif role == "blind":
                entry = entry._replace(is_blind=entry.is_blind or cells.parse_flag(cell))
            elif role == "nil-made" and cell not in cells.BLANK_VALUES:
                is_made = cells.parse_flag(cell)
                has_flag_column = bool(owner.get_columns("nil", "blind-nil"))
                implies_nil = is_made or not (has_flag_column or player_index is not None)
                entry = entry._replace(is_made=is_made, nil_count=entry.nil_count or implies_nil)
            elif (count := cells.parse_tricks(cell)) is not None:
                entry = entry._replace(
                    tricks=count, nil_count=entry.nil_count or role == "nil-taken"
                )
        except ValueError as error:
            raise row.build_error("invalid-cell", f"{quote_text(cell)} {error}", column) from None
    if entry.nil_count and entry.is_made is None and "nil-tricks" in owner.columns:
        entry = entry._replace(tricks=entry.tricks or 0)  # a blank count is no tricks
    return entry


def _parse_nil_flag(cell: str, entry: NilCells, names: list[str], is_blind: bool) -> NilCells:
    """Return `entry` with a nil cell: yes or no, the bidder's name, the result, or the bonus."""
    word, points = cells.normalize_word(cell), cells.match_points(cell) or 0
    if word in cells.FALSE_WORDS:
        return entry
    entry = entry._replace(nil_count=1, is_blind=is_blind or entry.is_blind)
    if word in names:
        return entry._replace(player_index=names.index(word))
    if word in cells.MADE_WORDS | cells.FAILED_WORDS:
        return entry._replace(is_made=word in cells.MADE_WORDS)
    if abs(points) >= MIN_NIL_BONUS:
        return entry._replace(is_made=points > 0, is_blind=entry.is_blind or abs(points) >= 200)
    if word in ("blind", "blind nil", "bn", "b"):
        return entry._replace(is_blind=True)
    if word in ("2", "both", "double"):
        return entry._replace(nil_count=2)
    if word in cells.TRUE_WORDS | {"nil", "nill"}:
        return entry
    raise ValueError("is not yes, no, made, failed or the name of a player on this team.")


def _apply_to_bids(row: Row, entry: NilCells, side_bids: Any, player_count: int) -> Any:
    """Return `side_bids`, a team's bid or a bid per player, with the nil or blind in `entry`."""
    if not (entry.nil_count or entry.is_blind):
        return side_bids
    nil_bid, bids = BLIND_NIL if entry.is_blind else NIL, list(get_values(side_bids))
    if len(bids) < player_count and entry.nil_count:  # the team's bid is the partner's
        if bids[0] in (None, 0, NIL) and entry.nil_count == 1 and entry.player_index is None:
            message = "the partner’s bid is missing. Give it as the team’s bid."
            raise row.build_error("invalid-nil", message, entry.column)
        bids.insert(entry.player_index or 0, None)
    indexes = [
        index
        for index, bid in enumerate(bids)
        if bid in (None, 0, NIL, BLIND_NIL) and entry.player_index in (None, index)
    ]
    if len(indexes) < entry.nil_count:
        raise row.build_error("invalid-nil", "it says nil, but the bid is a number.", entry.column)
    if indexes:
        for index in indexes:
            bids[index] = BLIND_NIL if bids[index] == BLIND_NIL else nil_bid
        return tuple(bids) if len(bids) > 1 else bids[0]
    if all(isinstance(bid, int) for bid in bids):
        return make_blind_bid(sum(bids))
    if len(bids) == 1 or entry.player_index is None:  # blind already
        return side_bids
    raise row.build_error("invalid-nil", "a blind bid is the whole team’s.", entry.column)


def _count_nil_tricks(
    row: Row, entry: NilCells, side_tricks: int, missing_count: int, nil_side_count: int, game: Game
) -> int:
    """Return the tricks that a nil bidder took, in a sheet that counts tricks by team."""
    if entry.tricks is not None and (entry.tricks or entry.is_made is not False):
        return entry.tricks
    if entry.is_made or not (side_tricks or missing_count):
        return 0
    if missing_count > 0 and nil_side_count == 1:
        return missing_count
    if entry.is_made is False and (game.rules.nil_tricks == "help" or side_tricks == 1):
        return 1  # any count gives the same score
    raise row.build_error(
        "invalid-nil",
        "the score depends on how many tricks the nil bidder took. "
        "Add a column for them, or write the team’s tricks as “1+5”.",
        entry.column,
    )
