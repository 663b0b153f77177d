"""The recognition pipeline: detect indexes, classify them, and assign cards."""

import numpy as np

from scorepad.vision.assignment import Readings, Recognition, assign_cards
from scorepad.vision.detection import detect_indexes, suppress_overlaps
from scorepad.vision.labels import CARDS
from scorepad.vision.network import (
    Weights,
    compute_sigmoid,
    compute_softmax,
    load_weights,
    run_classifier,
)
from scorepad.vision.sampling import Complexes, Pixels, build_pyramid, sample_crops

MAX_CANDIDATE_COUNT = 48
MAX_CROP_COUNT = 72
"""Bound on classifier runs for one photo, first and second readings together."""
BATCH_SIZE = 8
MIN_REREAD_PROBABILITY = 0.03
MAX_REREAD_PROBABILITY = 0.99
"""An index whose probability is between these gets a second reading, at its corrected pose."""
REREAD_WEIGHT = 0.75


def classify_indexes(
    weights: Weights, pyramid: list[Pixels], centers: Complexes, axes: Complexes
) -> Readings:
    """Return the card probabilities and the corrected pose of at least one candidate index."""
    crops = sample_crops(pyramid, centers, axes)
    batches = np.split(crops, range(BATCH_SIZE, len(crops), BATCH_SIZE))
    outputs = np.concatenate([run_classifier(weights, batch) for batch in batches])
    ranks, suits = compute_softmax(outputs[:, :13]), compute_softmax(outputs[:, 13:17])
    probabilities = (suits[:, :, None] * ranks[:, None, :]).reshape(-1, len(CARDS))
    offset_x, offset_y, log_scale, rotation = np.clip(outputs[:, 18:], -0.6, 0.6).T
    return Readings(
        (centers + (offset_x + 1j * offset_y) * axes / 1j).astype(np.complex64),
        (axes * np.exp(log_scale + 1j * rotation)).astype(np.complex64),
        probabilities * compute_sigmoid(outputs[:, 17:18]),
    )


def read_indexes(weights: Weights, pixels: Pixels) -> Readings:
    """Return one reading for each candidate index in pixels."""
    pyramid = build_pyramid(pixels)
    centers, axes = (array[:MAX_CANDIDATE_COUNT] for array in detect_indexes(weights, pyramid))
    if not len(centers):
        return Readings(centers, axes, np.zeros((0, len(CARDS)), np.float32))
    readings = classify_indexes(weights, pyramid, centers, axes)
    centers, axes, probabilities = readings.centers, readings.axes, readings.probabilities
    scores = probabilities.max(axis=1)
    is_doubtful = (scores > MIN_REREAD_PROBABILITY) & (scores < MAX_REREAD_PROBABILITY)
    doubtful = np.flatnonzero(is_doubtful)[: MAX_CROP_COUNT - len(scores)]
    if len(doubtful):
        second = classify_indexes(weights, pyramid, centers[doubtful], axes[doubtful])
        probabilities[doubtful] += REREAD_WEIGHT * (second.probabilities - probabilities[doubtful])
    selected = suppress_overlaps(probabilities.max(axis=1), centers, axes)
    return Readings(centers[selected], axes[selected], probabilities[selected])


def recognize_cards(pixels: Pixels, count: int) -> Recognition:
    """Return at most count distinct cards seen in pixels, an RGB array (height, width, 3).

    Raise ValueError if pixels has another shape or dtype than uint8, or if count is out of range.
    """
    if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or not pixels.size:
        raise ValueError(
            "pixels must be a non-empty uint8 array of shape (height, width, 3), "
            f"got {pixels.dtype} of shape {pixels.shape}."
        )
    if not 1 <= count <= len(CARDS):
        raise ValueError(f"count must be 1 to {len(CARDS)}, got {count}.")
    return assign_cards(read_indexes(load_weights(), pixels), count)
