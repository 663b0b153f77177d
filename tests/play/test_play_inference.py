from dataclasses import replace
from random import Random

import numpy as np
import pytest

from scorepad.coach.engine.bitmasks import count_cards, encode_cards
from scorepad.coach.engine.policy import choose_card
from scorepad.play.deal import Deal, deal_hands
from scorepad.play.deal_sampling import compute_voids, sample_consistent_deals
from scorepad.play.play_inference import infer_deals
from tests.play.helpers import (
    STANDARD_CONFIG,
    TABLE_SHAPES,
    make_hand,
    make_position,
    observe_deal,
    parse_cards,
)


def observe_with_plays(deal, bids):
    return replace(observe_deal(deal, bids), plays=deal.plays)


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
def test_every_inferred_deal_is_consistent_with_the_plays(player_count, partners):
    rng = Random(player_count)
    for _ in range(6):
        deal, hands, bids = make_position(rng, player_count, partners)
        observation = observe_with_plays(deal, bids)
        samples, visible = infer_deals(observation, 20), observation.batch.dealt
        assert (count_cards(samples) == len(hands[0])).all()
        assert (count_cards(np.bitwise_or.reduce(samples)) == player_count * len(hands[0])).all()
        assert (samples & visible == visible).all()
        assert not (samples & ~visible & compute_voids(observation.batch)[:, None]).any()


def test_seat_that_follows_an_ace_with_a_queen_has_no_low_card_of_the_suit():
    bids, plays = [3, 3, 3, 3], parse_cards("AH QH")
    hands = [plays[:1], plays[1:], make_hand("942.972.T54.K863"), []]
    observation = observe_with_plays(Deal(STANDARD_CONFIG, hands, bids, plays), bids)
    low_hearts = encode_cards(parse_cards("3H 4H 5H 6H 8H"), STANDARD_CONFIG.deck)
    inferred, uninformed = (
        np.mean(sample(observation, 500)[1] & low_hearts == 0)
        for sample in (infer_deals, sample_consistent_deals)
    )
    assert inferred > 2 * uninformed


def test_plays_locate_more_hidden_cards_than_bids_and_voids_alone():
    bids, correct_counts = [3, 3, 3, 3], np.zeros(2)
    for seed in range(8):
        deal = Deal(STANDARD_CONFIG, deal_hands(STANDARD_CONFIG, seed), bids)
        for _ in range(24):
            deal.play_card(*deal.decode_mask(choose_card(deal.batch.observe())))
        for index, sample in enumerate((infer_deals, sample_consistent_deals)):
            samples = sample(observe_with_plays(deal, bids), 200)
            correct_counts[index] += count_cards(samples & deal.batch.hands).sum()
    assert correct_counts[0] > correct_counts[1]
