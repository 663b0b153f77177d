import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.outcomes import score_hands
from scorepad.spades.rules import TenBid
from scorepad.spades.scoring import score_side
from tests.coach.hands import build_context

RULE_SETS = [
    {},
    {"nil_tricks": "help", "ten_bid": TenBid(), "bag_limit": 5, "bag_reset": True, "boston": 200},
    {"double_nil": "together", "set_penalty": "short", "overtrick_points": -10},
]
bids = st.integers(1, 6) | st.sampled_from(["nil", "blind-nil"])
tricks = st.integers(0, 7) | st.just(0)


@settings(max_examples=200)
@given(
    st.sampled_from(RULE_SETS), st.tuples(bids, bids), st.tuples(tricks, tricks), st.integers(0, 4)
)
def test_the_lookup_tables_agree_with_the_scorer(rules, side_bids, taken, bags):
    taken = (taken[0], min(taken[1], 13 - taken[0]))
    context = build_context("", scores=[(0, bags), (0, 0)], **rules)
    arrays = BidArrays.from_bids(side_bids), np.array(taken)[:, None]
    outcome = score_hands(context, 0, *arrays, side_bids)
    expected = score_side(context.rules, side_bids, taken, bags, trick_count=13)
    actual = (outcome.points[0], outcome.bags[0], outcome.was_set[0])
    assert actual == (expected.points, expected.bags, expected.was_set)
