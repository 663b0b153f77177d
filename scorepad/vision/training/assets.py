"""The glyphs and card images that the renderer draws from, and their file format."""

import lzma
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
type Floats = NDArray[np.float32]
type Box = tuple[float, float, float, float]
"""Left, top, right and bottom in pixels."""

CARD_WIDTH = 320
CARD_HEIGHT = 448


@dataclass
class Deck:
    """A published deck. Cards are in the order of scorepad.vision.labels.CARDS."""

    name: str
    faces: list[Pixels]
    rank_boxes: list[Box]
    suit_boxes: list[Box]
    jokers: list[Pixels]
    backs: list[Pixels]


@dataclass
class Assets:
    """Glyphs are coverage masks, cropped to their bounding box."""

    decks: list[Deck]
    deck_ranks: list[list[Pixels]]
    font_ranks: list[list[list[Pixels]]]
    """Indexed by font package, font and rank."""
    suits: list[list[Pixels]]
    alphabets: list[dict[str, Pixels]]


def save_assets(assets: Assets, path: Path) -> None:
    path.write_bytes(lzma.compress(pickle.dumps(assets), preset=1))


def load_assets(path: Path) -> Assets:
    """Load a file written by save_assets. It is a pickle: load only your own."""
    assets: Assets = pickle.loads(lzma.decompress(path.read_bytes()))
    return assets


def split_assets(assets: Assets) -> tuple[Assets, Assets]:
    """Return the training and the validation assets, which share no deck and no rank glyph."""
    packages = assets.font_ranks
    training_fonts = [package for index, package in enumerate(packages) if index % 8]
    # The last deck's index and pip glyphs are the suit sets at these two indexes.
    suit_end = 2 * len(assets.decks)
    training_suits = assets.suits[: suit_end - 2] + assets.suits[suit_end:]
    training = Assets(
        assets.decks[:-1], assets.deck_ranks[:-1], training_fonts, training_suits, assets.alphabets
    )
    validation = Assets(
        assets.decks[-1:], assets.deck_ranks[-1:], packages[::8], assets.suits, assets.alphabets
    )
    return training, validation


def crop_to_content(mask: Pixels) -> Pixels:
    rows, columns = np.nonzero(mask > 40)
    return mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].copy()
