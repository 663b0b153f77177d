"""A date is read one way, or asked about."""

import pytest

from tests.helpers.assertions import raises_error
from tests.transfer.helpers import read_games


def read_dates(*texts, **options):
    rows = "".join(f'{number},"{text}",6,7,6,6\n' for number, text in enumerate(texts, start=1))
    games = read_games(f"Game,Date,Us bid,Us won,Them bid,Them won\n{rows}", **options)
    return [game.started.date().isoformat() for game in games]


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-14", "2027/1/14", "20270114", "14/01/2027", "1/14/27", "14.01.27", "46401"),
        *("14 Jan 2027", "January 14, 2027", "Thu 1/14/2027 7:30 PM", "2027-01-14T19:30:00"),
    ],
)
def test_unambiguous_date(text):
    assert read_dates(text) == ["2027-01-14"]


@pytest.mark.parametrize(
    "texts",
    [
        ["04/01/2027"],
        ["221017"],
        ["22-10-17"],
        ["26/09/04", "26/09/11", "26/09/25"],
        ["25/01/2027", "01/26/2027", "04/01/2027"],
    ],
)
def test_ambiguous_date_is_asked_about(texts):
    with raises_error("ambiguous-date", "Date"):
        read_dates(*texts)


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("04/01/2027", "day", "2027-01-04"),
        ("04/01/2027", "month", "2027-04-01"),
        ("221017", "year", "2022-10-17"),
        ("221017", "day", "2017-10-22"),
        ("2026-03-04", "day", "2026-03-04"),
    ],
)
def test_requested_order(text, order, expected):
    assert read_dates(text, date_order=order) == [expected]


def test_another_date_settles_the_order():
    assert read_dates("04/01/2027", "25/01/2027") == ["2027-01-04", "2027-01-25"]


@pytest.mark.parametrize("texts", [("28 Dec", "Jan 4"), ("12/28", "1/4"), ("28.12.", "4.1.")])
def test_year_is_asked_for_and_follows_the_new_year(texts):
    with raises_error("missing-year", "Date"):
        read_dates(*texts)
    assert read_dates(*texts, year=2026) == ["2026-12-28", "2027-01-04"]


def test_year_goes_back_in_a_sheet_that_lists_the_newest_first():
    dates = read_dates("Jan 18", "Jan 11", "Jan 4", "Dec 28", year=2027)
    assert dates[-2:] == ["2027-01-04", "2026-12-28"]


@pytest.mark.parametrize("text", ["2027-02-30", "March 2027", "19:30", "soon", "Feb 29"])
def test_incomplete_date_is_rejected(text):
    with raises_error("invalid-date", "Date"):
        read_dates(text, year=2027)
