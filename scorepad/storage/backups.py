"""Writing verified backups, and finding the newest good one in the data directory."""

import os
import shlex
import sqlite3
import sys
from contextlib import closing
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from scorepad.storage import database_file
from scorepad.storage.atomic_file import inherit_owner, replace_atomically
from scorepad.storage.database_file import DamagedDatabaseError, DatabaseFileError

DIRECTORY_NAME = "backups"
BEFORE_RESTORE = "before-restore"


def create_backup(path: Path, target: Path) -> None:
    """Write a verified copy of the database at `path`, which may be in use, to `target`.

    An older backup at `target` is replaced only by a good one. Raises DatabaseFileError.
    """
    if not target.parent.is_dir():
        raise DatabaseFileError(f"There is no directory {target.parent}. Make it, or name another.")
    if target.exists():
        if target.samefile(path):
            raise DatabaseFileError(f"{target} is the database itself. Name another file.")
        if target.stat().st_size and not database_file.has_application_id(target):
            raise DatabaseFileError(
                f"{target} exists and is not a Scorepad backup. Name another file."
            )
    try:
        with replace_atomically(target) as temporary_path:
            database_file.copy_verified(path, temporary_path)
    except DamagedDatabaseError as error:
        advice = describe_recovery(path.parent)
        raise DamagedDatabaseError(f"No backup was written: {error} {advice}") from None


def create_backup_path(data_directory: Path, label: str) -> Path:
    """Create the backup directory if needed, and return a timestamped path in it."""
    directory = data_directory / DIRECTORY_NAME
    directory.mkdir(mode=0o700, exist_ok=True)
    inherit_owner(directory)
    return directory / f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S-%f}-{label}.db"


def find_newest_good_backup(data_directory: Path) -> Path | None:
    """Return the newest backup that passes verification. What a restore replaced ranks last."""
    candidates = sorted(
        (data_directory / DIRECTORY_NAME).glob("*.db"),
        key=lambda path: (not path.stem.endswith(BEFORE_RESTORE), path.stat().st_mtime, path),
        reverse=True,
    )
    return next((path for path in candidates if _is_good(path, path.stat().st_mtime_ns)), None)


def describe_recovery(data_directory: Path) -> str:
    """Return advice that names the newest good backup and the command that restores it."""
    path = find_newest_good_backup(data_directory)
    if path is None:
        return (
            f"There is no good backup in {data_directory / DIRECTORY_NAME}. "
            "If you have one elsewhere, run: scorepad restore FILE"
        )
    if sys.platform == "win32":
        command = f'scorepad restore "{path}"'
    else:
        command = shlex.join(["scorepad", "restore", str(path)])
        if os.environ.get("SCOREPAD_DATA"):
            command = f"SCOREPAD_DATA={shlex.quote(str(data_directory))} {command}"
    written = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    return f"The newest good backup is from {written:%Y-%m-%d %H:%M}. To restore it, run: {command}"


@lru_cache(maxsize=64)  # while the database is damaged, every poll asks
def _is_good(path: Path, _modified_ns: int) -> bool:
    try:
        database_file.read_applied_migrations(path)
        with closing(database_file.connect_read_only(path)) as connection:
            database_file.verify_content(connection, path)
    except sqlite3.DatabaseError:
        return False
    return True
