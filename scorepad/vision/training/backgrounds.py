"""Everything in a scene that is not a card: surfaces, clutter, text and fingers."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scorepad.vision.training.assets import Assets, Pixels
from scorepad.vision.training.drawing import (
    Color,
    blend_images,
    choose_item,
    create_image,
    draw_glyph,
    draw_text,
    resize_image,
    sample_color,
    sample_log_uniform,
    sample_smooth_noise,
)


def render_surface(rng: Generator, width: int, height: int) -> Pixels:
    """Return a two-color texture such as felt, stone or wood grain."""
    color = choose_item(rng, [sample_color(rng), sample_color(rng), (150, 100, 55), (30, 105, 60)])
    other_color = sample_color(rng) if rng.random() < 0.4 else tuple(0.6 * c for c in color)
    stretch = choose_item(rng, [1, 1, 15])
    noise = np.zeros((height, width), np.float32)
    for cell_count in [int(rng.integers(*bounds)) for bounds in ((2, 8), (10, 60), (80, 300))]:
        grid_size = (max(2, cell_count // stretch), cell_count)
        noise += sample_smooth_noise(rng, (width, height), *grid_size) * rng.random() ** 2
    mask = np.clip(noise * sample_log_uniform(rng, 20, 300) + 128, 0, 255).astype(np.uint8)
    image = create_image(width, height, color)
    blend_images(image, create_image(width, height, other_color), mask)
    return image


def draw_clutter(image: Pixels, rng: Generator, assets: Assets) -> None:
    height, width = image.shape[:2]
    for _ in range(rng.integers(1, 40)):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        size = sample_log_uniform(rng, 6, 180)
        color = choose_item(rng, [sample_color(rng), (240, 240, 235), (15, 15, 15), (200, 30, 30)])
        points = (rng.normal(0, size / 2, (rng.integers(3, 7), 2)) + np.array([x, y])).astype(int)
        match rng.integers(4):
            case 0:
                cv2.fillPoly(image, [points], color, cv2.LINE_AA)
            case 1:
                cv2.polylines(image, [points], False, color, int(rng.integers(1, 5)), cv2.LINE_AA)
            case 2:
                axes = (int(size / 2), int(size * rng.uniform(0.1, 0.5)))
                thickness = choose_item(rng, [-1, -1, 2, 4])
                angle = rng.uniform(0, 180)
                cv2.ellipse(image, (x, y), axes, angle, 0, 360, color, thickness, cv2.LINE_AA)
            case _:
                glyph = choose_item(rng, choose_item(rng, assets.suits))
                draw_glyph(image, resize_image(glyph, size / 3, size / 3), x, y, color)


def draw_page(image: Pixels, rng: Generator, assets: Assets) -> None:
    """Draw lines of text on a panel, like a score sheet, a label or a keyboard."""
    height, width = image.shape[:2]
    page = image[rng.integers(height // 2) :, rng.integers(width // 2) :]
    is_dark = rng.random() < 0.25
    page[:] = rng.uniform(10, 60) if is_dark else rng.uniform(190, 255)
    ink = (230, 230, 230) if is_dark else choose_item(rng, [(20, 20, 20), (200, 20, 30)])
    alphabet = choose_item(rng, assets.alphabets)
    cap_height = sample_log_uniform(rng, 8, 50)
    baselines = np.arange(cap_height * 1.5, len(page), cap_height * rng.uniform(1.2, 2.2))
    for baseline in baselines[:9]:
        origin = (rng.uniform(4, 30), baseline)
        draw_text(page, rng, alphabet, origin, cap_height, int(rng.integers(1, 14)), ink)


def render_background(rng: Generator, assets: Assets, width: int, height: int) -> Pixels:
    image = render_surface(rng, width, height)
    if rng.random() < 0.55:
        draw_clutter(image, rng, assets)
    if rng.random() < 0.12:
        period = int(sample_log_uniform(rng, 8, 120))
        repeats = (height // period + 1, width // period + 1, 1)
        image = np.tile(resize_image(image[:200, :200], period, period), repeats)
        image = image[:height, :width].copy()
    if rng.random() < 0.25:
        draw_page(image, rng, assets)
    rotation = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), 1)
    rotated = cv2.warpAffine(image, rotation, (width, height), borderMode=cv2.BORDER_WRAP)
    if rng.random() < 0.25:
        rotated = cv2.GaussianBlur(rotated, (0, 0), rng.uniform(1, 3))
    return np.asarray(rotated)


def sample_skin_color(rng: Generator) -> Color:
    red = rng.uniform(90, 245)
    return red, red * rng.uniform(0.66, 0.8), red * rng.uniform(0.52, 0.68)


def draw_finger(
    image: Pixels, ends: NDArray[np.float64], thickness: float, color: Color, owners: Pixels | None
) -> None:
    """Draw a shaded finger from ends[0] to its nail at ends[1], and clear owners below it."""
    base, tip = (tuple(point) for point in np.clip(ends, -9000, 9000).astype(int).tolist())
    for fraction, brightness in ((1, 0.6), (0.92, 0.78), (0.78, 0.9), (0.55, 1)):
        shade = tuple(channel * brightness for channel in color)
        cv2.line(image, base, tip, shade, max(1, int(thickness * fraction)), cv2.LINE_AA)
    if owners is not None:
        nail_color = tuple(channel * 0.75 + 55 for channel in color)
        cv2.circle(image, tip, int(thickness * 0.3), nail_color, -1, cv2.LINE_AA)
        cv2.line(owners, base, tip, 0, max(1, int(thickness)))
