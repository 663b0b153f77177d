"""The WSGI server of the standalone edition. The service worker calls it, a request at a time."""

import random
from collections.abc import Buffer, Iterable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import request, url_for
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.test import EnvironBuilder

from scorepad.standalone.app import Route, create_standalone_app
from scorepad.standalone.cookie_jar import CookieJar
from scorepad.standalone.deferred import ExtrasRequiredError
from scorepad.storage import games, keys
from scorepad.web import db

COOKIE_FILE_NAME = "cookies.json"
INJECTED_ERROR_KEY = "scorepad.injected_error"

type Headers = Iterable[tuple[str, str]]


class BridgeResponse(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Bridge:
    """The app at `base_url`, which ends with a slash, on the files in `data_directory`."""

    def __init__(self, base_url: str, data_directory: str, routes: list[Route]) -> None:
        self.base_url = base_url
        self.data_directory = Path(data_directory)
        self.app = create_standalone_app(self.data_directory, routes)
        self.app.before_request_funcs[None].insert(0, _raise_injected_error)
        self._cookie_jar = CookieJar(self.data_directory / COOKIE_FILE_NAME)

    def close(self) -> None:
        """Close the database, so that the data directory can be replaced."""
        with self.app.app_context():
            db.get_db().close()

    def reopen(self) -> None:
        """After `close` or a restored snapshot, migrate and use what the data directory holds."""
        random.seed()
        db.init_app(self.app, self.data_directory)
        self.app.secret_key = keys.get_cookie_secret(self.data_directory)
        self._cookie_jar = CookieJar(self.data_directory / COOKIE_FILE_NAME)

    def handle_request(
        self, method: str, url: str, headers: Headers = (), body: Buffer = b""
    ) -> BridgeResponse | None:
        """Return the app's response, or None if the request needs the extras."""
        try:
            response = self._call_app(method, url, headers, body)
        except ExtrasRequiredError:
            return None
        self._cookie_jar.update(response.headers.getlist("Set-Cookie"))
        return _convert_response(response)

    def render_error(self, url: str, headers: Headers, status: int, message: str) -> BridgeResponse:
        """Return the app's error page, or JSON, for a failure outside Python."""
        error = HTTPException(message)
        error.code = status
        return _convert_response(self._call_app("GET", url, headers, error=error))

    def render_startup_pages(self) -> list[tuple[str, BridgeResponse]]:
        """Return the URL and response of the home page and of the latest game in progress.

        A page that sets a cookie, as one with a flash message does, is not reusable and is omitted.
        """
        with self.app.test_request_context():
            urls = [self.base_url] + [
                self.base_url + url_for("game.show_game", game_id=game.id).removeprefix("/")
                for game in games.list_unfinished_games(db.get_db(), 1)
            ]
        responses = {url: self._call_app("GET", url) for url in urls}
        return [
            (url, _convert_response(response))
            for url, response in responses.items()
            if response.status_code == 200 and "Set-Cookie" not in response.headers
        ]

    def _call_app(
        self,
        method: str,
        url: str,
        headers: Headers = (),
        body: Buffer = b"",
        error: HTTPException | None = None,
    ) -> Response:
        url_parts = urlsplit(url)
        # Left percent-encoded, because url_for copies it into URLs as it is.
        base_path = urlsplit(self.base_url).path.removesuffix("/")
        cookie_header = ("Cookie", self._cookie_jar.get_header(url_parts.path))
        builder = EnvironBuilder(
            path=url_parts.path.removeprefix(base_path),
            base_url=self.base_url,
            query_string=url_parts.query,
            method=method,
            headers=[(name, value) for name, value in (*headers, cookie_header)],
            input_stream=BytesIO(body),
            environ_overrides={"SCRIPT_NAME": base_path, INJECTED_ERROR_KEY: error},
        )
        return Response.from_app(self.app, builder.get_environ(), buffered=True)


def _raise_injected_error() -> None:
    if error := request.environ.get(INJECTED_ERROR_KEY):
        raise error


def _convert_response(response: Response) -> BridgeResponse:
    headers = [(name, value) for name, value in response.headers if name != "Set-Cookie"]
    return BridgeResponse(response.status_code, headers, response.get_data())
