"""Antialiased resizing and rotated crops of a photo."""

import numpy as np
from numpy.typing import NDArray

from scorepad.vision.network import CROP_HEIGHT, CROP_INDEX_LENGTH, CROP_WIDTH, Floats

type Pixels = NDArray[np.uint8]
type Complexes = NDArray[np.complex64]
"""Points or vectors in pixels, as x + yj. The top left pixel's center is 0.5 + 0.5j."""

MAX_SAMPLED_INDEX_LENGTH = 90


def halve_image(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[0] // 2 * 2, pixels.shape[1] // 2 * 2
    rows = np.add(pixels[0:height:2, :width], pixels[1:height:2, :width], dtype=np.uint16)
    return ((rows[:, 0::2] + rows[:, 1::2] + 2) >> 2).astype(np.uint8)


def build_pyramid(pixels: Pixels) -> list[Pixels]:
    """Return pixels and its successive halvings."""
    pyramid = [np.ascontiguousarray(pixels)]
    while min(pyramid[-1].shape[:2]) >= 64:
        pyramid.append(halve_image(pyramid[-1]))
    return pyramid


def compute_taps(
    coordinates: Floats, size: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Return the pixel indexes on both sides of coordinates, and the second one's weight."""
    clipped = np.clip(coordinates - 0.5, 0, size - 1)
    lower = clipped.astype(np.intp)
    return lower, np.minimum(lower + 1, size - 1), (clipped - lower).astype(np.float32)


def resize_image(pyramid: list[Pixels], scale: float) -> Floats:
    """Return the photo resized by scale, with values from 0 to 1."""
    level = int(np.clip(np.log2(1.15 / scale), 0, len(pyramid) - 1))
    image: Floats | Pixels = pyramid[level]
    for axis in (0, 1):
        size = max(1, round(pyramid[0].shape[axis] * scale))
        coordinates = (np.arange(size, dtype=np.float32) + 0.5) / (scale * 2**level)
        lower, upper, weights = compute_taps(coordinates, image.shape[axis])
        weights = weights.reshape((-1, 1, 1) if axis == 0 else (-1, 1))
        image = image.take(lower, axis) * (1 - weights) + image.take(upper, axis) * weights
    return np.multiply(image, 1 / 255, dtype=np.float32)


def build_crop_grid() -> Complexes:
    """Return a crop's sample points, two to a pixel on each axis, for an index of length 1."""
    x = np.arange(2 * CROP_WIDTH) + 0.5 - CROP_WIDTH
    y = np.arange(2 * CROP_HEIGHT) + 0.5 - CROP_HEIGHT
    return ((x[None, :] + 1j * y[:, None]) / (2 * CROP_INDEX_LENGTH)).astype(np.complex64)


def sample_crops(pyramid: list[Pixels], centers: Complexes, axes: Complexes) -> Floats:
    """Return an upright crop of each index. axes run from the rank's top to the suit's bottom."""
    grid = build_crop_grid()
    crops = np.empty((len(centers), CROP_HEIGHT, CROP_WIDTH, 3), np.float32)
    for index, (center, axis) in enumerate(zip(centers.tolist(), axes.tolist(), strict=True)):
        level = np.ceil(np.log2(abs(axis) / MAX_SAMPLED_INDEX_LENGTH))
        level = int(np.clip(level, 0, len(pyramid) - 1))
        height, width = pyramid[level].shape[:2]
        pixels = pyramid[level].reshape(-1, 3)
        points = (center + grid * (axis / 1j)) / 2**level
        left, right, x_weights = compute_taps(points.real, width)
        top, bottom, y_weights = compute_taps(points.imag, height)
        x_weights, y_weights = x_weights[..., None], y_weights[..., None]
        upper, lower = (
            pixels.take(row * width + left, 0) * (1 - x_weights)
            + pixels.take(row * width + right, 0) * x_weights
            for row in (top, bottom)
        )
        samples = upper + (lower - upper) * y_weights
        rows = samples[0::2] + samples[1::2]
        crops[index] = (rows[:, 0::2] + rows[:, 1::2]) / (4 * 255)
    return crops
