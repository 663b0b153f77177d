"""The JSON API of online tables. Bots move at once, and each hand is dealt when the last ends."""

import time
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.play.moves import encode_card, parse_move
from scorepad.play.seat_view import build_seat_view
from scorepad.play.table import (
    DEFAULT_TARGET,
    DEFAULT_TURN_SECONDS,
    LEVEL_DESCRIPTIONS,
    MAX_TURN_SECONDS,
    Table,
    create_game,
    seat_players,
)
from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.spades.model import Items, StrictModel
from scorepad.spades.rules import TRICKS_BY_PLAYER_COUNT, Rules
from scorepad.storage.entries import ConflictError
from scorepad.storage.keys import generate_key
from scorepad.web.access import Role, require_role
from scorepad.web.tables.online import NO_PACING, OnlineTable

blueprint = Blueprint("tables_api", __name__, url_prefix="/api/tables")

HUMAN = "human"


@dataclass(frozen=True)
class TableRequest(StrictModel):
    seats: Items[str]
    names: Items[str | None] = ()
    partners: bool | None = None  # None: partners with four seats, else cutthroat
    rules: Rules = field(default_factory=lambda: Rules(target=DEFAULT_TARGET))
    turn_seconds: int | None = None
    hints: bool = False


@dataclass(frozen=True)
class MoveRequest(StrictModel):
    version: int
    move: int | str


@blueprint.post("")
def create_table() -> ResponseReturnValue:
    table = _parse_table(parse_json(request.get_data()))
    seat_keys = [None if level else generate_key() for level in table.levels]
    online = OnlineTable.create(table, seat_keys)
    with online.edit():
        online.start()
    game_id = online.game_id
    body = {"id": game_id, "game_id": game_id, "seat_keys": seat_keys}
    return body, 201, {"Location": url_for(".get_table", game_id=game_id)}


@blueprint.get("/<game_id>")
@require_role(Role.WATCHER)
def get_table(game_id: str) -> ResponseReturnValue:
    online = OnlineTable(game_id)
    online.record_request()
    online.advance(NO_PACING)
    return _serialize_view(online)


@blueprint.post("/<game_id>/moves")
@require_role(Role.WATCHER)
def make_move(game_id: str) -> ResponseReturnValue:
    online = OnlineTable(game_id)
    if (seat := online.seat) is None:
        abort(403, "The Authorization header must hold the key of a seat.")
    submitted = decode_value(MoveRequest, parse_json(request.get_data()))
    online.record_request()
    with online.edit():
        session = online.get_session()
        if submitted.version != (version := session.table.version):
            message = f"version must be {version}, got {submitted.version}."
            raise ConflictError(message, code="stale-version", field="version")
        if seat != session.current_seat:
            raise ConflictError(f"It is not the turn of seat {seat}.", code="out-of-turn")
        session.make_move(seat, parse_move(str(submitted.move)), time.time())
    online.advance(NO_PACING)
    return _serialize_view(online)


def _parse_table(data: Any) -> Table:
    """Return the table that a request body describes. Raises InputError."""
    if isinstance(data, dict) and isinstance(data.get("rules"), dict):
        data["rules"].setdefault("target", DEFAULT_TARGET)
    body = decode_value(TableRequest, data)
    seat_count, kinds = len(body.seats), (HUMAN, *LEVEL_DESCRIPTIONS)
    if seat_count not in TRICKS_BY_PLAYER_COUNT or not {HUMAN} <= {*body.seats} <= {*kinds}:
        message = f"seats must have 2 to 6 of {', '.join(kinds)}, with at least one {HUMAN}."
        raise FormatError(message, code="invalid-seats", field="seats")
    if body.partners and seat_count != 4:
        message = f"partners needs 4 seats, got {seat_count}."
        raise FormatError(message, code="invalid-seats", field="partners")
    if len(body.names) not in (0, seat_count):
        message = f"names must have {seat_count} entries, got {len(body.names)}."
        raise FormatError(message, code="wrong-length", field="names")
    seconds = body.turn_seconds
    if "turn_seconds" not in data and body.seats.count(HUMAN) > 1:
        seconds = DEFAULT_TURN_SECONDS
    if seconds is not None and not 1 <= seconds <= MAX_TURN_SECONDS:
        message = f"turn_seconds must be null or 1 to {MAX_TURN_SECONDS}, got {seconds}."
        raise FormatError(message, code="out-of-range", field="turn_seconds")
    levels = tuple(None if kind == HUMAN else kind for kind in body.seats)
    game = create_game(body.rules, seat_count, seat_count == 4 and body.partners is not False)
    game = seat_players(game, levels, body.names or [None] * seat_count)
    return Table(game, levels, seconds, allows_hints=body.hints)


def _serialize_view(online: OnlineTable) -> dict[str, Any]:
    session = online.get_session()
    table, sheet, view = session.table, session.sheet, build_seat_view(session.hand, online.seat)
    seats, action = table.game.seats, session.get_next_action(NO_PACING)
    is_timed = action and action.kind == "timeout"
    return {
        "id": online.game_id,
        "game_id": online.game_id,
        "version": table.version,
        "seat": view.seat,
        "seats": [level or HUMAN for level in table.levels],
        "names": list(map(table.game.get_seat_name, seats)),
        "hand_number": table.logs[-1].number,
        "phase": "over" if session.is_over else view.phase,
        "dealer": view.dealer,
        "turn": session.current_seat,
        "seconds_left": max(action.due_at - time.time(), 0) if action and is_timed else None,
        "hand": list(map(encode_card, view.unplayed_cards)),
        "legal_moves": [] if session.is_over else list(view.legal_moves),
        "bids": list(map(view.bids.get, seats)),
        "tricks": view.tricks_taken,
        "played": [
            {
                "leader": next(iter(trick.cards)),
                "cards": list(map(encode_card, trick.cards.values())),
                "winner": trick.winner,
            }
            for trick in view.tricks
        ],
        "passes": [
            {"from": item.giver, "to": item.receiver, "cards": list(map(encode_card, item.cards))}
            for item in view.passes
        ],
        "sides": [{"score": side.score, "bags": side.bags} for side in sheet.standings],
        "winner": sheet.winner,
    }
