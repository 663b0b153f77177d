"""The scorepad: its page, the state that it polls, its score table and the entries it sends."""

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.spades.errors import InputError
from scorepad.storage import card_tables, entries, games
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.presenters.game_state import build_game_state, get_static_hash
from scorepad.web.presenters.score_table import TableKey, build_score_table

blueprint = Blueprint("game", __name__, url_prefix="/games/<game_id>")

MAX_ENTRIES_PER_REQUEST = 20


@blueprint.get("")
@require_role(Role.WATCHER)
def show_game(game_id: str) -> ResponseReturnValue:
    if card_tables.has_table_in_play(get_db(), game_id):
        return redirect(url_for("tables.show_table", game_id=game_id))
    return _render_page(game_id, "scoring" if get_role(game_id) >= Role.SCORER else "watching")


@blueprint.get("/large")
@require_role(Role.WATCHER)
def show_large_view(game_id: str) -> str:
    return _render_page(game_id, "large")


@blueprint.get("/sheet")
@require_role(Role.WATCHER)
def show_sheet(game_id: str) -> ResponseReturnValue:
    return redirect(url_for("recap.show_recap", game_id=game_id, _anchor="sheet"))


@blueprint.get("/state")
@require_role(Role.WATCHER)
def get_state(game_id: str) -> ResponseReturnValue:
    """Return the state, or 204 if `version` is current. A stream would hold a thread per client."""
    _reject_outdated_page()
    if request.args.get("version") == str(games.get_version(get_db(), game_id)):
        return "", 204
    return {"gameState": build_game_state(games.load_game(get_db(), game_id))}


@blueprint.get("/score-table/<table_hash>")
@require_role(Role.WATCHER)
def get_score_table(game_id: str, table_hash: str) -> Response:
    """Return the table for the game's rules, or for its current hand's adjustments."""
    record = games.load_game(get_db(), game_id)
    keys = (
        TableKey.from_game(record.game, adjustments)
        for adjustments in ((), record.sheet.upcoming.hand.adjustments)
    )
    key = next((key for key in keys if key.compute_hash(get_static_hash()) == table_hash), None)
    if key is None:
        abort(404, "The rules of this game have changed.")
    response = Response(build_score_table(key), mimetype="application/json")
    response.cache_control.private = response.cache_control.immutable = True
    response.cache_control.max_age = current_app.get_send_file_max_age(None)
    return response


@blueprint.post("/entries")
@require_role(Role.SCORER)
def write_entries(game_id: str) -> ResponseReturnValue:
    """Apply entries in order, up to the first that is rejected.

    The key `taken` must keep its name: without it, an open page of release 0.1.0 would delete every
    entry that it sent, accepted or not.
    """
    _reject_outdated_page()
    batch = parse_json(request.get_data())
    if not isinstance(batch, list) or len(batch) > MAX_ENTRIES_PER_REQUEST:
        message = f"The body must be a list of at most {MAX_ENTRIES_PER_REQUEST} entries."
        raise FormatError(message, code="invalid-batch")
    record, accepted_count, rejection = None, 0, None
    try:
        for entry in batch:
            record = entries.write_entry(get_db(), game_id, decode_value(entries.Entry, entry))
            accepted_count += 1
    except InputError as error:
        record, rejection = None, {"error": str(error), "code": error.code}
    state = build_game_state(record or games.load_game(get_db(), game_id))
    return {"taken": accepted_count, "rejection": rejection, "gameState": state}


def _reject_outdated_page() -> None:
    """Raise ConflictError for a page of another release, whose scripts cannot read the state.

    Its entries stay in its outbox until it reloads. A page of release 0.1.0 polls with `have`.
    """
    if "have" in request.args or request.args.get("static") not in (None, get_static_hash()):
        message = "Scorepad was updated. Reload this page."
        raise entries.ConflictError(message, code="outdated-page")


def _render_page(game_id: str, mode: str) -> str:
    record = games.load_game(get_db(), game_id)
    return render_template(
        "keypad/page.html", record=record, state=build_game_state(record), mode=mode
    )
