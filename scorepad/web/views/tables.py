"""The pages of an online table. The game's watch link is the invitation."""

import time

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.play.table import LEVEL_DESCRIPTIONS
from scorepad.spades.errors import InputError
from scorepad.storage import card_tables, series
from scorepad.storage.keys import generate_key
from scorepad.web import access
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.table import OnlineTableForm, list_rule_sets
from scorepad.web.presenters.invite_link import build_invite_link
from scorepad.web.presenters.table import build_seat_labels, build_table_page
from scorepad.web.tables import pages, seating
from scorepad.web.tables.online import (
    OnlineTable,
    find_client_seat,
    get_pacing,
    get_presence,
    list_away_seats,
)

blueprint = Blueprint("tables", __name__, url_prefix="/tables")

FAST_POLL_MS = 150  # while another person can move at any moment
SLOW_POLL_MS = 1000  # otherwise; the page also polls when the next action is due


@blueprint.route("/new", methods=["GET", "POST"])
def create_table() -> ResponseReturnValue:
    form = OnlineTableForm(list_rule_sets(), level="skilled", timed=True)
    if table := form.build_table():
        key = generate_key()
        online = OnlineTable.create(table, [key])
        access.remember_key(key)
        return _redirect_to_table(online.game_id)
    page = render_template("play/new_table.html", form=form, levels=LEVEL_DESCRIPTIONS)
    return page, 422 if form.errors else 200


@blueprint.get("/<game_id>")
@require_role(Role.WATCHER)
def show_table(game_id: str) -> ResponseReturnValue:
    """Also the poll: the response is 204 while the state token in `have` is current."""
    known_token = request.args.get("have")
    if known_token and _is_unchanged(game_id, known_token):
        return "", 204
    online = OnlineTable(game_id)
    if known_token and (later_id := online.find_later_table()):
        return _redirect_to_table(later_id)
    online.record_request()
    online.advance(get_pacing())
    if known_token == _format_token(game_id, online.status, online.seat_keys):
        return "", 204
    return _render_table(online)


@blueprint.post("/<game_id>")
@require_role(Role.WATCHER)
def submit_action(game_id: str) -> ResponseReturnValue:
    online = OnlineTable(game_id)
    online.record_request()
    try:
        _apply_action(online)
    except InputError as error:
        return _render_table(OnlineTable(game_id), str(error)), 422
    if pages.is_swap_request() and ("move" in request.form or "ready" in request.form):
        return _render_table(online)
    return _redirect_to_table(online.find_later_table() or game_id)


@blueprint.get("/<game_id>/hands/<int:hand_number>")
@require_role(Role.WATCHER)
def show_replay(game_id: str, hand_number: int) -> str:
    online = OnlineTable(game_id)
    if online.session is None:
        abort(404, "The cards have not been dealt yet.")
    return pages.render_replay(online.session, hand_number, online.seat, game_id=game_id)


def _apply_action(online: OnlineTable) -> None:
    """Apply the pressed button. Raises InputError, or Forbidden for the wrong client."""
    form = request.form
    if "sit" in form:
        if online.seat is None and not _can_sit(online.game_id):
            abort(403, "Your link is for watching. Ask the host for the table’s link.")
        seating.take_seat(online, form.get("sit", -1, int), form.get("name"))
    elif form.keys() & {"start", "stop", "reopen"}:
        _apply_host_action(online)
    elif (seat := online.seat) is None:
        abort(403, "You have no seat at this table.")
    elif "rematch" in form:
        seating.start_rematch(online)
    else:
        with online.edit():
            session, away_seat = online.get_session(), form.get("stand_in", type=int)
            if away_seat is None:
                pages.apply_submitted_move(session, seat)
            elif away_seat in session.table.human_seats and _is_away(online, away_seat):
                session.set_stand_in(away_seat, True, time.time())


def _apply_host_action(online: OnlineTable) -> None:
    if get_role() != Role.ADMIN:
        abort(403, "Only the host can do that.")
    if "reopen" in request.form:
        seating.reopen_seat(online, request.form.get("reopen", -1, int))
        return
    with online.edit():
        if "start" in request.form:
            online.start()
        else:
            online.get_session().stop_game(time.time())


def _can_sit(game_id: str) -> bool:
    """Return whether the client was invited to this table, and not just to watch every game."""
    game_keys = series.list_game_keys(get_db(), game_id)
    return get_role(game_id) > Role.WATCHER or any(access.has_key(key.watch) for key in game_keys)


def _is_away(online: OnlineTable, seat: int) -> bool:
    return get_presence().is_away(online.game_id, seat)


def _is_unchanged(game_id: str, token: str) -> bool:
    """Return whether a poll can be answered without loading the table."""
    status = card_tables.get_status(get_db(), game_id)
    seat_keys = card_tables.get_seat_keys(get_db(), game_id)
    seat = find_client_seat(seat_keys)
    has_returned = seat is not None and get_presence().record_request(game_id, seat)
    is_due = status.due_at is not None and status.due_at <= time.time()
    return not (has_returned or is_due) and token == _format_token(game_id, status, seat_keys)


def _format_token(game_id: str, status: card_tables.TableStatus, seat_keys: dict[int, str]) -> str:
    away_seats = "".join(map(str, list_away_seats(game_id, seat_keys)))
    return f"{status.revision}-{status.is_game_finished:d}-{away_seats}"


def _render_table(online: OnlineTable, error: str | None = None) -> str:
    game_id, session, table = online.game_id, online.session, online.table
    is_host, open_seats = get_role() == Role.ADMIN, seating.list_open_seats(online)
    invite_link = None
    if is_host and not pages.is_swap_request():
        key = series.list_game_keys(get_db(), game_id)[0].watch
        invite_link = build_invite_link(url_for(".show_table", game_id=game_id, key=key))
    context = {
        "game_id": game_id,
        "token": _format_token(game_id, online.status, online.seat_keys),
        "is_host": is_host,
        "invite_link": invite_link,
        "open_seats": open_seats,
        "can_sit": online.seat is not None or (open_seats and _can_sit(game_id)),
        "error": error,
    }
    if session is None:
        notes = {seat: level for seat, level in enumerate(table.levels) if level}
        return render_template(
            "play/lobby.html",
            game=table.game,
            turn_seconds=table.turn_seconds,
            viewer=online.seat,
            seats=build_seat_labels(table.game, None, notes=notes),
            **context,
        )
    away_seats = list_away_seats(game_id, online.seat_keys)
    seat, action = session.current_seat, session.get_next_action(get_pacing())
    is_waiting_for_person = seat not in (None, online.seat) and not (
        action and action.kind == "bot"
    )
    is_waiting_for_deal = online.seat in table.ready_seats
    return render_template(
        "play/online.html",
        later_id=online.find_later_table() if session.is_over else None,
        poll_interval_ms=FAST_POLL_MS
        if is_waiting_for_person or is_waiting_for_deal
        else SLOW_POLL_MS,
        page=build_table_page(session, online.seat, away_seats),
        action=action,
        now=time.time(),
        hint=pages.compute_requested_hint(session, online.seat),
        away_seats=sorted({*away_seats, *open_seats}),
        stand_in_seats=table.stand_in_seats,
        **context,
    )


def _redirect_to_table(game_id: str) -> ResponseReturnValue:
    return redirect(url_for(".show_table", game_id=game_id), 303)
