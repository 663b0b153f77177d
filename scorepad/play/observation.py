"""The information available to one seat. A bot receives this, never the full deal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import BatchObservation, DealBatch
from scorepad.coach.engine.bitmasks import Masks, decode_cards, mask_where
from scorepad.coach.engine.policy import choose_card
from scorepad.spades.cards import Card


@dataclass(frozen=True)
class Observation:
    """The current seat's information in each deal of a batch. Seat 0 is the first bidder."""

    batch: DealBatch  # the other seats hold only the cards that they have played
    contexts: Sequence[BidContext]  # one per deal: the rules, the bids and the score
    plays: Sequence[Masks] = ()  # the cards played so far, in order; empty if the order is unknown

    @classmethod
    def from_batch(
        cls, batch: DealBatch, contexts: Sequence[BidContext], plays: Sequence[Masks] = ()
    ) -> Self:
        """Return `batch` with the unplayed cards of every other seat removed."""
        is_current = np.arange(batch.config.seat_count)[:, None] == batch.current_seat
        visible = batch.dealt & batch.played | mask_where(batch.dealt, is_current)
        return cls(replace(batch, dealt=visible), contexts, plays)

    def select(self, index: int) -> Self:
        """Return the observation of the single deal at `index`."""
        plays = [cards[index : index + 1] for cards in self.plays]
        return type(self)(self.batch.select(np.array([index])), [self.contexts[index]], plays)

    @cached_property
    def view(self) -> BatchObservation:
        return self.batch.observe()

    @property
    def policy_card(self) -> Card:
        """The card that the play policy chooses in the first deal."""
        (card,) = decode_cards(choose_card(self.view)[0], self.batch.config.deck)
        return card

    def create_rng(self) -> np.random.Generator:
        """Return a generator seeded by the visible cards, so that play is deterministic."""
        return np.random.default_rng(self.batch.dealt.ravel().tolist())
