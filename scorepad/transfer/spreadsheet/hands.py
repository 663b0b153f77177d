"""Conversion of one game's rows to validated hands or final scores."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from operator import itemgetter, sub
from typing import Any

from scorepad.serialization.codec import decode_value, parse_json
from scorepad.spades.errors import GameValidationError, InputError
from scorepad.spades.game import (
    Adjustment,
    Game,
    Hand,
    SideBids,
    SideTricks,
    Takeover,
    get_values,
    normalize_name,
)
from scorepad.spades.validation import MAX_NOTE_LENGTH, validate_hand
from scorepad.transfer.spreadsheet import cells
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.mapping import ADJUSTMENT_ROLES, NIL_ROLES, Owner
from scorepad.transfer.spreadsheet.nils import apply_nil_columns
from scorepad.transfer.spreadsheet.rows import Row
from scorepad.transfer.spreadsheet.sides import SideOwners, Sides, get_owner_name

DEFAULT_BOARD = 4
NIL_ERROR_CODES = ("nil-per-side", "nil-needs-player-tricks")
ROLE_BY_FIELD = {"bids": "bid", "tricks": "tricks", "players": "name"}


@contextmanager
def locate_errors(row: Row, role: str = "") -> Iterator[None]:
    """Re-raise a validation error as a SheetError for `row` and its column with `role`."""
    try:
        yield
    except InputError as error:
        raise row.build_error(
            error.code, str(error), row.layout.general_columns.get(role)
        ) from None


class BidHandReader:
    """Reads hands with bids and tricks, for games with the same sides and rules.

    Bids and tricks are valid independently, given which sides count tricks by player. So a row
    whose bids and tricks were each validated before is not validated again, which saves a quarter
    of a long import.
    """

    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        owners = [owner for side in sides for owner in side.owners]
        players = [player for side in sides for player in side.players]
        self.has_extra_columns = any(o.get_columns(*NIL_ROLES, *ADJUSTMENT_ROLES) for o in owners)
        self.get_bid_cells = _build_cell_getter(owners, "bid")
        self.get_trick_cells = _build_cell_getter(owners, "tricks")
        self.get_names = _build_cell_getter(players, "name")
        self.known_tricks: dict[Hashable, tuple[tuple[SideTricks, ...], Hashable]] = {}
        self.known_bids: dict[Hashable, tuple[SideBids, ...]] = {}

    def read_hands(self, rows: Sequence[Row], game: Game) -> tuple[Hand, ...]:
        """Return the hands of `game`, one for each of `rows`. Raises SheetError."""
        if not rows:
            return ()
        has_plain_rows = not (self.has_extra_columns or game.skips_bidding(1))
        hands, players, previous_names = [], list(game.players), self.get_names(rows[0].cells)
        for number, row in enumerate(rows, start=1):
            names = self.get_names(row.cells)
            is_plain = (
                has_plain_rows
                and names == previous_names
                and not row.get_general_cell("hand-details")
            )
            if not (is_plain and (hand := self._recall_hand(row))):
                hand = self._parse_hand(row, game)
                if names != previous_names:
                    hand = _add_takeovers(hand, row, self.sides, players)
                hand = _validate_hand(hand, row, self.sides, game, number, number == len(rows))
                if is_plain and hand.finished:
                    self._remember_hand(row, hand)
                for takeover in hand.takeovers:
                    players[takeover.seat] = takeover.player
            hands.append(hand)
            previous_names = names
        return tuple(hands if hands[-1].finished or hands[-1] != Hand() else hands[:-1])

    def _recall_hand(self, row: Row) -> Hand | None:
        tricks, shape = self.known_tricks.get(self.get_trick_cells(row.cells), ((), None))
        bids = self.known_bids.get((self.get_bid_cells(row.cells), shape))
        return Hand(bids, tricks) if bids else None

    def _remember_hand(self, row: Row, hand: Hand) -> None:
        shape = tuple(isinstance(entry, tuple) for entry in hand.tricks)
        self.known_tricks[self.get_trick_cells(row.cells)] = hand.tricks, shape
        self.known_bids[self.get_bid_cells(row.cells), shape] = hand.bids

    def _parse_hand(self, row: Row, game: Game) -> Hand:
        parse_bid = partial(cells.parse_bid, board=game.rules.least_bid or DEFAULT_BOARD)
        bids = tuple(_parse_side_entry(row, side, "bid", parse_bid) for side in self.sides)
        tricks = tuple(
            _parse_side_entry(row, side, "tricks", cells.parse_tricks) for side in self.sides
        )
        hand = Hand(bids, tricks)
        if details := row.get_general_cell("hand-details"):
            with locate_errors(row, "hand-details"):
                hand = replace(decode_value(Hand, parse_json(details)), bids=bids, tricks=tricks)
        if self.has_extra_columns:
            hand = _add_adjustments(apply_nil_columns(hand, row, self.sides, game), row, self.sides)
        return hand if hand.finished else _fill_blank_tricks(hand, row, game.trick_count)


def read_scores(row: Row, sides: Sides) -> tuple[int, ...]:
    """Return each side's score in a sheet with no bids. Raises SheetError."""
    scores = []
    for side in sides:
        columns = [c for owner in side.owners for c in owner.get_columns(row.layout.kind)]
        given = {_parse_cell(row, c, row.cells[c], cells.parse_points) for c in columns} - {None}
        if not given:
            raise row.build_error("empty-cell", "it is empty. Give each team’s score.", *columns)
        if len(given) > 1:
            message = "partners share a score, and these differ. Are they playing cutthroat?"
            raise row.build_error("invalid-cell", message, *columns)
        scores.append(given.pop())
    return tuple(scores)


