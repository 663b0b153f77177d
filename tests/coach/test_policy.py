"""The play policy, one position at a time. Seat 0 leads, and faces seat 2."""

from itertools import cycle

import pytest

from scorepad.coach.engine.batch import DealBatch, PlayConfig
from scorepad.coach.engine.bitmasks import decode_cards
from scorepad.coach.engine.policy import choose_card, explain_card
from scorepad.spades.rules import STANDARD_RULES
from tests.coach.hands import parse_cards

CONFIG = PlayConfig.from_rules(STANDARD_RULES)
TYPICAL_BIDS = (3, 3, 3, 3)


def choose_first_card(hand, trick, bids):
    """Return the card chosen in the first trick, and its reason."""
    hand, plays = parse_cards(hand), [parse_cards(code)[0] for code in trick.split()]
    assert len(hand) == 13
    hands = [[play] for play in plays] + [list(hand)] + [[] for _ in range(3 - len(plays))]
    others = cycle(item for item in hands if len(item) < 13)
    for card in CONFIG.deck.cards:
        if card not in (*hand, *plays):
            next(item for item in others if len(item) < 13).append(card)
    observation = DealBatch.from_hands(CONFIG, hands, bids, plays=plays).observe()
    (card,) = decode_cards(choose_card(observation)[0], CONFIG.deck)
    return card.code, explain_card(observation)


@pytest.mark.parametrize(
    ("hand", "trick", "bids", "card", "expected_reason"),
    [
        ("843.A72.T53.9863", "", TYPICAL_BIDS, "AH", "Cash a winner"),
        ("843.AQ2.T53.9863", "5H 9H JH", TYPICAL_BIDS, "QH", "cheaply"),
        ("843.872.T53.9863", "AH", TYPICAL_BIDS, "2H", "Play low"),
        ("K843..T532.J9863", "AH", TYPICAL_BIDS, "3S", "cheaply"),
        ("K843..T532.J9863", "AH 4H", TYPICAL_BIDS, "2D", "partner is winning"),
        ("843.KQ2.T53.9863", "AH 4H", TYPICAL_BIDS, "2H", "partner is winning"),
        ("84.QT2.T532.9863", "JH", (3, "nil", 3, 3), "10H", "still loses"),
        ("Q4..T5432.987632", "AH 3S", (3, 3, "nil", 3), "10D", "still loses"),
        ("J4..T5432.987632", "5H KS", (3, 3, "nil", 3), "JS", "still loses"),
        ("843.KT2.T53.9863", "9H 4H", ("nil", 3, 3, 3), "10H", "save your partner"),
        ("843..T5432.98632", "9H 4H", ("nil", 3, 3, 3), "3S", "save your partner"),
        ("843.A72.T53.9863", "", (3, 3, "nil", 3), "AH", "partner can duck"),
        ("843.A72.T75.9876", "", (3, "nil", 3, 3), "7D", "nil bidder"),
        ("843.872.T53.9863", "", TYPICAL_BIDS, "2H", "Lead low"),
        ("843.A72.T53.9863", "4H 3H 9H", (3, 3, "nil", 3), "7H", "Leave the trick"),
        ("8432.9.T532.9863", "AH", TYPICAL_BIDS, "9H", "only card"),
    ],
)
def test_the_card_and_its_reason(hand, trick, bids, card, expected_reason):
    played, reason = choose_first_card(hand, trick, bids)
    assert played == card
    assert expected_reason in reason


def test_many_unbid_tricks_are_ducked_before_the_contract_is_safe():
    assert choose_first_card("843.AT2.T53.9863", "4H 3H JH", (3, 3, 3, 3))[0] == "AH"
    assert choose_first_card("843.AT2.T53.9863", "4H 3H JH", (2, 1, 2, 2))[0] == "10H"


def test_high_card_is_shed_on_the_partners_trick_to_avoid_bags():
    assert choose_first_card("843.AT2.T53.9863", "4H KH JH", (2, 1, 2, None))[0] == "AH"


def test_with_the_contract_safe_a_bag_is_avoided():
    played, reason = choose_first_card("AKQ.AT2.T53.9863", "4H 3H JH", (2, 1, 2, 1))
    assert played == "10H"
    assert "bags" in reason
