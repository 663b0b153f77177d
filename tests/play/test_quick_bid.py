from random import Random

import pytest

from scorepad.coach.bid_context import BidContext
from scorepad.coach.count import count_hand
from scorepad.coach.engine.batch import PlayConfig
from scorepad.play.deal import deal_hands
from scorepad.play.quick_bid import choose_quick_bid
from scorepad.spades.cards import DECKS
from scorepad.spades.game import Standing
from scorepad.spades.rules import Rules
from tests.play.helpers import TABLE_SHAPES, make_hand

GUARDED_KING_HAND = make_hand("32.K6432.532.743")


def test_guarded_king_does_not_prevent_nil():
    assert count_hand(GUARDED_KING_HAND).bid == 1
    assert choose_quick_bid(BidContext(GUARDED_KING_HAND)) == "nil"


def test_no_nil_after_the_partners_nil():
    assert choose_quick_bid(BidContext(GUARDED_KING_HAND, 2, ("nil", 4))) == 1


def test_no_nil_for_fewer_points_than_a_trick():
    assert choose_quick_bid(BidContext(GUARDED_KING_HAND, rules=Rules(nil_points=5))) == 1


def test_last_bidder_raises_the_bid_to_win_the_game():
    hand, bids = make_hand("AK94.Q72.T5.K863"), (3, 3, 2)
    ordinary_bid = choose_quick_bid(BidContext(hand, 3, bids))
    standings = (Standing(460 - 10 * ordinary_bid), Standing(455))
    assert choose_quick_bid(BidContext(hand, 3, bids, standings=standings)) > ordinary_bid


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
def test_bid_is_legal_with_any_deck_and_score(player_count, partners):
    rng = Random(player_count)
    rules = Rules(deck=rng.choice(list(DECKS)), nil_points=rng.choice([None, 100]))
    config = PlayConfig.from_rules(rules, player_count, partners=partners)
    for seed in range(10):
        standings = tuple(Standing(rng.randrange(500)) for _ in range(config.side_count))
        hand, seat = deal_hands(config, seed)[0], rng.randrange(player_count)
        context = BidContext(hand, seat, (2,) * seat, rules, player_count, partners, standings)
        assert choose_quick_bid(context) in context.legal_bids
