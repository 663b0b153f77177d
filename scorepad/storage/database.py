"""The SQLite database: connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

FILE_NAME = "scorepad.db"
LOCK_TIMEOUT_SECONDS = 3


def connect_database(path: Path) -> Database:
    """Return a connection to an initialized database, for use by one thread."""
    connection = open_connection(path)
    connection.execute("PRAGMA foreign_keys = ON")
    return Database(connection, execute_plugins=False)


def open_connection(path: Path) -> sqlite3.Connection:
    """Return a connection with durable commits. It opens also if the schema is corrupt."""
    connection = sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS)
    # FULL syncs the log at every commit, so an acknowledged hand survives a power cut.
    # On macOS only fullfsync reaches the disk itself. The first pragma loads the schema, and
    # WRITABLE_SCHEMA makes that ignore corruption.
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_WRITABLE_SCHEMA, True)
    connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
    connection.execute("PRAGMA writable_schema = RESET")
    return connection


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Run the block atomically. Reentrant.

    The write lock is taken at the start, since SQLite fails a later upgrade without waiting.
    """
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    finally:
        db.rollback()
