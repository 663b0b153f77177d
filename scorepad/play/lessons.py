"""Exercises for the Learn page. The seed file defines positions, and the engine the answers."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from scorepad import paths
from scorepad.coach.count import HandCount, count_hand
from scorepad.coach.engine.batch import PlayConfig
from scorepad.coach.engine.policy import choose_card, explain_card
from scorepad.play.count_steps import CountStep, list_count_steps
from scorepad.play.deal import Deal, Hands
from scorepad.play.seat_names import SEAT_NAMES, list_seat_names
from scorepad.spades.bids import Bid
from scorepad.spades.cards import Card
from scorepad.spades.formatting import format_count
from scorepad.spades.game import Game, Hand
from scorepad.spades.notation import parse_hand
from scorepad.spades.rules import STANDARD_RULES, Rules
from scorepad.spades.seating import build_sides
from scorepad.spades.sheet import Sheet, compute_sheet

PLAY_CONFIG = PlayConfig.from_rules(STANDARD_RULES)
CARDS_BY_CODE = {card.code: card for card in PLAY_CONFIG.deck.cards}


class Feedback(NamedTuple):
    is_correct: bool
    explanation: str


@dataclass(frozen=True)
class Exercise:
    """A position in the first trick of a hand, with the user to play. Fields are seed file keys."""

    kind: ClassVar[str]
    trick: Sequence[str] = ()
    hand: str = ""
    bids: Sequence[Bid] = ()  # starting from the leader

    @cached_property
    def hand_cards(self) -> tuple[Card, ...]:
        return _parse_cards(self.hand)

    @property
    def trick_cards(self) -> list[Card]:
        return [CARDS_BY_CODE[code] for code in self.trick]

    @property
    def names(self) -> list[str]:
        """The seat names, starting from the leader."""
        return list_seat_names(len(self.trick) % PLAY_CONFIG.seat_count)

    @cached_property
    def deal(self) -> Deal:
        seat_count = PLAY_CONFIG.seat_count
        hands = [*((card,) for card in self.trick_cards), self.hand_cards, *[()] * seat_count]
        bids: Sequence[Bid | None] = self.bids or (None,) * seat_count
        return Deal(PLAY_CONFIG, hands[:seat_count], bids, self.trick_cards)

    @property
    def answer(self) -> tuple[Card, ...]:
        raise NotImplementedError

    def check_answer(self, selected: Collection[Card]) -> Feedback:
        return Feedback(set(selected) == set(self.answer), self._explain_answer(selected))

    def _explain_answer(self, selected: Collection[Card]) -> str:
        raise NotImplementedError


class TrickWinnerExercise(Exercise):
    kind = "winner"

    @property
    def answer(self) -> tuple[Card, ...]:
        return (self.trick_cards[self.deal.current_seat],)

    def _explain_answer(self, selected: Collection[Card]) -> str:
        (winner,) = self.answer
        if winner.suit == self.trick_cards[0].suit:
            return f"The {winner.name} wins: it is the highest card of the suit led."
        return f"The {winner.name} wins: spades are trumps, and it is the highest one played."


class LegalCardsExercise(Exercise):
    kind = "legal"

    @property
    def answer(self) -> tuple[Card, ...]:
        return self.deal.legal_cards

    def _explain_answer(self, selected: Collection[Card]) -> str:
        if violation := next(filter(None, map(self.deal.get_violation, selected)), None):
            return violation
        if not self.trick_cards:
            rule = "Spades are not broken, so you may lead any other suit."
        elif len(self.answer) == len(self.hand_cards):
            rule = "You have none of the suit led, so any card will do, even a spade."
        else:
            rule = f"You may play any of your {self.trick_cards[0].suit.plural}."
        if missing_count := len({*self.answer} - {*selected}):
            verb = "is" if missing_count == 1 else "are"
            return f"{format_count(missing_count, 'card')} {verb} missing. {rule}"
        return rule


@dataclass(frozen=True)
class BestCardExercise(Exercise):
    kind = "play"
    mistakes: Mapping[str, str] = field(default_factory=dict)  # card code to explanation

    @property
    def answer(self) -> tuple[Card, ...]:
        return self.deal.decode_mask(choose_card(self.deal.batch.observe()))

    @property
    def choices(self) -> tuple[Card, ...]:
        mistakes = (CARDS_BY_CODE[code] for code in self.mistakes)
        return PLAY_CONFIG.deck.sort_cards({*self.answer, *mistakes})

    def _explain_answer(self, selected: Collection[Card]) -> str:
        mistakes = [self.mistakes[card.code] for card in selected if card.code in self.mistakes]
        reason = explain_card(self.deal.batch.observe())
        return " ".join([*mistakes, f"Play the {self.answer[0].name}.", reason])


class Note(NamedTuple):
    title: str
    text: str


class Lessons(NamedTuple):
    guided_hands: Hands  # from the first bidder
    notes: Mapping[str, Note]
    exercises: Mapping[str, Exercise]
    hand_count: HandCount
    count_steps: Sequence[CountStep]
    game: Game
    sheet: Sheet


@cache  # parsing the file and building its deals costs more than rendering the page
def load_lessons() -> Lessons:
    seed = tomllib.loads((paths.SEEDS_DIRECTORY / "lessons.toml").read_text(encoding="utf-8"))
    exercises: dict[str, Exercise] = {
        name: exercise_type(**fields)
        for exercise_type in (TrickWinnerExercise, LegalCardsExercise, BestCardExercise)
        for name, fields in seed[exercise_type.kind].items()
    }
    count, game = count_hand(_parse_cards(seed["count"]["hand"])), _build_game(**seed["game"])
    steps = tuple(list_count_steps(count))
    return Lessons(
        tuple(map(_parse_cards, seed["guided"]["hands"])),
        MappingProxyType({topic: Note(*note) for topic, note in seed["notes"].items()}),
        MappingProxyType(exercises),
        count,
        steps,
        game,
        compute_sheet(game),
    )


def _build_game(target: int, hands: list[dict[str, Any]]) -> Game:
    return Game(
        build_sides(SEAT_NAMES[PLAY_CONFIG.seat_count], partners=True),
        rules=Rules(target=target),
        hands=tuple(
            Hand(tuple(map(tuple, hand["bids"])), tuple(map(tuple, hand["tricks"])))
            for hand in hands
        ),
    )


def _parse_cards(text: str) -> tuple[Card, ...]:
    return parse_hand(text, PLAY_CONFIG.deck, PLAY_CONFIG.trick_count).cards
