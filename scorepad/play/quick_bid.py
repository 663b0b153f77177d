"""A bid from the hand model, the earlier bids and the score, without a simulation."""

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.bid_model import UNDERBID_TRICKS, is_bid_informative
from scorepad.coach.deal_sampling import build_play_config
from scorepad.coach.endgame import EndgameModel, is_endgame
from scorepad.coach.endgame_bids import compute_bid_values
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import encode_cards
from scorepad.coach.hand_model import HandEstimate, estimate_hands, logistic
from scorepad.spades.bids import NIL, Bid, get_bid_tricks, is_nil

# These maximize the points of simulated partners under the standard rules.
TRICK_MARGIN = 0.45  # 0.6 scores slightly more, but takes more bags
TRICKS_PER_OPPONENT_EXCESS = -0.1
TRICKS_PER_PARTNER_EXCESS = -0.15
NIL_LOG_ODDS_PER_PARTNER_EXCESS = 0.2
POINTS_PER_TRICK = 10
# In an endgame, the win probability that a bid must gain to replace the ordinary bid.
MIN_ENDGAME_GAIN = 0.02


def choose_quick_bid(context: BidContext) -> Bid:
    """Return one of `context.legal_bids`, or nil if there is none."""
    hand = np.array([encode_cards(context.hand, context.deck)], np.int64)
    estimate = estimate_hands(build_play_config(context), hand)
    bid = _choose_bid_for_points(context, estimate)
    if not (is_endgame(context) and context.legal_bids):
        return bid
    bids = context.get_all_bids(None)
    known_seats = [seat for seat, other in enumerate(bids) if other is not None]
    values = compute_bid_values(
        EndgameModel(context), context.seat, BidArrays.from_bids(bids), known_seats, estimate
    )[:, 0]
    values[get_bid_tricks(bid)] += MIN_ENDGAME_GAIN
    return max(context.legal_bids, key=lambda other: values[get_bid_tricks(other)])


def _choose_bid_for_points(context: BidContext, estimate: HandEstimate) -> Bid:
    own_seats = context.get_side_seats(0)
    opponent_seats = [seat for seat in range(context.players) if seat not in own_seats]
    partner_excess = _sum_excess(context, own_seats)
    target = (
        float(estimate.tricks[0])
        - TRICK_MARGIN
        + TRICKS_PER_OPPONENT_EXCESS * _sum_excess(context, opponent_seats)
        + TRICKS_PER_PARTNER_EXCESS * partner_excess
    )
    numbers = [bid for bid in context.legal_bids if isinstance(bid, int)]
    number: Bid = min(numbers, key=lambda bid: abs(bid - target), default=NIL)
    if NIL not in context.legal_bids or is_nil(context.partner_bid):
        return number
    log_odds = estimate.nil_log_odds + NIL_LOG_ODDS_PER_PARTNER_EXCESS * partner_excess
    nil_points = (2 * logistic(log_odds)[0] - 1) * (context.rules.nil_points or 0)
    return NIL if nil_points > POINTS_PER_TRICK * max(target, 1) else number


def _sum_excess(context: BidContext, seats: list[int]) -> float:
    """Return how far the known bids of `seats` exceed average bids, in tricks."""
    average_bid = context.trick_count / context.players - UNDERBID_TRICKS
    return sum(
        get_bid_tricks(context.get_bid(seat)) - average_bid
        for seat in seats
        if is_bid_informative(context, seat)
    )
