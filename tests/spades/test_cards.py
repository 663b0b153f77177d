import pytest

from scorepad.spades.cards import ACE, BIG_JOKER, DECKS, Card, Suit


def format_codes(cards):
    return " ".join(card.code for card in cards)


@pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)
def test_every_deck_has_52_cards_with_names_and_codes_of_their_own(deck):
    assert len(deck.cards) == 52
    assert len({card.name for card in deck.cards}) == 52
    assert len({card.code for card in deck.cards}) == 52


@pytest.mark.parametrize(
    ("deck", "top", "missing"),
    [
        ("standard", "AS KS QS JS 10S", ""),
        ("jokers", "BJ LJ AS KS QS", "2D 2C"),
        ("jokers-deuce", "BJ LJ 2S AS KS", "2H 2D"),
        ("jokers-deuces", "BJ LJ 2D 2S AS", "2H 2C"),
    ],
)
def test_what_tops_the_spades_and_what_leaves(deck, top, missing):
    assert format_codes(DECKS[deck].trumps[:5]) == top
    assert format_codes(c for c in DECKS["standard"].cards if c not in DECKS[deck].cards) == missing


def test_a_promoted_deuce_of_diamonds_is_a_spade():
    deuce = Card(2, Suit.DIAMONDS)
    assert DECKS["standard"].get_suit(deuce) == Suit.DIAMONDS
    assert DECKS["jokers-deuces"].get_suit(deuce) == Suit.SPADES
    assert DECKS["jokers-deuces"].group_by_suit([deuce])[Suit.DIAMONDS] == ()


def test_cards_are_named_as_they_are_said():
    cards = (Card(ACE, Suit.SPADES), Card(10, Suit.HEARTS), BIG_JOKER)
    assert [card.name for card in cards] == ["ace of spades", "10 of hearts", "big joker"]
