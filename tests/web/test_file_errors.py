"""A failed file operation gives a clear error and leaves no partial file."""

import errno
import io
import os
from pathlib import Path

import pytest

from scorepad import paths
from scorepad.storage import keys
from tests.helpers.factories import get_page_text

SHEET = (paths.SEEDS_DIRECTORY / "sheet.csv").read_bytes()


def fail_writes(monkeypatch, error_number):
    """Make each write store one byte and then fail."""

    def write_partially(path, *_, **__):
        with path.open("wb") as file:
            file.write(b"x")
        raise OSError(error_number, os.strerror(error_number), str(path))

    monkeypatch.setattr(Path, "write_bytes", write_partially)
    monkeypatch.setattr(Path, "write_text", write_partially)


@pytest.mark.parametrize(
    ("error_number", "cause"),
    [
        (errno.ENOSPC, "disk is full"),
        (errno.EDQUOT, "disk is full"),
        (errno.EROFS, os.strerror(errno.EROFS)),
    ],
)
def test_a_failed_upload_names_the_cause(
    admin_client, data_directory, monkeypatch, error_number, cause
):
    fail_writes(monkeypatch, error_number)
    response = admin_client.submit("/import", {"file": (io.BytesIO(SHEET), "games.csv")})
    assert (response.status_code, cause in get_page_text(response)) == (503, True)
    assert str(data_directory) not in response.text
    assert list((data_directory / "uploads").iterdir()) == []


def test_a_full_disk_leaves_the_house_key_unchanged(
    app, anonymous_client, data_directory, monkeypatch
):
    app.config["HOUSE_KEY"] = None
    key = keys.get_house_key(data_directory)
    anonymous_client.get(f"/house?key={key}", follow_redirects=True)
    fail_writes(monkeypatch, errno.ENOSPC)
    response = anonymous_client.submit("/house")
    assert (response.status_code, "disk is full" in get_page_text(response)) == (503, True)
    assert (keys.get_house_key(data_directory), anonymous_client.get("/").status_code) == (key, 200)
    assert [path.name for path in data_directory.glob("house.key*")] == ["house.key"]
