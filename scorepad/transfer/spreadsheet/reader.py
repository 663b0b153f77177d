"""Conversion of a table's rows to validated games."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import NamedTuple

from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.spades.errors import InputError
from scorepad.spades.game import Game
from scorepad.spades.rules import Rules
from scorepad.spades.validation import validate_game, validate_hand_sequence, validate_setup
from scorepad.storage import games
from scorepad.storage.record import GameRecord
from scorepad.transfer.options import ImportOptions, parse_rules
from scorepad.transfer.spreadsheet.cells import unescape_formula
from scorepad.transfer.spreadsheet.dates import DateParser
from scorepad.transfer.spreadsheet.hands import (
    BidHandReader,
    locate_errors,
    read_point_hands,
    read_scores,
)
from scorepad.transfer.spreadsheet.rows import Header, Row, read_rows
from scorepad.transfer.spreadsheet.sides import (
    Sides,
    align_owner_rows,
    assign_sides,
    validate_all_assigned,
)
from scorepad.transfer.spreadsheet.splitting import (
    find_unlabeled_boundaries,
    get_date_texts,
    split_games,
)
from scorepad.transfer.spreadsheet.tables import Table
from scorepad.transfer.spreadsheet.totals import validate_totals, validate_winner
from scorepad.transfer.spreadsheet.writer import GameDetails

MAX_FAILED_BOUNDARIES = 5  # per game. Each rereads the game's rows, so this keeps the time linear


class SourceGame(NamedTuple):
    """A game in a file. Its record has an id and a date, whether or not the file gave them."""

    record: GameRecord
    has_id: bool
    has_date: bool
    progress_fraction: float  # of the file, up to this game


def build_source_game(game: Game, game_id: object, progress_fraction: float) -> SourceGame:
    """Return `game` with its record. Raises FormatError if `game_id` is neither valid nor None."""
    if game_id is not None and not (
        isinstance(game_id, str) and games.GAME_ID_PATTERN.fullmatch(game_id)
    ):
        message = "An id is up to 64 letters, digits or dashes. Or leave it out."
        raise FormatError(message, code="invalid-id", field="id")
    record = games.create_record(game, game_id=game_id)
    return SourceGame(record, game_id is not None, game.started is not None, progress_fraction)


def read_games(
    table: Table, header: Header, options: ImportOptions, skipped_rows: list[int]
) -> Iterator[SourceGame]:
    """Yield the games below `header`. Rows that are left out are added to `skipped_rows`.

    Raises SheetError.
    """

    def reread_rows() -> Iterator[Row]:
        return read_rows(table, header, options.columns, [])

    date_parser = DateParser(
        options.date_order,
        options.year,
        lambda: (text for row in reread_rows() for text in get_date_texts(row)),
    )
    rows = read_rows(table, header, options.columns, skipped_rows)
    game_reader = _GameReader(options, skipped_rows)
    for started, game_rows in split_games(rows, date_parser, reread_rows, skipped_rows):
        yield from game_reader.read_consecutive_games(started, game_rows)


class _GameReader:
    """Reads one sheet's games. A group's games repeat a few setups, so each is validated once."""

    def __init__(self, options: ImportOptions, skipped_rows: list[int]) -> None:
        self.options, self.skipped_rows = options, skipped_rows
        self.stated_sides: dict[Hashable, Sides] = {}
        self.setups: dict[Hashable, Game] = {}
        self.hand_readers: dict[tuple[Sides, Rules], BidHandReader] = {}

    def read_consecutive_games(
        self, started: datetime | None, rows: list[Row]
    ) -> Iterator[SourceGame]:
        """Yield the games in `rows`, split at each unlabeled boundary where a game has ended."""
        start = failure_count = 0
        for end in find_unlabeled_boundaries(rows):
            skipped_count = len(self.skipped_rows)
            source_game = self.read_game(started, align_owner_rows(rows[start:end]))
            if source_game and source_game.record.sheet.ending:
                yield source_game
                start, failure_count = end, 0
                continue
            del self.skipped_rows[skipped_count:]  # these rows are read again
            if (failure_count := failure_count + 1) == MAX_FAILED_BOUNDARIES:
                break
        if source_game := self.read_game(started, align_owner_rows(rows[start:])):
            yield source_game

    def read_game(self, started: datetime | None, rows: list[Row]) -> SourceGame | None:
        """Return the game in `rows`, or None if they are only filled-down scores."""
        first_row, kind = rows[0], rows[0].layout.kind
        sides = self._get_sides(rows)
        setup, started = self._get_setup(first_row, sides), _add_utc_offset(first_row, started)
        if kind == "final":
            game = replace(setup, started=started, final_scores=read_scores(first_row, sides))
        elif kind == "bid":
            if "seating" in first_row.layout.general_columns:  # may start a game with no hands
                rows = [row for row in rows if row.is_hand]
            if not (hand_reader := self.hand_readers.get((sides, setup.rules))):
                hand_reader = BidHandReader(sides)
                self.hand_readers[sides, setup.rules] = hand_reader
            game = replace(setup, started=started, hands=hand_reader.read_hands(rows, setup))
        elif hands := read_point_hands(rows, sides, setup, self.skipped_rows):
            game = replace(setup, started=started, hands=tuple(hands))
        else:
            return None

        game_id = unescape_formula(first_row.get_general_cell("id")) or None
        try:
            if game.final_scores:
                game = validate_game(game)
            if any(hand.takeovers for hand in game.hands):  # the rest was validated row by row
                validate_hand_sequence(game)
            progress_fraction = (rows or [first_row])[-1].progress_fraction
            source_game = build_source_game(game, game_id, progress_fraction)
        except InputError as error:
            column = first_row.layout.general_columns.get(error.field)
            raise first_row.build_error(error.code, str(error), column) from None
        if kind == "bid" and not self.options.accept_totals:
            validate_totals(rows, sides, source_game.record.sheet)
        elif kind == "final":
            validate_winner(first_row, sides, game, source_game.record.sheet)
        return source_game

    def _get_sides(self, rows: Sequence[Row]) -> Sides:
        """Return the sides. A seating such as "partners for 4" fixes them, whatever the rows."""
        seating, layout = rows[0].get_general_cell("seating"), rows[0].layout
        key = (seating, *layout.competitors)
        if not (sides := self.stated_sides.get(key)):
            sides = assign_sides(rows, self.options.seating)
            if seating[-1:].isdigit():
                self.stated_sides[key] = sides
        validate_all_assigned(rows, sides)
        return sides

    def _get_setup(self, row: Row, sides: Sides) -> Game:
        """Return the validated game that `row` starts, with no date and no hands."""
        rules_text, details = row.get_general_cell("rules"), row.get_general_cell("game-details")
        key = (sides, rules_text, details, *map(row.cells.__getitem__, row.layout.name_columns))
        if not (setup := self.setups.get(key)):
            with locate_errors(row, "rules"):
                rules = parse_rules(rules_text) if rules_text else self.options.rules
            setup = Game(tuple(side.build_side(row) for side in sides), rules=rules)
            if details:
                with locate_errors(row, "game-details"):
                    setup = decode_value(GameDetails, parse_json(details)).apply_to(setup)
            with locate_errors(row):
                setup = self.setups[key] = validate_setup(setup)
        return setup


def _add_utc_offset(row: Row, started: datetime | None) -> datetime | None:
    if not started or not (text := row.get_general_cell("offset")):
        return started
    try:
        return started.replace(tzinfo=_parse_utc_offset(text))
    except ValueError:
        column = row.layout.general_columns["offset"]
        raise row.build_error("invalid-cell", "write it like UTC+0100.", column) from None


@lru_cache(maxsize=8)  # strptime takes 2% of a CSV import
def _parse_utc_offset(text: str) -> tzinfo | None:
    return datetime.strptime(text.upper(), "UTC%z").tzinfo
