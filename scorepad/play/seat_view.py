"""What one seat, or a watcher, may see of a hand. Pages and the API get nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scorepad.play.deal import PlayedTrick
from scorepad.play.hand_state import CardPass, HandState, Phase
from scorepad.play.moves import Move
from scorepad.spades.bids import Bid, compute_contract, is_nil
from scorepad.spades.cards import Card


@dataclass(frozen=True)
class SeatView:
    seat: int | None  # None for a watcher
    phase: Phase
    dealer: int
    current_seat: int | None
    bids: Mapping[int, Bid]
    tricks: Sequence[PlayedTrick]  # the last one may be incomplete
    tricks_taken: Sequence[int]
    is_face_down: bool = False
    cards: Sequence[Card] = ()  # the seat's hand, including the cards that it has played
    unplayed_cards: Sequence[Card] = ()
    legal_moves: Sequence[Move] = ()
    passes: Sequence[CardPass] = ()  # those that the seat gives, or has received
    partner: int | None = None
    tricks_needed: int = 0  # by the seat's side, for its contract

    @property
    def complete_tricks(self) -> list[PlayedTrick]:
        return [trick for trick in self.tricks if trick.winner is not None]

    @property
    def open_trick(self) -> PlayedTrick | None:
        """The trick that has been led and is not complete."""
        return self.tricks[-1] if self.tricks and self.tricks[-1].winner is None else None

    def has_clean_nil(self, seat: int | None) -> bool:
        return seat is not None and is_nil(self.bids.get(seat)) and not self.tricks_taken[seat]


def build_seat_view(hand: HandState, seat: int | None) -> SeatView:
    taken = hand.tricks_taken
    bids = dict(hand.bids)
    public = (seat, hand.phase, hand.dealer, hand.current_seat, bids, hand.tricks, taken)
    if seat is None:
        return SeatView(*public)
    is_face_down, partner = hand.is_face_down(seat), hand.get_partner(seat)
    side_seats = [seat] if partner is None else [seat, partner]
    counted = sum(
        taken[side_seat]
        for side_seat in side_seats
        if hand.config.nil_tricks_help or not is_nil(bids.get(side_seat))
    )
    return SeatView(
        *public,
        is_face_down=is_face_down,
        cards=() if is_face_down else hand.hands[seat],
        unplayed_cards=() if is_face_down else hand.get_unplayed_cards(seat),
        legal_moves=hand.legal_moves if seat == hand.current_seat else (),
        passes=[
            card_pass
            for card_pass in hand.passes
            if card_pass.giver == seat or (card_pass.receiver == seat and card_pass.is_complete)
        ],
        partner=partner,
        tricks_needed=max(compute_contract(map(bids.get, side_seats)) - counted, 0),
    )
