"""Grouping of rows into games."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from scorepad.spades.game import normalize_name
from scorepad.spades.rules import MAX_HANDS
from scorepad.transfer.spreadsheet.cells import match_points, normalize_word
from scorepad.transfer.spreadsheet.dates import DEFAULT_HOUR, DateParser
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.rows import Row

MAX_PAUSE = timedelta(hours=6)  # between two hands on either side of midnight
MIN_RESTART_DROP = 100  # from a game's winning total to the next game's first
DATE_ONLY_TIMES = frozenset((time(), time(DEFAULT_HOUR)))
NUMBERED = re.compile(r"\D{0,8}([0-9]{1,6})\D{0,2}0*")  # 3, "Hand 3", "3rd", 3.0
TITLE = re.compile(r"(game|match) ?#?[0-9]{1,4}(?![0-9/]|[.-][0-9])[ :,.–—-]*", re.IGNORECASE)


class LocatedRow(NamedTuple):
    """A row with its labels and date. Blank values are inherited, as for merged cells."""

    row: Row
    session: str
    game: str
    date: datetime | None
    hand: int | None
    has_title: bool  # under a line such as "Game 2"


def split_games(
    rows: Iterable[Row],
    date_parser: DateParser,
    reread_rows: Callable[[], Iterable[Row]],
    skipped_rows: list[int],
) -> Iterator[tuple[datetime | None, list[Row]]]:
    """Yield each game's date and rows. Rows with no hand are added to `skipped_rows`."""

    @cache
    def has_hand_restart() -> bool:
        return sum(row.get_general_cell("hand") == "1" for row in reread_rows()) > 1

    game_rows: list[Row] = []
    started = previous = None
    for located, run in _locate_runs(rows, date_parser, skipped_rows):
        if previous and _starts_new_game(located, previous, has_hand_restart):
            yield started, game_rows
            game_rows = []
        started = started if game_rows else located.date
        game_rows += run
        if len(game_rows) > MAX_HANDS:
            message = f"a game has at most {MAX_HANDS} hands. Add a “Game” column."
            raise game_rows[MAX_HANDS].build_error("too-many-hands", message)
        previous = located._replace(row=run[-1], hand=_parse_hand_number(run[-1]))
    if game_rows:
        yield started, game_rows


def find_unlabeled_boundaries(rows: Sequence[Row]) -> Iterator[int]:
    """Yield the index of each row that follows a blank row, or where running totals restart.

    These may start a game only where `rows` have neither game nor hand numbers.
    """
    layout = rows[0].layout
    if not layout.general_columns.keys().isdisjoint(("game", "hand")):
        return

    def get_leading_total(row: Row) -> int:
        return max(match_points(row.cells[column]) or 0 for column in layout.value_columns)

    for index, (previous, row) in enumerate(pairwise(rows), start=1):
        if min(row.numbers) > max(previous.numbers) + 1 or (
            layout.kind == "total"
            and get_leading_total(previous) - get_leading_total(row) >= MIN_RESTART_DROP
        ):
            yield index


def get_date_texts(row: Row) -> list[str]:
    """Return the date cell or, without that column, captions such as "Game 2, 14 March 2026"."""
    if "date" in row.layout.general_columns:
        return [_get_date_text(row)]
    return [TITLE.sub("", caption, count=1) for caption in row.captions]


def _get_date_text(row: Row) -> str:
    date_text, time_text = row.get_general_cell("date"), row.get_general_cell("time")
    return (
        f"{date_text} {time_text}"
        if date_text and time_text and ":" not in date_text
        else date_text
    )


