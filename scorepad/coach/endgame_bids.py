"""The win probability that a simulated player expects from each bid, in an endgame.

The player knows the bids made so far, takes them at face value, and expects ordinary ones from the
seats that follow. Strength is measured in tricks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorepad.coach.endgame import TRICKS_PER_STRENGTH, EndgameModel
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import FloatArray, IntArray
from scorepad.coach.hand_model import HandEstimate, logistic

# These come from a regression on the engine's own deals.
TRICK_STANDARD_DEVIATION = 1.15
STRENGTH_ABOVE_BID = 0.4
NIL_STRENGTH = 1.0
NIL_STRENGTH_PER_TRICK = 0.25

# Values are computed on grids with this many steps per trick.
STRENGTH_STEP_COUNT = 3
MEAN_STEP_COUNT = 8

# A side's future bids take one of three totals around their mean.
FUTURE_BID_OFFSETS = np.array([-1.5, 0, 1.5])
FUTURE_BID_WEIGHTS = np.array([0.3, 0.4, 0.3], np.float32)
UNBID_TRICKS_WEIGHT = 0.7  # in that mean; the rest of the weight is on an average bid
LAST_BID_SPREAD = 0.7  # scales the offsets of the only bid still to come
PARTNER_OPPONENT_SLOPE = -0.6  # a stronger partner means weaker opponents

FAILED_NIL, CLEAN_NIL, NUMBER = range(3)  # the kinds of own bid in `EndgameModel.expected_values`


class _Positions(NamedTuple):
    """Distinct situations, with axes (own bid, position, future partner, future opponents)."""

    strength_step: IntArray
    partner_bid: IntArray
    partner_nil: IntArray
    opponent_bid: IntArray
    opponent_nil: IntArray


def compute_bid_values(
    model: EndgameModel,
    seat: int,
    bids: BidArrays,
    known_seats: Sequence[int],
    estimate: HandEstimate,
) -> FloatArray:
    """Return `seat`'s expected win probability, with shape (bid, deal). Row 0 is nil."""
    partners = [other for other in known_seats if other % 2 == seat % 2]
    opponents = [other for other in known_seats if other % 2 != seat % 2]
    keys = np.broadcast_arrays(
        np.maximum(np.rint(estimate.tricks * STRENGTH_STEP_COUNT), 0).astype(np.int64),
        *(array[seats].sum(axis=0) for seats in (partners, opponents) for array in bids),
    )
    codes = np.ravel_multi_index(keys, [key.max() + 1 for key in keys])
    codes = codes.astype(np.min_scalar_type(codes.max()))  # small integers sort by radix
    _, deal_indexes, position_indexes = np.unique(codes, return_index=True, return_inverse=True)
    positions = _Positions(*np.array(keys)[:, None, deal_indexes, None, None])
    positions, weights = _add_future_bids(
        positions, model.size - 1, 1 - len(partners), 2 - len(opponents)
    )
    values = (_evaluate_positions(model, seat % 2, positions) * weights).sum(axis=(2, 3))
    values = values.take(position_indexes, axis=1)
    if model.context.rules.nil_points is not None:
        failed, clean = values[FAILED_NIL], values[CLEAN_NIL]
        values[CLEAN_NIL] = failed + (clean - failed) * logistic(estimate.nil_log_odds)
    return np.asarray(values[CLEAN_NIL:])


def _add_future_bids(
    positions: _Positions, trick_count: int, partner_count: int, opponent_count: int
) -> tuple[_Positions, FloatArray]:
    """Return `positions` with the bids of the seats that follow, and the weights of those bids."""
    steps, partner_bid, partner_nil, opponent_bid, opponent_nil = positions
    nil_strength = (NIL_STRENGTH - STRENGTH_ABOVE_BID) * (partner_nil + opponent_nil)
    claimed = steps / STRENGTH_STEP_COUNT + partner_bid + opponent_bid + nil_strength
    unbid_share = (trick_count - claimed - 3 * STRENGTH_ABOVE_BID) / max(
        partner_count + opponent_count, 1
    )
    average_bid = trick_count / 4 - STRENGTH_ABOVE_BID
    mean_bid = average_bid + UNBID_TRICKS_WEIGHT * (unbid_share - average_bid)

    weights, partner_offsets = np.ones((1, 1), np.float32), FUTURE_BID_OFFSETS[:, None]
    if partner_count:
        partner_bid = partner_bid + np.maximum(np.rint(mean_bid + partner_offsets), 1).astype(
            np.int64
        )
        weights = weights * FUTURE_BID_WEIGHTS[:, None]
    if opponent_count:
        spread = LAST_BID_SPREAD if partner_count + opponent_count == 1 else 1
        total = opponent_count * mean_bid + spread * FUTURE_BID_OFFSETS
        if partner_count:
            total = total + PARTNER_OPPONENT_SLOPE * partner_offsets
        opponent_bid = opponent_bid + np.maximum(np.rint(total), opponent_count).astype(np.int64)
        weights = weights * FUTURE_BID_WEIGHTS
    return positions._replace(partner_bid=partner_bid, opponent_bid=opponent_bid), weights


def _evaluate_positions(model: EndgameModel, side: int, positions: _Positions) -> FloatArray:
    """Return the value of each position. Axis 0 is a failed nil, a clean nil, then 1, 2, ..."""
    size, trick_count = model.size, model.size - 1
    steps, partner_bid, partner_nil, opponent_bid, opponent_nil = positions
    rows = np.arange(size + 1)[:, None, None, None]
    kinds = np.where(model.context.rules.nil_points is None, NUMBER, np.minimum(rows, NUMBER))

    strength = steps / STRENGTH_STEP_COUNT
    nil_strength = NIL_STRENGTH + NIL_STRENGTH_PER_TRICK * (strength - NIL_STRENGTH)
    lead = partner_bid - opponent_bid - STRENGTH_ABOVE_BID
    lead = lead + (NIL_STRENGTH - STRENGTH_ABOVE_BID) * (partner_nil - opponent_nil)
    lead = lead + np.where(kinds == NUMBER, strength, nil_strength)
    mean_tricks = np.clip(trick_count / 2 + TRICKS_PER_STRENGTH * lead, 0, trick_count)
    grid_means = np.arange(MEAN_STEP_COUNT * size)[:, None] / MEAN_STEP_COUNT
    z_scores = (np.arange(size) - grid_means) / TRICK_STANDARD_DEVIATION
    distributions = np.exp(-(z_scores**2) / 2).astype(np.float32)
    distributions /= distributions.sum(axis=1, keepdims=True)

    values = model.expected_values[side]
    own_contract = np.minimum(partner_bid + np.maximum(rows - 1, 0), trick_count)
    own_state = (2 * kinds + partner_nil) * size + own_contract
    other_state = opponent_nil * size + np.minimum(opponent_bid, trick_count)
    return np.asarray(
        np.einsum(
            "...t,...t->...",
            values.reshape(-1, size).take(own_state * values.shape[1] + other_state, axis=0),
            distributions.take(np.rint(MEAN_STEP_COUNT * mean_tricks).astype(np.intp), axis=0),
        )
    )
