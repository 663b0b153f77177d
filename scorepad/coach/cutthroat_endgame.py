"""How simulated cutthroat players react to bids that would end the game.

With more than two sides, `endgame`'s table would be too large, so these are rules of thumb.
"""

from collections.abc import Sequence

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import BoolArray, IntArray
from scorepad.coach.hand_model import HandEstimate
from scorepad.coach.outcomes import score_hands
from scorepad.spades.bids import Bid

MIN_DESPERATE_NIL_LOG_ODDS = -1.5


def adjust_bids(
    context: BidContext, estimate: HandEstimate, bids: BidArrays, known_bids: Sequence[Bid | None]
) -> BoolArray:
    """Adjust the predicted `bids` in place, and return where each seat must stop an opponent.

    A player bids one more if that wins the game, and a risky nil if only that passes an opponent
    who is going out.
    """
    rules, seats = context.rules, range(context.players)

    def project_score(seat: int, tricks: IntArray, nil: BoolArray) -> IntArray:
        side, seat_bids = (
            (seat - context.seat) % context.players,
            BidArrays(tricks[None], nil[None]),
        )
        outcome = score_hands(context, side, seat_bids, tricks[None], [known_bids[seat]])
        return context.standings[side].score + outcome.points

    scores = np.array([project_score(seat, bids.tricks[seat], bids.nil[seat]) for seat in seats])
    if scores.max() + (rules.nil_points or 0) < rules.target:
        return np.zeros(scores.shape, bool)
    known_seats = [seat for seat in seats if known_bids[seat] is not None]
    for seat in seats:
        if seat in known_seats or rules.bidding in ("whiz", "mirror"):
            continue
        tricks, nil = bids.tricks[seat], bids.nil[seat]
        required = scores[known_seats].max(axis=0, initial=rules.target - 1) + 1
        falls_short = ~nil & (scores[seat] < required)
        raised = np.minimum(tricks + 1, context.trick_count)
        raises = falls_short & (project_score(seat, raised, nil) >= required)
        if rules.nil_points is not None:
            is_desperate = falls_short & ~raises & (required > rules.target)
            is_plausible = estimate.nil_log_odds[seat] > MIN_DESPERATE_NIL_LOG_ODDS
            nil_score = project_score(seat, np.zeros_like(tricks), np.ones_like(nil))
            nil |= is_desperate & is_plausible & (nil_score >= required)
        tricks[:] = np.where(raises, raised, tricks) * ~nil
        scores[seat] = project_score(seat, tricks, nil)
        known_seats.append(seat)
    best_scores = scores.max(axis=0)
    return np.asarray((best_scores >= rules.target) & (scores < best_scores))
