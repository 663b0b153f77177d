"""The rendered test photos."""

import json
from pathlib import Path

PHOTO_DIRECTORY = Path(__file__).parents[1] / "vision" / "photos"
FAN_PHOTO = PHOTO_DIRECTORY / "fan.jpg"
NO_CARDS_PHOTO = PHOTO_DIRECTORY / "no-cards.jpg"
FAN_CARDS = next(
    set(label["cards"])
    for label in json.loads((PHOTO_DIRECTORY / "labels.json").read_text())
    if label["file"] == FAN_PHOTO.name
)
