"""Duplicate detection for forms: a submission runs once, and a duplicate gets the same redirect.

On a double tap the browser cancels the first request, which the server processes all the same,
and sends an identical one. Only a redirect is recorded: it is how a form reports success. After
any other response, such as an error or a download, the same submission runs again.
"""

import hashlib
import secrets
import threading
import time
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from flask import Flask, Response, abort, current_app, g, request, session

MAX_SUBMISSIONS = 256
RETENTION_SECONDS = 600


@dataclass(frozen=True)
class Redirect:
    """A successful submission's response, with what it changed in the session."""

    status_code: int
    headers: list[tuple[str, str]]
    body: bytes
    session_changes: dict[str, Any]
    recorded_at: float = field(default_factory=time.monotonic)


class SubmissionLog:
    """The submissions in progress and the recent redirects, by request digest. Thread-safe."""

    def __init__(self) -> None:
        self._condition = threading.Condition()
        self._redirects: dict[bytes, Redirect] = {}
        self._duplicate_counts: dict[bytes, int] = {}  # one item per submission in progress

    def acquire(self, digest: bytes) -> Redirect | None:
        """Return the recorded redirect, or None if the caller must run the view and `release`.

        Block while an identical submission is in progress. Raise Conflict if a later duplicate
        arrives meanwhile: the browser has canceled this one, which must not occupy a thread.
        """
        with self._condition:
            while digest in self._duplicate_counts:
                self._wait_for_release(digest)
            redirect = self._redirects.get(digest)
            if redirect and time.monotonic() - redirect.recorded_at < RETENTION_SECONDS:
                return redirect
            self._duplicate_counts[digest] = 0
            return None

    def release(self, digest: bytes, redirect: Redirect | None) -> None:
        """End the submission, and record its `redirect` if it succeeded."""
        with self._condition:
            del self._duplicate_counts[digest]
            self._redirects.pop(digest, None)
            if redirect:
                self._redirects[digest] = redirect
            if len(self._redirects) > MAX_SUBMISSIONS:
                del self._redirects[next(iter(self._redirects))]
            self._condition.notify_all()

    def _wait_for_release(self, digest: bytes) -> None:
        counts = self._duplicate_counts
        counts[digest] = position = counts[digest] + 1
        self._condition.notify_all()
        self._condition.wait_for(lambda: counts.get(digest) != position)
        if counts.get(digest, 0) > position:
            abort(409, "This form was sent already, and Scorepad is still working on it.")


def init_app(app: Flask) -> None:
    app.extensions["submissions"] = SubmissionLog()
    app.before_request(_replay_duplicate)
    app.after_request(_record_redirect)
    app.teardown_request(_release_submission)


def generate_submission_id() -> str:
    return secrets.token_urlsafe(9)


def _replay_duplicate() -> Response | None:
    """Return the recorded response for a duplicate, or None to let the view run."""
    if request.path.startswith("/api/"):  # parsing a form would consume the body, or spool it
        return None
    if request.method != "POST" or not g.get("csrf_valid") or "submission_id" not in request.form:
        return None
    digest = _compute_request_digest()
    if redirect := current_app.extensions["submissions"].acquire(digest):
        session.update(deepcopy(redirect.session_changes))
        return Response(redirect.body, redirect.status_code, redirect.headers)
    g.submission_digest, g.initial_session = digest, deepcopy(dict(session))
    return None


def _record_redirect(response: Response) -> Response:
    if "submission_digest" in g and response.status_code in (302, 303):
        changes = {
            name: deepcopy(value)
            for name, value in session.items()
            if value != g.initial_session.get(name)
        }
        g.submission_redirect = Redirect(
            response.status_code, list(response.headers), response.get_data(), changes
        )
    return response


def _release_submission(_: BaseException | None) -> None:
    """Run at teardown, so that an unhandled exception also unblocks the duplicates."""
    if digest := g.pop("submission_digest", None):
        current_app.extensions["submissions"].release(digest, g.get("submission_redirect"))


def _compute_request_digest() -> bytes:
    """Return a hash of the session's identity and the request's URL, fields and files."""
    fields = list(request.form.items(multi=True))
    digest = hashlib.sha256(repr((session.get("csrf_token"), request.full_path, fields)).encode())
    for _, file in request.files.items(multi=True):
        while chunk := file.read(1 << 16):
            digest.update(chunk)
        file.seek(0)
    return digest.digest()
