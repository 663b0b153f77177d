"""The vectorized engine, verified against a plain list-based implementation of the rules."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scorepad.coach.engine.batch import BidArrays, DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.bitmasks import decode_cards, select_lowest
from scorepad.coach.engine.policy import choose_card
from scorepad.spades.cards import DECKS, Suit
from scorepad.spades.rules import STANDARD_RULES, Rules
from tests.coach.hands import parse_cards

DEAL_COUNT = 12


def verify_plays(deck, hands, leader, plays):
    """Assert that each card was legal, and return the tricks by seat."""
    hands, seats = [list(hand) for hand in hands], len(hands)
    taken, broken = [0] * seats, False
    for start in range(0, len(plays), seats):
        trick = plays[start : start + seats]
        led = deck.get_suit(trick[0])
        for turn, card in enumerate(trick):
            hand = hands[(leader + turn) % seats]
            held = {deck.get_suit(item) for item in hand}
            hand.remove(card)
            assert deck.get_suit(card) == led or led not in held
            if turn == 0 and led == Suit.SPADES:
                assert broken or held == {Suit.SPADES}
            broken |= deck.get_suit(card) == Suit.SPADES
        best = next(card for card in deck.trumps + deck.suits[led] if card in trick)
        leader = (leader + trick.index(best)) % seats
        taken[leader] += 1
    assert not any(hands)
    return taken


@st.composite
def configs(draw):
    seats = draw(st.sampled_from([4, 4, 4, 2, 3, 5, 6]))
    rules = Rules(
        deck=draw(st.sampled_from(list(DECKS))),
        nil_tricks=draw(st.sampled_from(["bags", "help"])),
        tricks_per_hand=draw(st.none() | st.integers(1, 52 // seats)),
    )
    return PlayConfig.from_rules(rules, seats, partners=seats == 4 and draw(st.integers(0, 3)) < 3)


@given(configs(), st.integers(0, 2**32), st.booleans())
def test_every_simulated_card_is_legal_and_the_tricks_add_up(config, seed, uses_policy):
    rng = np.random.default_rng(seed)
    dealt = generate_deals(config, DEAL_COUNT, rng)
    tricks, leader = (
        rng.integers(5, size=dealt.shape),
        rng.integers(config.seat_count, size=DEAL_COUNT),
    )
    avoids_bags = rng.random(dealt.shape) < 0.5
    batch = DealBatch.start(
        config, dealt, BidArrays(tricks, tricks == 0), leader=leader, avoids_bags=avoids_bags
    )
    plays = []
    while batch.tricks_left:
        plays.append(
            choose_card(batch.observe()) if uses_policy else select_lowest(batch.observe().legal)
        )
        batch.play_card(plays[-1])

    for deal in range(DEAL_COUNT):
        hands = [decode_cards(hand, config.deck) for hand in dealt[:, deal]]
        played = [card for (card,) in (decode_cards(play[deal], config.deck) for play in plays)]
        taken = verify_plays(config.deck, hands, leader[deal], played)
        assert batch.taken[:, deal].tolist() == taken
        assert sum(taken) == config.trick_count


def test_deals_in_a_batch_play_as_they_would_alone():
    config = PlayConfig.from_rules(STANDARD_RULES)
    rng = np.random.default_rng(3)
    tricks = rng.integers(5, size=(4, 8))
    combined = DealBatch.start(
        config, generate_deals(config, 8, rng), BidArrays(tricks, tricks == 0)
    )
    for _ in range(6):
        combined.play_card(choose_card(combined.observe()))
    separate = [combined.select(np.array([deal])).play_out(choose_card) for deal in range(8)]
    assert [item.winners[0] for item in separate] == combined.play_out(choose_card).winners.tolist()


def test_spades_are_led_only_once_broken():
    config = PlayConfig.from_rules(Rules(tricks_per_hand=3), 2, partners=False)
    hands = [parse_cards("AS 2H 3H"), parse_cards("KS QS 2C")]

    def get_legal(*plays):
        deal = DealBatch.from_hands(
            config, hands, [1, 1], plays=[parse_cards(play)[0] for play in plays]
        )
        return decode_cards(deal.observe().legal[0], config.deck)

    assert get_legal() == parse_cards("2H 3H")
    assert get_legal("2H", "2C") == parse_cards("3H")
    assert get_legal("2H", "QS") == parse_cards("KS 2C")
