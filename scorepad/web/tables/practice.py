"""The practice table, which is stored in a signed cookie so that the server keeps nothing."""

import time
from dataclasses import replace

from flask import current_app

from scorepad.play.format1_practice import Format1Practice, migrate_practice
from scorepad.play.session import TableSession
from scorepad.play.table import Table
from scorepad.spades.errors import GameValidationError
from scorepad.web.signed_cookie import SignedCookie

USER_SEAT = 0
# The endpoint is part of the cookie's name and signature, so it must not change.
COOKIE = SignedCookie("practice.table")


def start_practice(table: Table) -> TableSession:
    return TableSession.start(table, time.time(), _get_secret())


def load_practice() -> TableSession | None:
    """Return the cookie's table, or None if there is none or its moves do not match its deal."""
    try:
        if table := COOKIE.load(Table):
            return TableSession(table, _get_secret())
        if practice := COOKIE.load(Format1Practice):
            session = migrate_practice(practice, _get_secret(), time.time())
            save_practice(session)
            return session
    except GameValidationError:
        pass
    return None


def save_practice(session: TableSession) -> None:
    """Set the cookie. To fit it, drop the oldest hands' moves; when none are left, end the game."""
    while not COOKIE.can_store(session.table) and len(session.table.logs) > 1:
        session.table = replace(session.table, logs=session.table.logs[1:])
    if not COOKIE.can_store(session.table):
        session.stop_game(time.time())
    COOKIE.save(session.table)


def _get_secret() -> bytes:
    return str(current_app.config["SECRET_KEY"]).encode()
