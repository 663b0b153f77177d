"""The rule-based play policy: heuristics in priority order, of which the first match decides."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from scorepad.coach.engine.batch import MAX_SURE_TRICKS, BatchObservation, Trick
from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    SUIT_MASKS,
    BoolArray,
    Masks,
    count_cards,
    drop_highest_per_suit,
    drop_lowest_per_suit,
    fill_down,
    fill_suits,
    fill_up,
    mask_where,
    select_highest,
    select_lowest,
    select_nonempty_mask,
)

HIGH, LOW = True, False
# Opponents who can afford to lose at most this many tricks are attacked once the contract is safe.
MAX_SETTABLE_SLACK = 4
# With more spare tricks, which no contract needs, a seat ducks before its own contract is safe.
MAX_CONTESTED_SPARE_TRICKS = 2
TRICKS_PER_SPARE_TRICK = 1.5  # how many needed tricks each further one lets it postpone
MIN_DRAWING_TRUMP_COUNT = 3
# A nil bidder can nearly always duck a higher card.
TEN_OR_LOWER_MASK = np.int64((1 << 4 * 9) - 1)


class Heuristic(NamedTuple):
    """Play the highest or lowest of `cards` where `condition` holds and `cards` is not empty."""

    reason: str  # shown to players
    condition: BoolArray
    prefers_high: bool
    cards: Masks


def choose_card(observation: BatchObservation) -> Masks:
    """Return the card to play in each deal."""
    if observation.public.tricks_left == 1:
        return observation.hand
    candidates = np.zeros_like(observation.hand)
    plays_high = np.zeros(candidates.shape, bool)
    undecided = ~plays_high
    for heuristic in _iterate_heuristics(observation):
        applies = undecided & heuristic.condition & (heuristic.cards != 0)
        candidates |= mask_where(heuristic.cards, applies)
        undecided ^= applies
        if heuristic.prefers_high:
            plays_high |= applies
    return select_nonempty_mask(
        select_highest(mask_where(candidates, plays_high)), select_lowest(candidates)
    )


def explain_card(observation: BatchObservation) -> str:
    """Return the reason for `choose_card`'s choice in the first deal."""
    if count_cards(observation.legal)[0] == 1:
        return "It is the only card that you may play."
    return next(
        heuristic.reason
        for heuristic in _iterate_heuristics(observation)
        if heuristic.condition[0] and heuristic.cards[0]
    )


def _iterate_heuristics(observation: BatchObservation) -> Iterator[Heuristic]:
    """Yield heuristics by goal: keep a nil, cover one, attack one, avoid bags, win tricks."""
    seat = (
        FollowPolicy(observation, observation.trick)
        if observation.trick
        else LeadPolicy(observation)
    )
    for has_goal, get_heuristics in (
        (seat.is_on_nil, seat.keep_nil),
        (seat.is_covering, seat.cover_nil),
        (seat.is_attacking, seat.attack_nil),
        (seat.is_avoiding_bags, seat.avoid_bags),
        (seat.all_deals, seat.win_tricks),
    ):
        if has_goal.any():
            yield from get_heuristics(has_goal)


