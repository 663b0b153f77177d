"""Forward passes of the detector and the classifier. training/models.py defines the same layers.

Activations have the shape (batch, height, width, channels).
"""

import sys
from functools import cache
from importlib.resources import files
from typing import IO

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Weights = dict[str, tuple[Floats, Floats]]
"""Each layer's kernel, of shape (height, width, inputs, outputs), and bias."""

DETECTOR_STRIDE = 4
DETECTOR_ALIGNMENT = 16
CROP_HEIGHT = 48
CROP_WIDTH = 32
CROP_INDEX_LENGTH = 34
"""Pixels from the top of the rank to the bottom of the suit in a classifier crop."""
CONTRAST_FLOOR = 0.02
MAX_BLOCK_SIZE = 400_000
"""Elements of a convolution's unfolded input that are built at once, to stay in the CPU cache."""


def read_weights(file: IO[bytes]) -> Weights:
    """Read an archive of int8 kernels, each with a scale and a bias for every output."""
    with np.load(file) as archive:
        names = {key.rpartition(".")[0] for key in archive.files}
        return {
            name: (archive[f"{name}.kernel"] * archive[f"{name}.scale"], archive[f"{name}.bias"])
            for name in names
        }


@cache
def load_weights() -> Weights:
    with files("scorepad.vision").joinpath("weights.npz").open("rb") as file:
        return read_weights(file)


def multiply_matrices(left: Floats, right: Floats) -> Floats:
    if sys.platform == "emscripten":
        # Pyodide's NumPy has no BLAS, and its einsum is faster than its matmul.
        return np.asarray(np.einsum("ij,kj->ik", left, np.ascontiguousarray(right.T)))
    return np.asarray(left @ right)


def apply_linear(inputs: Floats, layer: tuple[Floats, Floats]) -> Floats:
    """Apply layer to the last axis of inputs."""
    kernel, bias = layer
    rows = inputs.reshape(-1, inputs.shape[-1])
    outputs = multiply_matrices(rows, kernel.reshape(-1, len(bias)))
    outputs += bias
    return outputs.reshape(*inputs.shape[:-1], len(bias))


def apply_convolution(inputs: Floats, layer: tuple[Floats, Floats], stride: int = 1) -> Floats:
    """Apply a zero-padded convolution and a ReLU."""
    size = len(layer[0])
    padding = (size // 2, size // 2)
    padded = np.pad(inputs, ((0, 0), padding, padding, (0, 0)))
    windows = sliding_window_view(padded, (size, size), axis=(1, 2))[:, ::stride, ::stride]
    windows = windows.transpose(0, 1, 2, 4, 5, 3)
    outputs = np.empty((*windows.shape[:3], len(layer[1])), np.float32)
    row_count = max(1, MAX_BLOCK_SIZE // windows[:, 0].size)
    for top in range(0, windows.shape[1], row_count):
        block = windows[:, top : top + row_count]
        block_outputs = apply_linear(block.reshape(*block.shape[:3], -1), layer)
        np.maximum(block_outputs, 0, out=outputs[:, top : top + row_count])
    return outputs


def upsample_features(features: Floats) -> Floats:
    return features.repeat(2, axis=1).repeat(2, axis=2)


def compute_sigmoid(logits: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(logits / 2)).astype(np.float32)


def compute_softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = exponentials / exponentials.sum(axis=-1, keepdims=True)
    return probabilities


def run_detector(weights: Weights, images: Floats) -> Floats:
    """Return for each cell: index logit, x and y offset, log length, and direction x and y.

    images has values from 0 to 1, and sides that are multiples of DETECTOR_ALIGNMENT.
    """

    def apply_layer(name: str, inputs: Floats, stride: int = 1) -> Floats:
        return apply_convolution(inputs, weights[f"detector.{name}"], stride)

    fine = apply_layer("fine", apply_layer("down4", apply_layer("down2", images - 0.5, 2), 2))
    medium = apply_layer("down8", fine, 2)
    medium = medium + apply_layer("medium2", apply_layer("medium1", medium))
    coarse = apply_layer("down16", medium, 2)
    coarse = coarse + apply_layer("coarse2", apply_layer("coarse1", coarse))
    medium = apply_layer("merge8", medium + upsample_features(apply_layer("up8", coarse)))
    fine = apply_layer("merge4", fine + upsample_features(apply_layer("up4", medium)))
    return apply_linear(fine, weights["detector.head"])


def run_classifier(weights: Weights, crops: Floats) -> Floats:
    """Return for each crop: 13 rank logits, 4 suit logits, index logit, and 4 pose corrections."""

    def apply_layer(name: str, inputs: Floats, stride: int = 1) -> Floats:
        return apply_convolution(inputs, weights[f"classifier.{name}"], stride)

    centered = crops - crops.mean(axis=(1, 2, 3), keepdims=True)
    normalized = centered / (crops.std(axis=(1, 2, 3), keepdims=True) + CONTRAST_FLOOR)
    features = apply_layer("stem", normalized)
    for stride in (2, 4, 8):
        features = apply_layer(f"down{stride}", features, 2)
        features = features + apply_layer(f"residual{stride}", features)
    hidden = apply_linear(features.reshape(len(crops), -1), weights["classifier.hidden"])
    return apply_linear(np.maximum(hidden, 0), weights["classifier.head"])
