"""One hand under a game's rules: blind bids, bids, passed cards and tricks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from scorepad.coach.bid_context import BidContext, build_bid_context
from scorepad.coach.engine.batch import PlayConfig
from scorepad.play.deal import Deal, Hands, PlayedTrick
from scorepad.play.moves import LOOK, Move, decode_card, encode_card
from scorepad.play.observation import Observation
from scorepad.spades.bids import BLIND_NIL, Bid, get_bid_tricks, is_blind_bid, is_nil, list_bids
from scorepad.spades.cards import Card
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game, Hand, SideBids
from scorepad.spades.sheet import compute_sheet

type Phase = Literal["blind", "bid", "pass", "play", "scored"]


@dataclass
class CardPass:
    """Cards that change hands together, once `giver` has chosen `count` of them."""

    giver: int
    receiver: int
    count: int
    cards: tuple[Card, ...] = ()

    @property
    def is_complete(self) -> bool:
        return len(self.cards) == self.count


def build_play_config(game: Game) -> PlayConfig:
    return PlayConfig.from_rules(game.rules, len(game.seats), partners=game.partners)


class HandState:
    """The hand that follows `game.hands`, after `moves`. It holds every seat's cards.

    `dealt` is by position, counted from the first bidder, as is everything in `deal`, in a
    `BidContext` and in an `Observation`. All other members use the game's seats.
    """

    def __init__(self, game: Game, dealt: Hands, moves: Iterable[Move] = ()) -> None:
        self.game, self.sheet, self.dealt = game, compute_sheet(game), tuple(dealt)
        self.config = build_play_config(game)
        self.dealer = self.sheet.upcoming.dealer
        self.seat_order = game.get_bidding_order(self.dealer)
        self.is_unbid = game.skips_bidding(self.sheet.upcoming.number)
        # Each seat's cards, including those played since.
        self.hands = {seat: dealt[position] for position, seat in enumerate(self.seat_order)}
        self.bids: dict[int, Bid] = {}
        self.passes: list[CardPass] = []
        self.moves: list[Move] = []
        self._last_move_indexes: dict[int, int] = {}
        self.turn_count = 0  # a turn is a bid with its LOOK, a whole pass, or a card
        self._looked_seats: set[int] = set()
        self._bidders = [] if self.is_unbid else list(self.seat_order)
        for move in moves:
            self._record_move(move)

    @property
    def phase(self) -> Phase:
        if self._bidders:
            return "blind" if self.is_face_down(self._bidders[0]) else "bid"
        if self.pending_pass:
            return "pass"
        return "play" if self.deal.batch.tricks_left else "scored"

    @property
    def current_seat(self) -> int | None:
        """The seat to move, or None once the hand is scored."""
        if self._bidders:
            return self._bidders[0]
        if card_pass := self.pending_pass:
            return card_pass.giver
        return self.seat_order[self.deal.current_seat] if self.deal.batch.tricks_left else None

    @property
    def pending_pass(self) -> CardPass | None:
        return next((card_pass for card_pass in self.passes if not card_pass.is_complete), None)

    @property
    def has_play_started(self) -> bool:
        return not (self._bidders or self.pending_pass)

    @cached_property
    def deal(self) -> Deal:
        """The card play. Valid only once `has_play_started`."""
        # In a hand without bids, every seat plays to take all the tricks.
        default = self.config.trick_count if self.is_unbid else None
        bids = [self.bids.get(seat, default) for seat in self.seat_order]
        return Deal(self.config, [self.hands[seat] for seat in self.seat_order], bids)

    @property
    def tricks(self) -> list[PlayedTrick]:
        """The complete tricks, followed by the current one if it has a card."""
        if not self.has_play_started:
            return []
        order = self.seat_order
        return [
            PlayedTrick(
                {order[position]: card for position, card in trick.cards.items()},
                None if trick.winner is None else order[trick.winner],
            )
            for trick in (*self.deal.tricks, self.deal.trick)
            if trick.cards
        ]

    @property
    def tricks_taken(self) -> list[int]:
        winners = [trick.winner for trick in self.tricks]
        return [winners.count(seat) for seat in self.game.seats]

    @property
    def legal_moves(self) -> list[Move]:
        """The moves of the current seat."""
        if (seat := self.current_seat) is None:
            return []
        if self._bidders:
            if self.is_face_down(seat):
                return [LOOK, *self.build_context(seat).legal_blind_bids]
            return self._list_bids(seat)
        cards = self.deal.legal_cards if self.has_play_started else self.get_unplayed_cards(seat)
        return list(map(encode_card, cards))

    @property
    def result(self) -> Hand:
        """The bids and tricks for the score sheet. Valid only in the "scored" phase."""
        sides = [self.game.get_seats(side) for side in range(len(self.game.sides))]
        taken = self.tricks_taken
        tricks = tuple(tuple(taken[seat] for seat in seats) for seats in sides)
        return Hand(() if self.is_unbid else tuple(map(self._get_side_bids, sides)), tricks)

    def get_partner(self, seat: int) -> int | None:
        return self.config.get_partner(seat)

    def get_unplayed_cards(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that `seat` holds, except those that it has chosen to pass."""
        if self.has_play_started:
            return self.deal.get_hand(self.seat_order.index(seat))
        chosen = card_pass.cards if (card_pass := self.pending_pass) else ()
        return tuple(card for card in self.hands[seat] if card not in chosen)

    def find_last_move(self, seat: int) -> int | None:
        """Return the index in `moves` of the latest move of `seat`, if it has made one."""
        return self._last_move_indexes.get(seat)

    def is_face_down(self, seat: int) -> bool:
        """Return whether `seat` may still bid blind, and so must not see its cards."""
        is_undecided = seat in self._bidders and seat not in self._looked_seats
        return is_undecided and bool(self.build_context(seat).legal_blind_bids)

    def build_context(self, seat: int) -> BidContext:
        """Return what `seat` knows, apart from the cards played."""
        game = self.game
        if self.is_unbid:
            position, seat_count = self.seat_order.index(seat), len(game.seats)
            return BidContext(self.hands[seat], position, (), game.rules, seat_count, game.partners)
        return replace(
            build_bid_context(game, self.sheet, seat),
            hand=self.hands[seat],
            bids=tuple(map(self.bids.get, self.seat_order)),
        )

    def observe(self) -> Observation:
        """Return the observation of the current seat. Valid only in the "play" phase."""
        context = self.build_context(self.seat_order[self.deal.current_seat])
        return Observation.from_batch(self.deal.batch, [context], tuple(self.deal.plays))

    def restart(self) -> Self:
        """Return this hand before its first move."""
        return type(self)(self.game, self.dealt)

    def apply_move(self, move: Move) -> None:
        """Make `move` for the current seat. Raise GameValidationError if it is not legal."""
        if move not in self.legal_moves:
            card = decode_card(move)
            violation = card and self.phase == "play" and self.deal.get_violation(card)
            message = violation or "That move is not open to you now."
            raise GameValidationError(message, code="illegal-move", field="move")
        self._record_move(move)

    def _record_move(self, move: Move) -> None:
        """Apply a move known to be legal. Raise GameValidationError for a card not held."""
        seat, card = self.current_seat, decode_card(move)
        if seat is None or (card and card not in self.hands[seat]):
            message = f"moves[{len(self.moves)}] does not match the deal."
            raise GameValidationError(message, code="deal-mismatch", field="moves")
        self._last_move_indexes[seat] = len(self.moves)
        self.moves.append(move)
        if move == LOOK:
            self._looked_seats.add(seat)
        elif card is None:
            self._record_bid(seat, move)
        elif card_pass := self.pending_pass:
            self._record_passed_card(card_pass, card)
        else:
            self.deal.record_card(card)
            self.turn_count += 1

    def _record_bid(self, seat: int, bid: Bid) -> None:
        self.bids[seat] = bid
        self.turn_count += 1
        # A side's blind bid replaces the partner's bid.
        finished = (seat, self.get_partner(seat) if is_blind_bid(bid) else None)
        self._bidders = [bidder for bidder in self._bidders if bidder not in finished]
        if not self._bidders:
            self.passes = self._list_passes()

    def _record_passed_card(self, card_pass: CardPass, card: Card) -> None:
        card_pass.cards += (card,)
        if card_pass.is_complete:
            giver, receiver, sort = card_pass.giver, card_pass.receiver, self.config.deck.sort_cards
            self.hands[giver] = sort({*self.hands[giver]} - {*card_pass.cards})
            self.hands[receiver] = sort(self.hands[receiver] + card_pass.cards)
            self.turn_count += 1

    def _list_passes(self) -> list[CardPass]:
        """Return one exchange for each side with a nil: the bidder gives first, then receives."""
        nil_pass, passes = self.game.rules.nil_pass, []
        if nil_pass is None or not self.game.partners:
            return []
        counts = {
            seat: nil_pass.blind_nil if bid == BLIND_NIL else nil_pass.nil
            for seat, bid in self.bids.items()
            if is_nil(bid)
        }
        for seats in (self.seat_order[0::2], self.seat_order[1::2]):
            bidder, partner = sorted(seats, key=lambda seat: -counts.get(seat, 0))
            if count := min(counts.get(bidder, 0), self.config.trick_count):
                passes += [CardPass(bidder, partner, count), CardPass(partner, bidder, count)]
        return passes

    def _list_bids(self, seat: int) -> list[Bid]:
        """Return the legal bids. If the rules leave none, waive the board, then bid the rest."""
        context = self.build_context(seat)
        if bids := context.legal_bids:
            return bids
        if bids := replace(context, rules=replace(context.rules, least_bid=0)).legal_bids:
            return bids
        rest = context.trick_count - get_bid_tricks(context.partner_bid)
        return [list_bids(context.rules, context.trick_count)[rest]]

    def _get_side_bids(self, seats: range) -> SideBids:
        bids = tuple(self.bids[seat] for seat in seats if seat in self.bids)
        return bids[0] if is_blind_bid(bids[0]) else bids
