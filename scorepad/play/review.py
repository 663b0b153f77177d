"""The review of a finished hand: one seat's costliest bid and plays, by what it could see."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from operator import attrgetter
from typing import NamedTuple

from scorepad.play.bid_evaluation import evaluate_bid
from scorepad.play.hand_state import HandState
from scorepad.play.hints import MIN_HINT_GAIN, find_improvement
from scorepad.play.moves import Move, decode_card
from scorepad.spades.bids import Bid
from scorepad.spades.cards import Card

MIN_PLAY_COST = 1  # points
MAX_MISTAKES = 3


class BidMistake(NamedTuple):
    bid: Bid
    better_bid: Bid
    cost: int  # expected points, relative to the other sides
    reason: str


class PlayMistake(NamedTuple):
    trick_number: int  # 1-based
    earlier_cards: tuple[Card, ...]  # the cards already in the trick
    card: Card
    better_card: Card
    cost: int
    reason: str


class Review(NamedTuple):
    bid_mistake: BidMistake | None
    play_mistakes: tuple[PlayMistake, ...]  # the costliest first
    total_cost: int  # including the mistakes that are not listed
    decision_count: int  # the number of moves that were reviewed


def review_hand(
    finished: HandState,
    seat: int,
    names: Sequence[str],
    skipped_indexes: Collection[int] = (),
    acquire_slot: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Review:
    """Return the review of the moves of `seat`, except those at `skipped_indexes`.

    `names` is by seat. Each simulation runs inside its own `acquire_slot()`.
    """
    hand, bid_mistake, decision_count = finished.restart(), None, 0
    mistakes: list[PlayMistake] = []
    for index, move in enumerate(finished.moves):
        if hand.current_seat == seat and index not in skipped_indexes and _is_reviewable(hand):
            decision_count += 1
            with acquire_slot():
                if card := decode_card(move):
                    mistakes += filter(None, [_review_card(hand, card, names)])
                else:
                    bid_mistake = _review_bid(hand, seat, move)
        hand.apply_move(move)
    mistakes.sort(key=attrgetter("cost"), reverse=True)
    total_cost = sum(mistake.cost for mistake in (bid_mistake, *mistakes) if mistake)
    return Review(bid_mistake, tuple(mistakes[:MAX_MISTAKES]), total_cost, decision_count)


def _is_reviewable(hand: HandState) -> bool:
    return hand.phase in ("bid", "play") and not hand.is_unbid and len(hand.legal_moves) > 1


def _review_bid(hand: HandState, seat: int, bid: Move) -> BidMistake | None:
    context = hand.build_context(seat)
    if not context.legal_bids or not (evaluation := evaluate_bid(context, bid)).cost:
        return None
    return BidMistake(bid, evaluation.advice.bid, evaluation.cost, evaluation.cost_explanation)


def _review_card(hand: HandState, card: Card, names: Sequence[str]) -> PlayMistake | None:
    observation = hand.observe()
    # The card that a hint would have given is never a mistake.
    min_gain = MIN_HINT_GAIN if card == observation.policy_card else MIN_PLAY_COST
    position_names = [names[seat] for seat in hand.seat_order]
    if not (improvement := find_improvement(card, observation, position_names, min_gain)):
        return None
    deal = hand.deal
    return PlayMistake(len(deal.tricks) + 1, tuple(deal.trick.cards.values()), card, *improvement)
