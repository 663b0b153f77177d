"""The thread that writes automatic backups while `scorepad serve` runs."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from scorepad.storage import backup_rotation, database_file

INTERVAL_SECONDS = 10 * 60

logger = logging.getLogger(__name__)


@contextmanager
def schedule_backups(database_path: Path) -> Iterator[None]:
    """Back up on entry, then every INTERVAL_SECONDS and on exit if the database has changed.

    A backup reads a snapshot, so it blocks no request. A failure is logged and retried.
    """
    stop = threading.Event()
    thread = threading.Thread(target=_run_backups, args=(database_path, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _run_backups(database_path: Path, stop: threading.Event) -> None:
    saved_version = None
    with closing(database_file.connect_read_only(database_path)) as connection:
        while True:
            is_last_run = stop.is_set()
            try:
                version = connection.execute("PRAGMA data_version").fetchall()
                if version != saved_version and not _is_empty(connection):
                    backup_rotation.write_automatic_backup(database_path)
                    saved_version = version
            except (OSError, sqlite3.DatabaseError) as error:
                logger.error("Automatic backup failed: %s", error)
            if is_last_run:
                return
            stop.wait(INTERVAL_SECONDS)


def _is_empty(connection: sqlite3.Connection) -> bool:
    """Return whether there is nothing to back up, as after the database file was deleted."""
    query = "SELECT 1 FROM games UNION ALL SELECT 1 FROM presets LIMIT 1"
    return not connection.execute(query).fetchall()