class SeatPolicy:
    """The current seat's goals. Seats are row indexes of `observation.public`."""

    def __init__(self, observation: BatchObservation) -> None:
        self.observation, self.legal, self.voids = (
            observation,
            observation.legal,
            observation.public.voids,
        )
        self.partner = observation.config.get_partner(observation.turn)
        self.opponents = observation.config.get_opponents(observation.turn)
        self.all_deals = np.ones(observation.hand.shape, bool)
        self.clean_nil = observation.public.clean_nil
        self.is_on_nil = self.clean_nil[observation.turn]
        self.is_covering = ~self.all_deals if self.partner is None else self.clean_nil[self.partner]
        self.is_attacking = _union(self.clean_nil[seat] for seat in self.opponents)
        self.is_avoiding_bags = (
            observation.public.avoids_bags[observation.turn] & self._has_enough_tricks()
        )

    def _has_enough_tricks(self) -> BoolArray:
        """Return where this trick is unlikely to help this side's contract or set another."""
        observation, public = self.observation, self.observation.public
        sure_tricks = count_cards(observation.hand & observation.masters & SPADES_MASK)
        need = public.tricks_needed[observation.turn]
        safe: BoolArray = (need <= sure_tricks) | ~public.counts_for_contract[observation.turn]
        if public.duck_masks is not None:
            mask = public.duck_masks[observation.turn]
            ducks: BoolArray = mask >> np.minimum(sure_tricks, MAX_SURE_TRICKS) & 1 != 0
            return safe & ducks
        opponent_need = reduce(np.maximum, (public.tricks_needed[seat] for seat in self.opponents))
        slack = public.tricks_left - opponent_need
        settled: BoolArray = (opponent_need <= 0) | (slack < 0) | (slack > MAX_SETTABLE_SLACK)
        side_needs = np.maximum(public.tricks_needed[: observation.config.side_count], 0)
        surplus = public.tricks_left - MAX_CONTESTED_SPARE_TRICKS - side_needs.sum(axis=0)
        can_wait: BoolArray = (surplus > 0) & (
            need - sure_tricks <= TRICKS_PER_SPARE_TRICK * surplus
        )
        return safe & settled | can_wait

    def _get_ruffable_suits(self, seat: int) -> Masks:
        """Return the suits in which `seat` is void, unless it is also void in spades."""
        return mask_where(self.voids[seat], self.voids[seat] & SPADES_MASK == 0)


class LeadPolicy(SeatPolicy):
    def __init__(self, observation: BatchObservation) -> None:
        super().__init__(observation)
        self.masters = self.legal & observation.masters
        self.beatable = self.legal ^ self.masters

    def keep_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        yield Heuristic(
            "Lead low to keep your nil.",
            condition,
            LOW,
            select_nonempty_mask(self.beatable, self.legal),
        )

    def cover_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        assert self.partner is not None
        discards = self.legal & self.voids[self.partner] & ~SPADES_MASK
        reason = "Lead high, so that your partner can duck."
        yield Heuristic(reason, condition, HIGH, self.masters & ~SPADES_MASK)
        yield Heuristic(
            "Your partner is out of this suit, and can discard.", condition, LOW, discards
        )
        yield Heuristic(reason, condition, HIGH, select_nonempty_mask(self.masters, self.legal))

    def attack_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        escapes = _union(
            mask_where(self.voids[seat], self.clean_nil[seat]) for seat in self.opponents
        )
        leads = self.beatable & ~escapes
        leads = select_nonempty_mask(leads & ~fill_suits(self.masters), leads)
        yield Heuristic(
            "Lead low at the nil bidder, but save the suit’s lowest card for later.",
            condition,
            LOW,
            drop_lowest_per_suit(leads) & TEN_OR_LOWER_MASK,
        )
        yield Heuristic("Lead low, to make the nil bidder win a trick.", condition, LOW, leads)

    def avoid_bags(self, condition: BoolArray) -> Iterator[Heuristic]:
        yield Heuristic(
            "More tricks would be bags: give up the lead.", condition, LOW, self.beatable
        )

    def win_tricks(self, condition: BoolArray) -> Iterator[Heuristic]:
        legal, unseen = self.legal, self.observation.unseen
        side_cards = legal & ~SPADES_MASK
        unseen_trump_count, trump_count = (
            count_cards(unseen & SPADES_MASK),
            count_cards(self.observation.hand & SPADES_MASK),
        )
        trumped = _union(map(self._get_ruffable_suits, self.opponents)) | ~fill_suits(unseen)
        safe = side_cards & ~mask_where(trumped, unseen_trump_count > 0)
        runners_up = legal & ~fill_down(drop_highest_per_suit(unseen))
        singletons = safe & ~runners_up & _select_short_suits(side_cards, 1)

        has_trump_length = (2 * trump_count >= unseen_trump_count) & (unseen_trump_count > 0)
        yield Heuristic(
            "Draw their spades with your best one.",
            has_trump_length,
            HIGH,
            self.masters & SPADES_MASK,
        )
        yield Heuristic(
            "You are long in spades: lead a low one to draw theirs.",
            has_trump_length & (trump_count >= MIN_DRAWING_TRUMP_COUNT),
            LOW,
            legal & SPADES_MASK,
        )
        yield Heuristic(
            "Cash a winner before it can be trumped.", condition, HIGH, self.masters & safe
        )
        if self.partner is not None:
            ruffs = safe & self._get_ruffable_suits(self.partner)
            yield Heuristic(
                "Your partner is out of this suit, and may trump it.", condition, LOW, ruffs
            )
        yield Heuristic(
            "Empty this suit, so that you can trump it.", trump_count > 0, LOW, singletons
        )
        fallback = select_nonempty_mask(safe, select_nonempty_mask(side_cards, legal))
        if self.observation.config.seat_count == 2:  # half of the unseen cards are not dealt
            yield Heuristic(
                "Lead high, to drive out their better cards.", condition, HIGH, fallback
            )
        yield Heuristic("Lead low, and save your good cards.", condition, LOW, fallback)


