"""POST /api/recognize."""

import io

import pytest
from PIL import Image

from scorepad.web.views.recognition import MAX_PHOTO_BYTES
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.photos import FAN_CARDS, FAN_PHOTO, NO_CARDS_PHOTO
from tests.web.test_simulation_limiter import fill_queue


def post_photo(client, data, query="", **options):
    return client.post(f"/api/recognize?{query}", data=data, **options)


def encode_blank_png(width, height):
    Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_a_photo_gives_its_cards_and_no_file_changes(anonymous_client, data_directory):
    def read_files():
        return {path: path.read_bytes() for path in data_directory.rglob("*") if path.is_file()}

    expected_files = read_files()
    reply = post_photo(anonymous_client, FAN_PHOTO.read_bytes()).json
    assert set(reply["cards"]) == reply["alternatives"].keys() == FAN_CARDS
    assert set(reply["uncertain"]) <= FAN_CARDS
    assert all(cards and FAN_CARDS.isdisjoint(cards) for cards in reply["alternatives"].values())
    assert read_files() == expected_files


def test_count_bounds_the_reply_whatever_the_content_type(anonymous_client):
    headers = {
        "Authorization": f"Bearer {HOUSE_KEY}",
        "Content-Type": "application/x-www-form-urlencoded",  # the default of curl
    }
    reply = post_photo(anonymous_client, FAN_PHOTO.read_bytes(), "count=5", headers=headers).json
    assert len(reply["cards"]) == 5


def test_a_photo_without_cards_gives_empty_lists(anonymous_client):
    reply = post_photo(anonymous_client, NO_CARDS_PHOTO.read_bytes()).json
    assert reply == {"cards": [], "uncertain": [], "alternatives": {}}


def test_the_standalone_edition_takes_only_decoded_pixels(app, anonymous_client):
    app.config["STANDALONE"] = True
    image = Image.open(FAN_PHOTO).convert("RGBA")
    reply = post_photo(anonymous_client, image.tobytes(), f"width={image.width}").json
    assert set(reply["cards"]) == FAN_CARDS
    assert post_photo(anonymous_client, FAN_PHOTO.read_bytes()).status_code == 415


def test_invalid_requests_are_rejected_without_waiting_for_the_slot(anonymous_client):
    photo = FAN_PHOTO.read_bytes()
    cases = [
        (photo, "count=0", 400, "out-of-range", "count"),
        (photo, "count=53", 400, "out-of-range", "count"),
        (photo, "count=many", 400, "out-of-range", "count"),
        (b"", "", 400, "invalid-image", None),
        (b"GIF89a", "", 400, "invalid-image", None),
        (b"", "width=2", 400, "invalid-image", "width"),
        (bytes(12), "width=2", 400, "invalid-image", "width"),
        (bytes(12), "width=-3", 400, "out-of-range", "width"),
        (bytes(MAX_PHOTO_BYTES + 1), "", 413, "too-large", None),
        (encode_blank_png(4001, 4000), "", 413, "too-many-pixels", None),
        (photo, "", 429, "too-many-requests", None),
        (bytes(8), "width=2", 429, "too-many-requests", None),
    ]
    with fill_queue():
        for data, query, *expected in cases:
            response = post_photo(anonymous_client, data, query)
            assert [response.status_code, response.json["code"], response.json["field"]] == expected


def test_a_truncated_photo_is_rejected(anonymous_client):
    response = post_photo(anonymous_client, FAN_PHOTO.read_bytes()[:5000])
    assert (response.status_code, response.json["code"]) == (400, "invalid-image")


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 100_000), (4096, 1)])
def test_pixels_of_any_shape_are_accepted(anonymous_client, width, height):
    reply = post_photo(anonymous_client, bytes(4 * width * height), f"width={width}").json
    assert reply["cards"] == []
