"""Security headers and log redaction, which keep keys, cards and games private."""

import logging
import re

from flask import Response, request

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
QUERY_PATTERN = re.compile(r"\?.*")


def add_security_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.endpoint == "static" and response.mimetype in ("text/css", "text/javascript"):
        return _minimize_headers(response)
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    # Not "no-referrer": over https, the CSRF check needs the same-origin referrer.
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "no-cache, private")
    return response


def redact_query_strings(record: logging.LogRecord) -> bool:
    """Remove query strings, which can contain a key or cards, from the log of `flask run`."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            QUERY_PATTERN.sub("", argument) if isinstance(argument, str) else argument
            for argument in record.args
        )
    return True


def _minimize_headers(response: Response) -> Response:
    """Return a script or stylesheet without the headers that it does not need.

    The page's policies apply to it, and its URL has a hash, so it is never revalidated. Over
    HTTP/1.1 these headers would be a sixth of the scorepad's first load.
    """
    for name in ("Accept-Ranges", "Content-Disposition", "ETag", "Expires", "Last-Modified"):
        response.headers.remove(name)
    response.cache_control.immutable = True
    return response
