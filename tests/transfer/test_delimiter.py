"""A CSV file's delimiter is detected from its rows."""

import csv
import io

import pytest

from scorepad.transfer.spreadsheet.tables import open_csv

HEADERS = [
    ["Ana bid", "Ana tricks", "Ben bid", "Ben tricks"],
    ["Ana, Cy bid", "Ana, Cy tricks", "Ben, Dee bid", "Ben, Dee tricks"],
    ["Ana bid", "Ana tricks", "Ben bid", "Ben tricks", "Who, what, when, where, why, how"],
    ["Ana bid", "Ana tricks", "O'Ben bid", "O'Ben tricks", "Who; what; when; where; why; how"],
]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("header", HEADERS)
def test_headings_may_contain_delimiters(header, delimiter, quoting):
    cells = ["6", "7", "5", "6", "note"][: len(header)]
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, quoting=quoting).writerows([header, cells])
    assert [row[1] for row in open_csv(output.getvalue()).iter_rows()] == [header, cells]
