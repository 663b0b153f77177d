"""A number in quotes is reported as such, wherever it is in a game file."""

import pytest

from scorepad.serialization.game_file import parse_game
from tests.helpers.assertions import raises_error

SIDES = [{"players": ["Ana", "Cy"]}, {"players": ["Ben", "Dee"]}]


@pytest.mark.parametrize(
    ("data", "field"),
    [
        ({"format": "1"}, "format"),
        ({"hands": [{"bids": ["6", "5"]}]}, "bids"),
        ({"rules": {"target": "300"}}, "rules.target"),
        ({"hands": [{"bids": [6, 5], "tricks": [["3", "4"], 6]}]}, "hands[0].tricks"),
    ],
)
def test_quoted_number_is_named(data, field):
    with raises_error("quoted-number", field):
        parse_game({"sides": SIDES} | data)
