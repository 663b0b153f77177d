"""Render the photos in tests/vision/photos, with the public-domain deck."""

import argparse
import json
from pathlib import Path

import numpy as np
from PIL import Image

from scorepad.vision.labels import CARDS
from scorepad.vision.training.assets import Assets, Pixels, load_assets
from scorepad.vision.training.backgrounds import render_background
from scorepad.vision.training.camera import apply_camera
from scorepad.vision.training.faces import describe_deck, render_face
from scorepad.vision.training.scenes import Scene, render_hand

PHOTO_SIZE = (960, 720)
HANDS = {
    "fan.jpg": (3, "AS KS 9S 4S QH TH 6H JC 8C 3C 7D 5D 2D"),
    "table.jpg": (4, "QS 6S 9H AH KC TD JD"),
}
"""Each photo's seed and cards."""
NO_CARDS_SEED = 2


def render_fixture(assets: Assets, seed: int, cards: list[str]) -> Scene:
    rng = np.random.default_rng(seed)
    design = describe_deck(assets.decks[0])
    faces = [render_face(rng, assets, design, CARDS.index(card)) for card in cards]
    return render_hand(rng, assets, design, faces, PHOTO_SIZE, is_cropped=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets_file", type=Path)
    parser.add_argument("output_directory", type=Path)
    arguments = parser.parse_args()
    assets = load_assets(arguments.assets_file)
    rng = np.random.default_rng(NO_CARDS_SEED)
    photos: list[tuple[str, list[str], Pixels]] = [
        ("no-cards.jpg", [], apply_camera(rng, render_background(rng, assets, *PHOTO_SIZE), 40))
    ]
    for name, (seed, hand) in HANDS.items():
        photos.append((name, hand.split(), render_fixture(assets, seed, hand.split()).pixels))
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    for name, _, pixels in photos:
        Image.fromarray(pixels).save(arguments.output_directory / name, quality=75)
    lines = ",\n".join(json.dumps({"file": name, "cards": cards}) for name, cards, _ in photos)
    (arguments.output_directory / "labels.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
