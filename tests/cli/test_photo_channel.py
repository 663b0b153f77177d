"""Photos on a real server: never in a temporary file, and bounded in memory."""

import json
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from scorepad.cli import photo_channel
from scorepad.web.views.recognition import MAX_PHOTO_BYTES
from tests.browser.chromium import Server
from tests.helpers.photos import FAN_CARDS, FAN_PHOTO

PATH = "/api/recognize"


@pytest.fixture
def connect(app, monkeypatch):
    """Return a function that opens a connection. Creating a temporary file fails the test."""
    temporary_files, server = [], Server(app)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda *_, **__: temporary_files.append(1))
    with ExitStack() as stack:
        yield lambda: stack.enter_context(
            closing(HTTPConnection("127.0.0.1", server.port, timeout=30))
        )
    server.stop()
    assert not temporary_files


def read_reply(connection):
    response = connection.getresponse()
    return response.status, json.load(response)


def wait_for_buffered_bytes(expected_count):
    deadline = time.monotonic() + 30
    while True:
        with photo_channel._open_buffers_lock:
            if sum(map(len, photo_channel._open_buffers)) == expected_count:
                return
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_photo_is_not_spooled(connect, is_chunked):
    body = FAN_PHOTO.read_bytes() + bytes(2_000_000)
    (connection := connect()).request("POST", PATH, iter([body]) if is_chunked else body)
    assert set(read_reply(connection)[1]["cards"]) == FAN_CARDS
    wait_for_buffered_bytes(0)


@pytest.mark.parametrize("headers", [{}, {"Expect": "100-continue"}])
def test_an_oversized_photo_is_rejected_before_its_upload(connect, headers):
    headers = headers | {"Content-Length": MAX_PHOTO_BYTES + 1}
    (connection := connect()).request("POST", PATH, headers=headers)
    status, reply = read_reply(connection)
    assert (status, reply["code"]) == (413, "too-large")


@pytest.mark.parametrize(
    ("is_chunked", "headers"), [(False, {}), (False, {"Connection": "close"}), (True, {})]
)
def test_a_client_that_uploads_an_oversized_photo_reads_the_error(connect, is_chunked, headers):
    body = bytes(MAX_PHOTO_BYTES + 1)
    (connection := connect()).request("POST", PATH, iter([body]) if is_chunked else body, headers)
    status, reply = read_reply(connection)
    assert (status, reply["code"]) == (413, "too-large")
    connection.request("GET", "/manifest.json")
    assert read_reply(connection)[0] == 200


def test_buffered_bytes_are_bounded_and_released_on_disconnect(connect, monkeypatch):
    monkeypatch.setattr(photo_channel, "MAX_BUFFERED_BYTES", 1000)
    (stalled := connect()).request("POST", PATH, bytes(900), {"Content-Length": 1000})
    wait_for_buffered_bytes(900)
    (connection := connect()).request("POST", f"{PATH}?width=10", bytes(400))
    status, reply = read_reply(connection)
    assert (status, reply["code"]) == (429, "too-many-requests")
    stalled.close()
    wait_for_buffered_bytes(0)
    (connection := connect()).request("POST", f"{PATH}?width=10", bytes(400))
    assert read_reply(connection)[0] == 200
