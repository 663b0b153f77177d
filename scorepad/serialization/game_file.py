"""The game file: one JSON format for the API, export, import, the samples and the database."""

from collections.abc import Mapping
from typing import Any

from scorepad.serialization.codec import (
    FormatError,
    build_quoted_number_error,
    decode_value,
    encode_value,
    is_quoted_number,
)
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game
from scorepad.spades.sheet import Sheet, SheetLine
from scorepad.spades.validation import validate_game

FORMAT_VERSION = 1
METADATA_KEYS = ("format", "id", "result")


def parse_game(data: Any) -> Game:
    """Return the validated game in a parsed game file. Raises FormatError, GameValidationError."""
    if not isinstance(data, dict):
        raise FormatError('A game must be a JSON object with "sides".', code="wrong-type")
    validate_format_version(data)
    data = {key: value for key, value in data.items() if key not in METADATA_KEYS}
    if isinstance(data.get("stopped"), bool):
        data["stopped"] = "no-result" if data["stopped"] else None
    return validate_game(decode_value(Game, data))


def validate_format_version(data: Mapping[str, Any]) -> None:
    """Raise InputError unless the "format" in `data` is absent or FORMAT_VERSION."""
    version = data.get("format", FORMAT_VERSION)
    if is_quoted_number(version):
        raise build_quoted_number_error("format", version)
    if version != FORMAT_VERSION:
        message = f"“format” must be {FORMAT_VERSION}."
        if isinstance(version, int) and version > FORMAT_VERSION:
            message += " A higher one needs a newer Scorepad."
        raise GameValidationError(message, code="unsupported-format", field="format")


def serialize_game(game: Game) -> dict[str, Any]:
    """Return the game file of `game`. It has every rule, so a new default never rescores it."""
    data = encode_value(game)
    hands = data.pop("hands", [])
    rules = encode_value(game.rules, include_defaults=True)
    return {"format": FORMAT_VERSION, **data, "rules": rules, "hands": hands}


def serialize_result(sheet: Sheet) -> dict[str, Any]:
    """Return the `result` object of the API's game."""
    return {
        "sides": [
            {"score": standing.score, "bags": standing.bags, "rank": sheet.get_rank(side)}
            for side, standing in enumerate(sheet.standings)
        ],
        "winner": sheet.winner,
        "ended": sheet.ending and sheet.ending.reason,
        "hands": list(map(_serialize_line, sheet.lines)),
    }


def _serialize_line(line: SheetLine) -> dict[str, Any]:
    return {
        "number": line.number,
        "dealer": line.dealer,
        "counted": bool(line.scores),
        "sides": [
            {
                "points": score.points,
                "items": [
                    {"kind": item.kind, "label": item.label, "points": item.points}
                    for item in score.items
                ],
                "score": standing.score,
                "bags": standing.bags,
            }
            for score, standing in zip(line.scores, line.standings, strict=False)
        ],
    }
