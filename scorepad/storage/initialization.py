"""Creating, checking and migrating the database at startup."""

import logging
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from scorepad.storage import backups, derived_data, migrations
from scorepad.storage.atomic_file import inherit_owner
from scorepad.storage.database import FILE_NAME, connect_database
from scorepad.storage.database_file import DamagedDatabaseError, read_applied_migrations

logger = logging.getLogger(__name__)


def init_database(data_directory: Path) -> Path:
    """Create or migrate the database and return its path. Raises DatabaseFileError."""
    data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_directory / FILE_NAME
    is_missing = not path.exists()
    if (is_missing or not path.stat().st_size) and backups.find_newest_good_backup(data_directory):
        advice = backups.describe_recovery(data_directory)
        if not is_missing:  # SQLite would accept a truncated file as a new database
            raise DamagedDatabaseError(f"{path} is damaged (it is empty). {advice}")
        logger.warning("%s is missing, so Scorepad starts with no games. %s", path, advice)
    if is_missing:
        create_file(path)
    try:
        applied = read_applied_migrations(path)
    except DamagedDatabaseError as error:
        advice = backups.describe_recovery(data_directory)
        raise DamagedDatabaseError(f"{error} {advice}") from None
    with closing(connect_database(path)) as db:
        if migrations.MIGRATIONS.pending(db):
            if applied:
                backups.create_backup(
                    path, backups.create_backup_path(data_directory, "before-upgrade")
                )
            apply_migrations(db)
        db.enable_wal()
        derived_data.refresh_derived_data(db)
    return path


def create_file(path: Path) -> None:
    """Create an empty database file. SQLite gives its log files the same owner and mode."""
    path.touch(mode=0o600)
    inherit_owner(path)


def apply_migrations(db: Database) -> None:
    db.execute("PRAGMA foreign_keys = OFF")
    migrations.MIGRATIONS.apply(db)
