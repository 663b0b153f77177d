import pytest

from scorepad.coach.count import count_hand, is_count_applicable
from scorepad.spades.rules import STANDARD_RULES, Rules
from tests.coach.hands import parse_cards


def count_text(text, players=4, **rules):
    rules = Rules(**rules)
    return count_hand(parse_cards(text, rules.deck), rules, players)


@pytest.mark.parametrize(
    ("hand", "total", "bid"),
    [
        ("AK94.Q72.T5.K863", 3.75, 4),
        ("AKQ.432.432.5432", 2.5, 3),  # a half rounds up, which Python's round would not do
        ("T2.J432.J43.J432", 0, 1),  # a count of 0 with the 10 of spades is not a nil
        ("92.J432.J43.J432", 0, "nil"),
        ("92.Q432.Q43.Q432", 0.75, "nil"),
        ("432.5432.432.432", 0, 1),  # a third spade blocks the nil
        ("32.K.65432.65432", 0.4, 1),  # a bare king, and too few spades to count the singleton
        ("432.K.5432.65432", 0.9, 1),  # the singleton comes on top of the card's own value
        ("432..65432.65432", 1, 1),
        ("32.Q2.K432.A5432", 1.7, 2),  # a queen needs three cards
        ("AKQJT98765432...", 14.5, 13),  # never more than the deal's tricks
    ],
)
def test_the_count(hand, total, bid):
    count = count_text(hand)
    assert (count.total, count.bid) == (total, bid)


def test_each_card_and_shape_has_its_value_and_reason():
    count = count_text("AK942.Q72.K.8653")
    assert {card.code: tuple(item) for card, item in count.cards.items() if item.reason} == {
        "AS": (100, "top trump"),
        "KS": (90, "second trump"),
        "QH": (25, "guarded queen"),
        "KD": (40, "bare king"),
    }
    assert count.shape == (
        (180, "2 spades after the third"),
        (50, "singleton in diamonds, with spades to trump"),
    )


def test_suits_not_yet_entered_are_not_voids():
    assert count_text("AK9...").total == 1.9


@pytest.mark.parametrize(
    ("hand", "blockers", "is_near"),
    [
        ("J2.K432.543.5432", ["JS", "KH"], True),
        ("432.5432.432.432", ["4S"], True),
        ("AK94.Q72.T5.K863", ["AS", "KS", "KC"], False),
        ("92.J432.J43.J432", [], False),
    ],
)
def test_a_near_miss_names_the_cards_that_block_the_nil(hand, blockers, is_near):
    count = count_text(hand)
    assert ([card.code for card in count.nil_blockers], count.is_nearly_nil) == (blockers, is_near)


def test_with_jokers_the_three_top_trumps_take_the_honors_values():
    assert count_text("BLA.543.543.6543", deck="jokers").total == 2.5
    assert count_text("AKQ.543.543.6543", deck="jokers").total == 0.6
    assert count_text("BL.543.5432.6543", deck="jokers-deuces").total == 2.5


def test_a_promoted_deuce_blocks_the_nil():
    assert count_text("2.6543.6543.6543").bid == "nil"
    assert count_text("2.6543.6543.6543", deck="jokers-deuces").bid == 1


def test_without_nil_zero_is_a_plain_bid():
    assert count_text("92.J432.J43.J432", nil_points=None).bid == 0


def test_the_hand_size_follows_the_players():
    assert count_text("AKQJT987...", players=6).bid == 8
    assert is_count_applicable(STANDARD_RULES, 4)
    assert not is_count_applicable(STANDARD_RULES, 3)
    assert not is_count_applicable(Rules(deck="jokers"), 4)