def _locate_runs(
    rows: Iterable[Row], date_parser: DateParser, skipped_rows: list[int]
) -> Iterator[tuple[LocatedRow, list[Row]]]:
    """Yield the first row and all rows of each run: hands that count on under the same labels."""
    session, game, date, has_title = "", "", None, False
    first: LocatedRow | None = None
    run: list[Row] = []
    labels, next_hand = None, 0
    for row in rows:
        if (
            first
            and row.layout is first.row.layout
            and row.layout.get_labels(row.cells) == labels
            and row.get_general_cell("hand") == str(next_hand)
            and not row.captions
            and row.is_hand
            and len(run) <= MAX_HANDS
        ):
            run.append(row)
            next_hand += 1
            continue
        if first:
            yield first, run
            first = None
        if row.captions:
            has_title = has_title or any(map(TITLE.match, row.captions))
            if "date" not in row.layout.general_columns:
                for text in get_date_texts(row):
                    date = date_parser.try_parse(row, text) or date
        session = row.get_general_cell("session") or session
        game_cell, date_cell = row.get_general_cell("game"), _get_date_text(row)
        if row.is_hand or row.get_general_cell("seating"):
            game, date = game_cell or game, date_parser.parse(row, date_cell) or date
            located = LocatedRow(row, session, game, date, _parse_hand_number(row), has_title)
            has_title = False
            if located.hand is None or row.layout.kind == "final":
                yield located, [row]
            else:
                first, run, next_hand = located, [row], located.hand + 1
                labels = row.layout.get_labels(row.cells)
        else:  # a caption, which may give the game number or date of the following rows
            game = game_cell if NUMBERED.fullmatch(game_cell) else game
            date = date_parser.try_parse(row, date_cell) or date
            has_title = has_title or any(map(TITLE.match, row.cells))
            if sum(map(bool, row.cells)) > 1:
                skipped_rows += row.numbers
    if first:
        yield first, run


def _starts_new_game(
    current: LocatedRow, previous: LocatedRow, has_hand_restart: Callable[[], bool]
) -> bool:
    row, columns = current.row, current.row.layout.general_columns
    if row.layout is not previous.row.layout or row.layout.kind == "final":
        return True
    step = None if current.hand is None or previous.hand is None else current.hand - previous.hand
    goes_back = step is not None and step <= 0
    if current.session != previous.session and previous.session:
        return True
    if current.game and previous.game:
        if step == 1 and current.game == previous.game:
            return False
        is_new_game = normalize_word(current.game) != normalize_word(previous.game)
        if is_new_game and step == 1 and has_hand_restart():
            raise row.build_error(
                "inconsistent-numbering",
                f"the game changes from {quote_text(previous.game)} to "
                f"{quote_text(current.game)}, but the hands count on. Correct one of them.",
                columns["game"],
                columns["hand"],
            )
        # Game 1 on another night is another game; a later number is a game that was resumed.
        number = NUMBERED.fullmatch(current.game)
        may_restart = goes_back or (step is None and (not number or int(number[1]) <= 1))
        is_new_game |= may_restart and _is_another_night(current, previous, step)
    else:
        is_new_game = (
            _is_another_night(current, previous, step)
            or (goes_back and current.hand in (0, 1))
            or (step != 1 and (current.has_title or _has_new_competitors(row, previous.row)))
        )
    if goes_back and not is_new_game:
        message = (
            f"hand {current.hand} follows hand {previous.hand}. Put each game’s rows in order."
        )
        raise row.build_error("inconsistent-numbering", message, columns["hand"])
    return is_new_game


def _is_another_night(current: LocatedRow, previous: LocatedRow, step: int | None) -> bool:
    """Return whether a night ended between two rows. Play may run past midnight."""
    if not current.date or not previous.date or current.date == previous.date:
        return False
    pause = current.date.replace(tzinfo=None) - previous.date.replace(tzinfo=None)
    has_times = DATE_ONLY_TIMES.isdisjoint((current.date.time(), previous.date.time()))
    day_count = (current.date.date() - previous.date.date()).days
    if not day_count:
        return has_times and step != 1 and pause > MAX_PAUSE
    if has_times:
        return (step is not None and step <= 0) or not timedelta() < pause <= MAX_PAUSE
    return not (step == 1 and day_count == 1)


def _has_new_competitors(row: Row, previous_row: Row) -> bool:
    """Return whether at least half the names are new. One of four is a player taking over."""
    columns = [c for owner in row.layout.competitors for c in owner.get_columns("name")]
    names, previous_names = (
        {normalize_name(item.cells[column]) for column in columns} - {""}
        for item in (row, previous_row)
    )
    new_count = len(names - previous_names) if previous_names else 0
    return new_count * 2 >= len(row.layout.competitors)


def _parse_hand_number(row: Row) -> int | None:
    if not (text := row.get_general_cell("hand")):
        return None
    if len(text) < 4 and text.isdecimal():
        return int(text)
    if not (number := NUMBERED.fullmatch(text)):
        message = f"{quote_text(text)} is not a hand’s number. Give 1, 2, 3 and so on."
        raise row.build_error("invalid-cell", message, row.layout.general_columns["hand"])
    return int(number[1])
