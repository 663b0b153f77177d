"""The guided hand: a fixed deal against bots, with each rule explained when it first applies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scorepad.coach.count import count_hand
from scorepad.coach.engine.policy import explain_card
from scorepad.play.bot_moves import FALLBACK_LEVEL, choose_bot_move
from scorepad.play.hand_state import HandState
from scorepad.play.hints import Hint
from scorepad.play.lessons import Note, load_lessons
from scorepad.play.moves import Move, decode_card, encode_card
from scorepad.play.seat_names import SEAT_NAMES
from scorepad.play.seat_view import SeatView, build_seat_view
from scorepad.spades.bids import format_bid
from scorepad.spades.cards import Suit
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game
from scorepad.spades.seating import build_sides
from scorepad.spades.sheet import Sheet, compute_sheet

LEARNER_SEAT = 0
# The learner deals, and so sees three bids and three cards before making any.
GAME = Game(build_sides(SEAT_NAMES[4], partners=True), first_dealer=LEARNER_SEAT)


class GuidedStep(NamedTuple):
    hand: HandState
    sheet: Sheet
    moves: Sequence[Move]  # the learner's legal moves so far
    notes: Sequence[Note]
    trick_note: str | None  # who won the last trick, and why
    hint: Hint | None
    error: str | None


def play_guided_hand(moves: Sequence[Move]) -> GuidedStep:
    """Return the learner's next turn after `moves`. It stops at the first illegal move."""
    lessons = load_lessons()
    hand, explained = HandState(GAME, lessons.guided_hands), set[str]()
    accepted: list[Move] = []
    error = None
    _run_bots(hand)
    topics = _list_new_topics(hand, explained)
    for move in moves:
        try:
            hand.apply_move(move)
        except GameValidationError as violation:
            error = str(violation) + _explain_renege(hand, move)
            break
        accepted.append(move)
        explained.update(topics)
        _run_bots(hand)
        topics = _list_new_topics(hand, explained)
    is_scored = hand.phase == "scored"
    return GuidedStep(
        hand,
        compute_sheet(replace(GAME, hands=(hand.result,)) if is_scored else GAME),
        accepted,
        [lessons.notes[topic] for topic in topics],
        None if is_scored else _explain_last_trick(build_seat_view(hand, LEARNER_SEAT)),
        None if is_scored else _get_hint(hand),
        error,
    )


def _run_bots(hand: HandState) -> None:
    while hand.current_seat not in (LEARNER_SEAT, None):
        hand.apply_move(choose_bot_move(hand, FALLBACK_LEVEL))


def _list_new_topics(hand: HandState, explained: set[str]) -> list[str]:
    """Return the topics to explain now: one in a turn, or all that concern the score."""
    topics = _iter_topics(build_seat_view(hand, LEARNER_SEAT))
    new_topics = [topic for topic in topics if topic not in explained]
    return new_topics if hand.phase == "scored" else new_topics[:1]


def _iter_topics(view: SeatView) -> Iterator[str]:
    """Yield the keys of the notes that apply to the learner's turn, most important first."""
    if view.phase != "play":
        yield from ("bid",) if view.phase == "bid" else ("score", "bags", "board")
        return
    played = [card for trick in view.tricks for card in trick.cards.values()]
    if trick := view.open_trick:
        can_follow = any(card.suit == trick.lead.suit for card in view.unplayed_cards)
        has_spade = any(card.suit == Suit.SPADES for card in view.unplayed_cards)
        yield "book" if can_follow else "cut" if has_spade else "discard"
    else:
        yield "lead"
        yield "broken" if any(card.suit == Suit.SPADES for card in played) else "unbroken"
    if view.has_clean_nil(LEARNER_SEAT):
        yield "nil"
    elif not view.tricks_needed:
        yield "bags"
    if trick and view.partner in trick.cards:
        yield "partner"


def _explain_last_trick(view: SeatView) -> str | None:
    if not view.complete_tricks:
        return None
    trick = view.complete_tricks[-1]
    assert trick.winner is not None
    card, name = trick.cards[trick.winner], GAME.players[trick.winner]
    if card.suit == trick.lead.suit:
        return f"{name} won with the highest of the {card.suit.plural}."
    return f"{name} cut the {trick.lead.suit.plural}, and won with the {card.name}."


def _explain_renege(hand: HandState, move: Move) -> str:
    is_held = hand.phase == "play" and decode_card(move) in hand.get_unplayed_cards(LEARNER_SEAT)
    return f" {load_lessons().notes['renege'].text}" if is_held and hand.deal.trick.cards else ""


def _get_hint(hand: HandState) -> Hint:
    if hand.phase == "bid":
        bid = choose_bot_move(hand, FALLBACK_LEVEL)
        total = count_hand(hand.hands[LEARNER_SEAT]).total
        reason = f"Your high cards, long spades and short suit count {total:g} tricks."
        return Hint(f"Bid {format_bid(bid)}.", reason, bid)
    observation = hand.observe()
    card = observation.policy_card
    return Hint(f"Play the {card.name}.", explain_card(observation.view), encode_card(card))
