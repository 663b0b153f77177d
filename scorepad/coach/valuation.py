"""The expected value of bids, from simulated hands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.endgame import is_endgame
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import BoolArray, FloatArray, IntArray
from scorepad.coach.outcomes import (
    UTILITY_PER_POINT,
    SideOutcome,
    compute_game_outcome,
    score_hands,
)
from scorepad.coach.simulation import ScenarioResult
from scorepad.spades.bids import Bid, get_bid_tricks, is_nil

# The weight, in a bid's utility, of a deal in which the bid fails. It breaks a near tie toward the
# safer bid, and compensates for real opponents who attack a nil better than the policy does.
SET_WEIGHT = 1.05
FAILED_NIL_WEIGHT = 1.4
# When the game is at stake, passing up a needed risk costs as much as taking a needless one.
ENDGAME_CAUTION = 0.25


class BidOption(NamedTuple):
    """A bid and its expected results for the bidder's side."""

    bid: Bid | None  # None means looking at the cards first
    success_probability: float  # the nil holds, or for a number the side makes its contract
    bags: float
    points: float
    penalty_probability: float
    point_utility: float  # the expected gain on the opponents, with each bag at its `bag_cost`
    partner_nil_probability: float  # the partner bids nil and takes no trick
    opponent_set_probability: float
    counter_nil_probability: float  # an opponent who has not bid yet bids nil
    # These require standings.
    win_probability: float | None = None
    immediate_win_probability: float = 0  # the game ends with this hand, and is won
    immediate_loss_probability: float = 0

    @property
    def ending_probability(self) -> float:
        return self.immediate_win_probability + self.immediate_loss_probability

    @property
    def utility(self) -> float:
        """The ranking key."""
        if self.win_probability is None:
            return self.point_utility
        return self.win_probability + UTILITY_PER_POINT * self.point_utility


class BidEvaluator:
    def __init__(self, context: BidContext) -> None:
        self.context = context

    def evaluate_bid(self, bid: Bid | None, scenario: ScenarioResult) -> BidOption:
        return self.evaluate_bids([bid], [scenario])[0]

    def evaluate_bids(
        self, bids: Sequence[Bid | None], scenarios: Sequence[ScenarioResult]
    ) -> list[BidOption]:
        """Return an option for each bid, scored on its scenario's tricks, in one batch.

        A blind bid must be the only item of `bids`.
        """
        context, seat = self.context, self.context.seat
        deal_counts = np.array([scenario.taken.shape[1] for scenario in scenarios], np.intp)
        starts = np.cumsum(deal_counts) - deal_counts
        taken = np.hstack([scenario.taken for scenario in scenarios])
        all_bids = BidArrays.concatenate([scenario.bids for scenario in scenarios])
        for bid, start, deal_count in zip(bids, starts, deal_counts, strict=True):
            if bid is not None:
                all_bids.tricks[seat, start : start + deal_count] = get_bid_tricks(bid)
        outcomes = [
            self._score_side(side, bids[0], all_bids, taken) for side in range(context.side_count)
        ]
        own, *opponents = outcomes

        bids_nil = np.repeat([is_nil(bid) for bid in bids], deal_counts)
        failed = np.where(bids_nil, taken[seat] > 0, own.was_set > 0)
        weights = np.where(failed, np.where(bids_nil, FAILED_NIL_WEIGHT, SET_WEIGHT), 1)
        if is_endgame(context):
            weights = 1 + ENDGAME_CAUTION * (weights - 1)

        def average(values: IntArray | FloatArray | BoolArray) -> FloatArray:
            return np.asarray(np.add.reduceat(values, starts, dtype=np.float64) / deal_counts)

        net_points = np.array([side.points - context.bag_cost * side.bags for side in outcomes])
        margin = net_points[0] - net_points[1:].mean(axis=0)
        own_seats = context.get_side_seats(0)
        later_opponents = [
            other
            for other in range(context.players)
            if other not in own_seats and context.get_bid(other) is None
        ]
        old_bags = context.standings[0].bags if context.standings else 0
        columns = [
            1 - average(failed),
            average(own.new_bags),
            average(own.points),
            average(own.bags < old_bags + own.new_bags),
            average(margin * weights) / average(weights),
            average((all_bids.nil & (taken == 0))[own_seats[1:]].any(axis=0)),
            average(np.any([side.was_set for side in opponents], axis=0)),
            average(all_bids.nil[later_opponents].any(axis=0)),
        ]
        if context.standings:
            is_over, win_probability = compute_game_outcome(context, outcomes)
            columns += [
                average(win_probability * weights) / average(weights),
                average(is_over & (win_probability == 1)),
                average(is_over & (win_probability == 0)),
            ]
        rows = np.transpose(columns).tolist()
        return [BidOption(bid, *row) for bid, row in zip(bids, rows, strict=True)]

    def _score_side(
        self, side: int, own_bid: Bid | None, bids: BidArrays, taken: IntArray
    ) -> SideOutcome:
        context = self.context
        seats = context.get_side_seats(side)
        known_bids = [context.get_all_bids(own_bid)[seat] for seat in seats]
        side_bids = BidArrays(bids.tricks[seats], bids.nil[seats])
        return score_hands(context, side, side_bids, taken[seats], known_bids)
