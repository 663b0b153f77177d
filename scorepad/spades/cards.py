"""Cards and decks."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

JACK, QUEEN, KING, ACE, LITTLE, BIG = range(11, 17)
RANKS = range(2, ACE + 1)
RANK_NAMES = {JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace", LITTLE: "little", BIG: "big"}


class Suit(IntEnum):
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def plural(self) -> str:
        return self.name.lower()

    @property
    def symbol(self) -> str:
        return "♠♥♦♣"[self]


class Card(NamedTuple):
    """A card's printed rank and suit. Its `Deck` defines its effective rank and suit."""

    rank: int
    suit: Suit

    @property
    def is_joker(self) -> bool:
        return self.rank > ACE

    @property
    def is_red(self) -> bool:
        return self.suit in (Suit.HEARTS, Suit.DIAMONDS)

    @property
    def name(self) -> str:
        """The full name: "ace of spades", "10 of hearts", "big joker"."""
        rank = RANK_NAMES.get(self.rank, self.rank)
        return f"{rank} joker" if self.is_joker else f"{rank} of {self.suit.plural}"

    @property
    def rank_label(self) -> str:
        """The rank as printed in the corner: "A", "10", and "B" or "L" for a joker."""
        return RANK_NAMES[self.rank][0].upper() if self.rank in RANK_NAMES else str(self.rank)

    @property
    def code(self) -> str:
        """The short code: "AS", "10H", "BJ"."""
        return self.rank_label + ("J" if self.is_joker else self.suit.name[0])


BIG_JOKER = Card(BIG, Suit.SPADES)
LITTLE_JOKER = Card(LITTLE, Suit.SPADES)


@dataclass(frozen=True, eq=False)
class Deck:
    """`promoted` lists the trumps above the ace, lowest first. Jokers replace `removed` cards."""

    promoted: tuple[Card, ...] = ()
    removed: tuple[Card, ...] = ()

    @cached_property
    def suits(self) -> dict[Suit, tuple[Card, ...]]:
        """The cards of each effective suit, highest first."""
        excluded = self.promoted + self.removed
        suits = {
            suit: [Card(rank, suit) for rank in RANKS if Card(rank, suit) not in excluded]
            for suit in Suit
        }
        suits[Suit.SPADES] += self.promoted
        return {suit: tuple(reversed(cards)) for suit, cards in suits.items()}

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """All cards, by suit and then highest first."""
        return tuple(card for cards in self.suits.values() for card in cards)

    @property
    def trumps(self) -> tuple[Card, ...]:
        return self.suits[Suit.SPADES]

    def get_suit(self, card: Card) -> Suit:
        """Return the effective suit of `card`."""
        return Suit.SPADES if card in self.promoted else card.suit

    def sort_cards(self, hand: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(sorted(hand, key=self.cards.index))

    def group_by_suit(self, hand: Iterable[Card]) -> dict[Suit, tuple[Card, ...]]:
        """Return the cards of `hand` by effective suit, highest first. Every suit is a key."""
        hand_cards = set(hand)
        return {
            suit: tuple(card for card in cards if card in hand_cards)
            for suit, cards in self.suits.items()
        }


_DEUCES = {suit: Card(2, suit) for suit in Suit}

# Keyed by the value of the `deck` rule.
DECKS = {
    "standard": Deck(),
    "jokers": Deck(
        promoted=(LITTLE_JOKER, BIG_JOKER),
        removed=(_DEUCES[Suit.CLUBS], _DEUCES[Suit.DIAMONDS]),
    ),
    "jokers-deuce": Deck(
        promoted=(_DEUCES[Suit.SPADES], LITTLE_JOKER, BIG_JOKER),
        removed=(_DEUCES[Suit.DIAMONDS], _DEUCES[Suit.HEARTS]),
    ),
    "jokers-deuces": Deck(
        promoted=(_DEUCES[Suit.SPADES], _DEUCES[Suit.DIAMONDS], LITTLE_JOKER, BIG_JOKER),
        removed=(_DEUCES[Suit.CLUBS], _DEUCES[Suit.HEARTS]),
    ),
}
