"""Turn the card probabilities of each index into a hand without duplicates."""

from dataclasses import dataclass

import numpy as np

from scorepad.vision.labels import CARDS
from scorepad.vision.network import Floats
from scorepad.vision.sampling import Complexes

MIN_PROBABILITY = 0.3
MIN_CERTAIN_PROBABILITY = 0.9
MIN_HAND_PROBABILITY = 0.8
"""A photo has no cards unless one index is read with this probability."""
MAX_REASSIGNED_PROBABILITY = 0.5
MIN_DOUBT_RATIO = 10
"""A card is certain only if the best surplus card is this many times as likely to be wrong."""
ALTERNATIVE_COUNT = 3


@dataclass(frozen=True)
class RecognizedCard:
    """A card such as "TH". alternatives are likeliest first, and exclude the hand's cards."""

    card: str
    probability: float
    is_uncertain: bool
    alternatives: tuple[str, ...]


@dataclass(frozen=True)
class Recognition:
    """The cards of a photo, likeliest first."""

    cards: tuple[RecognizedCard, ...]


@dataclass(frozen=True)
class Readings:
    """Each index's center, axis, and probability of each of CARDS, which sum to at most 1."""

    centers: Complexes
    axes: Complexes
    probabilities: Floats


def discount_size_outliers(readings: Readings) -> Floats:
    """Return the probabilities, halved for indexes far from the hand's median length."""
    log_lengths = np.log2(np.abs(readings.axes))
    is_confident = readings.probabilities.max(axis=1) >= MIN_HAND_PROBABILITY
    is_outlier = np.abs(log_lengths - np.median(log_lengths[is_confident])) > 1
    return (readings.probabilities * np.where(is_outlier, 0.5, 1)[:, None]).astype(np.float32)


def is_adjacent_card(readings: Readings, first: int, second: int) -> bool:
    """Return whether two indexes are side by side, too close to be corners of one card."""
    offset = (readings.centers[second] - readings.centers[first]) / readings.axes[first]
    is_parallel = (readings.axes[second] / readings.axes[first]).real > 0
    return bool(is_parallel and abs(offset.imag) > 0.3 and abs(offset) < 1)


def select_cards(readings: Readings) -> list[tuple[int, int, float]]:
    """Return (reading index, card index, probability) triples that repeat no reading or card."""
    remaining = discount_size_outliers(readings)
    selected = []
    while remaining.max() >= MIN_PROBABILITY:
        reading_index, card_index = divmod(int(remaining.argmax()), len(CARDS))
        selected.append((reading_index, card_index, float(remaining[reading_index, card_index])))
        remaining[reading_index] = 0
        duplicates = np.flatnonzero(remaining[:, card_index] > MAX_REASSIGNED_PROBABILITY)
        remaining[:, card_index] = 0
        for duplicate in duplicates.tolist():
            # Another corner of the same card is dropped. A neighbor must be a different card.
            if is_adjacent_card(readings, reading_index, duplicate):
                total = max(float(remaining[duplicate].sum()), 1e-9)
                remaining[duplicate] *= MAX_REASSIGNED_PROBABILITY / total
    return sorted(selected, key=lambda selection: -selection[2])


def assign_cards(readings: Readings, count: int) -> Recognition:
    """Return the at most count likeliest cards."""
    if readings.probabilities.max(initial=0) < MIN_HAND_PROBABILITY:
        return Recognition(())
    selected = select_cards(readings)
    hand, surplus = selected[:count], selected[count:]
    hand_indexes = {card_index for _, card_index, _ in hand}
    surplus_probability = surplus[0][2] if surplus else 0
    cards = []
    for reading_index, card_index, probability in hand:
        scores = readings.probabilities[reading_index].copy()
        for _, surplus_index, surplus_score in surplus[:1]:
            scores[surplus_index] += (1 - probability) * surplus_score
        ranking = [index for index in np.argsort(-scores).tolist() if index not in hand_indexes]
        alternatives = tuple(CARDS[index] for index in ranking[:ALTERNATIVE_COUNT])
        is_contested = bool(surplus) and 1 - surplus_probability <= MIN_DOUBT_RATIO * (
            1 - probability
        )
        is_uncertain = probability < MIN_CERTAIN_PROBABILITY or is_contested
        cards.append(RecognizedCard(CARDS[card_index], probability, is_uncertain, alternatives))
    return Recognition(tuple(cards))
