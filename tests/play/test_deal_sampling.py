from collections import Counter
from random import Random

import numpy as np
import pytest

from scorepad.coach.engine.bitmasks import SPADES_MASK, count_cards, encode_cards
from scorepad.play.deal import Deal
from scorepad.play.deal_sampling import _distribute_cards, sample_consistent_deals
from tests.play.helpers import STANDARD_CONFIG, TABLE_SHAPES, make_hand, make_position, observe_deal


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
def test_every_sample_is_consistent_with_the_plays(player_count, partners):
    rng = Random(player_count)
    for _ in range(25):
        deal, hands, bids = make_position(rng, player_count, partners)
        deck, samples = deal.deck, sample_consistent_deals(observe_deal(deal, bids), 20)
        assert (count_cards(samples) == len(hands[0])).all()
        assert (count_cards(np.bitwise_or.reduce(samples)) == player_count * len(hands[0])).all()
        assert (samples[deal.current_seat] == encode_cards(hands[deal.current_seat], deck)).all()
        for trick in (*deal.tricks, deal.trick):
            for seat, card in trick.cards.items():
                assert (samples[seat] & encode_cards([card], deck)).all()
                if card.suit != trick.lead.suit:
                    suit = encode_cards(deck.suits[trick.lead.suit], deck)
                    assert not (samples[seat] & suit & ~deal.batch.played).any()


def test_the_only_distribution_that_the_voids_allow_is_always_found():
    suits = [[1 << 4 * rank + suit for rank in range(6)] for suit in range(3)]
    may_hold = np.array([[True, False, False], [True, True, False], [False, True, True]])
    hands, _ = _distribute_cards(suits, np.array([6, 6, 6]), may_hold, 50, np.random.default_rng(0))
    assert hands.T.tolist() == [list(map(sum, suits))] * 50


def test_weighted_distribution_is_uniform():
    may_hold = np.array([[True, False], [True, True], [False, True]])
    capacities, rng = np.array([1, 2, 1]), np.random.default_rng(0)
    hands, weights = _distribute_cards([[1, 16], [2, 32]], capacities, may_hold, 8000, rng)
    probabilities = Counter()
    for sample, weight in zip(hands.T.tolist(), weights / weights.sum(), strict=True):
        probabilities[tuple(sample)] += weight
    assert list(probabilities.values()) == pytest.approx([1 / 4] * 4, abs=0.02)


def test_sampled_spade_count_increases_with_the_bid():
    bids = [2, 6, "nil", 3]
    deal = Deal(STANDARD_CONFIG, [make_hand("942.Q72.T54.K863"), [], [], []], bids)
    samples = sample_consistent_deals(observe_deal(deal, bids), 200)
    _, high, nil, medium = count_cards(samples & SPADES_MASK).mean(axis=1)
    assert high > medium > nil
