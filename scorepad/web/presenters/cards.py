"""The display form of cards whose rank the player did not give."""

from collections.abc import Collection
from typing import NamedTuple

from scorepad.spades.cards import Card, Suit


class SmallCard(NamedTuple):
    """Has the attributes of a `Card` that templates/cards.html reads."""

    suit: Suit
    name: str
    is_red: bool
    is_joker: bool = False
    rank_label: str = "x"


def get_displayed_card(card: Card, unranked: Collection[Card]) -> Card | SmallCard:
    if card not in unranked:
        return card
    return SmallCard(card.suit, f"a small {card.suit.plural[:-1]}", card.is_red)
