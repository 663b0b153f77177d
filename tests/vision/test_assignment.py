"""assign_cards on constructed probabilities."""

import numpy as np

from scorepad.vision.assignment import Readings, assign_cards
from scorepad.vision.labels import CARDS

INDEX_LENGTH = 40


def build_readings(*distributions: dict[str, float], spacing: float = 100) -> Readings:
    """Return upright indexes in a row, spacing pixels apart."""
    count = len(distributions)
    rows = [[distribution.get(card, 0) for card in CARDS] for distribution in distributions]
    return Readings(
        np.arange(count).astype(np.complex64) * spacing,
        np.full(count, INDEX_LENGTH * 1j, np.complex64),
        np.array(rows, np.float32).reshape(count, len(CARDS)),
    )


def get_uncertainty_by_card(readings: Readings, count: int) -> dict[str, bool]:
    return {card.card: card.is_uncertain for card in assign_cards(readings, count).cards}


def test_no_readings_give_no_cards() -> None:
    assert get_uncertainty_by_card(build_readings(), 13) == {}


def test_weak_readings_alone_give_no_cards() -> None:
    assert get_uncertainty_by_card(build_readings({"AS": 0.5}, {"KS": 0.4}), 13) == {}


def test_hand_is_not_padded_to_count() -> None:
    assert get_uncertainty_by_card(build_readings({"AS": 1}, {"KS": 0.01}), 13) == {"AS": False}


def test_ambiguous_index_gives_one_uncertain_card_with_alternatives() -> None:
    readings = build_readings({"AS": 1}, {"6H": 0.5, "AS": 0.2, "8H": 0.19, "6D": 0.1})
    _, card = assign_cards(readings, 13).cards
    assert (card.card, card.is_uncertain) == ("6H", True)
    assert card.alternatives[:2] == ("8H", "6D")


def test_two_corners_of_one_card_give_one_card() -> None:
    readings = build_readings({"AS": 1}, {"AS": 0.98, "AC": 0.02})
    assert get_uncertainty_by_card(readings, 13) == {"AS": False}


def test_adjacent_duplicate_becomes_its_second_choice() -> None:
    readings = build_readings({"AS": 1}, {"AS": 0.98, "AC": 0.02}, spacing=INDEX_LENGTH / 2)
    assert get_uncertainty_by_card(readings, 13) == {"AS": False, "AC": True}


def test_surplus_card_makes_an_equally_likely_card_uncertain() -> None:
    readings = build_readings({"AS": 1}, {"KS": 0.995}, {"QS": 0.99})
    assert get_uncertainty_by_card(readings, 2) == {"AS": False, "KS": True}
    assert assign_cards(readings, 2).cards[1].alternatives[0] == "QS"


def test_index_of_outlying_size_is_uncertain() -> None:
    readings = build_readings({"AS": 1}, {"KS": 1}, {"QS": 1})
    readings.axes[2] *= 3
    assert get_uncertainty_by_card(readings, 3) == {"AS": False, "KS": False, "QS": True}
