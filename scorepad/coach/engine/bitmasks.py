"""Card sets as 64-bit masks, with one array element per deal.

A card is bit `4 * rank_index + suit`. A suit is then every fourth bit, the lowest set bit is the
lowest card, promoted trumps fit above the ace, and one shift operates on all four suits.
Spades are suit 0, which keeps the big joker below the sign bit.

Constants are `np.int64` because NumPy's default integer is 32 bits in Pyodide.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from scorepad.spades.cards import RANKS, Card, Deck, Suit

type Masks = NDArray[np.int64]
type IntArray = NDArray[np.int64]
type BoolArray = NDArray[np.bool_]
type FloatArray = NDArray[np.floating]

SPADES_MASK = np.int64(0x1111_1111_1111_1111)
SUIT_MASKS = np.array([SPADES_MASK << suit & np.iinfo(np.int64).max for suit in Suit], np.int64)
_LOWEST_RANK_MASK = np.int64(0b1111)
_FLOAT_EXPONENT_MASK = np.int64(0x7FF << 52)
# Zero-dimensional arrays, because NumPy converts a scalar operand on every call.
_ONE_RANK, *_DOUBLING_SHIFTS = (np.array(shift, np.int64) for shift in (4, 8, 16, 32))


@cache  # called once per card by `encode_cards` and the hand model
def get_card_bits(deck: Deck) -> Mapping[Card, int]:
    """Return each card's bit. Side suits align by rank, whether or not `deck` has their deuce."""
    rank_indexes = {card: card.rank - RANKS[0] for card in deck.cards}
    rank_indexes |= {card: index for index, card in enumerate(reversed(deck.trumps))}
    return MappingProxyType(
        {card: 1 << 4 * rank_indexes[card] + deck.get_suit(card) for card in deck.cards}
    )


def encode_cards(cards: Iterable[Card], deck: Deck) -> int:
    """Return the mask of `cards`."""
    return sum(map(get_card_bits(deck).__getitem__, cards))


def decode_cards(mask: int | np.int64, deck: Deck) -> tuple[Card, ...]:
    """Return the cards of `mask`, in the order of a sorted hand."""
    return tuple(card for card, bit in get_card_bits(deck).items() if bit & int(mask))


def count_cards(cards: Masks) -> NDArray[np.int8]:
    return np.bitwise_count(cards).view(np.int8)


def select_lowest(cards: Masks) -> Masks:
    """Return the lowest set bit of each mask."""
    return cards & -cards


def select_highest(cards: Masks) -> Masks:
    """Return the highest set bit of each mask, by clearing the mantissa of its float value."""
    exponent = cards.astype(np.float64).view(np.int64) & _FLOAT_EXPONENT_MASK
    return exponent.view(np.float64).astype(np.int64)


def get_higher_mask(card: Masks) -> Masks:
    """Return the higher cards of a single card's suit."""
    return card * (SPADES_MASK - 1)


def get_suit_mask(card: Masks) -> Masks:
    """Return all cards of a single card's suit."""
    return (card * SPADES_MASK >> 60 & _LOWEST_RANK_MASK) * SPADES_MASK


def fill_down(cards: Masks) -> Masks:
    """Return, in each suit, every card at or below the highest of `cards`."""
    cards = cards | cards >> _ONE_RANK
    for shift in _DOUBLING_SHIFTS:
        cards |= cards >> shift
    return cards


def fill_up(cards: Masks) -> Masks:
    """Return, in each suit, every card at or above the lowest of `cards`."""
    cards = cards | cards << _ONE_RANK
    for shift in _DOUBLING_SHIFTS:
        cards |= cards << shift
    return cards


def fill_suits(cards: Masks) -> Masks:
    """Return all cards of each suit that occurs in `cards`."""
    return (fill_down(cards) & _LOWEST_RANK_MASK) * SPADES_MASK


def drop_lowest_per_suit(cards: Masks) -> Masks:
    return cards & fill_up(cards) << _ONE_RANK


def drop_highest_per_suit(cards: Masks) -> Masks:
    return cards & fill_down(cards) >> _ONE_RANK


def mask_where(cards: Masks | np.int64, condition: BoolArray) -> Masks:
    """Return `cards` where `condition` is true, and an empty mask elsewhere."""
    # Multiplying by a boolean is several times faster than np.where, which branches.
    return cards * condition


def select_nonempty_mask(preferred: Masks, fallback: Masks) -> Masks:
    """Return `preferred` where it has a card, and `fallback` elsewhere."""
    return preferred | mask_where(fallback, preferred == 0)
