"""Automatic backups and their retention. The caller decides when they run."""

import errno
import shutil
import time
from pathlib import Path

from scorepad.storage import backups
from scorepad.storage.atomic_file import TEMPORARY_SUFFIX

LABEL = "automatic"
# For each length of a file name's timestamp prefix, how many distinct prefixes keep a backup.
RETENTION = {len("2000-01-01-000000-000000"): 4, len("2000-01-01"): 7, len("2000-01"): 6}
STALE_AFTER_SECONDS = 60 * 60


def write_automatic_backup(database_path: Path) -> Path:
    """Back up, then delete expired automatic backups. Return the new one. Raises on failure."""
    target = backups.create_backup_path(database_path.parent, LABEL)
    for path in target.parent.glob(f"*{TEMPORARY_SUFFIX}*"):  # left by a killed process
        if path.stat().st_mtime < time.time() - STALE_AFTER_SECONDS:
            path.unlink()
    # A backup must not take the space that the next hand needs.
    if shutil.disk_usage(target.parent).free < 2 * database_path.stat().st_size:
        raise OSError(errno.ENOSPC, "Free disk space is below twice the database's size")
    backups.create_backup(database_path, target)
    for path in select_expired(list(target.parent.glob(f"*-{LABEL}.db"))):
        if path != target:  # it sorts low if the clock has gone back
            path.unlink()
    return target


def select_expired(paths: list[Path]) -> set[Path]:
    """Return those of `paths` that RETENTION does not keep.

    Only days and months that have a backup count, so a long pause expires nothing.
    """
    retained: set[Path] = set()
    for prefix_length, count in RETENTION.items():
        newest_by_period = {path.name[:prefix_length]: path for path in sorted(paths)}
        retained.update(list(newest_by_period.values())[-count:])
    return set(paths) - retained
