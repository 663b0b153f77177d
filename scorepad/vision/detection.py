"""Find the position, size and direction of corner indexes."""

import math

import numpy as np
from numpy.typing import NDArray

from scorepad.vision.network import (
    DETECTOR_ALIGNMENT,
    DETECTOR_STRIDE,
    Floats,
    Weights,
    compute_sigmoid,
    run_detector,
)
from scorepad.vision.sampling import Complexes, Pixels, resize_image

DETECTOR_PIXEL_COUNT = 768 * 576
MAX_DETECTOR_SIDE = 1536
MAX_UPSCALE = 1.5
COARSE_SCALE = 0.33
"""Relative scale of a second pass, which finds indexes too large for the first."""
MIN_PEAK_SCORE = 0.1
MAX_PEAK_COUNT = 200
REFERENCE_LENGTH = 40
"""The index length in pixels for which the detector's log length is 0."""
MIN_SEPARATION = 0.2
"""Distance, in index lengths, below which two detections are the same index."""


def find_peaks(weights: Weights, image: Floats) -> tuple[Floats, Complexes, Complexes]:
    """Return the scores, centers and axes of the detector's local maxima in image."""
    padding = [(0, -size % DETECTOR_ALIGNMENT) for size in image.shape[:2]]
    outputs = run_detector(weights, np.pad(image, [*padding, (0, 0)], "edge")[None])[0]
    scores = compute_sigmoid(outputs[..., 0])
    padded = np.pad(scores, 1)
    maxima = np.maximum.reduce([padded[:-2], padded[1:-1], padded[2:]])
    maxima = np.maximum.reduce([maxima[:, :-2], maxima[:, 1:-1], maxima[:, 2:]])
    rows, columns = np.nonzero((scores == maxima) & (scores > MIN_PEAK_SCORE))
    _, offset_x, offset_y, log_length, direction_x, direction_y = outputs[rows, columns].T
    centers = (columns + 0.5 + offset_x + 1j * (rows + 0.5 + offset_y)) * DETECTOR_STRIDE
    angles = np.arctan2(direction_y, direction_x)
    axes = REFERENCE_LENGTH * np.exp(np.clip(log_length, -2, 2) + 1j * angles)
    return scores[rows, columns], centers.astype(np.complex64), axes.astype(np.complex64)


def suppress_overlaps(scores: Floats, centers: Complexes, axes: Complexes) -> NDArray[np.intp]:
    """Return the array indexes of the best detection at each position, best first."""
    lengths = np.abs(axes)
    selected: list[int] = []
    for index in np.argsort(-scores, kind="stable")[:MAX_PEAK_COUNT].tolist():
        distances = np.abs(centers[selected] - centers[index])
        if (distances > MIN_SEPARATION * np.minimum(lengths[selected], lengths[index])).all():
            selected.append(index)
    return np.array(selected, np.intp)


def detect_indexes(weights: Weights, pyramid: list[Pixels]) -> tuple[Complexes, Complexes]:
    """Return the centers and axes of candidate indexes in the photo's pixels, best first."""
    height, width = pyramid[0].shape[:2]
    fine_scale = min(
        math.sqrt(DETECTOR_PIXEL_COUNT / (height * width)),
        MAX_DETECTOR_SIDE / max(height, width),
        MAX_UPSCALE,
    )
    passes = []
    for scale in (fine_scale, fine_scale * COARSE_SCALE):
        scores, centers, axes = find_peaks(weights, resize_image(pyramid, scale))
        passes.append((scores, centers / scale, axes / scale))
    scores, centers, axes = (np.concatenate(arrays) for arrays in zip(*passes, strict=True))
    selected = suppress_overlaps(scores, centers, axes)
    return centers[selected], axes[selected]
