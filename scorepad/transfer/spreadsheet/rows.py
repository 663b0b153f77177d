"""A table's header and its rows of hands, each with the layout that it is read by."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, groupby, islice
from typing import NamedTuple

from scorepad.spades.game import normalize_name
from scorepad.spades.rules import TRICKS_BY_PLAYER_COUNT
from scorepad.transfer.spreadsheet import cells as cell_parsers
from scorepad.transfer.spreadsheet.errors import SheetError, quote_text
from scorepad.transfer.spreadsheet.mapping import (
    Column,
    Layout,
    apply_assignments,
    build_layout,
    get_column_keys,
)
from scorepad.transfer.spreadsheet.proposal.columns import propose_columns
from scorepad.transfer.spreadsheet.proposal.headings import parse_heading
from scorepad.transfer.spreadsheet.tables import Table, TableRow

MAX_ROWS_ABOVE_HEADER = 100
MAX_HEADER_ROWS = 3
MAX_HEADER_CANDIDATES = 4  # of the text rows above a run of data rows
MAX_ROWS_PER_HAND = 6
SAMPLE_ROWS = 200
MIN_CAPTION_LENGTH = len("Game 2")

WORD_BID = re.compile(r"blind|nil|board", re.IGNORECASE)
SUMMARY_LABEL = re.compile(
    r"((grand |sub ?|running |game )?totals?|sums?|averages?|avg|bags|wins|games won"
    r"|(?P<end>final( scores?| totals?)?|results?|(game )?winners?(\W.*)?|won by(\W.*)?)):?",
    re.IGNORECASE,
)
WIN_CAPTION = re.compile(r"(?P<end>.+ w(ins?|on))\W*", re.IGNORECASE)
END_CAPTION = "Game 0"  # stands for a row that ends a game, such as "Winner" or a repeated header
EMPTY_COUNTS = cell_parsers.BLANK_VALUES | {"0", "#VALUE!", "#N/A"}
FILLER_VALUES = EMPTY_COUNTS | set(map(str, TRICKS_BY_PLAYER_COUNT.values()))  # 13 minus blanks


class Header(NamedTuple):
    number: int  # of its last row
    cells: list[str]
    proposed_columns: list[Column]
    sample_rows: list[list[str]]
    is_complete: bool  # whether the proposal can be read as it is


class Row(NamedTuple):
    """One hand. `numbers` has a 1-based row number for each block of `cells`."""

    numbers: tuple[int, ...]
    cells: list[str]
    layout: Layout
    progress_fraction: float  # of the table, up to this row
    captions: tuple[str, ...]  # the preceding text-only rows, such as "Game 2"

    def get_cell(self, column: int | None) -> str:
        return "" if column is None else self.cells[column]

    def get_general_cell(self, role: str) -> str:
        column = self.layout.general_columns.get(role)
        return "" if column is None else self.cells[column]

    @property
    def is_hand(self) -> bool:
        """Whether the row holds a hand, and not only formulas that were filled down."""
        layout = self.layout
        if self.cells[layout.value_columns[0]] not in FILLER_VALUES:
            return True
        values = set(map(self.cells.__getitem__, layout.value_columns))
        if layout.kind != "bid" or "id" in layout.general_columns:
            return not values <= cell_parsers.BLANK_VALUES or bool(
                self.get_general_cell("hand-details")
            )
        if not values <= FILLER_VALUES:
            return True
        owners = layout.competitors + layout.other_owners
        bids = {self.get_cell(owner.columns.get("bid")) for owner in owners}
        return not bids <= EMPTY_COUNTS or bool(self.get_general_cell("hand-details"))

    def build_error(self, code: str, message: str, *columns: int | None) -> SheetError:
        headings = self.layout.headings
        positions = [divmod(column, len(headings)) for column in columns if column is not None]
        number = self.numbers[positions[0][0] if positions else 0]
        names = list(dict.fromkeys(headings[index] for _, index in positions))
        return SheetError(code, number, names, message)


def find_header(table: Table) -> Header | None:
    """Return the first header with a complete proposal, else the likeliest one, else None."""
    rows = list(islice(table.iter_rows(), MAX_ROWS_ABOVE_HEADER + SAMPLE_ROWS))
    headers, end = [], 0
    for has_number, group in groupby(rows[:MAX_ROWS_ABOVE_HEADER], key=_has_number):
        run = list(group)
        end += len(run)
        if not has_number and (header := _select_header(run, rows[end:])):
            if header.is_complete:
                return header
            headers.append(header)
    return max(headers, key=_rank_header, default=None)


def read_rows(
    table: Table, header: Header, assignments: Mapping[str, str], skipped_rows: list[int]
) -> Iterator[Row]:
    """Yield the rows below `header`, one per hand. Summary rows are added to `skipped_rows`.

    Raises SheetError for a mapping that cannot be read, or a value in an `unknown` column.
    """
    rows = _iter_data_rows(table, header, assignments, skipped_rows)
    for is_row_per_owner, run in groupby(rows, lambda row: row.layout.row_name_column is not None):
        yield from (_join_owner_rows if is_row_per_owner else iter)(run)


def _has_number(row: TableRow) -> bool:
    cells = row[1]
    return (
        cells[0].isdigit()
        or any(map(str.isdigit, cells))
        or any(
            cell_parsers.match_points(cell_parsers.split_pair(cell)[0]) is not None
            for cell in cells
        )
    )


def _is_summary(cells: list[str]) -> re.Match[str] | None:
    first, *others = filter(None, cells)
    return SUMMARY_LABEL.fullmatch(first) or (None if others else WIN_CAPTION.fullmatch(first))


def _rank_header(header: Header) -> tuple[bool, int, int, int]:
    roles = [column.role for column in header.proposed_columns]
    mapped_count = len(roles) - roles.count("ignore")
    return header.is_complete, _count_role_words(header), mapped_count, header.number


def _count_role_words(header: Header) -> int:
    return sum(bool(parse_heading(column.heading).role) for column in header.proposed_columns)


def _is_later_header(candidate: Header, first_header: Header) -> bool:
    """Return whether `candidate` is a header, and not a summary or a row of mistyped values."""
    return (
        candidate.is_complete
        and not _is_summary(candidate.cells)
        and _count_role_words(candidate) >= min(2, _count_role_words(first_header))
        and not any(map(cell_parsers.CONVERTED_DATE.fullmatch, candidate.cells))
    )


def _select_header(text_rows: Sequence[TableRow], below: Sequence[TableRow]) -> Header | None:
    """Return the likeliest header among consecutive `text_rows`, given the rows `below` them."""
    sample_rows = [row[1] for row in below if _has_number(row) and not _is_summary(row[1])]
    indexes = [index for index, row in enumerate(text_rows) if sum(map(bool, row[1])) >= 2]
    headers = []
    for index in indexes[-MAX_HEADER_CANDIDATES:]:
        number, cells, _ = text_rows[index]
        header_rows = [row[1] for row in text_rows[max(0, index + 1 - MAX_HEADER_ROWS) : index + 1]]
        columns, is_complete = propose_columns(header_rows, sample_rows), False
        with suppress(SheetError):
            is_complete = bool(build_layout(columns, number))
        headers.append(Header(number, cells, columns, sample_rows, is_complete))
    return max(headers, key=_rank_header, default=None)


def _iter_data_rows(
    table: Table, header: Header, assignments: Mapping[str, str], skipped_rows: list[int]
) -> Iterator[Row]:
    """Yield each row that is not a header, caption or summary. A later header takes over."""
    columns = apply_assignments(header.proposed_columns, assignments)
    for column, *cells in zip(columns, *header.sample_rows, strict=False):
        if column.role == "unknown" and any(map(_is_significant, cells)):
            raise _build_unknown_column_error(header.number, column.heading)
    layout = build_layout(columns, header.number)
    # A key that is a letter stands for a column of the first header only.
    keys = dict(zip(get_column_keys(columns), columns, strict=True))
    by_heading = {keys[key].heading if key in keys else key: v for key, v in assignments.items()}
    layouts = {tuple(header.proposed_columns): layout}
    headers: dict[tuple[tuple[str, ...], ...], Layout | None] = {}
    captions: tuple[str, ...] = ()
    text_rows: list[TableRow] = []

    def find_later_header(below: Sequence[TableRow]) -> Layout | None:
        """Return the layout of a header in `text_rows`, or None if they hold none."""
        later = _select_header(text_rows, below)
        if later and later.cells[: len(header.cells)] == header.cells and len(text_rows) == 1:
            return layouts[tuple(header.proposed_columns)]
        if not later or not _is_later_header(later, header):
            return None
        if (key := tuple(later.proposed_columns)) not in layouts:
            is_repeat = [c.heading for c in key] == [c.heading for c in header.proposed_columns]
            later_columns = columns if is_repeat else apply_assignments(key, by_heading)
            layouts[key] = build_layout(later_columns, later.number)
        return layouts[key]

    def convert_rows(table_rows: Iterable[TableRow]) -> Iterator[Row]:
        nonlocal captions
        width, hand_column = len(layout.columns), layout.general_columns.get("hand", 0)
        for number, cells, progress_fraction in table_rows:
            if len(cells) != width:
                cells = (cells + [""] * width)[:width]
                if not any(cells):
                    continue
            is_numbered = cells[0].isdigit() and cells[hand_column].isdigit()
            summary = None
            if not is_numbered:
                summary = _is_summary(cells) or SUMMARY_LABEL.fullmatch(cells[hand_column])
            # In a list of results, "Final" is a game like any other.
            if summary and not (summary["end"] and layout.kind == "final"):
                skipped_rows.append(number)
                captions = (*captions[-2:], END_CAPTION) if summary["end"] else captions
            elif not is_numbered and (caption := _get_caption(cells, layout)):
                captions = (*captions[-2:], caption)
            else:
                for index in layout.unknown_columns:
                    if _is_significant(cells[index]):
                        raise _build_unknown_column_error(number, layout.headings[index])
                for index in layout.pair_columns:
                    cells = [*cells, *cell_parsers.split_pair(cells[index])]
                yield Row((number,), cells, layout, progress_fraction, captions)
                captions = ()

    all_rows = table.iter_rows()
    for number, cells, _ in all_rows:
        if number == header.number:
            break
        if caption := _get_caption(cells, None):
            captions = (*captions[-2:], caption)
    for has_number, run in groupby(all_rows, key=_has_number):
        if not has_number:
            for text_row in run:
                text_rows.append(text_row)
                if len(text_rows) > MAX_ROWS_ABOVE_HEADER:
                    yield from convert_rows([text_rows.pop(0)])
            continue
        below = list(islice(run, SAMPLE_ROWS))
        key = tuple(
            tuple(row[1]) for row in text_rows if any(row[1][1:]) and not _is_summary(row[1])
        )
        if key and key not in headers:
            headers[key] = find_later_header(below)
        if later_layout := headers.get(key):
            layout, captions = later_layout, (*captions[-1:], END_CAPTION)
            for _, cells, _ in text_rows:
                if caption := _get_caption(cells, None):
                    captions = (*captions[-2:], caption)
            text_rows = []
        yield from convert_rows(chain(text_rows, below, run))  # noqa: B031
        text_rows = []
    last_header = _select_header(text_rows, [])  # of a game that was never played
    if not (last_header and _is_later_header(last_header, header)):
        yield from convert_rows(text_rows)


def _is_significant(cell: str) -> bool:
    return cell_parsers.normalize_word(cell) not in cell_parsers.FALSE_WORDS


def _build_unknown_column_error(row_number: int, heading: str) -> SheetError:
    message = (
        "it may affect the score, and what it holds is not clear. Give it a role, or leave it out."
    )
    return SheetError("unknown-column", row_number, [heading], message)


def _get_caption(cells: list[str], layout: Layout | None) -> str:
    """Return the text of a row that has only its first cell filled, or an empty string."""
    if len(cells[0]) < MIN_CAPTION_LENGTH or any(cells[1:]) or WORD_BID.match(cells[0]):
        return ""
    has_role = layout and layout.columns[0].role in ("game", "date", "session")
    return "" if has_role else cells[0]


def _join_owner_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Yield one row for each run of rows that holds a hand's players or teams."""
    build_joined_layout = cache(build_layout)  # one Layout per row count, compared by identity
    hand_rows: list[Row] = []
    labels: dict[str, str] = {}

    def join_rows() -> Row:
        first, numbers = hand_rows[0], tuple(row.numbers[0] for row in hand_rows)
        if not 2 <= len(numbers) <= MAX_ROWS_PER_HAND:
            name_column = first.layout.row_name_column
            raise first.build_error(
                "invalid-player-count",
                f"the hand of {quote_text(first.get_cell(name_column))} has {len(numbers)} of "
                f"the 2 to {MAX_ROWS_PER_HAND} rows that it needs. Keep a hand’s rows together, "
                "and number the games and hands.",
                name_column,
            )
        layout = build_joined_layout(first.layout.columns, 1, len(numbers))
        cells = [cell for row in hand_rows for cell in row.cells]
        return Row(numbers, cells, layout, hand_rows[-1].progress_fraction, first.captions)

    for row in rows:
        name_column = row.layout.row_name_column
        if not row.get_cell(name_column) and not row.is_hand:
            continue
        roles = (
            ("game", "hand", "session")
            if "hand" in row.layout.general_columns
            else ("game", "session", "date")
        )
        row_labels = {
            role: cell
            for role in roles
            if (cell := cell_parsers.normalize_word(row.get_general_cell(role)))
        }
        names = {normalize_name(other.get_cell(name_column)) for other in hand_rows}
        if hand_rows and (
            normalize_name(row.get_cell(name_column)) in names
            or not row_labels.items() <= labels.items()
            or len(hand_rows) > MAX_ROWS_PER_HAND
        ):
            yield join_rows()
            hand_rows = []
        hand_rows.append(row)
        labels |= row_labels
    if hand_rows:
        yield join_rows()