class FollowPolicy(SeatPolicy):
    def __init__(self, observation: BatchObservation, trick: Trick) -> None:
        super().__init__(observation)
        self.trick = trick
        self.winners = self.legal & trick.beaters
        self.losers = self.legal ^ self.winners
        self.follows = self.legal & trick.suit != 0
        self.is_last = observation.turn == observation.config.seat_count - 1
        self.partner_plays_later = self.partner is not None and self.partner > observation.turn

        # `holding` is the cards that are expected to win the trick once they lead it.
        self.may_be_ruffed, self.holding = ~self.all_deals, np.full_like(self.legal, -1)
        if later_opponents := [seat for seat in self.opponents if seat > observation.turn]:
            self.may_be_ruffed = (
                _union(map(self._get_ruffable_suits, later_opponents)) & trick.suit != 0
            )
            self.holding = (
                observation.masters & ~mask_where(trick.suit, self.may_be_ruffed)
                | SPADES_MASK & ~trick.suit
            )
        self.partner_holds_trick = ~self.all_deals
        if self.partner is not None and not self.partner_plays_later:
            self.partner_holds_trick = self._is_winning(self.partner) & (
                trick.best & self.holding != 0
            )

    def keep_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        # A high card is a danger unless low ones guard it, so shed from suits without those.
        guards = self.observation.hand & ~fill_up(drop_lowest_per_suit(self.observation.unseen))
        unguarded = select_nonempty_mask(self.losers & ~fill_suits(guards), self.losers)
        dangers = select_nonempty_mask(self.losers & SPADES_MASK, unguarded)
        yield Heuristic("Shed your most dangerous card that still loses.", condition, HIGH, dangers)
        yield self._build_forced_win_heuristic(condition)

    def cover_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        assert self.partner is not None
        if not self.partner_plays_later:
            exposed = condition & self._is_winning(self.partner)
            yield Heuristic("Overtake, to save your partner’s nil.", exposed, LOW, self.winners)
            return
        beatable = self.trick.best & self.trick.suit & ~self.observation.masters != 0
        exposed = condition & beatable & self._may_follow(self.partner)
        enough = self.winners & self.holding
        yield Heuristic("Take the trick, so that your partner can duck.", exposed, LOW, enough)
        yield Heuristic("Play high, so that your partner can duck.", exposed, HIGH, self.winners)

    def attack_nil(self, condition: BoolArray) -> Iterator[Heuristic]:
        turn, trick = self.observation.turn, self.trick
        low = trick.best & trick.suit & TEN_OR_LOWER_MASK & ~self.observation.masters != 0
        caught = threatened = ~self.all_deals
        for seat in self.opponents:
            if seat < turn:
                caught = caught | self.clean_nil[seat] & self._is_winning(seat)
            else:
                threatened = threatened | self.clean_nil[seat] & low & self._may_follow(seat)
        under = select_nonempty_mask(self.losers & ~SPADES_MASK, self.losers)
        yield Heuristic("Leave the trick to the nil bidder.", caught | threatened, HIGH, under)
        yield Heuristic(
            "Play low, to make the nil bidder win a trick.", threatened, LOW, self.legal
        )

        reason = "The nil is safe this time: keep your low cards to attack it."
        condition = condition & ~self.is_covering
        spare = self.legal & ~self.observation.masters & (trick.suit | ~SPADES_MASK)
        yield Heuristic(
            reason, condition & (self.partner_holds_trick | (self.winners == 0)), HIGH, spare
        )
        yield Heuristic(
            reason, condition & self.follows & ~self.partner_holds_trick, HIGH, self.winners
        )

    def avoid_bags(self, condition: BoolArray) -> Iterator[Heuristic]:
        observation = self.observation
        need = observation.public.tricks_needed[observation.turn]
        reason = "More tricks would be bags: duck, but keep high cards to cover the nil."
        yield Heuristic(reason, condition & self.is_covering, LOW, self.losers)
        if self.partner is not None and not self.partner_plays_later:
            yield Heuristic(
                "Your team wins this trick anyway: shed a high card, to avoid bags later.",
                condition & self.partner_holds_trick & (need <= 1),
                HIGH,
                select_nonempty_mask(self.legal & SPADES_MASK, self.legal),
            )
        reason = "More tricks would be bags: shed a high card that loses."
        yield Heuristic(reason, condition & (need > 0), HIGH, self.losers & ~observation.masters)
        yield Heuristic(
            reason, condition, HIGH, select_nonempty_mask(self.losers & SPADES_MASK, self.losers)
        )
        sure = self.legal & self.observation.masters
        yield Heuristic("You cannot duck, so be rid of a sure winner.", condition, HIGH, sure)
        yield self._build_forced_win_heuristic(condition)

    def win_tricks(self, condition: BoolArray) -> Iterator[Heuristic]:
        side_cards = self.legal & ~SPADES_MASK
        spare = side_cards & ~self.observation.masters
        # With spades in hand, discarding from a short suit soon lets you trump it.
        short = spare & _select_short_suits(side_cards, 2)
        cheap = select_nonempty_mask(
            mask_where(short, self.observation.hand & SPADES_MASK != 0), spare
        )
        cheap = select_nonempty_mask(cheap, select_nonempty_mask(side_cards, self.legal))

        reason = "Your partner is winning: spare your good cards."
        yield Heuristic(reason, self.partner_holds_trick, LOW, cheap)
        yield Heuristic("Win as cheaply as you can.", condition, LOW, self.winners & self.holding)
        if not self.partner_plays_later:
            reason = "Play high, to win or to force out a higher card."
            yield Heuristic(reason, ~self.may_be_ruffed, HIGH, self.winners)
            yield Heuristic("Make them spend a spade on this trick.", condition, LOW, self.winners)
        yield Heuristic("Play low, and save your good cards.", condition, LOW, cheap)

    def _build_forced_win_heuristic(self, condition: BoolArray) -> Heuristic:
        if self.is_last:
            return Heuristic(
                "You cannot duck, so be rid of a high card.", condition, HIGH, self.legal
            )
        return Heuristic(
            "You cannot duck: play low, and hope to be overtaken.", condition, LOW, self.legal
        )

    def _is_winning(self, seat: int) -> BoolArray:
        return np.asarray(self.trick.cards[seat] == self.trick.best)

    def _may_follow(self, seat: int) -> BoolArray:
        return np.asarray(self.voids[seat] & self.trick.suit == 0)


def _select_short_suits(side_cards: Masks, max_length: int) -> Masks:
    """Return the cards of `side_cards` whose suit has at most `max_length` of them."""
    suits = (side_cards & suit_mask for suit_mask in SUIT_MASKS[1:])
    return _union(mask_where(suit, count_cards(suit) <= max_length) for suit in suits)


def _union[ArrayT: (Masks, BoolArray)](arrays: Iterable[ArrayT]) -> ArrayT:
    return reduce(or_, arrays)
