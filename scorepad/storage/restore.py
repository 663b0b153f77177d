"""Restoring a backup.

The backup is verified, migrated and given the current link keys in a temporary file. One SQLite
transaction then writes it into the database file, which is never moved: a running server sees
the restored games, and a failure at any step leaves the old ones.
"""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from scorepad.storage import backups, database, database_file, derived_data, initialization, keys
from scorepad.storage.atomic_file import create_temporary_file, replace_atomically
from scorepad.storage.database_file import DamagedDatabaseError, DatabaseFileError
from scorepad.storage.revoked_keys import read_revoked_keys

# Offsets in the database header: https://www.sqlite.org/fileformat2.html#the_database_header
HEADER_SIZE = 100
FORMAT_VERSIONS = slice(18, 20)
PAGE_COUNT = slice(28, 32)
WAL_FORMAT = b"\x02\x02"


def restore_backup(data_directory: Path, source: Path) -> Path | None:
    """Replace the database's content with `source`. Return the copy of what was replaced."""
    path = data_directory / database.FILE_NAME
    if path.exists() and source.samefile(path):
        raise DatabaseFileError(f"{source} is the database itself. Name a backup.")
    if not database_file.has_application_id(source):
        raise DatabaseFileError(
            f"{source} is not a Scorepad backup. For JSON or CSV, use: scorepad import"
        )
    data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    replaced_path = backups.create_backup_path(data_directory, backups.BEFORE_RESTORE)
    with create_temporary_file(replaced_path) as staged_path:
        _stage_backup(source, staged_path, path)
        if not path.exists():
            initialization.create_file(path)
            _write_database(staged_path, path)
            return None
        try:
            with replace_atomically(replaced_path) as temporary_path:
                database_file.copy_verified(path, temporary_path)
        except DamagedDatabaseError:
            _copy_damaged_files(path, replaced_path)
            _repair_header(path, staged_path)
        _write_database(staged_path, path)
    return replaced_path


def _stage_backup(source: Path, staged_path: Path, database_path: Path) -> None:
    try:
        database_file.read_applied_migrations(source)
        database_file.copy_verified(source, staged_path)
    except DamagedDatabaseError as error:
        raise DamagedDatabaseError(f"{error} Try an older backup.") from None
    with closing(database.connect_database(staged_path)) as staged:
        initialization.apply_migrations(staged)
        derived_data.refresh_derived_data(staged)
        with database.transaction(staged):
            _update_link_keys(staged.conn, database_path)


def _update_link_keys(staged: sqlite3.Connection, database_path: Path) -> None:
    """Give each game its current keys or, if those are lost and its own were replaced, new ones."""
    current = _read_link_keys(database_path)
    revoked = read_revoked_keys(database_path.parent)
    rows = staged.execute("SELECT id, series, score_key FROM games").fetchall()
    rekeyed_series = {
        series
        for game_id, series, score_key in rows
        if (current[game_id][0] != score_key if game_id in current else score_key in revoked)
    }
    staged.executemany(
        "UPDATE games SET score_key = ?, watch_key = ? WHERE id = ?",
        [
            (*(current.get(game_id) or (keys.generate_key(), keys.generate_key())), game_id)
            for game_id, series, _ in rows
            if series in rekeyed_series
        ],
    )


def _read_link_keys(path: Path) -> dict[str, tuple[str, str]]:
    """Return the score key and watch key by game id, for as many games as are readable."""
    link_keys = {}
    with suppress(sqlite3.DatabaseError), closing(database_file.connect_read_only(path)) as source:
        for game_id, score, watch in source.execute("SELECT id, score_key, watch_key FROM games"):
            link_keys[game_id] = (score, watch)
    return link_keys


def _copy_damaged_files(path: Path, target: Path) -> None:
    """Copy the database and its write-ahead log byte for byte, for salvage."""
    for suffix in ("-wal", ""):
        if (source := Path(f"{path}{suffix}")).exists():
            with replace_atomically(Path(f"{target}{suffix}")) as temporary_path:
                shutil.copyfile(source, temporary_path)


def _repair_header(path: Path, staged_path: Path) -> None:
    """Give a damaged file a valid header if SQLite refuses to open it, and so to overwrite it."""
    with (
        suppress(sqlite3.DatabaseError),
        closing(database_file.connect_read_only(path)) as connection,
    ):
        if connection.execute("PRAGMA application_id").fetchone()[0]:
            return
    with staged_path.open("rb") as staged:
        header = bytearray(staged.read(HEADER_SIZE))
    header[FORMAT_VERSIONS] = WAL_FORMAT
    header[PAGE_COUNT] = bytes(4)  # zero makes SQLite use the file's size
    with path.open("r+b") as file:
        file.write(header)


def _write_database(staged_path: Path, path: Path) -> None:
    with (
        closing(database_file.connect_read_only(staged_path)) as staged,
        closing(database.open_connection(path)) as target,
    ):
        database_file.copy_pages(staged, target)
