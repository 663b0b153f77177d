"""The part of the app that both editions share: everything but the views."""

import hashlib
import logging
import mimetypes
import os
from datetime import timedelta
from pathlib import Path
from typing import Any

from flask import Flask
from flask_wtf import CSRFProtect

from scorepad import paths
from scorepad.storage import keys
from scorepad.web import access, db, errors, security, submissions, templating

MAX_REQUEST_BYTES = 1_000_000
ONE_YEAR = timedelta(days=365)


def create_base_app(data_directory: Path | None = None, **config: Any) -> Flask:
    """Return an app with no blueprints. Raises DatabaseFileError for an unusable database."""
    data_directory = data_directory or paths.get_data_directory()
    app = Flask(
        "scorepad",
        root_path=str(paths.ROOT_DIRECTORY),
        instance_path=str(data_directory),
        static_url_path=f"/static/{_compute_static_hash(paths.ROOT_DIRECTORY / 'static')}",
    )
    db.init_app(app, data_directory)
    secret = keys.get_cookie_secret(data_directory)
    app.config.update(
        SECRET_KEY=secret,
        HOUSE_KEY=os.environ.get("SCOREPAD_KEY"),
        REACHABLE_URL=None,  # this server's URL for other devices; set by `scorepad serve`
        STANDALONE=False,  # true in the browser, where one user has one device
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        PERMANENT_SESSION_LIFETIME=ONE_YEAR,
        # All ports of a host share cookies, so each data directory needs its own cookie name.
        SESSION_COOKIE_NAME=f"scorepad-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        SEND_FILE_MAX_AGE_DEFAULT=ONE_YEAR,
        WTF_CSRF_CHECK_DEFAULT=False,  # `access` checks the token after the key
        WTF_CSRF_TIME_LIMIT=None,  # the default of one hour expires during a game
    )
    app.config.update(config)
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    _register_mime_types()

    templating.init_app(app)
    CSRFProtect(app)
    access.init_app(app)
    submissions.init_app(app)  # after `access`, so that a duplicate is authorized too
    errors.init_app(app)
    app.after_request(security.add_security_headers)
    logging.getLogger("werkzeug").addFilter(security.redact_query_strings)
    return app


def _compute_static_hash(static_directory: Path) -> str:
    """Return a hash of all static files. It is in their URLs, so browsers can cache them."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, static_directory.rglob("*"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]


def _register_mime_types() -> None:
    """Override the host's MIME types with Python's built-in table.

    Werkzeug calls `mimetypes`, which on Windows reads the registry. There `.js` can be
    `text/plain`, and browsers do not run a module or a service worker of that type.
    """
    for extension, mime_type in mimetypes.MimeTypes().types_map[True].items():
        mimetypes.add_type(mime_type, extension)
