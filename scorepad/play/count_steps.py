"""The count of a hand as a running total, in the order that a player adds it up."""

from typing import NamedTuple

from scorepad.coach.count import HUNDREDTHS_PER_TRICK, HandCount
from scorepad.spades.cards import Card


class CountStep(NamedTuple):
    card: Card | None  # None for an item of the hand's shape
    reason: str
    tricks: float
    total: float


def list_count_steps(count: HandCount) -> list[CountStep]:
    """Return a step for each card of `count` that has a reason, then for each shape item."""
    steps, total = [], 0
    for card, item in (*count.cards.items(), *((None, item) for item in count.shape)):
        total += item.hundredths
        if item.reason:
            steps.append(CountStep(card, item.reason, item.tricks, total / HUNDREDTHS_PER_TRICK))
    return steps
