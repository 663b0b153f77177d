"""Uploads that the server spools to a temporary file before the app sees them."""

import errno
import io
import os
import tempfile
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.browser.chromium import Server
from tests.helpers.factories import HOUSE_KEY


class FullDiskFile(io.BytesIO):
    def write(self, content):
        if self.tell() + len(content) > 1_000_000:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return super().write(content)


@pytest.fixture
def connection(app):
    server = Server(app)
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=10)) as connection:
        yield connection
    server.stop()


def test_a_large_upload_to_a_full_disk_gets_a_response_with_the_cause(connection, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda *_, **__: FullDiskFile())
    connection.request(
        "POST", "/import", b"x" * 5_000_000, {"Authorization": f"Bearer {HOUSE_KEY}"}
    )
    response = connection.getresponse()
    assert response.status == 503
    assert os.strerror(errno.ENOSPC) in response.read().decode()