def read_point_hands(
    rows: Sequence[Row], sides: Sides, game: Game, skipped_rows: list[int]
) -> list[Hand]:
    """Return the hands of a sheet with only each hand's points or running totals."""
    points = [read_scores(row, sides) for row in rows]
    if rows[0].layout.kind == "total":
        previous_totals = [(0,) * len(sides), *points]
        points = [
            tuple(map(sub, *pair, strict=True))
            for pair in zip(points, previous_totals, strict=False)
        ]
    # Formulas filled down add nothing, and so does a row of starting scores.
    scored = [index for index, hand_points in enumerate(points) if any(hand_points)]
    start, end = (scored[0], scored[-1] + 1) if scored else (0, 0)
    is_numbered = end and rows[end - 1].get_general_cell("hand")
    if rows[0].layout.kind == "points" and end - start > 2 and not is_numbered:
        end -= points[end - 1] == tuple(map(sum, zip(*points[: end - 1], strict=True)))  # a sum row
    skipped_rows += [number for row in (*rows[:start], *rows[end:]) for number in row.numbers]

    hands, players = [], list(game.players)
    for number, index in enumerate(range(start, end), start=1):
        hand = _add_takeovers(Hand(points=points[index]), rows[index], sides, players)
        hand = _add_adjustments(hand, rows[index], sides)
        hands.append(_validate_hand(hand, rows[index], sides, game, number, is_last=True))
        for takeover in hands[-1].takeovers:
            players[takeover.seat] = takeover.player
    return hands


def _build_cell_getter(owners: Sequence[Owner], role: str) -> Callable[[list[str]], Hashable]:
    columns = [column for owner in owners for column in owner.get_columns(role)]
    return itemgetter(*columns) if columns else lambda _: None


def _parse_side_entry(row: Row, side: SideOwners, role: str, parse: Callable[[str], Any]) -> Any:
    """Return a side's bids or tricks from its players' columns, else from its team's."""
    entry, is_filled = [], False
    for player in side.players:
        text = row.get_cell(column := player.columns.get(role))
        entry.append(_parse_cell(row, column, text, parse))
        is_filled |= bool(text)
    if is_filled:
        return tuple(entry)
    for team in side.teams:
        if text := row.get_cell(column := team.columns.get(role)):  # with a nil, "nil + 4"
            parts = [_parse_cell(row, column, part.strip(), parse) for part in text.split("+", 1)]
            return tuple(parts) if len(parts) == 2 else parts[0]
    return None


