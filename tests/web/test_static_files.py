"""Static files have the correct MIME type on every host."""

import mimetypes

import pytest
from flask import url_for

from scorepad.web.app import create_app

EXPECTED_TYPES = {
    "js/site.js": "text/javascript",
    "css/style.css": "text/css",
    "icons/icon.svg": "image/svg+xml",
    "icons/icon-192.png": "image/png",
}
RELEASED_STATIC_URL_PATH = "/static/30995532"  # of release 0.1.0


@pytest.fixture
def misconfigured_app(data_directory, monkeypatch):
    """An app on a host that maps every extension to text/plain, as a Windows registry can."""
    mimetypes.init()
    for extension in (".js", ".css", ".svg", ".png"):
        monkeypatch.setitem(mimetypes.types_map, extension, "text/plain")
    return create_app(data_directory)


@pytest.mark.parametrize(("filename", "expected"), EXPECTED_TYPES.items())
def test_mime_type_is_independent_of_the_host(misconfigured_app, filename, expected):
    with misconfigured_app.test_request_context():
        url = url_for("static", filename=filename)
    with misconfigured_app.test_client().get(url) as response:
        assert response.mimetype == expected


def test_service_worker_is_served_as_javascript(misconfigured_app):
    with misconfigured_app.test_client().get("/worker.js") as response:
        assert response.mimetype == "text/javascript"


def test_urls_that_were_cached_with_the_wrong_type_are_not_reused(app):
    assert app.static_url_path != RELEASED_STATIC_URL_PATH
