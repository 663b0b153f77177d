"""Impossible games are rejected. Bids that the rules only forbid are reported as violations."""

import re

import pytest
from hypothesis import given

from scorepad.spades.bids import get_bid_violation
from scorepad.spades.rules import BlindBid, Rules, describe_differences
from scorepad.spades.sheet import compute_sheet
from scorepad.spades.validation import validate_game
from tests.helpers.assertions import raises_error
from tests.helpers.factories import make_game
from tests.spades.strategies import games


def make_cutthroat_sides(player_count):
    return [{"players": [None]}] * player_count


@pytest.mark.parametrize(
    ("hand", "code", "field"),
    [
        (([[13, 13], 4], []), "contract-too-high", "bids"),
        (([6, 6], [7, 5]), "wrong-trick-total", "tricks"),
        (([6, 6], [7, 8]), "wrong-trick-total", "tricks"),
        (([6, 6], [14, -1]), "out-of-range", "tricks"),
        (([6, None], [7, 6]), "missing-bids", "bids"),
        (([["nil", 4], 6], [5, 8]), "nil-needs-player-tricks", "tricks"),
        ((["nil", 6], []), "nil-per-side", "bids"),
        (([["blind-6", 1], 6], []), "blind-bid-per-player", "bids"),
        ((["six", 6], []), "invalid-bid", "bids"),
        (([6], []), "wrong-length", "bids"),
        ({"points": [61]}, "wrong-length", "points"),
        ({"points": [61, 60], "bids": [6, 6]}, "mutually-exclusive", "points"),
        ({"dealer": 4}, "out-of-range", "dealer"),
        ({"adjustments": [{"side": 0}]}, "required", "amount"),
        ({"takeovers": [{"seat": 0, "player": "ben"}]}, "duplicate-name", "players"),
    ],
)
def test_invalid_hand_is_rejected(hand, code, field):
    with raises_error(code, field):
        make_game(hand)


@pytest.mark.parametrize(
    ("game", "code", "field"),
    [
        ({"sides": make_cutthroat_sides(7)}, "invalid-sides", "sides"),
        ({"sides": [{"players": ["Ana"]}, {"players": [" ana"]}]}, "duplicate-name", "players"),
        ({"sides": [{"players": ["A" * 41]}, {"players": [None]}]}, "too-long", "players"),
        ({"final_scores": [1, 2, 3]}, "wrong-length", "final_scores"),
        (
            {"rules": {"nil_pass": {}}, "sides": make_cutthroat_sides(3)},
            "rule-conflict",
            "nil_pass",
        ),
        ({"rules": {"target": 49}}, "out-of-range", "target"),
        ({"rules": {"bidding": "mirror", "least_bid": 4}}, "rule-conflict", "least_bid"),
        ({"rules": {"bidding": "suicide", "nil_points": None}}, "rule-conflict", "bidding"),
        (
            {"rules": {"bidding": "team"}, "sides": make_cutthroat_sides(3)},
            "rule-conflict",
            "bidding",
        ),
        ({"rules": {"ten_bid": {}}, "sides": make_cutthroat_sides(6)}, "rule-conflict", "ten_bid"),
        ({"rules": {"tricks_per_hand": 14}}, "rule-conflict", "tricks_per_hand"),
    ],
)
def test_invalid_setup_is_rejected(game, code, field):
    with raises_error(code, field):
        make_game(**game)


def test_error_message_names_hand_and_values():
    with raises_error("wrong-trick-total") as raised:
        make_game(([6, 6], [7, 6]), ([6, 6], [7, 5]))
    assert re.findall(r"\d+", str(raised.value)) == ["2", "12", "13", "1"]


def test_only_last_hand_may_be_unfinished():
    with raises_error("unfinished-hand"):
        make_game(([6, 6], []), ([6, 6], [7, 6]))


@pytest.mark.parametrize(("players", "tricks"), [(2, 13), (3, 17), (4, 13), (5, 10), (6, 8)])
def test_trick_count_depends_on_player_count(players, tricks):
    assert make_game(sides=make_cutthroat_sides(players)).trick_count == tricks


def test_zero_means_nil_only_where_nil_is_played():
    hand = ([[0, 4], 6], [])
    assert make_game(hand).hands[0].bids[0] == ("nil", 4)
    assert make_game(hand, rules={"nil_points": None}).hands[0].bids[0] == (0, 4)


@pytest.mark.parametrize(
    ("rules", "bid", "partner", "deficit", "forbidden"),
    [
        ({}, "blind-nil", None, 90, True),
        ({}, "blind-nil", None, 100, False),
        ({"blind_behind": 50}, "blind-nil", None, 50, False),
        ({"blind_nil": "always"}, "blind-nil", None, 0, False),
        ({"blind_nil": "never"}, "blind-nil", None, 300, True),
        ({"least_bid": 4}, 1, 2, 0, True),
        ({"least_bid": 4}, 2, 2, 0, False),
        ({"least_bid": 4}, 3, "nil", 0, True),
        ({"least_bid": 4}, "nil", "nil", 0, False),
        ({"bidding": "suicide"}, 3, 4, 0, True),
        ({"bidding": "suicide"}, 3, "nil", 0, False),
        ({"blind_bid": BlindBid()}, "blind-6", None, 100, False),
        ({"blind_bid": BlindBid()}, "blind-5", None, 100, True),
        ({"blind_bid": BlindBid()}, "blind-6", None, 0, True),
        ({"blind_bid": BlindBid()}, "blind-6", 3, 100, True),
    ],
    ids=str,
)
def test_bid_violations(rules, bid, partner, deficit, forbidden):
    reason = get_bid_violation(
        Rules(**rules), bid, partner_bid=partner, is_last_bid=True, deficit=deficit
    )
    assert bool(reason) == forbidden


def test_a_forbidden_bid_is_still_scored():
    game = make_game(([["blind-nil", 1], 8], [[0, 5], 8]), rules={"least_bid": 4})
    assert compute_sheet(game).standings[0].score == 214


def test_describe_differences():
    assert describe_differences(Rules(target=250, nil_tricks="help")) == [
        "Play to: 250",
        "A failed nil’s tricks: Help the partner",
    ]


@given(games())
def test_validation_is_idempotent(game):
    assert validate_game(game) == game
