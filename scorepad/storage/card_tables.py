"""Online tables in the database. A table belongs to a game, and is hidden while that is deleted."""

import time
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.storage.games import GameNotFoundError
from scorepad.storage.keys import generate_key

_JOINED_TABLES = "card_tables JOIN games ON id = game_id AND deleted = 0"


class TableStatus(NamedTuple):
    """The columns that a poll needs."""

    revision: int  # microseconds; increases with every change
    due_at: float | None  # Unix time of the next bot move, timeout or deal
    is_game_finished: bool
    series: str


def insert_table(db: Database, game_id: str, document: str) -> None:
    db.execute("INSERT INTO card_tables VALUES (?, 0, NULL, ?)", [game_id, document])


def has_table_in_play(db: Database, game_id: str) -> bool:
    query = f"SELECT 1 FROM {_JOINED_TABLES} WHERE id = ? AND finished = 0"
    return bool(db.execute(query, [game_id]).fetchone())


def get_status(db: Database, game_id: str) -> TableStatus:
    """Raises GameNotFoundError."""
    query = f"SELECT revision, due_at, finished, series FROM {_JOINED_TABLES} WHERE id = ?"
    if (row := db.execute(query, [game_id]).fetchone()) is None:
        raise GameNotFoundError(game_id)
    return TableStatus(*row)


def load_table(db: Database, game_id: str) -> tuple[TableStatus, str]:
    """Return the status and the JSON document. Raises GameNotFoundError."""
    columns = "revision, due_at, finished, series, card_tables.document"
    query = f"SELECT {columns} FROM {_JOINED_TABLES} WHERE id = ?"
    if (row := db.execute(query, [game_id]).fetchone()) is None:
        raise GameNotFoundError(game_id)
    return TableStatus(*row[:-1]), row[-1]


def update_table(
    db: Database, game_id: str, revision: int, document: str, due_at: float | None
) -> int | None:
    """Return the new revision, or None, with nothing changed, if `revision` is not current."""
    new_revision = max(revision + 1, time.time_ns() // 1000)
    cursor = db.execute(
        """UPDATE card_tables SET revision = ?, due_at = ?, document = ?
           WHERE game_id = ? AND revision = ?""",
        [new_revision, due_at, document, game_id, revision],
    )
    return new_revision if cursor.rowcount else None


def find_latest_table(db: Database, series: str) -> str:
    """Return the game id of the newest table of `series`, which must have one."""
    query = f"SELECT id FROM {_JOINED_TABLES} WHERE series = ? ORDER BY round DESC LIMIT 1"
    return str(db.execute(query, [series]).fetchone()[0])


def get_seat_keys(db: Database, game_id: str) -> dict[int, str]:
    """Return the key of each seat that a person has taken since the links were last replaced."""
    query = """SELECT seat, key FROM table_seats JOIN games USING (watch_key)
               WHERE game_id = ?1 AND id = ?1"""
    return dict(db.execute(query, [game_id]))


def add_seat_key(db: Database, game_id: str, seat: int, key: str | None = None) -> str:
    """Store `key`, or a new one, for a seat that has none, and return it."""
    key = key or generate_key()
    db.execute(
        "INSERT OR REPLACE INTO table_seats SELECT id, ?, ?, watch_key FROM games WHERE id = ?",
        [seat, key, game_id],
    )
    return key


def delete_seat_key(db: Database, game_id: str, seat: int) -> None:
    db.execute("DELETE FROM table_seats WHERE game_id = ? AND seat = ?", [game_id, seat])
