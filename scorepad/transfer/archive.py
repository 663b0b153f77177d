"""The archive: a JSON object with "games" and a section for each other kind of record.

To carry a new kind through export, import and undo, add a Section to SECTIONS.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlite_utils import Database

from scorepad.serialization.codec import FormatError, decode_value
from scorepad.serialization.game_file import validate_format_version
from scorepad.spades.game import normalize_name
from scorepad.spades.model import StrictModel
from scorepad.spades.rules import Rules, validate_rules
from scorepad.spades.validation import MAX_NAME_LENGTH
from scorepad.storage import event_files, presets
from scorepad.storage.event_files import EventFile

IMPORTED_SUFFIX = " (imported)"


class GameIds(NamedTuple):
    """How an archive's games were stored."""

    stored_by_file_id: Mapping[str, str]  # omits games that were skipped or are deleted


class Section[T](NamedTuple):
    """A list of `model` dataclasses in the archive.

    `restore` runs after the games are stored, in the same transaction. It must add nothing twice,
    and returns a key for each thing that it added. Undo passes those keys to `remove`, before it
    removes any game.
    """

    noun: str
    model: type[T]
    export: Callable[[Database], Sequence[T]]
    restore: Callable[[Database, Sequence[T], GameIds], list[str]]
    remove: Callable[[Database, str], None]


@dataclass(frozen=True)
class Preset(StrictModel):
    name: str
    rules: Rules


def parse_sections(data: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Return the decoded, non-empty sections of the archive `data`. Raises InputError."""
    validate_format_version(data)
    sections = {}
    for key, items in data.items():
        if key not in (*SECTIONS, "format", "games"):
            message = f"Unknown key {key[:40]}. It may need a newer Scorepad."
            raise FormatError(message, code="unknown-key", field=key[:40])
        if key != "format" and not isinstance(items, list):
            raise FormatError(f"{key} must be a list.", code="wrong-type", field=key)
        if key in SECTIONS and items:
            try:
                sections[key] = [decode_value(SECTIONS[key].model, item) for item in items]
            except FormatError as error:
                raise FormatError(f"In {key}: {error}", code=error.code, field=key) from None
    return sections


def _export_presets(db: Database) -> list[Preset]:
    return [Preset(name, rules) for name, rules in presets.load_presets(db).items()]


def _restore_presets(db: Database, items: Sequence[Preset], _: GameIds) -> list[str]:
    """Add presets. One whose name is taken by other rules gets a suffix."""
    added_names = []
    for preset in items:
        validate_rules(preset.rules, 4, partners=True)
        saved = {normalize_name(name): rules for name, rules in presets.load_presets(db).items()}
        name = preset.name
        if saved.get(normalize_name(name), preset.rules) != preset.rules:
            name = name[: MAX_NAME_LENGTH - len(IMPORTED_SUFFIX)] + IMPORTED_SUFFIX
        if normalize_name(name) not in saved:
            presets.save_preset(db, name, preset.rules)
            added_names.append(name)
    return added_names


def _restore_events(db: Database, items: Sequence[EventFile], game_ids: GameIds) -> list[str]:
    keys = (event_files.import_event(db, item, game_ids.stored_by_file_id) for item in items)
    return list(filter(None, keys))


SECTIONS: dict[str, Section[Any]] = {
    "presets": Section("preset", Preset, _export_presets, _restore_presets, presets.delete_preset),
    "events": Section(
        "event", EventFile, event_files.export_events, _restore_events, event_files.remove_event
    ),
}
