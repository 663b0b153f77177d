"""Named rule sets saved by the group. A game copies its rules, so later edits do not affect it."""

from pydantic_core import to_json
from sqlite_utils import Database

from scorepad.serialization.codec import get_adapter
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import normalize_name
from scorepad.spades.rules import PRESETS, Rules
from scorepad.spades.validation import validate_name

MAX_PRESETS = 30


def load_presets(db: Database) -> dict[str, Rules]:
    rows = db.execute("SELECT name, rules FROM presets ORDER BY identity")
    return {name: get_adapter(Rules).validate_json(rules) for name, rules in rows}


def save_preset(db: Database, preset_name: str, rules: Rules) -> None:
    """Insert or replace a preset. Raises GameValidationError."""
    name = validate_name(preset_name, "preset_name")
    if not name:
        raise GameValidationError("Give these rules a name.", code="required", field="preset_name")
    key = normalize_name(name)
    if key in map(normalize_name, PRESETS):
        message = f"“{name}” is built in. Pick another name."
        raise GameValidationError(message, code="reserved-name", field="preset_name")
    if len({*map(normalize_name, load_presets(db)), key}) > MAX_PRESETS:
        message = f"There is room for {MAX_PRESETS} presets. Forget one."
        raise GameValidationError(message, code="too-many", field="preset_name")
    row = {"identity": key, "name": name, "rules": to_json(rules).decode()}
    db.table("presets").upsert(row, pk="identity")


def delete_preset(db: Database, name: str) -> None:
    db.execute("DELETE FROM presets WHERE identity = ?", [normalize_name(name)])
