"""Recomputation of stored data that is derived from the games, after an upgrade."""

from typing import Any

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.serialization.codec import decode_value, encode_value
from scorepad.spades.rules import Rules
from scorepad.storage import games
from scorepad.storage.aggregates import EMPTY_CONTRIBUTION
from scorepad.storage.database import transaction

# Stored as the database's user_version. Increment it in a release that adds a rule, or that changes
# an existing game's score, summary or statistics.
VERSION = 1


def refresh_derived_data(db: Database) -> None:
    """Recompute summaries, fingerprints and aggregates in one transaction, unless current."""
    if db.execute("PRAGMA user_version").fetchone()[0] >= VERSION:
        return
    with transaction(db):
        rows = db.execute("SELECT id, deleted FROM games ORDER BY version").fetchall()
        query = "SELECT id FROM games WHERE arrived_as = fingerprint"
        unedited_ids = db.execute(query).fetchall()
        games.update_games(db, (_prepare_game(db, *row) for row in rows))
        db.conn.executemany("UPDATE games SET arrived_as = fingerprint WHERE id = ?", unedited_ids)
        _add_new_rules_to_log(db)
        db.execute(f"PRAGMA user_version = {VERSION}")


def _prepare_game(db: Database, game_id: str, is_deleted: bool) -> games.PreparedGame:
    prepared = games.prepare_update(games.load_game(db, game_id, include_deleted=True))
    return prepared._replace(contribution=EMPTY_CONTRIBUTION) if is_deleted else prepared


def _add_new_rules_to_log(db: Database) -> None:
    """Add default values to logged `rules` cells, which Undo compares with the current cell."""

    def complete_change(change: dict[str, Any]) -> dict[str, Any]:
        if change["cell"] != "rules":
            return change
        return change | {
            key: encode_value(decode_value(Rules, change[key]), include_defaults=True)
            for key in ("seen", "value")
        }

    query = """SELECT number, changes FROM entries WHERE instr(changes, '"cell":"rules"')"""
    for number, changes in db.execute(query).fetchall():
        completed = to_json(list(map(complete_change, from_json(changes)))).decode()
        db.execute("UPDATE entries SET changes = ? WHERE number = ?", [completed, number])
