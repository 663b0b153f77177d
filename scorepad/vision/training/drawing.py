"""Drawing primitives and random distributions shared by the renderer's modules."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from scorepad.vision.training.assets import Floats, Pixels

type Color = tuple[float, ...]


def choose_item[T](rng: Generator, items: Sequence[T]) -> T:
    return items[int(rng.integers(len(items)))]


def sample_log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def sample_color(rng: Generator) -> Color:
    saturation = rng.random()
    color = saturation * rng.uniform(0, 255, 3) + (1 - saturation) * rng.uniform(0, 255)
    return tuple(color.tolist())


def sample_smooth_noise(rng: Generator, size: tuple[int, int], columns: int, rows: int) -> Floats:
    """Return a columns by rows grid of normal values, interpolated to size (width, height)."""
    grid = rng.standard_normal((rows, columns), np.float32)
    return np.asarray(cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC))


def create_image(width: int, height: int, color: Color) -> Pixels:
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), color, -1)
    return image


def resize_image(image: Pixels, width: float, height: float) -> Pixels:
    size = (max(1, round(width)), max(1, round(height)))
    while size[0] < image.shape[1] * 0.45 and size[1] < image.shape[0] * 0.45:
        image = np.asarray(cv2.pyrDown(image))
    return np.asarray(cv2.resize(image, size))


def blend_images(destination: Pixels, source: Pixels, mask: Pixels) -> None:
    """Blend source into destination in place, with mask as its opacity."""
    weights = mask.astype(np.float32) * np.float32(1 / 255)
    destination[:] = cv2.blendLinear(source, destination, weights, 1 - weights)


def draw_glyph(image: Pixels, mask: Pixels, center_x: float, top: float, color: Color) -> None:
    left, top = round(center_x - mask.shape[1] / 2), round(top)
    mask = mask[max(0, -top) :, max(0, -left) :]
    region = image[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    if region.size:
        height, width = region.shape[:2]
        blend_images(region, create_image(width, height, color), mask[:height, :width])


def draw_text(
    image: Pixels,
    rng: Generator,
    alphabet: dict[str, Pixels],
    origin: tuple[float, float],
    cap_height: float,
    length: int,
    color: Color,
) -> None:
    """Draw length random characters from origin, the left end of the baseline."""
    x, baseline = origin
    scale = cap_height / alphabet["H"].shape[0]
    characters = choose_item(rng, ["".join(alphabet), "0123456789", "AJQK0123456789OBSE"])
    for _ in range(length):
        glyph = alphabet[choose_item(rng, characters)]
        glyph = resize_image(glyph, glyph.shape[1] * scale, glyph.shape[0] * scale)
        draw_glyph(image, glyph, x + glyph.shape[1] / 2, baseline - glyph.shape[0], color)
        x += glyph.shape[1] + cap_height * (0.9 if rng.random() < 0.25 else 0.12)
        if x > image.shape[1]:
            return
