"""The cards in a photo, as JSON. It needs no key, and the photo exists only in memory."""

from typing import Any

import numpy as np
from flask import Blueprint, abort, current_app, request

from scorepad.spades.errors import InputError
from scorepad.vision import Recognition, recognize_cards
from scorepad.vision.labels import CARDS
from scorepad.web.access import Role, require_role
from scorepad.web.errors import render_error
from scorepad.web.simulation_limiter import acquire_simulation_slot

RECOGNITION_PATH = "/api/recognize"
MAX_PHOTO_BYTES = 16_000_000
MAX_RGBA_WIDTH = 4096
RGBA_CHANNEL_COUNT = 4
DEFAULT_CARD_COUNT = 13

blueprint = Blueprint("recognition", __name__)


@blueprint.post(RECOGNITION_PATH)
@require_role(Role.ANONYMOUS, csrf=False, max_bytes=MAX_PHOTO_BYTES)
def recognize_photo() -> dict[str, Any]:
    """The body is a JPEG or PNG or, with the `width` parameter, decoded RGBA pixels."""
    count = _parse_integer("count", len(CARDS)) if "count" in request.args else DEFAULT_CARD_COUNT
    recognize = _recognize_rgba if "width" in request.args else _recognize_encoded
    cards = recognize(request.get_data(), count).cards
    return {
        "cards": [card.card for card in cards],
        "uncertain": [card.card for card in cards if card.is_uncertain],
        "alternatives": {card.card: card.alternatives for card in cards},
    }


def _recognize_encoded(data: bytes, count: int) -> Recognition:
    if current_app.config["STANDALONE"]:
        abort(415, "The standalone edition has no image decoder. Send RGBA pixels with width.")
    from scorepad.vision import decoding  # imports Pillow

    try:
        decoding.open_image(data).close()  # checks the limits without waiting for the slot
        with acquire_simulation_slot():
            return recognize_cards(decoding.decode_image(data), count)
    except decoding.ImageTooLargeError as error:
        abort(current_app.make_response(render_error(413, str(error), "too-many-pixels")))
    except decoding.InvalidImageError as error:
        raise InputError(str(error), code="invalid-image") from error


def _recognize_rgba(data: bytes, count: int) -> Recognition:
    width = _parse_integer("width", MAX_RGBA_WIDTH)
    row_size = width * RGBA_CHANNEL_COUNT
    if not data or len(data) % row_size:
        message = f"Body length must be a positive multiple of {row_size}, got {len(data)}."
        raise InputError(message, code="invalid-image", field="width")
    pixels = np.frombuffer(data, np.uint8).reshape(-1, width, RGBA_CHANNEL_COUNT)
    with acquire_simulation_slot():
        return recognize_cards(pixels[..., :3], count)


def _parse_integer(name: str, maximum: int) -> int:
    value = request.args.get(name, 0, type=int)
    if not 1 <= value <= maximum:
        message = f"{name} must be an integer from 1 to {maximum}."
        raise InputError(message, code="out-of-range", field=name)
    return value
