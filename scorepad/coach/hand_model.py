"""A fast estimate of many hands' strength, which models how other players evaluate their cards.

The regression is fitted on first use to deals that the engine plays with the same deck and seats,
so it needs no stored weights and also covers jokers and cutthroat.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorepad.coach.engine.batch import BidArrays, DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    SUIT_MASKS,
    BoolArray,
    FloatArray,
    IntArray,
    Masks,
    count_cards,
    fill_down,
    get_card_bits,
    select_lowest,
)
from scorepad.coach.engine.passing import exchange_cards
from scorepad.coach.engine.policy import choose_card
from scorepad.spades.bids import NIL, Bid
from scorepad.spades.cards import ACE, JACK, KING, QUEEN, RANKS

TRAINING_DEAL_COUNT = 3000
TOP_TRUMP_COUNT = 6
LOW_CARD_COUNT = 3
NEWTON_STEP_COUNT = 8
RIDGE_PENALTY = 0.2  # keeps the weight of a constant or perfectly separating feature finite


class HandEstimate(NamedTuple):
    tricks: FloatArray
    nil_log_odds: FloatArray


def estimate_hands(config: PlayConfig, hands: Masks) -> HandEstimate:
    """Return estimates with the shape of `hands`."""
    features = _extract_features(config, hands.ravel())
    return HandEstimate(
        *(np.reshape(weights @ features, hands.shape) for weights in _fit_weights(config))
    )


def logistic(log_odds: FloatArray) -> FloatArray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@lru_cache(maxsize=32)  # a fit takes longer than a whole request for advice
def _fit_weights(config: PlayConfig) -> tuple[FloatArray, FloatArray]:
    """Return the weights for tricks and for nil, from deals played without and with a nil."""
    config = replace(config, nil_tricks_help=False)
    dealt = generate_deals(config, TRAINING_DEAL_COUNT, np.random.default_rng(0))
    leader = np.arange(TRAINING_DEAL_COUNT) % config.seat_count
    average_bid = max(1, config.trick_count // config.seat_count)

    def play_deals(first_bid: Bid) -> IntArray:
        bids = [first_bid, *[average_bid] * (config.seat_count - 1)]
        bid_arrays = BidArrays.from_bids(bids, TRAINING_DEAL_COUNT)
        hands = dealt.copy()
        if first_bid == NIL and (partner := config.get_partner(0)):
            hands[[0, partner]] ^= exchange_cards(dealt, 0, partner, config.nil_pass_count)
        batch = DealBatch.start(config, hands, bid_arrays, leader=leader, avoids_bags=False)
        return batch.play_out(choose_card).taken

    features = _extract_features(config, dealt.ravel())
    trick_weights = _solve_ridge(features, 1.0, features @ play_deals(average_bid).ravel())
    nil_weights = _fit_logistic(features[:, :TRAINING_DEAL_COUNT], play_deals(NIL)[0] == 0)
    return trick_weights, nil_weights


def _fit_logistic(features: FloatArray, labels: BoolArray) -> FloatArray:
    weights = np.zeros(len(features))
    for _ in range(NEWTON_STEP_COUNT):
        probability = logistic(weights @ features)
        gradient = features @ (labels - probability) - RIDGE_PENALTY * weights
        weights += _solve_ridge(features, probability * (1 - probability), gradient)
    return weights


def _solve_ridge(
    features: FloatArray, sample_weights: FloatArray | float, target: FloatArray
) -> FloatArray:
    # einsum, unlike a matrix product, starts no threads that compete with the server's.
    hessian = np.einsum("in,jn->ij", features * sample_weights, features)
    hessian += RIDGE_PENALTY * np.eye(len(features))
    return np.asarray(np.linalg.solve(hessian, target), np.float64)


def _extract_features(config: PlayConfig, hands: Masks) -> FloatArray:
    """Return an array of shape (feature, hand): honors, suit lengths and low cards."""
    trump_count = count_cards(hands & SPADES_MASK)
    side_suits = hands & SUIT_MASKS[1:, None]
    lengths = count_cards(side_suits)
    shortness = np.maximum(3 - lengths, 0).sum(axis=0)
    card_bits = get_card_bits(config.deck)
    rows = [
        np.ones_like(trump_count),
        *(hands & card_bits[card] != 0 for card in config.deck.trumps[:TOP_TRUMP_COUNT]),
        *(np.maximum(trump_count - threshold, 0) for threshold in range(5)),
        shortness,
        np.minimum(shortness, trump_count),
        (lengths == 0).sum(axis=0),
    ]
    for rank in (ACE, KING, QUEEN, JACK):
        has_rank = side_suits & 0b1111 << 4 * (rank - RANKS[0]) != 0
        rows += [has_rank.sum(axis=0), (has_rank * np.maximum(lengths - 3, 0)).sum(axis=0)]
        rows.append((has_rank & (lengths <= ACE - rank)).sum(axis=0))
    rows.append(count_cards(fill_down(hands & SPADES_MASK)))
    for index in range(LOW_CARD_COUNT):
        low_card = select_lowest(side_suits)
        rank_index = count_cards(low_card - 1) // 4 * (low_card != 0)
        rows += [rank_index.sum(axis=0), np.maximum(rank_index - 4 - 2 * index, 0).sum(axis=0)]
        side_suits = side_suits ^ low_card
    return np.array(rows, np.float64)
