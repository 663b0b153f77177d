"""A table as rows of text cells, and the table in CSV text."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from scorepad.serialization.codec import FormatError
from scorepad.transfer.spreadsheet.cells import POINTS, split_pair
from scorepad.transfer.spreadsheet.errors import SheetError

DELIMITERS = "\t;,"
DELIMITER_SAMPLE_LINES = 150
DELIMITER_SAMPLE_LENGTH = 2000
MAX_COLUMNS = 200
MAX_LINE_LENGTH = 100_000
MAX_LINES = 2**20  # as in Excel, which may save every one of its empty rows

# A row's 1-based number, its stripped cells, and the fraction of the table read so far.
type TableRow = tuple[int, list[str], float]


class Table(NamedTuple):
    """A CSV file or a worksheet. `iter_rows` restarts on each call, and omits empty rows."""

    name: str
    iter_rows: Callable[[], Iterator[TableRow]]


def get_column_letter(index: int) -> str:
    """Return a spreadsheet's name for the column at the 0-based `index`: A, B, ..., AA."""
    return (get_column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def open_csv(text: str) -> Table:
    return Table("", partial(_iter_csv_rows, text, _detect_delimiter(text)))


def _iter_csv_rows(text: str, delimiter: str) -> Iterator[TableRow]:
    source, number = io.StringIO(text, newline=None), 0
    # Without strict, an unclosed quote would silently consume the following rows.
    reader = csv.reader(
        _iter_lines(source), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for number, line in enumerate(reader, start=1):
            cells = [cell and cell.strip() for cell in line[:MAX_COLUMNS]]
            if any(cells):
                yield number, cells, source.tell() / len(text)
    except csv.Error as error:
        raise SheetError(
            "invalid-csv", number + 1, [], f"{error}. Look for an unclosed quote."
        ) from None


def _iter_lines(source: io.StringIO) -> Iterator[str]:
    for number, line in enumerate(source, start=1):
        if len(line) > MAX_LINE_LENGTH:
            message = f"Line {number} is longer than {MAX_LINE_LENGTH:,} characters."
            raise FormatError(message, code="too-large")
        if number > MAX_LINES:
            message = f"A sheet has at most {MAX_LINES:,} lines. Split it in two."
            raise FormatError(message, code="too-large")
        yield line


def _detect_delimiter(text: str) -> str:
    """Return the delimiter that yields the most numeric cells.

    csv.Sniffer selects the comma for any line that has one, as titles and notes do.
    """
    sample = text[: DELIMITER_SAMPLE_LINES * DELIMITER_SAMPLE_LENGTH].replace("\0", "")
    lines = [
        line[:DELIMITER_SAMPLE_LENGTH] for line in sample.splitlines()[:DELIMITER_SAMPLE_LINES]
    ]

    def count_numbers(delimiter: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
        cells = [cell.strip(' "') for row in rows if len(row) > 1 for cell in row]
        return sum(bool(POINTS.fullmatch(split_pair(cell)[0])) for cell in cells), len(cells)

    return max(DELIMITERS, key=count_numbers)
