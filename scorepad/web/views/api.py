"""The JSON API for games and their hands."""

from typing import Any

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.serialization.game_file import parse_game, serialize_game, serialize_result
from scorepad.spades.game import Hand
from scorepad.spades.validation import validate_hand
from scorepad.storage import edits, entries, games
from scorepad.storage.database import transaction
from scorepad.storage.keys import generate_id
from scorepad.storage.record import GameRecord
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db

blueprint = Blueprint("api", __name__, url_prefix="/api/games")


@blueprint.post("")
def add_game() -> ResponseReturnValue:
    record = games.add_game(get_db(), parse_game(parse_json(request.get_data())))
    return _serialize_record(record), 201, {"Location": url_for("api.get_game", game_id=record.id)}


@blueprint.get("/<game_id>")
@require_role(Role.WATCHER)
def get_game(game_id: str) -> ResponseReturnValue:
    return _serialize_record(games.load_game(get_db(), game_id))


@blueprint.post("/<game_id>/hands")
@require_role(Role.SCORER)
def add_hand(game_id: str) -> ResponseReturnValue:
    number, hand = _parse_numbered_hand()
    with transaction(get_db()):
        record = games.load_game(get_db(), game_id)
        if not (changes := edits.build_addition(record, number, hand)):
            return _serialize_record(record)
        return _serialize_record(
            entries.write_entry(get_db(), game_id, entries.Entry(generate_id(), changes))
        ), 201


@blueprint.put("/<game_id>/hands/<int:number>")
@require_role(Role.SCORER)
def correct_hand(game_id: str, number: int) -> ResponseReturnValue:
    body_number, hand = _parse_numbered_hand(number)
    if body_number != number:
        message = f"“number” must match the URL’s hand {number}, got {body_number}."
        raise FormatError(message, code="mismatch", field="number")
    with transaction(get_db()):
        record = games.load_game(get_db(), game_id)
        if number > len(record.game.hands):
            abort(404, f"This game has no hand {number}. Add a hand with POST.")
        hand = validate_hand(record.game, number, hand)
        changes = edits.build_correction(record, record.get_hand_id(number), hand)
        return _serialize_record(
            entries.write_entry(get_db(), game_id, entries.Entry(generate_id(), changes))
        )


def _parse_numbered_hand(number: Any = None) -> tuple[int, Hand]:
    data = parse_json(request.get_data())
    if not isinstance(data, dict):
        raise FormatError(
            'A hand must be a JSON object with "bids" and "tricks".', code="wrong-type"
        )
    number = data.pop("number", number)
    if type(number) is not int or number < 1:
        raise FormatError("“number” must be an integer from 1.", code="required", field="number")
    return number, decode_value(Hand, data)


def _serialize_record(record: GameRecord) -> dict[str, Any]:
    return {
        "id": record.id,
        **serialize_game(record.game),
        "result": serialize_result(record.sheet),
    }
