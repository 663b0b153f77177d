"""Inference of the hidden cards from the cards that the other seats chose to play."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scorepad.coach.bid_model import resample_indices
from scorepad.coach.engine.batch import BatchObservation, DealBatch
from scorepad.coach.engine.bitmasks import (
    FloatArray,
    Masks,
    count_cards,
    get_card_bits,
    get_higher_mask,
    get_suit_mask,
    mask_where,
)
from scorepad.coach.engine.policy import choose_card
from scorepad.play.deal_sampling import compute_bids_likelihood, compute_voids, generate_candidates
from scorepad.play.observation import Observation

# A seat plays the policy's card with one of these probabilities, and otherwise any legal card.
# Summing over both means that a seat which has often deviated reveals little.
POLICY_PROBABILITIES = np.array([[0.9], [0.5]])
CANDIDATES_PER_SAMPLE = 3
METROPOLIS_STEP_COUNT = 5
SWAPS_PER_STEP = 2


class _Decision(NamedTuple):
    seat: int
    view: BatchObservation  # its `hand` holds only the cards that the seat has played since
    card: Masks


def infer_deals(observation: Observation, sample_count: int) -> Masks:
    """Return `sample_count` full deals, by the likelihood of the bids and the cards played.

    Resampling leaves few distinct deals late in a hand, so Metropolis steps then separate them.
    """
    rng, decisions = observation.create_rng(), list(_replay_decisions(observation))
    dealt, weights = generate_candidates(observation, sample_count * CANDIDATES_PER_SAMPLE, rng)
    likelihood = _compute_likelihood(observation, decisions, dealt)
    indexes = resample_indices(weights * likelihood, rng)[::CANDIDATES_PER_SAMPLE]
    dealt, likelihood = dealt[:, indexes], likelihood[indexes]
    for _ in range(METROPOLIS_STEP_COUNT):
        proposal = _swap_hidden_cards(observation, dealt, rng)
        proposal_likelihood = _compute_likelihood(observation, decisions, proposal)
        is_accepted = rng.random(sample_count) * likelihood < proposal_likelihood
        dealt = np.where(is_accepted, proposal, dealt)
        likelihood = np.where(is_accepted, proposal_likelihood, likelihood)
    return dealt


def _replay_decisions(observation: Observation) -> Iterator[_Decision]:
    """Yield each play of the other seats, with the public state at that time."""
    batch = observation.batch
    replay = DealBatch.start(batch.config, batch.dealt, batch.bids)
    for card in observation.plays:
        if (seat := int(replay.current_seat[0])) != batch.current_seat[0]:
            yield _Decision(seat, replay.observe(), card)
        replay.play_card(card)


def _compute_likelihood(
    observation: Observation, decisions: list[_Decision], dealt: Masks
) -> FloatArray:
    """Return the unnormalized likelihood of the bids and of `decisions` in each deal."""
    by_seat = np.ones((len(dealt), len(POLICY_PROBABILITIES), dealt.shape[1]))
    for seat, public_view, card in decisions:
        # The public arrays have one element, and broadcast against the sampled hands.
        view = replace(public_view, hand=dealt[seat] & ~public_view.played)
        expected = choose_card(view)
        live_cards = view.unseen | view.trick.best if view.trick else view.unseen
        is_equivalent = (expected & get_suit_mask(card) != 0) & (
            (get_higher_mask(expected) ^ get_higher_mask(card)) & live_cards == 0
        )
        uniform = 1 / np.maximum(count_cards(view.legal), 1, dtype=np.float64)
        by_seat[seat] *= uniform + POLICY_PROBABILITIES * (is_equivalent - uniform)
    return np.asarray(
        by_seat.mean(axis=1).prod(axis=0) * compute_bids_likelihood(observation, dealt)
    )


def _swap_hidden_cards(observation: Observation, dealt: Masks, rng: np.random.Generator) -> Masks:
    """Return `dealt` with random pairs of hidden cards exchanged, where the voids allow it."""
    unseen, voids = int(observation.view.unseen[0]), compute_voids(observation.batch)[:, None]
    card_bits = get_card_bits(observation.batch.config.deck).values()
    cards = np.array([bit for bit in card_bits if bit & unseen], np.int64)
    for first, second in rng.choice(cards, (SWAPS_PER_STEP, 2, dealt.shape[1])):
        pair = first ^ second
        changes = mask_where(pair, count_cards(dealt & pair) == 1)
        dealt = dealt ^ mask_where(changes, ~(changes & voids).any(axis=0))
    return dealt
