"""Decides whether the ranks of a hand's unranked small cards could change the bid.

They matter mostly for a nil, so the test is whether other ranks would move the nil's probability
across the point at which it is as good as the best number.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.deal_sampling import build_play_config
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import SUIT_MASKS, BoolArray
from scorepad.coach.hand_model import estimate_hands
from scorepad.coach.simulation import ScenarioResult, Simulation
from scorepad.coach.valuation import BidEvaluator, BidOption
from scorepad.spades.bids import NIL
from scorepad.spades.cards import Suit

# The fraction of possible ranks that must give another bid. Lower values cost players more taps.
MIN_CHANGE_PROBABILITY = 0.05
VARIANCE_SAMPLE_COUNT = 50


def find_decisive_suit(
    context: BidContext, simulation: Simulation, options: Sequence[BidOption]
) -> Suit | None:
    """Return the suit whose ranks matter most, or None if no ranks are likely to change the bid."""
    if not context.unranked:
        return None
    if _estimate_change_probability(context, simulation, options) < MIN_CHANGE_PROBABILITY:
        return None
    hands, masks = simulation.own_hands[:VARIANCE_SAMPLE_COUNT], SUIT_MASKS[:, None]
    varied_by_suit = hands & masks | hands[0] & ~masks
    variances = estimate_hands(build_play_config(context), varied_by_suit).nil_log_odds.var(axis=1)
    return max(sorted({card.suit for card in context.unranked}), key=lambda suit: variances[suit])


def _estimate_change_probability(
    context: BidContext, simulation: Simulation, options: Sequence[BidOption]
) -> float:
    utilities = {option.bid: option.utility for option in options}
    nil_utility = utilities.pop(NIL, None)
    is_clean = simulation.nil.taken[context.seat] == 0
    if nil_utility is None or not utilities or is_clean.all() or not is_clean.any():
        return 0
    outcomes = [_select_deals(simulation.nil, deals) for deals in (~is_clean, is_clean)]
    failed, clean = (
        item.utility for item in BidEvaluator(context).evaluate_bids([NIL] * 2, outcomes)
    )
    number_utility = max(utilities.values())
    if not failed < min(number_utility, nil_utility) <= max(number_utility, nil_utility) < clean:
        return 0
    log_odds, break_even = (
        np.log((utility - failed) / (clean - utility)) for utility in (nil_utility, number_utility)
    )
    offsets = simulation.own_estimate.nil_log_odds - simulation.own_estimate.nil_log_odds.mean()
    return float(np.mean((log_odds + offsets > break_even) != (log_odds > break_even)))


def _select_deals(result: ScenarioResult, deals: BoolArray) -> ScenarioResult:
    bids = BidArrays(result.bids.tricks[:, deals], result.bids.nil[:, deals])
    return replace(result, bids=bids, taken=result.taken[:, deals])
