"""The card play of one deal, in `Card` values instead of the engine's bitmasks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorepad.coach.engine.batch import DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.bitmasks import Masks, decode_cards, encode_cards
from scorepad.spades.bids import Bid
from scorepad.spades.cards import Card
from scorepad.spades.errors import GameValidationError

type Hands = Sequence[tuple[Card, ...]]


class PlayedTrick(NamedTuple):
    cards: dict[int, Card]  # by seat, in the order played
    winner: int | None = None  # None until the trick is complete

    @property
    def lead(self) -> Card:
        return next(iter(self.cards.values()))


def deal_hands(config: PlayConfig, seed: int) -> Hands:
    """Return each seat's sorted hand. Stored games depend on the result for a given `seed`."""
    dealt = generate_deals(config, 1, np.random.default_rng(seed))
    return [decode_cards(hand, config.deck) for hand in dealt[:, 0]]


class Deal:
    """A `DealBatch` of size one, with the list of tricks played. Seat 0 leads first."""

    def __init__(
        self,
        config: PlayConfig,
        hands: Hands,
        bids: Sequence[Bid | None],
        plays: Sequence[Card] = (),
    ) -> None:
        self.deck = config.deck
        self.batch = DealBatch.from_hands(config, hands, bids)
        self.tricks: list[PlayedTrick] = []
        self.trick = PlayedTrick({})
        self.plays: list[Masks] = []
        for card in plays:
            self.play_card(card)

    @property
    def current_seat(self) -> int:
        return int(self.batch.current_seat[0])

    @property
    def tricks_taken(self) -> list[int]:
        return [int(count) for count in self.batch.taken[:, 0]]

    @property
    def legal_cards(self) -> tuple[Card, ...]:
        return self.decode_mask(self.batch.observe().legal)

    @property
    def tricks_needed(self) -> int:
        """The number of tricks that the current seat's side lacks for its contract."""
        view = self.batch.observe()
        return max(int(view.public.tricks_needed[view.turn, 0]), 0)

    def get_hand(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that `seat` has not played yet."""
        return self.decode_mask(self.batch.hands[seat])

    def decode_mask(self, mask: Masks) -> tuple[Card, ...]:
        return decode_cards(mask[0], self.deck)

    def get_violation(self, card: Card) -> str | None:
        """Return the message for the rule that forbids `card` now, or None if it is legal."""
        if card in self.legal_cards:
            return None
        if card not in self.get_hand(self.current_seat):
            return f"You do not hold the {card.name}."
        if self.trick.cards:
            led_suit = self.deck.get_suit(self.trick.lead).plural.capitalize()
            return f"{led_suit} were led, and you must follow suit while you can."
        return "Spades are not broken: lead another suit until someone has played a spade."

    def play_card(self, card: Card) -> None:
        """Play `card` for the current seat. Raise Impossible if it is not legal."""
        if violation := self.get_violation(card):
            raise GameValidationError(violation, code="illegal-move", field="move")
        self.record_card(card)

    def record_card(self, card: Card) -> None:
        """Play `card` for the current seat without checking that it is legal."""
        self.trick.cards[self.current_seat] = card
        self.plays.append(np.array([encode_cards([card], self.deck)], np.int64))
        self.batch.play_card(self.plays[-1])
        if self.batch.trick is None:
            self.tricks.append(self.trick._replace(winner=self.current_seat))
            self.trick = PlayedTrick({})
