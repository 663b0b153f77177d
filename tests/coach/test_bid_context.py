import pytest

from scorepad.coach.bid_context import build_bid_context
from scorepad.spades.game import Standing
from scorepad.spades.sheet import compute_sheet
from scorepad.web.presenters.coach_board import describe_result
from tests.helpers.assertions import raises_error
from tests.helpers.factories import make_game

FIRST_HAND = ([[3, 4], [2, 4]], [[5, 4], [1, 3]])
THREE_SIDES = [{"players": [name]} for name in ("Ana", "Ben", "Cy")]


def get_context(game, seat, *partner_share):
    return build_bid_context(game, compute_sheet(game), seat, *partner_share)


def test_a_seat_sees_bids_in_bidding_order_and_its_own_side_first():
    context = get_context(make_game(FIRST_HAND, {"bids": [[None, "nil"], [2, None]]}), 3)
    assert (context.seat, context.bids, context.partner_bid) == (2, (2, "nil", None, None), 2)
    assert context.standings == (Standing(-60, 0), Standing(72, 2))
    assert (context.hands_played, context.sets) == (1, ((True,), (False,)))


def test_in_cutthroat_the_sides_run_clockwise_from_the_bidder():
    context = get_context(make_game(([5, 6, 4], [5, 6, 6]), sides=THREE_SIDES), 1)
    assert (context.seat, context.players, context.partners, context.trick_count) == (
        0,
        3,
        False,
        17,
    )
    assert [item.score for item in context.standings] == [60, 42, 50]


def test_a_team_bid_is_shared_between_its_players():
    game = make_game({"bids": [7, None]}, rules={"bidding": "team"})
    assert get_context(game, 1).bids == (4, None, 3, None)
    assert get_context(game, 1, 2).partner_bid == 2


@pytest.mark.parametrize(
    ("game", "seat", "code"),
    [
        (make_game(), 4, "no-such-seat"),
        (make_game(FIRST_HAND, rules={"target": 50}), 0, "game-over"),
        (make_game(rules={"first_hand_bids_itself": True}), 0, "hand-has-no-bids"),
    ],
)
def test_a_seat_with_no_bid_to_make_is_rejected(game, seat, code):
    with raises_error(code):
        get_context(game, seat)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (make_game(FIRST_HAND), "Ana bid 3 and took 5, and the team scored +72."),
        (make_game((FIRST_HAND[0], [9, 4])), "Ana bid 3 and Ana & Cy took 9, for +72."),
        (make_game(([7, 6], [6, 7])), "Ana & Cy bid 7 and took 6, for −70."),
        (
            make_game((["nil", 6, 4], [0, 9, 8]), sides=THREE_SIDES),
            "Ana bid nil and took 0, for +100.",
        ),
    ],
)
def test_a_result_never_invents_a_players_own_tricks(game, expected):
    assert describe_result(game, compute_sheet(game).lines[0], 0) == expected
