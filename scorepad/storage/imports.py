"""The import log: each import's source and options, and the version of each game that it read."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from pydantic_core import to_json
from sqlite_utils import Database

type ImportAction = Literal["added", "updated", "restored", "linked"]


class SourceSignature(NamedTuple):
    """What identifies a file across edits. `name` has no extension."""

    name: str
    sheet: str
    headings: str
    first_row: str


class Source(NamedTuple):
    """A source as of its latest import. `options` is JSON."""

    id: int
    signature: SourceSignature
    options: str


class ImportListing(NamedTuple):
    id: int
    file_name: str
    imported: datetime
    added_count: int
    updated_count: int


class ImportedGame(NamedTuple):
    """A game as a file had it. `started` is its local time, or None if the file had no date."""

    game_id: str
    action: ImportAction
    fingerprint: bytes
    started: str | None
    hand_count: int
    replaced_document: str | None = None  # for undoing an update


class GameVersion(NamedTuple):
    """A game as an earlier import read it."""

    source_id: int
    fingerprint: bytes
    started: str | None
    hand_count: int


class StoredGame(NamedTuple):
    id: str
    version: int
    deleted: bool
    started: float
    fingerprint: bytes
    first_fingerprint: bytes
    imported_versions: list[GameVersion]  # oldest first

    @property
    def base_fingerprint(self) -> bytes:
        """The fingerprint as last imported or, if the game is not logged, as first stored."""
        return (
            self.imported_versions[-1].fingerprint
            if self.imported_versions
            else self.first_fingerprint
        )


def find_source(db: Database, signature: SourceSignature) -> Source | None:
    """Return the source that shares most of its name, headings and first row, at least two."""
    row = db.execute(
        """SELECT source, name, sheet, headings, first_row, options,
                  (name = :name AND sheet = :sheet) + (headings = :headings)
                  + (first_row = :first_row) AS similarity
           FROM imports WHERE similarity >= 2
           ORDER BY id DESC LIMIT 1""",
        signature._asdict(),
    ).fetchone()
    return Source(row[0], SourceSignature(*row[1:5]), row[5]) if row else None


def find_options_by_name(db: Database, name: str) -> str | None:
    """Return the options JSON of the latest import of a file called `name`."""
    query = "SELECT options FROM imports WHERE name = ? ORDER BY id DESC LIMIT 1"
    return next((options for (options,) in db.execute(query, [name])), None)


def get_log_state(db: Database) -> tuple[int, int | None]:
    """Return a value that changes with every import and undo."""
    count, last_id = db.execute("SELECT count(*), max(id) FROM imports").fetchone()
    return count, last_id


def add_import(
    db: Database,
    file_name: str,
    source_id: int | None,
    signature: SourceSignature,
    options: str,
    section_keys: str,
    imported_games: Iterable[ImportedGame],
) -> int:
    """Log an import and return its id. With no `source_id`, it starts a source of that id."""
    import_id = db.execute(
        "INSERT INTO imports VALUES (NULL, 0, ?, ?, ?, ?, ?, ?, ?, ?)",
        [time.time(), file_name, *signature, options, section_keys],
    ).lastrowid
    db.execute("UPDATE imports SET source = coalesce(?, id) WHERE id = ?", [source_id, import_id])
    db.conn.executemany(
        "INSERT OR IGNORE INTO imported_games VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((import_id, *game) for game in imported_games),
    )
    return int(import_id or 0)


def list_imports(db: Database, limit: int) -> list[ImportListing]:
    """Return the latest imports that changed something, newest first."""
    rows = db.execute(
        """SELECT id, file_name, imported,
                  (SELECT count(*) FROM imported_games
                   WHERE import = imports.id AND action IN ('added', 'restored')) AS added,
                  (SELECT count(*) FROM imported_games
                   WHERE import = imports.id AND action = 'updated') AS updated
           FROM imports WHERE added OR updated OR section_keys != '{}' ORDER BY id DESC LIMIT ?""",
        [limit],
    )
    return [
        ImportListing(import_id, file_name, datetime.fromtimestamp(imported, UTC), added, updated)
        for import_id, file_name, imported, added, updated in rows
    ]


def pop_import(db: Database, import_id: int) -> tuple[list[ImportedGame], str] | None:
    """Delete an import from the log. Returns its games and section keys, or None if absent."""
    row = db.execute("SELECT section_keys FROM imports WHERE id = ?", [import_id]).fetchone()
    games = db.execute("SELECT * FROM imported_games WHERE import = ?", [import_id]).fetchall()
    db.execute("DELETE FROM imports WHERE id = ?", [import_id])
    return ([ImportedGame(*game[1:]) for game in games], row[0]) if row else None


def load_stored_games(
    db: Database,
    game_ids: Collection[str],
    source_id: int | None = None,
    period: tuple[float, float] = (0, -1),
) -> dict[str, StoredGame]:
    """Return by id the games in `game_ids`, from `source_id`, or started within `period`.

    A game that was imported with no date is within any `period` that is not empty. Deleted games
    are included, and come last.
    """
    rows = db.execute(
        """SELECT id, version, deleted, started, fingerprint, arrived_as FROM games WHERE id IN (
               SELECT value FROM json_each(?1)
               UNION SELECT game_id FROM imported_games
                   WHERE import IN (SELECT id FROM imports WHERE source = ?2)
               UNION SELECT game_id FROM imported_games WHERE ?3 <= ?4 AND started IS NULL
               UNION SELECT id FROM games WHERE deleted = 0 AND started BETWEEN ?3 AND ?4
               UNION SELECT id FROM games WHERE deleted = 1 AND started BETWEEN ?3 AND ?4
           ) ORDER BY deleted, number""",
        [to_json(list(game_ids)).decode(), source_id, *period],
    ).fetchall()
    versions: defaultdict[str, list[GameVersion]] = defaultdict(list)
    for game_id, *version in db.execute(
        """SELECT game_id, source, fingerprint, started, hand_count
           FROM imported_games JOIN imports ON imports.id = import
           WHERE game_id IN (SELECT value FROM json_each(?)) ORDER BY import""",
        [to_json([row[0] for row in rows]).decode()],
    ):
        versions[game_id].append(GameVersion(*version))
    return {row[0]: StoredGame._make((*row, versions[row[0]])) for row in rows}
