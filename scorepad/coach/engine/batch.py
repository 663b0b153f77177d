"""A batch of deals in play, all advanced one card at a time.

Seats run clockwise from 0, and a seat's side is `seat % side_count`, as in a `Game`. An array has
shape (deal,) or (seat, deal).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    BoolArray,
    IntArray,
    Masks,
    count_cards,
    encode_cards,
    fill_down,
    get_card_bits,
    get_higher_mask,
    get_suit_mask,
    mask_where,
    select_nonempty_mask,
)
from scorepad.spades import seating
from scorepad.spades.bids import Bid, get_bid_tricks, is_nil
from scorepad.spades.cards import DECKS, Card, Deck
from scorepad.spades.rules import Rules

MAX_SURE_TRICKS = 3  # the highest bit of `PublicState.duck_masks`


@dataclass(frozen=True)
class PlayConfig:
    """The subset of a game's rules that affects card play."""

    deck: Deck
    seat_count: int
    side_count: int
    trick_count: int
    nil_tricks_help: bool = False
    nil_pass_count: int = 0  # cards that a nil bidder exchanges with the partner

    @classmethod
    def from_rules(cls, rules: Rules, seat_count: int = 4, *, partners: bool = True) -> Self:
        return cls(
            DECKS[rules.deck],
            seat_count,
            seating.count_sides(seat_count, partners),
            rules.get_trick_count(seat_count),
            rules.nil_tricks == "help",
            rules.nil_pass.nil if rules.nil_pass else 0,
        )

    @cached_property
    def deck_mask(self) -> np.int64:
        return np.int64(encode_cards(self.deck.cards, self.deck))

    def get_partner(self, seat: int) -> int | None:
        """Return the seat of `seat`'s partner, or None in cutthroat."""
        if self.side_count == self.seat_count:
            return None
        return (seat + self.side_count) % self.seat_count

    def get_opponents(self, seat: int) -> list[int]:
        return [other for other in range(self.seat_count) if (other - seat) % self.side_count]


def generate_deals(config: PlayConfig, deal_count: int, rng: np.random.Generator) -> Masks:
    """Return uniformly random hands, with shape (seat, deal)."""
    deck = np.array(list(get_card_bits(config.deck).values()), np.int64)
    cards = rng.permuted(np.tile(deck, (deal_count, 1)), axis=1)
    hands = cards[:, : config.seat_count * config.trick_count]
    return np.array(hands.reshape(deal_count, config.seat_count, -1).sum(axis=2).T, order="C")


class BidArrays(NamedTuple):
    tricks: IntArray
    nil: BoolArray

    @classmethod
    def from_bids(cls, bids: Sequence[Bid | None], deal_count: int = 1) -> Self:
        """Return `bids`, one per seat, repeated for every deal."""
        tricks, nil = np.array([[get_bid_tricks(bid), is_nil(bid)] for bid in bids], np.int64).T
        return cls(np.tile(tricks[:, None], deal_count), np.tile(nil[:, None] > 0, deal_count))

    @classmethod
    def concatenate(cls, items: Sequence[Self]) -> Self:
        """Return the deals of all `items`, in order."""
        return cls(*map(np.hstack, zip(*items, strict=True)))


# Maps the bids and the trick counts, both by seat, to `PublicState.duck_masks` by seat.
type DuckRule = Callable[[BidArrays, IntArray], IntArray]


@dataclass(frozen=True)
class Trick:
    """The current trick of each deal."""

    cards: tuple[Masks, ...]  # in the order played
    suit: Masks  # all cards of the led suit
    best: Masks  # the winning card
    beaters: Masks  # every card that beats `best`

    @classmethod
    def from_lead(cls, card: Masks) -> Self:
        return cls((card,), get_suit_mask(card), card, _get_beaters(card))

    def with_card(self, card: Masks) -> Self:
        best = select_nonempty_mask(card & self.beaters, self.best)
        return type(self)((*self.cards, card), self.suit, best, _get_beaters(best))

    @property
    def winner(self) -> IntArray:
        """The offset from the leader of the seat that played `best`."""
        turns = (turn * (card == self.best) for turn, card in enumerate(self.cards))
        return sum(turns, np.zeros_like(self.best))


