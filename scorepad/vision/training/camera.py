"""Lighting, lens and compression effects."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from scorepad.vision.training.assets import Floats, Pixels
from scorepad.vision.training.drawing import resize_image, sample_log_uniform, sample_smooth_noise

NOISE_SIZE = 1400


@cache
def get_sensor_noise() -> Floats:
    return np.random.default_rng(0).standard_normal((NOISE_SIZE, NOISE_SIZE, 3), np.float32)


def apply_lighting(rng: Generator, pixels: Pixels) -> Floats:
    size = (pixels.shape[1], pixels.shape[0])
    light = np.exp(sample_smooth_noise(rng, size, 3, 3) * rng.uniform(0, 0.22))
    if rng.random() < 0.35:
        edge = sample_smooth_noise(rng, size, 4, 4) * sample_log_uniform(rng, 2, 40)
        light *= 1 - np.clip(edge, 0, 1) * rng.uniform(0.15, 0.6)
    exposure = rng.uniform(0.8, 1.2) if rng.random() < 0.8 else rng.uniform(0.35, 0.8)
    warmth = rng.normal(0.04, 0.11)
    gains = exposure * np.exp([min(warmth, 0), rng.normal(0, 0.025) - abs(warmth) * 0.8,
                               min(-2 * warmth, 0)])  # fmt: skip
    image = pixels.astype(np.float32)
    if rng.random() < 0.4:
        glare = np.clip(sample_smooth_noise(rng, size, 5, 5) - rng.uniform(-0.5, 1), 0, 1)
        image += (255 - image) * cv2.merge([glare * rng.uniform(0.1, 0.65)] * 3)
    return np.asarray(image * cv2.merge([light * gain for gain in gains.tolist()]), np.float32)


def apply_camera(rng: Generator, pixels: Pixels, index_length: float) -> Pixels:
    """Return pixels as photographed. Blur is bounded by index_length, to keep indexes legible."""
    height, width = pixels.shape[:2]
    image = apply_lighting(rng, pixels)
    blur = rng.random()
    if blur < 0.45:
        sigma = max(0.3, index_length * rng.triangular(0, 0.012, 0.045))
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), sigma))
    elif blur < 0.6:
        kernel = np.zeros((11, 11), np.float32)
        offset = np.clip(rng.normal(0, index_length * 0.03, 2), -5, 5).round().astype(int)
        cv2.line(kernel, (5 - offset).tolist(), (5 + offset).tolist(), 1)
        image = np.asarray(cv2.filter2D(image, -1, kernel / kernel.sum()))
    top, left = rng.integers(NOISE_SIZE - height), rng.integers(NOISE_SIZE - width)
    image += get_sensor_noise()[top : top + height, left : left + width] * rng.random() ** 2 * 9
    pixels = np.clip(image, 0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        scale = min(1, max(rng.uniform(0.4, 1), 18 / index_length))
        pixels = resize_image(pixels, width * scale, height * scale)
    if rng.random() < 0.4:
        amount = rng.uniform(0.3, 1.3)
        blurred = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.8, 2.2))
        pixels = np.asarray(cv2.addWeighted(pixels, 1 + amount, blurred, -amount, 0))
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.triangular(25, 85, 98))]
    decoded = cv2.imdecode(cv2.imencode(".jpg", pixels[..., ::-1], quality)[1], cv2.IMREAD_COLOR)
    return resize_image(np.asarray(decoded)[..., ::-1], width, height)
