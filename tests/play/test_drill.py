from scorepad.play.bid_evaluation import evaluate_bid
from scorepad.play.drill import Drill, DrillStats
from tests.helpers.assertions import raises_error

DRILL = Drill(seed=7)
COACH_BID = evaluate_bid(DRILL.context, 1).advice.bid


def test_drill_uses_every_seat_with_the_earlier_bids():
    contexts = [Drill(seed=seed).context for seed in range(4)]
    assert [(context.seat, len(context.bids), len(context.hand)) for context in contexts] == [
        (seat, seat, 13) for seat in range(4)
    ]


def test_coach_bid_has_zero_cost():
    assert DRILL.submit_bid(COACH_BID).tally == DrillStats(hands=1, sound=1, cost=0)


def test_extreme_bid_has_a_cost_that_is_added_to_the_stats():
    bid = DRILL.context.legal_bids[-1]
    cost = evaluate_bid(DRILL.context, bid).cost
    assert cost > 100
    drill = Drill(DrillStats(2, 1, 9), DRILL.seed)
    assert drill.submit_bid(bid).tally == DrillStats(3, 1, 9 + cost)


def test_only_the_first_bid_is_recorded():
    drill = DRILL.submit_bid("nil")
    assert drill.submit_bid(COACH_BID) == drill


def test_illegal_bid_is_rejected():
    with raises_error("illegal-move", "bid"):
        DRILL.submit_bid(13)


def test_cost_explanation_distinguishes_overbid_from_underbid():
    assert evaluate_bid(DRILL.context, 9).cost_explanation.startswith("It fails in")
    assert evaluate_bid(DRILL.context, 1).cost_explanation.startswith("It scores less")