def _parse_cell(row: Row, column: int | None, text: str, parse: Callable[[str], Any]) -> Any:
    try:
        return parse(text)
    except ValueError as error:
        raise row.build_error("invalid-cell", f"{quote_text(text)} {error}", column) from None


def _fill_blank_tricks(hand: Hand, row: Row, deal_tricks: int) -> Hand:
    """Return `hand` with blank trick counts as 0. In an export, a blank means not entered."""
    taken = sum(count or 0 for entry in hand.tricks for count in get_values(entry))
    if "id" in row.layout.general_columns or taken != deal_tricks:
        return hand
    tricks = (
        tuple(count or 0 for count in entry) if isinstance(entry, tuple) else entry or 0
        for entry in hand.tricks
    )
    return replace(hand, tricks=tuple(tricks))


def _add_adjustments(hand: Hand, row: Row, sides: Sides) -> Hand:
    adjustments = [
        Adjustment(
            side_index,
            -abs(points) if role == "penalty" else points,
            note=row.layout.headings[column % len(row.layout.headings)][:MAX_NOTE_LENGTH],
        )
        for side_index, side in enumerate(sides)
        for owner in side.owners
        for role in ADJUSTMENT_ROLES
        for column in owner.get_columns(role)
        if (points := _parse_cell(row, column, row.cells[column], cells.parse_points))
    ]
    return replace(hand, adjustments=(*hand.adjustments, *adjustments))


def _add_takeovers(hand: Hand, row: Row, sides: Sides, players: Sequence[str | None]) -> Hand:
    """Return `hand` with a takeover for each name column whose value changed."""
    stated_seats = {takeover.seat for takeover in hand.takeovers}
    takeovers = [
        Takeover(seat, name)
        for side_index, side in enumerate(sides)
        for player_index, owner in enumerate(side.players)
        if "name" in owner.columns
        if (seat := player_index * len(sides) + side_index) not in stated_seats
        if (name := get_owner_name(row, owner))
        if normalize_name(name) != normalize_name(players[seat] or "")
    ]
    return replace(hand, takeovers=(*hand.takeovers, *takeovers)) if takeovers else hand


def _validate_hand(
    hand: Hand, row: Row, sides: Sides, game: Game, number: int, is_last: bool
) -> Hand:
    """Return the normalized `hand`. Raises SheetError with the columns at fault."""
    try:
        validated = validate_hand(game, number, hand)
    except GameValidationError as error:
        if not is_last or hand.finished:
            _validate_filled(hand, row, sides, game.skips_bidding(number))
        message = str(error).removeprefix(f"Hand {number}: ")  # the row number replaces it
        if error.code in NIL_ERROR_CODES:
            message += " In a team’s columns, write the bids as “nil+4” and the tricks as “0+5”."
        role = ROLE_BY_FIELD.get(error.field, "")
        columns = [c for side in sides for owner in side.owners for c in owner.get_columns(role)]
        filled = sorted(column for column in columns if row.cells[column])
        details_column = row.layout.general_columns.get("hand-details")
        raise row.build_error(error.code, message, *(filled or (details_column,))) from None
    if not is_last and not validated.finished:
        _validate_filled(hand, row, sides, game.skips_bidding(number))
    return validated


def _validate_filled(hand: Hand, row: Row, sides: Sides, has_no_bids: bool) -> None:
    """Raise SheetError for the first blank bid or trick count."""
    for role, entries in (("bid", () if has_no_bids else hand.bids), ("tricks", hand.tricks)):
        for side, entry in zip(sides, entries, strict=False):
            if None in (side_values := get_values(entry)):
                players = [player for player in side.players if role in player.columns]
                owner = (players or side.teams * 2 or side.players)[side_values.index(None)]
                message = "it is empty. Fill it in: only a game’s last hand may be unfinished."
                raise row.build_error("empty-cell", message, owner.columns.get(role))
