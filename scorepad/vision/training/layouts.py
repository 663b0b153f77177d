"""Arrangements of cards on a plane: fans, rows, grids and piles."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scorepad.vision.training.assets import CARD_HEIGHT, CARD_WIDTH
from scorepad.vision.training.faces import DeckDesign

type Matrix = NDArray[np.float64]


def build_translation(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def build_rotation(angle: float, x: float = 0, y: float = 0) -> Matrix:
    """Return the clockwise rotation by angle radians about (x, y)."""
    cos, sin = np.cos(angle), np.sin(angle)
    rotation = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]], np.float64)
    return np.asarray(build_translation(x, y) @ rotation @ build_translation(-x, -y))


def transform_points(matrix: Matrix, points: Matrix) -> Matrix:
    projected: Matrix = points @ matrix[:, :2].T + matrix[:, 2]
    return projected[:, :2] / np.maximum(projected[:, 2:], 0.05)


def arrange_fan(rng: Generator, design: DeckDesign, count: int) -> list[Matrix]:
    direction = -1 if design.has_four_indexes and rng.random() < 0.25 else 1
    pivot_x = CARD_WIDTH / 2 - direction * rng.uniform(0, 150)
    pivot_y = CARD_HEIGHT * rng.triangular(0.8, 0.95, 2)
    radius = pivot_y - design.top_margin - design.index_length
    step = design.index_right * rng.triangular(0.8, 1.15, 2.2) / radius
    step = min(step, 3.2 / count if count > 8 else 0.45)
    angles = np.cumsum(step * rng.uniform(0.75, 1.3, count))
    jitter = rng.uniform(0, 12)
    return [
        build_rotation(direction * (angle - angles.mean()), pivot_x, pivot_y)
        @ build_translation(rng.normal(0, jitter / 4), rng.normal(0, jitter))
        for angle in angles
    ]


def arrange_rows(rng: Generator, design: DeckDesign, count: int) -> list[Matrix]:
    """Overlap the cards in rows, or in columns that shift right as they descend."""
    group_size = int(rng.integers(3, 14))
    step = design.index_right * rng.triangular(0.85, 1.3, 3.5)
    card_step = np.array([step, rng.normal(0, 10)])
    group_step = np.array([0, rng.uniform(design.index_length + 45, CARD_HEIGHT * 1.15)])
    if rng.random() < 0.25:
        group_size = min(group_size, 6)
        descent = (design.top_margin + design.index_length) * rng.uniform(0.9, 1.5)
        card_step = np.array([rng.uniform(-10, 40), descent])
        group_step = np.array([rng.uniform(150, 420), 0])
    jitter = rng.uniform(0, 1)
    matrices = []
    for index in range(count):
        group, position = divmod(index, group_size)
        x, y = group * group_step + position * card_step + rng.normal(0, (5, 12)) * jitter
        matrices.append(build_translation(x, y) @ build_rotation(rng.normal(0, 0.07) * jitter))
    return matrices


def arrange_grid(rng: Generator, count: int) -> list[Matrix]:
    column_count = int(np.ceil(np.sqrt(count) * rng.uniform(1, 1.8)))
    rotation_deviation = 2 if rng.random() < 0.35 else 0.06
    spacing = rng.uniform(0.85, 1.3) * np.array([CARD_WIDTH, CARD_HEIGHT])
    matrices = []
    for index in range(count):
        row, column = divmod(index, column_count)
        x, y = spacing * (column, row) + rng.normal(0, 15, 2)
        angle = rng.normal(0, rotation_deviation)
        rotation = build_rotation(angle, CARD_WIDTH / 2, CARD_HEIGHT / 2)
        matrices.append(build_translation(x, y) @ rotation)
    return matrices


def arrange_cards(rng: Generator, design: DeckDesign, count: int) -> tuple[list[Matrix], bool]:
    """Return each card's transform, bottom card first, and whether a hand holds the cards."""
    choice = rng.random()
    if choice < 0.5:
        return arrange_fan(rng, design, count), rng.random() < 0.75
    if choice < 0.8:
        return arrange_rows(rng, design, count), False
    return arrange_grid(rng, count), False
