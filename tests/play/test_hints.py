import re

import pytest

from scorepad.coach.advice import compute_advice
from scorepad.play.hints import compute_hint
from scorepad.play.review import MAX_MISTAKES, review_hand
from scorepad.spades.rules import BlindBid, NilPass
from tests.play.helpers import TABLE_SHAPES, finish_hand, make_hand_state

NAMES = ["West", "North", "East", "You", "Fifth", "Sixth"]
HANDS = ["KJT.AKT4.AQJ.KQJ", "543.872.7632.432", "976.Q96.T85.T985", "AQ82.J53.K94.A76"]


def make_exposed_nil():
    """Seat 3 is to play. Its partner has bid nil and is winning with the 8 of hearts."""
    return make_hand_state("5 nil 1 4 4H 8H 6H", hands=HANDS)


def play_leftmost_card(hand):
    return hand.legal_moves[0]


def test_hint_covers_partners_nil():
    hint = compute_hint(make_exposed_nil(), NAMES)
    assert hint.move == "JH"
    assert "nil" in hint.reason


def test_bid_hint_is_the_coach_advice():
    hand = make_hand_state()
    assert compute_hint(hand, NAMES).move == compute_advice(hand.build_context(0)).bid


@pytest.mark.parametrize(
    ("moves", "options"),
    [
        ("", {"scores": (0, 100)}),
        ("", {"scores": (0, 100), "blind_nil": "never", "blind_bid": BlindBid()}),
        ("", {"first_hand_bids_itself": True}),
        ("nil 3 4 3", {"nil_pass": NilPass(nil=1)}),
        ("2 nil", {"bidding": "suicide", "least_bid": 4}),
    ],
)
def test_hint_is_a_legal_move_in_every_phase(moves, options):
    hand = make_hand_state(moves, **options)
    assert compute_hint(hand, NAMES).move in hand.legal_moves


def test_review_ranks_the_card_that_broke_partners_nil_first():
    hand = make_exposed_nil()
    hand.apply_move("3H")
    worst = review_hand(finish_hand(hand), 3, NAMES).play_mistakes[0]
    assert (worst.trick_number, worst.card.code, worst.better_card.code) == (1, "3H", "JH")
    assert worst.cost > 80
    assert re.search(r"North’s nil holds in .* against 0% with the 3 of hearts", worst.reason)


def test_review_skips_the_moves_that_the_timer_made():
    hand = make_exposed_nil()
    hand.apply_move("3H")
    review = review_hand(finish_hand(hand), 3, NAMES, skipped_indexes=range(len(hand.moves)))
    assert (review.total_cost, review.decision_count) == (0, 0)


def test_review_marks_an_overbid():
    mistake = review_hand(finish_hand(make_hand_state("12", hands=HANDS)), 0, NAMES).bid_mistake
    assert mistake.bid == 12 > mistake.better_bid
    assert mistake.cost > 50


def test_review_is_empty_when_every_hint_was_followed():
    hand = make_hand_state()
    hand.apply_move(compute_hint(hand, NAMES).move)
    finish_hand(hand, lambda hand: compute_hint(hand, NAMES).move)
    assert review_hand(hand, 0, NAMES).total_cost == 0


@pytest.mark.parametrize("seed", range(6))
def test_review_finds_costly_plays_when_the_leftmost_card_is_always_played(seed):
    hand = finish_hand(make_hand_state(seed=seed), play_leftmost_card)
    costs = [mistake.cost for mistake in review_hand(hand, 0, NAMES).play_mistakes]
    assert 0 < len(costs) <= MAX_MISTAKES
    assert costs == sorted(costs, reverse=True)


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES[1:])
def test_review_covers_every_table_size(player_count, partners):
    hand = make_hand_state(player_count=player_count, partners=partners)
    review = review_hand(finish_hand(hand, play_leftmost_card), 0, NAMES)
    assert review.decision_count > 1
    assert all(mistake.card != mistake.better_card for mistake in review.play_mistakes)
