"""Storing a parsed file in one transaction, and undoing that."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.serialization.codec import encode_value, get_adapter
from scorepad.spades.game import Game
from scorepad.storage import event_progress, games, imports
from scorepad.storage.database import transaction
from scorepad.storage.imports import ImportAction, ImportedGame
from scorepad.storage.record import GameRecord
from scorepad.transfer import archive
from scorepad.transfer.parsing import ParsedFile
from scorepad.transfer.planning import ImportStatus, PlannedGame, build_replacement, plan_import

# "keep" settles a conflict for the stored copy. "skip" leaves it to be asked about again.
type Decision = Literal["import", "skip", "keep"]

DEFAULT_DECISIONS: dict[ImportStatus, Decision] = {
    "conflict": "skip",
    "deleted": "skip",
    "updated": "import",
    "new": "import",
    "unchanged": "skip",
}
ACTIONS: dict[ImportStatus, ImportAction] = {
    "conflict": "updated",
    "deleted": "restored",
    "updated": "updated",
    "new": "added",
}


class ImportResult(NamedTuple):
    planned_games: list[PlannedGame]
    added_count: int
    updated_count: int


class UndoResult(NamedTuple):
    undone_count: int
    kept_count: int  # games that were changed after the import


class _Changes(NamedTuple):
    planned_games: list[PlannedGame]
    log: list[ImportedGame]
    inserts: list[games.PreparedGame]
    updates: list[games.PreparedGame]
    stored_ids: dict[str, str]  # by id in the file


def get_default_decision(game: PlannedGame) -> Decision:
    return DEFAULT_DECISIONS[game.status]


def import_file(
    db: Database,
    parsed_file: ParsedFile,
    decide: Callable[[PlannedGame], Decision] = get_default_decision,
) -> ImportResult:
    """Store the games for which `decide` returns "import", and log the import.

    Games are compared and rescored before the write lock is acquired, so a table that is keeping
    score waits only for the writes. If a game or the log changed meanwhile, that work is repeated.
    """
    file, options = parsed_file.file, parsed_file.options
    log_state = imports.get_log_state(db)
    changes = _prepare_changes(db, parsed_file, decide)
    with transaction(db):
        if imports.get_log_state(db) != log_state or not _is_current(db, changes):
            changes = _prepare_changes(db, parsed_file, decide)
        planned_games, log, inserts, updates, stored_ids = changes
        restored_ids = [entry.game_id for entry in log if entry.action == "restored"]
        games.insert_games(db, inserts)
        games.restore_games(db, restored_ids)
        games.replace_games(db, updates)
        section_keys = {
            name: keys
            for name, items in parsed_file.sections.items()
            if (keys := archive.SECTIONS[name].restore(db, items, archive.GameIds(stored_ids)))
        }
        changed_ids = (entry.game_id for entry in log if entry.action in ("restored", "updated"))
        event_progress.refresh_events(db, changed_ids)
        if log or section_keys or options != file.options:
            options_json = to_json(encode_value(options, include_defaults=True)).decode()
            keys_json = to_json(section_keys).decode()
            imports.add_import(
                db, file.name, file.source_id, file.signature, options_json, keys_json, log
            )
    return ImportResult(planned_games, len(inserts) + len(restored_ids), len(updates))


def undo_import(db: Database, import_id: int) -> UndoResult | None:
    """Reverse an import, except for games changed since. Returns None if it is not in the log."""
    with transaction(db):
        if not (popped := imports.pop_import(db, import_id)):
            return None
        log, section_keys = popped
        for name, keys in from_json(section_keys).items():
            for key in keys:
                archive.SECTIONS[name].remove(db, key)
        changes = [entry for entry in log if entry.action != "linked"]
        stored_games = imports.load_stored_games(db, [entry.game_id for entry in changes])
        added_ids, updates, kept_count = [], [], 0
        for entry in changes:
            stored = stored_games[entry.game_id]
            if entry.action == "restored":
                games.set_deleted(db, stored.id, True)
            elif stored.fingerprint != entry.fingerprint:
                kept_count += 1
            elif entry.action == "added":
                added_ids.append(stored.id)
            elif entry.replaced_document and not stored.deleted:
                previous_game = get_adapter(Game).validate_json(entry.replaced_document)
                updates.append(_prepare_replacement(games.load_game(db, stored.id), previous_game))
        games.replace_games(db, updates)
        games.purge_games(db, added_ids)
        event_progress.refresh_events(db, (entry.game_id for entry in changes))
    return UndoResult(len(changes) - kept_count, kept_count)


def _prepare_changes(
    db: Database, parsed_file: ParsedFile, decide: Callable[[PlannedGame], Decision]
) -> _Changes:
    changes = _Changes(plan_import(db, parsed_file), [], [], [], {})
    for game in changes.planned_games:
        decision, parsed, stored = decide(game), game.parsed, game.stored
        game_id = stored.id if stored else parsed.id
        action = ACTIONS.get(game.status) if decision == "import" else None
        if action or (stored and not stored.deleted):
            changes.stored_ids[parsed.id] = game_id
        entry = ImportedGame(
            game_id, action or "linked", parsed.fingerprint, parsed.local_start, parsed.hand_count
        )
        if action == "added":
            changes.inserts.append(parsed.prepared)
        elif action == "updated":
            record = games.load_game(db, game_id, include_deleted=True)
            entry = entry._replace(replaced_document=to_json(record.game).decode())
            replacement = build_replacement(parsed, record.game)
            changes.updates.append(_prepare_replacement(record, replacement))
        elif action == "restored" and stored:
            # It comes back as it was deleted, so the next import still sees the file's changes.
            entry = entry._replace(fingerprint=stored.base_fingerprint)
        if action or decision == "keep" or _needs_link(game, parsed_file.file.source_id):
            changes.log.append(entry)
    return changes


def _is_current(db: Database, changes: _Changes) -> bool:
    """Return whether each game that `changes` writes is stored as it was, or still absent."""
    logged_ids = {entry.game_id for entry in changes.log}
    planned = {game.stored.id: game.stored for game in changes.planned_games if game.stored}
    expected = {game_id: planned[game_id] for game_id in logged_ids & planned.keys()}
    return imports.load_stored_games(db, logged_ids) == expected


def _needs_link(game: PlannedGame, source_id: int | None) -> bool:
    """Return whether both copies are equal, and the log does not yet say so for this source."""
    stored, fingerprint = game.stored, game.parsed.fingerprint
    if not stored or game.status != "unchanged" or stored.fingerprint != fingerprint:
        return False
    is_linked = any(version.source_id == source_id for version in stored.imported_versions)
    return not is_linked or stored.imported_versions[-1].fingerprint != fingerprint


def _prepare_replacement(record: GameRecord, game: Game) -> games.PreparedGame:
    """Return the update that gives `record` the content of `game`, keeping its hand ids."""
    hand_count, pad = len(game.hands), record.pad
    new_ids = islice(record.iter_next_hand_ids(), max(0, hand_count - len(pad.hand_ids)))
    pad = replace(
        pad,
        hand_ids=(*pad.hand_ids[:hand_count], *new_ids),
        removed=(*pad.removed, *pad.hand_ids[hand_count:]),
    )
    return games.prepare_update(replace(record, game=game, pad=pad))
