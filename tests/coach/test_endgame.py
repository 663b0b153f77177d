"""Advice, and the simulated players, in a hand that can end the game."""

import numpy as np
import pytest

from scorepad.coach.advice import compute_advice
from scorepad.coach.cutthroat_endgame import adjust_bids
from scorepad.coach.endgame import EndgameModel, is_endgame
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.explanations import explain_bid, list_displayed_options
from scorepad.coach.hand_model import HandEstimate
from tests.coach.hands import build_context

HAND = "AK94.Q72.T5.K863"


def test_the_reason_names_the_score_at_which_a_lower_bid_stops():
    context = build_context("A.AK87.KT732.KT7", 3, 2, 3, scores=[(448, 0), (411, 0)])
    assert explain_bid(context, compute_advice(context)).startswith(
        "4 wins the game, and 3 stops at 498."
    )


def test_the_reason_says_when_only_a_set_stops_the_opponents():
    context = build_context("764.J842.AJ6.852", 3, 3, 4, scores=[(417, 8), (480, 0)])
    advice = compute_advice(context)
    assert explain_bid(context, advice).startswith("They go out unless you set them.")
    assert 1 in [option.bid for option in list_displayed_options(advice)]


def test_a_low_bid_is_rejected_if_the_last_bidder_can_beat_it_with_a_nil():
    context = build_context("J84.AK53.A862.T6", 3, 3, scores=[(474, 0), (396, 0)])
    advice = compute_advice(context)
    assert advice.bid == 3
    assert advice.get_option(1).counter_nil_probability > 0.5
    assert advice.get_option(1).win_probability < 0.8
    assert explain_bid(context, advice).startswith("The last bidder will try a nil")


@pytest.mark.parametrize("seed", range(8))
def test_the_reason_mentions_the_end_whenever_the_bids_reach_the_target(seed):
    rng = np.random.default_rng(seed)
    scores = [(int(score), int(rng.integers(10))) for score in rng.integers(470, 500, size=2)]
    context = build_context(HAND, *rng.integers(2, 5, size=3).tolist(), scores=scores)
    reason = explain_bid(context, compute_advice(context, deal_count=100))
    assert any(phrase in reason for phrase in ("the game", "go out", "takes you past"))


def test_a_low_bid_by_a_team_that_needs_few_points_does_not_imply_weak_cards():
    def estimate_tricks(their_score):
        return compute_advice(
            build_context(HAND, 1, 3, 1, scores=[(200, 0), (their_score, 0)])
        ).tricks

    assert estimate_tricks(485) < estimate_tricks(200)


@pytest.mark.parametrize(
    ("scores", "should_duck"), [([(450, 0), (470, 0)], False), ([(470, 8), (300, 0)], True)]
)
def test_with_its_bid_made_a_team_ducks_only_if_that_helps_it_win(scores, should_duck):
    model = EndgameModel(build_context("", scores=scores))
    bids, taken = BidArrays.from_bids([2, 3, 2, 3]), np.array([[2], [0], [2], [0]])
    assert bool(model.get_duck_masks(bids, taken)[0, 0] & 1) == should_duck


@pytest.mark.parametrize(
    ("scores", "rules", "expected"),
    [
        ([(200, 0), (300, 0)], {}, False),
        ([(200, 0), (400, 0)], {}, True),
        ([(-100, 0), (100, 0)], {"floor": -200}, True),
        ([(0, 0), (0, 0)], {"hand_limit": 1}, True),
    ],
)
def test_is_endgame(scores, rules, expected):
    assert is_endgame(build_context("", scores=scores, **rules)) == expected


@pytest.mark.parametrize(
    ("their_score", "nil_log_odds", "expected"),
    [(455, -3, 5), (420, -1, 0), (420, -3, 4), (200, -1, 4)],
)
def test_a_cutthroat_player_bids_to_pass_an_opponent_who_goes_out(
    their_score, nil_log_odds, expected
):
    context = build_context("", scores=[(460, 0), (their_score, 0), (0, 0)], players=3)
    bids = BidArrays.from_bids([4, 4, 4])
    estimate = HandEstimate(np.full((3, 1), 4.4), np.full((3, 1), nil_log_odds))
    must_attack = adjust_bids(context, estimate, bids, [4, None, None])
    assert (bids.tricks[1, 0], bids.nil[1, 0]) == (expected, expected == 0)
    assert must_attack[:, 0].tolist() == [expected != 4, expected == 4, True]
