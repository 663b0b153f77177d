"""Measure weights on rendered photos of the held-out deck and fonts."""

import argparse
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from scorepad.vision.assignment import Readings, assign_cards
from scorepad.vision.labels import CARDS
from scorepad.vision.network import Weights, read_weights
from scorepad.vision.recognizer import read_indexes
from scorepad.vision.training.assets import Assets, load_assets, split_assets
from scorepad.vision.training.losses import MIN_POSITIVE_VISIBILITY
from scorepad.vision.training.scenes import render_scene

VALIDATION_SEED = 0
PHOTO_SIZES = ((1280, 960), (960, 1280), (1280, 720), (640, 480))

type Result = tuple[set[str], set[str], Readings]
"""A photo's legible cards, its cards with any visible part of an index, and its readings."""


@cache
def load_inputs(assets_file: Path, weights_file: Path) -> tuple[Assets, Weights]:
    cv2.setNumThreads(0)
    with weights_file.open("rb") as file:
        return split_assets(load_assets(assets_file))[1], read_weights(file)


def read_photo(assets_file: Path, weights_file: Path, index: int) -> Result:
    assets, weights = load_inputs(assets_file, weights_file)
    rng = np.random.default_rng([VALIDATION_SEED, index])
    scene = render_scene(rng, assets, PHOTO_SIZES[index % len(PHOTO_SIZES)], is_cropped=False)
    rows = scene.labels.tolist()
    legible = {CARDS[int(row[4])] for row in rows if row[5] >= MIN_POSITIVE_VISIBILITY}
    return legible, {CARDS[int(row[4])] for row in rows}, read_indexes(weights, scene.pixels)


def summarize_results(results: list[Result]) -> str:
    card_count = correct_count = hand_count = exact_count = uncertain_count = 0
    wrong_count = unmarked_count = empty_count = false_hand_count = 0
    for legible, present, readings in results:
        cards = assign_cards(readings, len(legible) or 13).cards
        if not legible:
            empty_count += not present
            false_hand_count += bool(cards) and not present
            continue
        actual = {card.card for card in cards}
        card_count += len(legible)
        correct_count += len(actual & legible)
        hand_count += 1
        exact_count += actual == legible
        uncertain_count += sum(card.is_uncertain for card in cards)
        wrong_count += len(actual - present)
        unmarked_count += sum(card.card not in present and not card.is_uncertain for card in cards)
    return (
        f"cards read {correct_count}/{card_count}, exact hands {exact_count}/{hand_count}, "
        f"marked uncertain {uncertain_count}, wrong cards unmarked {unmarked_count}/{wrong_count}, "
        f"photos without cards read as a hand {false_hand_count}/{empty_count}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets_file", type=Path)
    parser.add_argument("weights_file", type=Path)
    parser.add_argument("--photo-count", type=int, default=1500)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--results-file", type=Path, help="pickled results, to fit thresholds on")
    arguments = parser.parse_args()
    read_numbered_photo = partial(read_photo, arguments.assets_file, arguments.weights_file)
    with ProcessPoolExecutor(arguments.workers) as executor:
        results = list(executor.map(read_numbered_photo, range(arguments.photo_count)))
    if arguments.results_file:
        arguments.results_file.write_bytes(pickle.dumps(results))
    print(summarize_results(results))


if __name__ == "__main__":
    main()
