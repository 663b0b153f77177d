"""recognize_cards with the shipped weights, on rendered photos."""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from scorepad.vision import network, recognize_cards
from scorepad.vision.decoding import decode_image
from scorepad.vision.sampling import Pixels

PHOTO_DIRECTORY = Path(__file__).parent / "photos"
EXPECTED_CARDS = {
    label["file"]: set(label["cards"])
    for label in json.loads((PHOTO_DIRECTORY / "labels.json").read_text())
}


def load_photo(name: str) -> Pixels:
    return decode_image((PHOTO_DIRECTORY / name).read_bytes())


def recognize_card_names(pixels: Pixels, count: int = 13) -> set[str]:
    return {card.card for card in recognize_cards(pixels, count).cards}


@pytest.mark.parametrize("name", EXPECTED_CARDS)
def test_photo_gives_its_cards_and_no_others(name: str) -> None:
    expected = EXPECTED_CARDS[name]
    assert recognize_card_names(load_photo(name), len(expected) or 13) == expected


def test_short_hand_gives_fewer_cards_and_no_certain_extra() -> None:
    cards = recognize_cards(load_photo("table.jpg"), 13).cards
    assert len(cards) < 13
    assert {card.card for card in cards if not card.is_uncertain} == EXPECTED_CARDS["table.jpg"]


def test_clear_photo_has_no_uncertain_card() -> None:
    assert not any(card.is_uncertain for card in recognize_cards(load_photo("fan.jpg"), 13).cards)


@pytest.mark.parametrize("quarter_turns", [1, 2])
def test_rotated_photo_gives_the_same_cards(quarter_turns: int) -> None:
    pixels = np.rot90(load_photo("fan.jpg"), quarter_turns)
    assert recognize_card_names(pixels) == EXPECTED_CARDS["fan.jpg"]


@pytest.mark.parametrize("size", [(400, 300), (2800, 2100)])
def test_resized_photo_gives_the_same_cards(size: tuple[int, int]) -> None:
    pixels = np.asarray(Image.fromarray(load_photo("fan.jpg")).resize(size))
    assert recognize_card_names(pixels) == EXPECTED_CARDS["fan.jpg"]


def test_count_limits_the_cards() -> None:
    actual = recognize_card_names(load_photo("fan.jpg"), 5)
    assert len(actual) == 5
    assert actual < EXPECTED_CARDS["fan.jpg"]


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (200, 300)])
def test_noise_gives_no_cards(size: tuple[int, int]) -> None:
    pixels = np.random.default_rng(0).integers(256, size=(*size, 3), dtype=np.uint8)
    assert recognize_card_names(pixels) == set()


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((8, 8), "uint8"), ((8, 8, 4), "uint8"), ((0, 8, 3), "uint8"), ((8, 8, 3), "float32")],
)
def test_invalid_pixels_are_rejected(shape: tuple[int, ...], dtype: str) -> None:
    with pytest.raises(ValueError, match="pixels must be"):
        recognize_cards(np.zeros(shape, dtype), 13)


@pytest.mark.parametrize("count", [0, 53])
def test_invalid_count_is_rejected(count: int) -> None:
    with pytest.raises(ValueError, match="count must be 1 to 52"):
        recognize_cards(np.zeros((8, 8, 3), np.uint8), count)


def test_pyodide_matrix_product_equals_matmul(monkeypatch: pytest.MonkeyPatch) -> None:
    rng = np.random.default_rng(0)
    left, right = rng.random((5, 7), np.float32), rng.random((7, 3), np.float32)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "emscripten")
        actual = network.multiply_matrices(left, right)
    assert actual == pytest.approx(left @ right, rel=1e-5)


def test_weights_are_at_most_2_mb() -> None:
    assert len(files("scorepad.vision").joinpath("weights.npz").read_bytes()) <= 2_000_000


def test_import_loads_neither_pillow_nor_weights() -> None:
    code = (
        "import sys, scorepad.vision.network as network;"
        "assert 'PIL' not in sys.modules;"
        "assert network.load_weights.cache_info().currsize == 0"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
