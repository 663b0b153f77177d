"""Card faces: those of published decks, and those of random deck designs."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from scorepad.vision.training.assets import CARD_HEIGHT, CARD_WIDTH, Assets, Box, Deck, Pixels
from scorepad.vision.training.drawing import (
    Color,
    choose_item,
    create_image,
    draw_glyph,
    draw_text,
    resize_image,
    sample_color,
)
from scorepad.vision.training.glyphs import sample_rank_glyph, sample_suit_glyph

WHITE = (255, 255, 255)
TEN, JACK = 9, 10


def _build_columns(*rows: float) -> list[tuple[int, float]]:
    return [(column, row) for column in (-1, 1) for row in rows]


PIP_LAYOUTS = (
    [(0, 0.5)],
    [(0, 0), (0, 1)],
    [(0, 0), (0, 0.5), (0, 1)],
    _build_columns(0, 1),
    [*_build_columns(0, 1), (0, 0.5)],
    _build_columns(0, 0.5, 1),
    [*_build_columns(0, 0.5, 1), (0, 0.25)],
    [*_build_columns(0, 0.5, 1), (0, 0.25), (0, 0.75)],
    [*_build_columns(0, 1 / 3, 2 / 3, 1), (0, 0.5)],
    [*_build_columns(0, 1 / 3, 2 / 3, 1), (0, 1 / 6), (0, 5 / 6)],
)


@dataclass
class Face:
    """A card's image, its class (-1 for a joker or a back), and each index's rank and suit box.

    The boxes of an inverted index run from bottom right to top left.
    """

    pixels: Pixels
    card_index: int = -1
    indexes: list[tuple[Box, Box]] = field(default_factory=list)


@dataclass
class DeckDesign:
    """The layout of a deck in pixels. Glyphs vary from card to card."""

    published_deck: Deck | None
    rank_height: float
    rank_width: float
    suit_height: float
    gap: float
    left_margin: float
    top_margin: float
    has_four_indexes: bool
    has_frame: bool
    suit_colors: list[Color]

    @property
    def index_length(self) -> float:
        return self.rank_height + self.gap + self.suit_height

    @property
    def index_right(self) -> float:
        return self.left_margin + self.rank_width


def describe_deck(deck: Deck) -> DeckDesign:
    (left, top, right, bottom), suit = deck.rank_boxes[7], deck.suit_boxes[7]
    sizes = (bottom - top, right - left, suit[3] - suit[1], suit[1] - bottom)
    return DeckDesign(deck, *sizes, left, top, False, False, [(0, 0, 0)] * 4)


def sample_design(rng: Generator, assets: Assets) -> DeckDesign:
    if rng.random() < 0.22:
        return describe_deck(choose_item(rng, assets.decks))
    is_jumbo = rng.random() < 0.2
    rank_height = rng.uniform(62, 100) if is_jumbo else rng.uniform(34, 60)
    black = tuple((rng.uniform(0, 50) + rng.uniform(0, 18, 3)).tolist())
    green = rng.uniform(0, 65)
    red = (rng.uniform(160, 250), green, max(0, green + rng.uniform(-20, 30)))
    colors: list[Color] = [black, red, red, black]
    if rng.random() < 0.04:
        colors[2:] = [choose_item(rng, [(20, 70, 200), (240, 130, 20)]), (10, 125, 55)]
    return DeckDesign(
        published_deck=None,
        rank_height=rank_height,
        rank_width=rank_height * rng.uniform(0.45, 0.8),
        suit_height=rank_height * rng.triangular(0.42, 0.7, 1),
        gap=rank_height * rng.triangular(0.03, 0.12, 0.36),
        left_margin=rng.uniform(6, 22),
        top_margin=rng.uniform(12, 32),
        has_four_indexes=rng.random() < 0.25,
        has_frame=rng.random() < (0.6 if is_jumbo else 0.06),
        suit_colors=colors,
    )


def invert_box(box: Box) -> Box:
    return CARD_WIDTH - box[0], CARD_HEIGHT - box[1], CARD_WIDTH - box[2], CARD_HEIGHT - box[3]


def draw_figure(
    image: Pixels, rng: Generator, assets: Assets, card_index: int, left: int, top: int
) -> None:
    """Draw a published deck's court figure, without that deck's indexes."""
    deck = choose_item(rng, assets.decks)
    margin = int(max(deck.rank_boxes[card_index][2], deck.suit_boxes[card_index][2])) + 3
    inset = int(rng.uniform(25, 55))
    figure = deck.faces[card_index][inset:-inset, margin:-margin]
    figure = resize_image(figure, CARD_WIDTH - 2 * left, CARD_HEIGHT - 2 * top)
    image[top:-top, left:-left] = cv2.flip(figure, 1) if rng.random() < 0.3 else figure


def draw_pips(
    image: Pixels, rng: Generator, glyph: Pixels, rank_index: int, left: float, color: Color
) -> None:
    half_width = CARD_WIDTH / 2 - left
    width = min(rng.uniform(46, 68), half_width * 0.68)
    if rank_index == 0:
        width = min(width * rng.uniform(1, 3), 2 * half_width)
    height = width * rng.uniform(1, 1.3)
    top = rng.uniform(30, 62) + max(0, left - 70) * 0.7
    glyph = resize_image(glyph, width, height)
    for column, row in PIP_LAYOUTS[rank_index]:
        x = CARD_WIDTH / 2 + column * (half_width - width / 2)
        y = top + row * (CARD_HEIGHT - 2 * top - height)
        draw_glyph(image, glyph[::-1] if row > 0.5 else glyph, x, y, color)


def draw_corners(image: Pixels, parts: list[tuple[Pixels, float]], x: float, color: Color) -> None:
    """Draw each (mask, top) of parts centered on x, and again rotated by 180 degrees."""
    for mask, top in parts:
        draw_glyph(image, mask, x, top, color)
        draw_glyph(image, mask[::-1, ::-1], CARD_WIDTH - x, CARD_HEIGHT - top - len(mask), color)


def render_face(rng: Generator, assets: Assets, design: DeckDesign, card_index: int) -> Face:
    if deck := design.published_deck:
        boxes = deck.rank_boxes[card_index], deck.suit_boxes[card_index]
        indexes = [boxes, (invert_box(boxes[0]), invert_box(boxes[1]))]
        return Face(deck.faces[card_index], card_index, indexes)
    suit_index, rank_index = divmod(card_index, 13)
    color = design.suit_colors[suit_index]
    image = create_image(CARD_WIDTH, CARD_HEIGHT, WHITE)
    suit_glyph = sample_suit_glyph(rng, assets, suit_index)
    left = int(design.index_right + rng.uniform(2, 16))
    top = int(rng.uniform(28, 60))
    if rank_index >= JACK:
        draw_figure(image, rng, assets, card_index, left, top)
    else:
        if design.has_frame and rng.random() < 0.6:
            image[top:-top, left:-left] = (255, rng.uniform(235, 255), rng.uniform(170, 240))
        draw_pips(image, rng, suit_glyph, rank_index, left + rng.uniform(-3, 14), color)
    if rank_index == 0 and rng.random() < 0.5:
        alphabet = choose_item(rng, assets.alphabets)
        draw_text(image, rng, alphabet, (100, 240), rng.uniform(20, 50), 4, WHITE)
        draw_text(image, rng, alphabet, (80, 370), rng.uniform(8, 18), 10, color)
    if design.has_frame or (rank_index >= JACK and rng.random() < 0.8):
        frame_color = choose_item(rng, [color, (30, 50, 130), (20, 20, 20)])
        corner = (CARD_WIDTH - left, CARD_HEIGHT - top)
        cv2.rectangle(image, (left, top), corner, frame_color, int(rng.integers(1, 3)))

    width_range = {TEN: (0.95, 1.45), JACK: (0.6, 1)}.get(rank_index, (0.9, 1.15))
    rank_width = design.rank_width * rng.uniform(*width_range)
    suit_width = min(design.suit_height * rng.uniform(0.68, 1.02), design.rank_width * 1.3)
    x = max(design.left_margin + design.rank_width / 2, rank_width / 2 + 3)
    rank_top, rank_bottom = design.top_margin, design.top_margin + design.rank_height
    suit_top = rank_bottom + design.gap
    suit_bottom = suit_top + design.suit_height
    rank_glyph = sample_rank_glyph(rng, assets, rank_index)
    parts = [
        (resize_image(rank_glyph, rank_width, design.rank_height), rank_top),
        (resize_image(suit_glyph, suit_width, design.suit_height), suit_top),
    ]
    indexes = []
    for center_x in [x, CARD_WIDTH - x] if design.has_four_indexes else [x]:
        draw_corners(image, parts, center_x, color)
        rank_box = (center_x - rank_width / 2, rank_top, center_x + rank_width / 2, rank_bottom)
        suit_box = (center_x - suit_width / 2, suit_top, center_x + suit_width / 2, suit_bottom)
        indexes += [(rank_box, suit_box), (invert_box(rank_box), invert_box(suit_box))]
    return Face(image, card_index, indexes)


def render_unlabelled_face(rng: Generator, assets: Assets, design: DeckDesign) -> Face:
    """Return a back or a joker."""
    deck = choose_item(rng, assets.decks)
    if rng.random() < 0.55:
        pixels = choose_item(rng, deck.backs + deck.jokers)
        return Face(np.ascontiguousarray(pixels[..., rng.permutation(3)]))
    image = create_image(CARD_WIDTH, CARD_HEIGHT, WHITE)
    image[70:-70, 70:-70] = resize_image(
        choose_item(rng, deck.jokers), CARD_WIDTH - 140, CARD_HEIGHT - 140
    )
    alphabet = choose_item(rng, assets.alphabets)
    word = choose_item(rng, ["JOKER", "JOKER", "JOKER", "J*", "*JOKER", "$", "A$", "7&", "K8"])
    star = np.zeros((64, 64), np.uint8)
    angles = np.arange(10) * np.pi / 5
    points = np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.tile([32, 13], 5)[:, None]
    cv2.fillPoly(star, [(points + 32).astype(np.int32)], 255)
    height = rng.uniform(18, 34) if len(word) > 2 else design.rank_height
    width = height * rng.uniform(0.6, 1)
    parts = [
        (resize_image(alphabet.get(letter, star), width, height), 18 + row * height * 1.15)
        for row, letter in enumerate(word)
    ]
    color = choose_item(rng, [*design.suit_colors, sample_color(rng)])
    draw_corners(image, parts, design.left_margin + width / 2, color)
    return Face(image)
