from datetime import date, timedelta
from pathlib import Path

import pytest

from scorepad.storage import backup_rotation, database, games
from scorepad.storage.database_file import DamagedDatabaseError
from tests.cli.test_backup import connect, damage_database
from tests.helpers.factories import make_game


def test_retention_keeps_the_latest_backups_days_and_months():
    days = [date(2026, 1, 1) + timedelta(days=offset) for offset in range(365)]
    paths = [Path(f"{day}-{hour}0000-000000-automatic.db") for day in days for hour in (20, 21)]
    retained = set(paths) - backup_rotation.select_expired(paths)
    assert sorted(path.name[5:13] for path in retained) == [
        *("07-31-21", "08-31-21", "09-30-21", "10-31-21", "11-30-21"),
        *(f"12-{day}-21" for day in range(25, 30)),
        *("12-30-20", "12-30-21", "12-31-20", "12-31-21"),
    ]


def test_rotation_deletes_only_automatic_backups_and_none_after_damage(data_directory):
    with connect(data_directory) as db:
        games.add_game(db, make_game())
    path = data_directory / database.FILE_NAME
    oldest = backup_rotation.write_automatic_backup(path)
    manual = oldest.copy(oldest.with_name("0-manual.db"))
    for _ in range(5):
        backup_rotation.write_automatic_backup(path)
    assert (oldest.exists(), manual.exists()) == (False, True)
    expected = set(manual.parent.iterdir())
    damage_database(data_directory)
    with pytest.raises(DamagedDatabaseError):
        backup_rotation.write_automatic_backup(path)
    assert set(manual.parent.iterdir()) == expected
