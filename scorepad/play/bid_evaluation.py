"""The cost of a bid, compared with the coach's advice."""

from typing import NamedTuple

from scorepad.coach.advice import Advice, rank_bids
from scorepad.coach.bid_context import BidContext
from scorepad.coach.formatting import format_percent
from scorepad.coach.simulation import simulate_hand
from scorepad.coach.valuation import BidEvaluator, BidOption
from scorepad.spades.bids import Bid, is_nil

MIN_COST = 2  # points; a smaller difference is within the simulation's sampling error


class BidEvaluation(NamedTuple):
    advice: Advice
    chosen: BidOption

    @property
    def cost(self) -> int:
        """The expected points per hand that the chosen bid loses against the coach's bid."""
        cost = self.advice.best.point_utility - self.chosen.point_utility
        return round(cost) if cost >= MIN_COST else 0

    @property
    def cost_explanation(self) -> str:
        """Why the chosen bid is worse than the coach's."""
        probability = self.chosen.success_probability
        if is_nil(self.chosen.bid) or probability < self.advice.best.success_probability:
            return f"It fails in {format_percent(1 - probability)} of deals."
        return f"It scores less, and brings about {self.chosen.bags:.1f} bags."


def evaluate_bid(context: BidContext, bid: Bid) -> BidEvaluation:
    simulation = simulate_hand(context)
    chosen = BidEvaluator(context).evaluate_bid(bid, simulation.get_result(bid))
    return BidEvaluation(rank_bids(context, simulation), chosen)
