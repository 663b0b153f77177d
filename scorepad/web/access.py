"""Authorization. There are no accounts: a client's role follows from the keys that it has."""

import hmac
import re
import secrets
import time
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from flask import Flask, Request, abort, current_app, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from itsdangerous import BadSignature

from scorepad.storage import card_tables, events, keys, nights, series
from scorepad.web import event_keys
from scorepad.web.db import get_data_directory, get_db

MAX_SESSION_KEYS = 40  # about 1 KB of cookie
INVITATION_ENDPOINTS = ("game.show_game", "game.show_large_view")
KEY_PARAMETER = re.compile(r"\bkey=([\w%+~.-]*[\w~])")


class Role(IntEnum):
    """Each role includes the lower ones.

    WATCHER and SCORER apply to the games that a key opens. Only the group key makes a WATCHER of
    the whole app.
    """

    ANONYMOUS = 0
    WATCHER = 1
    SCORER = 2
    ADMIN = 3


class AccessPolicy(NamedTuple):
    min_role: Role = Role.ADMIN
    csrf: bool = True
    max_bytes: int | None = None


class _Resource(NamedTuple):
    """What a request is about. With neither id, it is the whole app."""

    game_id: str | None = None
    event_id: str | None = None
    table: int | None = None


class _SessionInterface(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """Return the cookie's session, or an empty one if the cookie is invalid or expired.

        Unlike Flask, accept a timestamp in the future: the clock of a computer with no battery
        goes back after a power cut.
        """
        if (serializer := self.get_signing_serializer(app)) is None:
            return None
        cookie = request.cookies.get(self.get_cookie_name(app), "")
        try:
            values, signed_at = serializer.loads(cookie, return_timestamp=True)
        except BadSignature:
            return self.session_class()
        is_expired = (signed_at + app.permanent_session_lifetime).timestamp() < time.time()
        return self.session_class(None if is_expired else values)


def init_app(app: Flask) -> None:
    app.session_interface = _SessionInterface()
    app.before_request(_authorize_request)


def require_role[View: Callable[..., Any]](
    min_role: Role, *, csrf: bool = True, max_bytes: int | None = None
) -> Callable[[View], View]:
    """Return a decorator that sets a view's access policy. An undecorated view requires ADMIN.

    The view's `game_id`, `event_id` and `table` arguments select the keys that are accepted. Only a
    view without side effects may disable `csrf`.
    """

    def decorate(view: View) -> View:
        view.access_policy = AccessPolicy(min_role, csrf, max_bytes)  # type: ignore[attr-defined]
        return view

    return decorate


def get_role(game_id: str | None = None) -> Role:
    """Return the client's role for `game_id` or, without one, for the whole app."""
    return _resolve_role(_get_client_fingerprints(), _Resource(game_id))


def find_current_game(game_id: str) -> str:
    """Return the current game of `game_id`'s night if the client may open it, else `game_id`."""
    current_id = nights.find_current_game(get_db(), game_id)
    return current_id if current_id == game_id or get_role(current_id) else game_id


def has_key(key: str) -> bool:
    """Return whether the client presents `key`, as its bearer key or in its session."""
    return _compute_fingerprint(key) in _get_client_fingerprints()


def get_house_key() -> str:
    return current_app.config["HOUSE_KEY"] or keys.get_house_key(get_data_directory())


def remember_key(key: str) -> None:
    """Add the fingerprint of `key` to the session, so that replacing the key revokes access.

    The oldest fingerprints above MAX_SESSION_KEYS are evicted, except that of the house key.
    """
    fingerprint, house_fingerprint = (
        _compute_fingerprint(key),
        _compute_fingerprint(get_house_key()),
    )
    others = [other for other in session.get("keys", []) if other != fingerprint]
    retained = [house_fingerprint] if house_fingerprint in others[:-MAX_SESSION_KEYS] else []
    session["keys"] = [*retained, *others[-MAX_SESSION_KEYS:], fingerprint]
    session.permanent = True


def reserve_next_house_key() -> None:
    """Give this session, in advance, the key that its `rotate_house_key` will install.

    The session then keeps its role even if the response to the rotation never arrives. Each
    session reserves a different key, so a rotation still invalidates all other sessions.
    """
    remember_key(get_house_key())  # it may be the key that the previous nonce stands for
    session["next_key_nonce"] = secrets.token_hex(12)


def rotate_house_key() -> None:
    """Replace the house key with this session's reserved key, or else with a random one."""
    keys.replace_house_key(get_data_directory(), _get_reserved_key())
    reserve_next_house_key()


def _get_reserved_key() -> str | None:
    nonce = session.get("next_key_nonce")
    return keys.derive_key(current_app.config["SECRET_KEY"], nonce) if nonce else None


def _get_client_fingerprints() -> list[str]:
    """Return the fingerprint of the bearer key, or else of the session's and reserved keys."""
    if (bearer_key := _get_bearer_key()) is not None:
        return [_compute_fingerprint(bearer_key)]
    reserved_key = _get_reserved_key()
    return [
        *session.get("keys", []),
        *([_compute_fingerprint(reserved_key)] if reserved_key else []),
    ]


def _authorize_request() -> ResponseReturnValue | None:
    if request.endpoint in (None, "static"):
        return None
    policy: AccessPolicy = getattr(
        current_app.view_functions[request.endpoint], "access_policy", AccessPolicy()
    )
    resource = _Resource._make(map((request.view_args or {}).get, _Resource._fields))
    if "key" in request.args and request.method == "GET":
        return _log_in(request.args["key"], policy, resource)
    if policy.min_role and (
        (role := _resolve_role(_get_client_fingerprints(), resource)) < policy.min_role
    ):
        if role and request.endpoint == "home.show_home":
            return redirect(url_for("history.list_games"))
        if role:
            abort(403, "Your link does not allow that. Ask whoever set up the game.")
        abort(401)
    request.max_content_length = policy.max_bytes
    # Another site can make a browser send our cookie, but not an Authorization header.
    if _get_bearer_key() is not None:
        g.csrf_valid = True
    elif policy.csrf:
        current_app.extensions["csrf"].protect()
    return None


def _log_in(text: str, policy: AccessPolicy, resource: _Resource) -> ResponseReturnValue:
    """Store the key in `text`, which is a key or a pasted link, and redirect to a URL without it.

    Another game's key redirects to that game. An invitation opens its night's current game.
    """
    key = _parse_key(text)
    if _resolve_role([_compute_fingerprint(key)], resource):
        remember_key(key)
        if resource.game_id and request.endpoint in INVITATION_ENDPOINTS:
            return redirect(url_for(request.endpoint, game_id=find_current_game(resource.game_id)))
    elif not request.path.startswith("/api/") and (
        other_id := series.find_game_by_key(get_db(), key)
    ):
        remember_key(key)
        return redirect(url_for("game.show_game", game_id=find_current_game(other_id)))
    elif _resolve_role(_get_client_fingerprints(), resource) < policy.min_role:
        abort(401)
    return redirect(request.script_root + request.path)


def _parse_key(text: str) -> str:
    """Return the `key` parameter if `text` contains a link, else `text` without its padding."""
    if _compute_fingerprint(text) == _compute_fingerprint(get_house_key()):
        return text  # SCOREPAD_KEY may contain any characters
    match = KEY_PARAMETER.search(text)
    return unquote_plus(match[1]) if match else text.strip()


def _resolve_role(fingerprints: list[str], resource: _Resource) -> Role:
    if current_app.config["STANDALONE"]:
        return Role.ADMIN  # only the device's own browser can reach the app
    grants = _iter_grants(resource) if fingerprints else ()
    return next(
        (role for key, role in grants if _compute_fingerprint(key) in fingerprints), Role.ANONYMOUS
    )


def _iter_grants(resource: _Resource) -> Iterator[tuple[str, Role]]:
    """Yield each key that opens `resource` with its role, highest role first."""
    yield get_house_key(), Role.ADMIN
    db, (game_id, event_id, table) = get_db(), resource
    game_keys = series.list_game_keys(db, game_id) if game_id else []
    yield from ((game_key.score, Role.SCORER) for game_key in game_keys)
    if game_id:
        record = events.find_game_event(db, game_id)
    else:
        record = events.find_event(db, event_id) if event_id else None
    if record:
        yield from (
            (key, Role.SCORER) for key in event_keys.iter_score_keys(record, game_id, table)
        )
    yield from ((game_key.watch, Role.WATCHER) for game_key in game_keys)
    if game_id:
        yield from ((key, Role.WATCHER) for key in card_tables.get_seat_keys(db, game_id).values())
    if group_key := keys.find_group_key(get_data_directory()):
        yield group_key, Role.WATCHER
    if record:
        yield from ((key, Role.WATCHER) for key in event_keys.iter_watch_keys(record, game_id))


def _get_bearer_key() -> str | None:
    authorization = request.authorization
    if authorization and authorization.type == "bearer":
        return authorization.token or None
    return None


def _compute_fingerprint(key: str) -> str:
    """Return an HMAC of `key`, which is safe in a readable cookie and in a timed comparison."""
    secret = current_app.config["SECRET_KEY"].encode()
    return hmac.digest(secret, keys.normalize_key(key).encode(), "sha256")[:12].hex()