def _get_beaters(card: Masks) -> Masks:
    return get_higher_mask(card) | mask_where(SPADES_MASK, card & SPADES_MASK == 0)


def get_legal_cards(hand: Masks, trick: Trick | None, played: Masks) -> Masks:
    """Return the playable cards: the led suit if held; spades lead only if broken or forced."""
    if trick:
        return select_nonempty_mask(hand & trick.suit, hand)
    return select_nonempty_mask(hand & ~mask_where(SPADES_MASK, played & SPADES_MASK == 0), hand)


class PublicState(NamedTuple):
    """The state known to all seats at the start of a trick. Rows run clockwise from the leader."""

    clean_nil: BoolArray  # the seat bid nil and has taken no trick
    counts_for_contract: BoolArray  # the seat's tricks count toward its side's contract
    tricks_needed: IntArray  # for the contract of the seat's side; negative for overtricks
    voids: Masks  # the suits that the seat has failed to follow
    avoids_bags: BoolArray
    tricks_left: int
    # Only when the score is known. Bit n: with n more sure tricks, a further trick hurts the side.
    duck_masks: IntArray | None = None


@dataclass(frozen=True)
class BatchObservation:
    """The information available to the current seat. A policy receives this, never the batch."""

    config: PlayConfig
    public: PublicState
    hand: Masks
    played: Masks
    trick: Trick | None

    @property
    def turn(self) -> int:
        """The current seat's row in `public`."""
        return len(self.trick.cards) if self.trick else 0

    @cached_property
    def legal(self) -> Masks:
        return get_legal_cards(self.hand, self.trick, self.played)

    @cached_property
    def unseen(self) -> Masks:
        return self.config.deck_mask ^ (self.hand | self.played)

    @cached_property
    def masters(self) -> Masks:
        """The cards that no unseen card of their suit beats."""
        return ~fill_down(self.unseen)


type Policy = Callable[[BatchObservation], Masks]


class _TrickStart(NamedTuple):
    """By-seat state, rotated so that row 0 is each deal's leader."""

    flat_indexes: IntArray  # into a flattened (seat, deal) array
    hands: Masks
    public: PublicState


