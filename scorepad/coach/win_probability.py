"""Each side's probability of winning an unfinished game, from the scores and bags between hands.

The score difference is modeled as a random walk, so a lead matters less the more hands remain.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorepad.coach.engine.bitmasks import FloatArray, IntArray
from scorepad.coach.hand_model import logistic
from scorepad.spades.game import Standing
from scorepad.spades.rules import Rules

FUTURE_PENALTY_NUMBERS = np.array([1, 2], np.float32)[:, None, None]
# For the partners who bid last in the next hand, if one hand is left. It comes from one-hand
# simulations of endgame-aware players, since typical players ignore the other bids.
DEALER_LOG_ODDS = 0.14


class RandomWalkParameters(NamedTuple):
    points_per_trick: float  # the leader's gain per hand, per trick of a side's equal share
    min_hands_left: float  # expected hands left as the leader's distance to the target nears 0
    lead_scale: float  # the lead that gives odds of e to 1 with one hand left
    bags_per_hand: float
    bag_spread: float
    lead_exponent: float  # below 1, a large deficit is less hopeless than a small one implies
    penalty_spread: float  # converts uncertain bag penalties to the units of `lead_scale`


# Fitted by `tests.benchmarks.coach_calibration` to games between typical players.
PARTNERS_PARAMETERS = RandomWalkParameters(9.6, 0.73, 42, 1.0, 0.64, 0.87, 0.85)
CUTTHROAT_PARAMETERS = {
    2: RandomWalkParameters(7.3, 0.52, 53, 0.8, 0.69, 0.77, 0.91),
    3: RandomWalkParameters(15, 0.4, 45, 1.1, 0.67, 0.92, 0.74),
    4: RandomWalkParameters(20, 0.37, 29, 1.2, 0.71, 0.93, 0.49),
    5: RandomWalkParameters(16, 0.47, 19, 0.7, 0.79, 0.96, 0.56),
    6: RandomWalkParameters(28, 1.1, 33, 0.43, 0.95, 0.96, 0.74),
}


def get_parameters(player_count: int, side_count: int) -> RandomWalkParameters:
    return CUTTHROAT_PARAMETERS[side_count] if player_count == side_count else PARTNERS_PARAMETERS


def estimate_win_probabilities(
    rules: Rules,
    player_count: int,
    scores: IntArray,
    bags: IntArray,
    hands_played: int,
    dealer_side: int | None = None,
    parameters: RandomWalkParameters | None = None,
) -> FloatArray:
    """Return win probabilities with the shape of `scores` and `bags`: (side, position).

    `dealer_side` deals the next hand, if that is known.
    """
    side_count = len(scores)
    parameters = parameters or get_parameters(player_count, side_count)
    points = scores.astype(np.float32)  # single precision makes exp and tanh several times faster
    points_per_hand = parameters.points_per_trick * rules.get_trick_count(player_count) / side_count
    distance = np.maximum(rules.target - points.max(axis=0), 0)
    hands_left = parameters.min_hands_left + distance / points_per_hand
    if rules.hand_limit:
        hands_left = np.minimum(hands_left, max(rules.hand_limit - hands_played, 1))
    penalties = _estimate_penalty_probabilities(
        rules, bags.astype(np.float32), hands_left, parameters
    )
    points -= rules.bag_penalty * penalties.sum(axis=0)
    penalty_variance = (penalties * (1 - penalties)).sum(axis=(0, 1)) * (2 / side_count)
    variance = parameters.lead_scale**2 * hands_left
    variance += (parameters.penalty_spread * rules.bag_penalty) ** 2 * penalty_variance
    deficits = (points.max(axis=0) - points) / np.sqrt(variance)
    log_odds = -(deficits**parameters.lead_exponent)
    if dealer_side is not None and player_count != side_count:
        log_odds[dealer_side] += DEALER_LOG_ODDS / hands_left
    odds = np.exp(log_odds)
    return np.asarray(odds / odds.sum(axis=0))


def compute_win_probabilities(
    rules: Rules, player_count: int, standings: Sequence[Standing], hands_played: int
) -> list[float]:
    """Return each side's win probability in one game."""
    scores = np.array([[standing.score] for standing in standings])
    bags = np.array([[standing.bags] for standing in standings])
    probabilities = estimate_win_probabilities(rules, player_count, scores, bags, hands_played)
    return [float(probability) for (probability,) in probabilities]


def _estimate_penalty_probabilities(
    rules: Rules, bags: FloatArray, hands_left: FloatArray, parameters: RandomWalkParameters
) -> FloatArray:
    """Return the probability of each future bag penalty, by (penalty, side, position)."""
    if not rules.bag_limit:
        return np.zeros_like(bags[None])
    # Beyond one full cycle of the bag limit, more hands cost every side equally.
    future_bags = np.minimum(parameters.bags_per_hand * hands_left, rules.bag_limit)
    excess_bags = bags + future_bags + 0.5 - FUTURE_PENALTY_NUMBERS * rules.bag_limit
    return logistic(excess_bags / (parameters.bag_spread * np.sqrt(future_bags)))
