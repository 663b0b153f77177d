"""Verifying and copying database files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from scorepad.storage import migrations


class DatabaseFileError(sqlite3.DatabaseError):
    """The database file cannot be used. The message names the file and the remedy."""


class DamagedDatabaseError(DatabaseFileError):
    """The file's content is corrupt, as opposed to unreadable, locked or on a full disk."""


def is_corruption(error: sqlite3.Error) -> bool:
    """Return whether `error` reports corrupt content."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def connect_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def has_application_id(path: Path) -> bool:
    """Return whether the header of `path`, which must not be in use, marks it as Scorepad's."""
    with path.open("rb") as file:
        return file.read(72)[68:] == migrations.APPLICATION_ID.to_bytes(4)


def read_applied_migrations(path: Path) -> list[str]:
    """Return the migrations applied to `path`, after a quick check. Raises DatabaseFileError."""
    try:
        with (
            _translate_corruption(path),
            closing(Database(connect_read_only(path), execute_plugins=False)) as db,
        ):
            _run_check(db.conn, "quick_check", path)
            tables = set(db.table_names()) - {migrations.MIGRATIONS.migrations_table}
            applied = [migration.name for migration in migrations.MIGRATIONS.applied(db)]
    except sqlite3.OperationalError as error:
        raise DatabaseFileError(f"{path} cannot be opened: {error}.") from None
    if tables and not applied:
        raise DatabaseFileError(f"{path} is not a Scorepad database. It was left untouched.")
    with closing(Database(memory=True, execute_plugins=False)) as empty:
        known = {migration.name for migration in migrations.MIGRATIONS.pending(empty)}
    if not known.issuperset(applied):
        raise DatabaseFileError(
            f"{path} is from a newer Scorepad. It was left untouched. Upgrade Scorepad."
        )
    return applied


def verify_content(connection: sqlite3.Connection, path: Path) -> None:
    """Check every page, index and game document. Raises DamagedDatabaseError naming `path`."""
    with _translate_corruption(path):
        _run_check(connection, "integrity_check", path)
        if connection.execute("PRAGMA application_id").fetchone() != (migrations.APPLICATION_ID,):
            raise _build_damage_error(path, "no Scorepad data")
        # integrity_check does not look inside values, such as a zeroed last overflow page.
        query = "SELECT id FROM games WHERE NOT (json_valid(document) AND json_valid(pad))"
        if row := connection.execute(query).fetchone():
            raise _build_damage_error(path, f"game {row[0]} is not valid JSON")


def copy_verified(source_path: Path, target_path: Path) -> None:
    """Copy a snapshot of `source_path` to a temporary file. Raises DamagedDatabaseError."""
    with (
        _translate_corruption(source_path),
        closing(connect_read_only(source_path)) as source,
        closing(sqlite3.connect(target_path)) as target,
    ):
        target.execute("PRAGMA journal_mode = OFF")
        copy_pages(source, target)
        target.execute("PRAGMA journal_mode = DELETE")
        verify_content(target, source_path)


def copy_pages(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Replace the content of `target` in one transaction. Raises OperationalError if locked."""

    def raise_if_locked(status: int, _remaining: int, _total: int) -> None:
        # Connection.backup would otherwise retry forever.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise sqlite3.OperationalError("database is locked")

    source.backup(target, progress=raise_if_locked)


def _run_check(connection: sqlite3.Connection, pragma: str, path: Path) -> None:
    (result,) = connection.execute(f"PRAGMA {pragma}(1)").fetchone()
    if result != "ok":
        raise _build_damage_error(path, result.splitlines()[-1])


@contextmanager
def _translate_corruption(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_corruption(error):
            raise _build_damage_error(path, str(error)) from None
        raise


def _build_damage_error(path: Path, reason: str) -> DamagedDatabaseError:
    return DamagedDatabaseError(f"{path} is damaged ({reason}). It was left untouched.")
