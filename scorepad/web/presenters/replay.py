"""The data of one step of a finished hand's replay, with every card face up."""

from collections.abc import Sequence
from typing import NamedTuple

from scorepad.play.deal import PlayedTrick
from scorepad.play.hand_state import CardPass, HandState
from scorepad.spades.cards import Card
from scorepad.web.presenters.table import SeatLabel, build_seat_labels


class Replay(NamedTuple):
    trick_number: int  # 1-based
    trick_count: int
    trick: PlayedTrick
    seats: Sequence[SeatLabel]  # with the tricks taken up to and including this one
    hands: Sequence[Sequence[Card]]  # by seat, before this trick
    passes: Sequence[CardPass]


def build_replay(hand: HandState, viewer: int | None, trick_number: int) -> Replay:
    """Return the step for `trick_number`, clamped to the hand's tricks."""
    tricks = hand.tricks
    trick_number = min(max(trick_number, 1), len(tricks))
    winners = [trick.winner for trick in tricks[:trick_number]]
    seats = [
        label._replace(bid=hand.bids.get(seat), tricks_taken=winners.count(seat))
        for seat, label in enumerate(build_seat_labels(hand.game, viewer))
    ]
    hands = [
        hand.config.deck.sort_cards(trick.cards[seat] for trick in tricks[trick_number - 1 :])
        for seat in hand.game.seats
    ]
    return Replay(trick_number, len(tricks), tricks[trick_number - 1], seats, hands, hand.passes)