@dataclass
class DealBatch:
    """Deals with equal numbers of cards played. To resume a deal, replay its cards."""

    config: PlayConfig
    dealt: Masks  # by seat; includes played cards
    bids: BidArrays  # by seat
    avoids_bags: BoolArray  # by seat: whether to duck once the contract is safe
    leader: IntArray
    played: Masks
    winners: Masks  # the cards that have won a trick
    voids: Masks  # by seat, as of the last complete trick
    tricks_left: int
    trick: Trick | None = None
    duck_rule: DuckRule | None = None  # decides when to duck, where `avoids_bags` is true
    _trick_start: _TrickStart | None = field(default=None, init=False, repr=False)

    @classmethod
    def start(
        cls,
        config: PlayConfig,
        dealt: Masks,
        bids: BidArrays,
        *,
        leader: int | IntArray = 0,
        avoids_bags: bool | BoolArray = True,
        duck_rule: DuckRule | None = None,
    ) -> Self:
        """Return a batch with no card played."""
        zeros = np.zeros_like(dealt[0])
        return cls(
            config,
            dealt,
            bids,
            avoids_bags=np.broadcast_to(avoids_bags, dealt.shape).copy(),
            leader=zeros + leader,
            played=zeros,
            winners=zeros,
            voids=np.zeros_like(dealt),
            tricks_left=config.trick_count,
            duck_rule=duck_rule,
        )

    @classmethod
    def from_hands(
        cls,
        config: PlayConfig,
        hands: Sequence[Sequence[Card]],
        bids: Sequence[Bid | None],
        *,
        leader: int = 0,
        plays: Sequence[Card] = (),
        avoids_bags: bool = True,
    ) -> Self:
        """Return a batch of one deal: `hands` as dealt, advanced by `plays`."""
        dealt = np.array([[encode_cards(hand, config.deck)] for hand in hands], np.int64)
        batch = cls.start(
            config, dealt, BidArrays.from_bids(bids), leader=leader, avoids_bags=avoids_bags
        )
        for card in plays:
            batch.play_card(np.array([encode_cards([card], config.deck)], np.int64))
        return batch

    @property
    def hands(self) -> Masks:
        """The unplayed cards, by seat."""
        return self.dealt & ~self.played

    @property
    def taken(self) -> IntArray:
        """The trick counts, by seat."""
        return count_cards(self.dealt & self.winners).astype(np.int64)

    @property
    def current_seat(self) -> IntArray:
        return (self.leader + (len(self.trick.cards) if self.trick else 0)) % self.config.seat_count

    def observe(self) -> BatchObservation:
        """Return the current seat's observation in each deal."""
        _, hands, public = self._get_trick_start()
        hand = hands[len(self.trick.cards) if self.trick else 0]
        return BatchObservation(self.config, public, hand, self.played, self.trick)

    def play_card(self, card: Masks) -> None:
        """Play one card in each deal. The caller must choose it from `observe().legal`."""
        trick_start = self._get_trick_start()
        self.played = self.played | card
        self.trick = self.trick.with_card(card) if self.trick else Trick.from_lead(card)
        if len(self.trick.cards) == self.config.seat_count:
            self._complete_trick(self.trick, trick_start)

    def play_out(self, policy: Policy) -> Self:
        """Play all remaining cards with `policy`, in place, and return the batch."""
        while self.tricks_left:
            self.play_card(policy(self.observe()))
        return self

    def select(self, deal_indexes: IntArray) -> Self:
        """Return an independent copy of the deals at `deal_indexes`, which may repeat.

        For a lookahead, repeat one deal and `dataclasses.replace` its `dealt` with samples that
        keep each seat's played cards.
        """
        trick = None
        for cards in self.trick.cards if self.trick else ():
            card = cards[deal_indexes]
            trick = trick.with_card(card) if trick else Trick.from_lead(card)
        return replace(
            self,
            dealt=self.dealt[:, deal_indexes],
            bids=BidArrays(self.bids.tricks[:, deal_indexes], self.bids.nil[:, deal_indexes]),
            avoids_bags=self.avoids_bags[:, deal_indexes],
            leader=self.leader[deal_indexes],
            played=self.played[deal_indexes],
            winners=self.winners[deal_indexes],
            voids=self.voids[:, deal_indexes],
            trick=trick,
        )

    def _get_trick_start(self) -> _TrickStart:
        """Return the state rotated, once per trick, so that one row is to play in every deal."""
        if self._trick_start is None:
            size, deal_count = self.dealt.size, self.dealt.shape[1]
            indexes = self.leader * deal_count + np.arange(size).reshape(self.dealt.shape)
            indexes -= size * (indexes >= size)
            self._trick_start = _TrickStart(
                indexes, self.hands.take(indexes), self._build_public_state(indexes)
            )
        return self._trick_start

    def _build_public_state(self, flat_indexes: IntArray) -> PublicState:
        config, taken = self.config, self.taken
        counts_for_contract = ~self.bids.nil | config.nil_tricks_help
        tricks_needed = self.bids.tricks - taken * counts_for_contract
        if config.side_count < config.seat_count:
            tricks_needed = tricks_needed + np.roll(tricks_needed, config.side_count, axis=0)
        return PublicState(
            (self.bids.nil & (taken == 0)).take(flat_indexes),
            counts_for_contract.take(flat_indexes),
            tricks_needed.take(flat_indexes),
            self.voids.take(flat_indexes),
            self.avoids_bags.take(flat_indexes),
            self.tricks_left,
            self.duck_rule(self.bids, taken).take(flat_indexes) if self.duck_rule else None,
        )

    def _complete_trick(self, trick: Trick, trick_start: _TrickStart) -> None:
        indexes, _, public = trick_start
        voids = np.empty(indexes.size, np.int64)
        voids[indexes] = public.voids | trick.suit * (np.array(trick.cards) & trick.suit == 0)
        self.voids = voids.reshape(indexes.shape)
        self.winners = self.winners | trick.best
        self.leader = (self.leader + trick.winner) % self.config.seat_count
        self.tricks_left -= 1
        self.trick = self._trick_start = None
