"""Sampling of the hidden cards in the middle of a hand, given the known voids and the bids."""

from itertools import combinations

import numpy as np

from scorepad.coach.bid_model import compute_bid_likelihood, is_bid_informative, resample_indices
from scorepad.coach.engine.batch import DealBatch
from scorepad.coach.engine.bitmasks import (
    SUIT_MASKS,
    BoolArray,
    FloatArray,
    IntArray,
    Masks,
    count_cards,
    get_card_bits,
    mask_where,
)
from scorepad.play.observation import Observation

CANDIDATES_PER_SAMPLE = 4


def sample_consistent_deals(observation: Observation, sample_count: int) -> Masks:
    """Return `sample_count` full deals that fit a single-deal `observation`, by likelihood."""
    rng = observation.create_rng()
    dealt, weights = generate_candidates(observation, sample_count * CANDIDATES_PER_SAMPLE, rng)
    weights = weights * compute_bids_likelihood(observation, dealt)
    return dealt[:, resample_indices(weights, rng)[::CANDIDATES_PER_SAMPLE]]


def generate_candidates(
    observation: Observation, candidate_count: int, rng: np.random.Generator
) -> tuple[Masks, FloatArray]:
    """Return full deals that fit the known voids, and the weights that make them uniform."""
    batch = observation.batch
    config, unseen = batch.config, int(observation.view.unseen[0])
    hidden_counts = config.trick_count - count_cards(batch.dealt[:, 0])
    # The undealt cards of a cutthroat deal form one more hand, which may hold any suit.
    capacities = np.append(hidden_counts, unseen.bit_count() - hidden_counts.sum())
    may_hold = np.append(compute_voids(batch), 0)[:, None] & SUIT_MASKS == 0
    card_bits = get_card_bits(config.deck).values()
    suit_cards = [[bit for bit in card_bits if bit & unseen & suit] for suit in SUIT_MASKS]
    hands, weights = _distribute_cards(suit_cards, capacities, may_hold, candidate_count, rng)
    return batch.dealt | hands[:-1], weights


def compute_bids_likelihood(observation: Observation, dealt: Masks) -> FloatArray:
    """Return the unnormalized likelihood of the other seats' bids in each deal of `dealt`."""
    config, (context,) = observation.batch.config, observation.contexts
    likelihood = np.ones(dealt.shape[1])
    for seat, bid in enumerate(context.bids):
        if bid is not None and is_bid_informative(context, seat):
            likelihood *= compute_bid_likelihood(context.rules, config, dealt[seat], bid)
    return likelihood


def compute_voids(batch: DealBatch) -> Masks:
    """Return the suits that each seat has failed to follow, including in the current trick."""
    voids = batch.voids[:, 0].copy()
    if trick := batch.trick:
        for seat, card in enumerate(trick.cards, start=int(batch.leader[0])):
            voids[seat % len(voids)] |= mask_where(trick.suit, card & trick.suit == 0)[0]
    return voids


def _distribute_cards(
    suit_cards: list[list[int]],
    capacities: IntArray,
    may_hold: BoolArray,
    sample_count: int,
    rng: np.random.Generator,
) -> tuple[Masks, FloatArray]:
    """Assign each card to a random free slot of a hand that may hold its suit.

    Return the hands and a weight for each of `sample_count` samples. The weight is the product of
    the numbers of choices, which makes the weighted distribution uniform.
    """
    hand_indexes = np.arange(len(capacities))[:, None]
    free_slots = np.tile(capacities[:, None], sample_count).astype(np.float64)
    hands, weights = np.zeros(free_slots.shape, np.int64), np.ones(sample_count)
    suits = sorted(range(len(suit_cards)), key=lambda suit: capacities @ may_hold[:, suit])
    while suits:
        suit = suits.pop(0)
        constraints = _list_capacity_constraints(suit_cards, may_hold, suits)
        for card in suit_cards[suit]:
            slots = free_slots * may_hold[:, suit, None]
            for holders, required_count in constraints:
                slots[holders] *= free_slots[holders].sum(axis=0) > required_count
            cumulative = slots.cumsum(axis=0)
            thresholds = rng.random(sample_count) * cumulative[-1]
            is_receiver = hand_indexes == (cumulative <= thresholds).sum(axis=0)
            hands |= np.int64(card) * is_receiver
            free_slots -= is_receiver
            weights *= cumulative[-1]
    return hands, weights


def _list_capacity_constraints(
    suit_cards: list[list[int]], may_hold: BoolArray, suits: list[int]
) -> list[tuple[BoolArray, int]]:
    """Return, for each subset of `suits`, the hands that may hold any of it and its card count.

    By Hall's theorem, the deal can be completed while those hands keep that many free slots.
    """
    subsets = (subset for size in range(len(suits)) for subset in combinations(suits, size + 1))
    return [
        (holders, sum(len(suit_cards[suit]) for suit in subset))
        for subset in subsets
        if not (holders := np.asarray(may_hold[:, subset].any(axis=1))).all()
    ]
