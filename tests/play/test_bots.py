from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scorepad.coach.advice import compute_advice
from scorepad.coach.bid_context import BidContext
from scorepad.coach.count import count_hand
from scorepad.coach.engine.batch import DealBatch
from scorepad.coach.engine.policy import choose_card
from scorepad.play.bot_moves import FALLBACK_LEVEL, choose_bot_move
from scorepad.play.bots import BOTS
from scorepad.play.deal import Deal, deal_hands
from scorepad.play.hand_state import HandState, build_play_config
from scorepad.play.lookahead import Lookahead, RobustLookahead, group_equivalent_cards
from scorepad.spades.game import Standing
from tests.benchmarks.bots_ladder import play_paired_games
from tests.play.helpers import (
    STANDARD_CONFIG,
    TABLE_SHAPES,
    make_hand,
    make_position,
    observe_deal,
    parse_cards,
)
from tests.spades.strategies import tables


def shuffle_hidden_cards(deal, bids, rng):
    """Return `deal` with the cards that the current seat cannot see redistributed."""
    config, viewer = deal.batch.config, deal.current_seat
    plays = [play for trick in (*deal.tricks, deal.trick) for play in trick.cards.items()]
    visible = {*deal.get_hand(viewer), *(card for _, card in plays)}
    hidden = [card for card in config.deck.cards if card not in visible]
    rng.shuffle(hidden)
    hands = [
        [card if seat == viewer else hidden.pop() for card in deal.get_hand(seat)]
        + [card for player, card in plays if player == seat]
        for seat in range(config.seat_count)
    ]
    shuffled = Deal(config, hands, bids)
    shuffled.batch = DealBatch.from_hands(config, hands, bids, plays=[card for _, card in plays])
    return shuffled


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
@pytest.mark.parametrize("level", BOTS)
def test_card_is_legal_and_independent_of_hidden_cards(level, player_count, partners):
    rng, changed_count = Random(player_count), 0
    for _ in range(6):
        deal, _, bids = make_position(rng, player_count, partners)
        shuffled = shuffle_hidden_cards(deal, bids, rng)
        (card,) = deal.decode_mask(BOTS[level].choose_cards(observe_deal(deal, bids)))
        assert card in deal.legal_cards
        assert deal.decode_mask(BOTS[level].choose_cards(observe_deal(shuffled, bids))) == (card,)
        changed_count += not np.array_equal(shuffled.batch.dealt, deal.batch.dealt)
    assert changed_count >= 4


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
def test_observation_holds_only_own_and_played_cards(player_count, partners):
    deal, _, bids = make_position(Random(1), player_count, partners, play_count=7)
    batch = observe_deal(deal, bids).batch
    assert deal.decode_mask(batch.hands.sum(axis=0)) == deal.get_hand(deal.current_seat)


@pytest.mark.parametrize("level", BOTS)
@pytest.mark.parametrize(("partner_bid", "allowed"), [(12, {1, "nil"}), (13, {"nil"})])
def test_contract_never_exceeds_trick_count(level, partner_bid, allowed):
    context = BidContext(make_hand("AKQJ.AK2.AK2.432"), 2, (partner_bid, 1))
    assert BOTS[level].choose_bid(context) in allowed


@pytest.mark.parametrize("seed", range(30))
def test_fallback_bids_the_count(seed):
    hand = deal_hands(STANDARD_CONFIG, seed)[0]
    assert BOTS[FALLBACK_LEVEL].choose_bid(BidContext(hand)) == count_hand(hand).bid


def test_easy_and_casual_never_bid_nil():
    context = BidContext(make_hand("32.6432.Q532.743"))
    assert [bot.choose_bid(context) for bot in BOTS.values()] == [1, 1, "nil", "nil", "nil"]


def test_count_is_raised_with_two_players():
    context = BidContext(make_hand("AK94.Q72.T5.K863"), players=2, partners=False)
    assert BOTS[FALLBACK_LEVEL].choose_bid(context) == 7


def test_expert_bids_the_coach_advice():
    context = BidContext(make_hand("AK94.Q72.T5.K863"), 2, (5, 4))
    assert BOTS["expert"].choose_bid(context) == compute_advice(context).bid


@pytest.mark.parametrize("hand", ["AKQJ.AK2.AK2.432", "32.6432.Q532.743"])
def test_expert_blind_nil_is_independent_of_its_hand(hand):
    context = BidContext(make_hand(hand), 2, (7, 2), standings=(Standing(330), Standing(490)))
    assert BOTS["expert"].choose_bid(context) == "blind-nil"


def test_expert_bids_no_blind_nil_that_is_likely_to_fail():
    context = BidContext((), 3, (5, 1, 5), standings=(Standing(200), Standing(480)))
    assert not BOTS["expert"].should_bid_blind(context)


@settings(max_examples=10)
@given(tables(), st.integers(0, 2**32), st.randoms(use_true_random=True))
def test_expert_moves_are_legal_under_any_rules(game, seed, rng):
    assume(game.trick_count * len(game.seats) <= 52)
    hand = HandState(game, deal_hands(build_play_config(game), seed))
    while hand.current_seat is not None:
        is_expert = rng.random() < 0.1
        move = choose_bot_move(hand, "expert") if is_expert else rng.choice(hand.legal_moves)
        assert move in hand.legal_moves
        hand.apply_move(move)


def test_expert_values_a_spare_trick():
    hands = [make_hand("AKQJT98765432..."), [], [], []]
    observation = observe_deal(Deal(STANDARD_CONFIG, hands, [12, 1, 1, 1]), [12, 1, 1, 1])
    exact, robust = (
        kind(observation).options[hands[0][0]].success_probability
        for kind in (Lookahead, RobustLookahead)
    )
    assert 0.5 < robust < exact == 1


def test_skilled_plays_the_policy_card():
    deal, _, bids = make_position(Random(3), play_count=18)
    expected = choose_card(deal.batch.observe())
    assert BOTS["skilled"].choose_cards(observe_deal(deal, bids)) == expected


def test_adjacent_cards_are_equivalent_unless_the_winning_card_is_between_them():
    hands = [parse_cards("9H"), make_hand("A2.JT872.AK2.432"), [], []]
    deal = Deal(STANDARD_CONFIG, hands, [3] * 4, parse_cards("9H"))
    representatives = group_equivalent_cards(observe_deal(deal, [3] * 4))
    jack, ten, eight, seven, two = map(representatives.get, parse_cards("JH 10H 8H 7H 2H"))
    assert jack == ten != eight == seven != two


@pytest.mark.parametrize("seed", range(12))
def test_nil_bidder_sheds_the_highest_card_that_loses(seed):
    others = [card for card in STANDARD_CONFIG.deck.cards if card.code[-1] in "HD"]
    hand = (*parse_cards("6C 3C"), *Random(seed).sample(others, 11))
    bids, plays = [4, 4, "nil", 4], parse_cards("9C 4S")
    deal = Deal(STANDARD_CONFIG, [plays[:1], plays[1:], hand, []], bids, plays)
    assert Lookahead(observe_deal(deal, bids)).best_card.code == "6C"


@pytest.mark.parametrize("levels", [("casual", "easy"), ("skilled", "casual")])
def test_level_beats_the_level_below(levels):
    games = play_paired_games([BOTS[level] for level in levels], 40, np.random.default_rng(1))
    assert sum(game.won for game in games) > 0.55 * len(games)
