"""The count: fixed trick values for cards and suit lengths, which a player can sum by hand."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from scorepad.spades.bids import NIL, Bid
from scorepad.spades.cards import ACE, DECKS, KING, QUEEN, Card, Deck, Suit
from scorepad.spades.formatting import format_count
from scorepad.spades.notation import adapt_deck
from scorepad.spades.rules import STANDARD_RULES, Rules

# Values are hundredths of a trick, so that sums are exact and a half rounds up.
HUNDREDTHS_PER_TRICK = 100
TOP_TRUMP_VALUES = ((100, "top trump"), (90, "second trump"), (60, "third trump"))
LONG_TRUMP_VALUE = 90
SIDE_ACE_VALUE, GUARDED_KING_VALUE, BARE_KING_VALUE, GUARDED_QUEEN_VALUE = 100, 70, 40, 25
SHORT_SUIT_VALUES = {0: (100, "void"), 1: (50, "singleton")}
MIN_RUFFING_TRUMPS = 3

NIL_MAX_TRUMPS = 2
NIL_MAX_TRUMP_RANK = 9
NEAR_NIL_MAX_BLOCKERS = 2


class CountItem(NamedTuple):
    hundredths: int
    reason: str

    @property
    def tricks(self) -> float:
        return self.hundredths / HUNDREDTHS_PER_TRICK


NO_VALUE = CountItem(0, "")


class HandCount(NamedTuple):
    cards: dict[Card, CountItem]  # every card of the hand, in order
    shape: tuple[CountItem, ...]  # length, voids and singletons
    nil_blockers: tuple[Card, ...]
    max_bid: int
    is_nil_allowed: bool

    @property
    def hundredths(self) -> int:
        return sum(item.hundredths for item in (*self.cards.values(), *self.shape))

    @property
    def total(self) -> float:
        return self.hundredths / HUNDREDTHS_PER_TRICK

    @property
    def bid(self) -> Bid:
        nearest = min(
            (self.hundredths + HUNDREDTHS_PER_TRICK // 2) // HUNDREDTHS_PER_TRICK, self.max_bid
        )
        if not self.is_nil_allowed:
            return nearest
        return max(nearest, 1) if self.nil_blockers else NIL

    @property
    def is_nearly_nil(self) -> bool:
        return self.is_nil_allowed and 0 < len(self.nil_blockers) <= NEAR_NIL_MAX_BLOCKERS


def count_hand(
    hand: Collection[Card], rules: Rules = STANDARD_RULES, player_count: int = 4
) -> HandCount:
    """Return the count of `hand`, which may be incomplete."""
    deck, hand_size = adapt_deck(DECKS[rules.deck], hand), rules.get_trick_count(player_count)
    suits = deck.group_by_suit(hand)
    cards = {
        card: _count_card(card, deck, len(suit_cards))
        for suit_cards in suits.values()
        for card in suit_cards
    }
    # In an incomplete hand, a short suit may only be missing cards.
    shape = (
        *_count_long_trumps(suits),
        *(_count_short_suits(suits) if len(hand) >= hand_size else ()),
    )
    return HandCount(
        cards, shape, _find_nil_blockers(hand, deck), hand_size, rules.nil_points is not None
    )


def is_count_applicable(rules: Rules, player_count: int) -> bool:
    """Return whether the game has four players, the standard deck and 13 tricks."""
    return (player_count, rules.deck, rules.get_trick_count(player_count)) == (
        4,
        "standard",
        STANDARD_RULES.get_trick_count(4),
    )


def _count_card(card: Card, deck: Deck, suit_length: int) -> CountItem:
    if card in deck.trumps:
        trump_index = deck.trumps.index(card)
        return (
            CountItem(*TOP_TRUMP_VALUES[trump_index])
            if trump_index < len(TOP_TRUMP_VALUES)
            else NO_VALUE
        )
    if card.rank == ACE:
        return CountItem(SIDE_ACE_VALUE, "ace")
    if card.rank == KING:
        return (
            CountItem(GUARDED_KING_VALUE, "guarded king")
            if suit_length > 1
            else CountItem(BARE_KING_VALUE, "bare king")
        )
    if card.rank == QUEEN:
        return (
            CountItem(GUARDED_QUEEN_VALUE, "guarded queen")
            if suit_length > 2
            else CountItem(0, "short queen")
        )
    return NO_VALUE


def _count_long_trumps(suits: dict[Suit, tuple[Card, ...]]) -> Iterator[CountItem]:
    if long_trump_count := len(suits[Suit.SPADES][MIN_RUFFING_TRUMPS:]):
        yield CountItem(
            long_trump_count * LONG_TRUMP_VALUE,
            f"{format_count(long_trump_count, 'spade')} after the third",
        )


def _count_short_suits(suits: dict[Suit, tuple[Card, ...]]) -> Iterator[CountItem]:
    if len(suits[Suit.SPADES]) >= MIN_RUFFING_TRUMPS:
        for suit, suit_cards in suits.items():
            if len(suit_cards) in SHORT_SUIT_VALUES:
                hundredths, shape = SHORT_SUIT_VALUES[len(suit_cards)]
                yield CountItem(hundredths, f"{shape} in {suit.plural}, with spades to trump")


def _find_nil_blockers(hand: Collection[Card], deck: Deck) -> tuple[Card, ...]:
    """Return the cards without which the count would suggest nil."""
    trumps = deck.group_by_suit(hand)[Suit.SPADES]
    high_trumps = [
        card for card in trumps if card in deck.promoted or card.rank > NIL_MAX_TRUMP_RANK
    ]
    honors = [card for card in hand if card.rank in (ACE, KING)]
    return deck.sort_cards({*trumps[:-NIL_MAX_TRUMPS], *high_trumps, *honors})
