"""Error handlers. Each responds with a page, or with JSON for an API client."""

import errno
import sqlite3

from flask import Flask, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from scorepad.spades.errors import InputError
from scorepad.storage import backups
from scorepad.storage.database_file import is_corruption
from scorepad.storage.entries import ConflictError
from scorepad.storage.events import EventNotFoundError
from scorepad.storage.games import GameNotFoundError
from scorepad.web.access import Role, get_role
from scorepad.web.db import get_data_directory


def init_app(app: Flask) -> None:
    app.register_error_handler(InputError, _handle_input_error)
    app.register_error_handler(GameNotFoundError, _handle_missing_game)
    app.register_error_handler(EventNotFoundError, _handle_missing_event)
    app.register_error_handler(CSRFError, _handle_csrf_error)
    app.register_error_handler(401, _handle_unauthorized)
    app.register_error_handler(413, _handle_too_large)
    app.register_error_handler(HTTPException, _handle_http_error)
    app.register_error_handler(sqlite3.DatabaseError, _handle_database_error)
    app.register_error_handler(OSError, _handle_file_error)


def render_error(status: int, message: str, code: str, field: str = "") -> ResponseReturnValue:
    """Return an error response in the format that the client accepts."""
    if _accepts_json():
        return {"error": message, "code": code, "field": field or None}, status
    game_id = (request.view_args or {}).get("game_id") if status != 404 else None
    return render_template("error.html", message=message, code=code, game_id=game_id), status


def _handle_input_error(error: InputError) -> ResponseReturnValue:
    status = 409 if isinstance(error, ConflictError) else 400
    return render_error(status, str(error), error.code, error.field)


def _handle_missing_game(_: Exception) -> ResponseReturnValue:
    return render_error(404, "There is no such game. It may have been deleted.", "not-found")


def _handle_missing_event(_: Exception) -> ResponseReturnValue:
    return render_error(404, "There is no such event.", "not-found")


def _handle_csrf_error(_: Exception) -> ResponseReturnValue:
    message = "This page is out of date. Go back, reload it and try again."
    return render_error(400, message, "invalid-csrf-token")


def _handle_unauthorized(_: Exception) -> ResponseReturnValue:
    if _accepts_json():
        message = "Missing or invalid bearer key in the Authorization header."
        result = render_error(401, message, "unauthorized")
    else:
        result = render_template("login.html", login_url=_get_login_url()), 401
    response = current_app.make_response(result)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _get_login_url() -> str:
    """Return the URL to which the login form sends its key. It must accept GET."""
    if request.method == "GET":
        return request.script_root + request.path
    game_id = (request.view_args or {}).get("game_id")
    return url_for("game.show_game", game_id=game_id) if game_id else url_for("home.show_home")


def _handle_too_large(_: Exception) -> ResponseReturnValue:
    megabytes = (request.max_content_length or 0) / 1_000_000
    return render_error(413, f"That is too large. The limit here is {megabytes:g} MB.", "too-large")


def _handle_http_error(error: HTTPException) -> ResponseReturnValue:
    code = error.name.lower().replace(" ", "-")
    result = render_error(error.code or 500, error.description or "", code)
    response = current_app.make_response(result)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


def _handle_database_error(error: sqlite3.DatabaseError) -> ResponseReturnValue:
    if is_corruption(error):
        advice = backups.describe_recovery(get_data_directory())
        current_app.logger.error("The database is damaged (%s). %s", error, advice)
        if get_role() < Role.ADMIN:  # the advice contains file paths
            advice = "Ask whoever runs Scorepad to restore a backup."
        message = f"The database is damaged. Nothing was changed. {advice}"
        return render_error(503, message, "database-damaged")
    current_app.logger.error("Database error: %s", error)
    return render_error(503, f"Database error: {error}. No changes were saved.", "database-error")


def _handle_file_error(error: OSError) -> ResponseReturnValue:
    """Return a 503 that names the operating system's error, and no file path."""
    if error.errno is None:
        raise error  # a programming error, such as Jinja's TemplateNotFound
    current_app.logger.error("File operation failed: %s", error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        message = "The computer’s disk is full. Nothing was changed. Free some space and try again."
        return render_error(503, message, "disk-full")
    return render_error(503, f"File error: {error.strerror}. No changes were saved.", "file-error")


def _accepts_json() -> bool:
    return request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json"
