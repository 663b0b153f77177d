import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from scorepad.storage import backups, database, games, initialization, migrations, restore
from scorepad.storage.database_file import DatabaseFileError
from tests.helpers.factories import make_game


def list_game_ids(path):
    with closing(database.connect_database(path)) as db:
        return [game.id for game in games.list_newest_games(db, 10)]


@pytest.fixture
def path(data_directory):
    """A closed database with one game."""
    path = initialization.init_database(data_directory)
    with closing(database.connect_database(path)) as db:
        games.add_game(db, make_game(), game_id="first")
    return path


def test_every_commit_is_synced_to_the_disk(db):
    pragmas = ("journal_mode", "synchronous", "fullfsync")
    assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas] == ["wal", 2, 1]


def test_a_backup_of_a_live_database_holds_what_is_only_in_its_log(db, data_directory, tmp_path):
    game = games.add_game(db, make_game())
    backups.create_backup(data_directory / database.FILE_NAME, tmp_path / "copy.db")
    assert list_game_ids(tmp_path / "copy.db") == [game.id]


def test_a_backup_overwrites_no_other_kind_of_file(path, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (tmp_path / "notes.txt", path):
        with pytest.raises(DatabaseFileError, match="Name another file"):
            backups.create_backup(path, target)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_restore_keeps_what_it_replaces(path, data_directory, tmp_path):
    backups.create_backup(path, tmp_path / "copy.db")
    with closing(database.connect_database(path)) as db:
        games.add_game(db, make_game(), game_id="second")
    replaced_path = restore.restore_backup(data_directory, tmp_path / "copy.db")
    assert (list_game_ids(path), list_game_ids(replaced_path)) == (["first"], ["second", "first"])


def test_a_backup_can_replace_a_damaged_database(path, data_directory, tmp_path):
    backups.create_backup(path, tmp_path / "copy.db")
    path.write_bytes(b"not a database" * 100)
    replaced_path = restore.restore_backup(data_directory, tmp_path / "copy.db")
    assert (list_game_ids(path), replaced_path.read_bytes()) == (["first"], b"not a database" * 100)


def add_migration(monkeypatch, change):
    with closing(database.connect_database(":memory:")) as empty:
        released = migrations.MIGRATIONS.pending(empty)
    extended = Migrations(migrations.MIGRATIONS.name)
    for migration in released:
        extended(name=migration.name)(migration.fn)
    extended(name="next")(change)
    monkeypatch.setattr(migrations, "MIGRATIONS", extended)


def test_a_backup_is_made_before_a_migration(path, data_directory, monkeypatch):
    add_migration(monkeypatch, lambda db: db.execute("UPDATE games SET deleted = 1"))
    initialization.init_database(data_directory)
    (backup,) = (data_directory / "backups").iterdir()
    assert (list_game_ids(backup), list_game_ids(path)) == (["first"], [])


def upgrade_to_newer_release(path, monkeypatch):
    with monkeypatch.context() as newer:
        add_migration(newer, lambda db: db.execute("CREATE TABLE later (id)"))
        initialization.init_database(path.parent)


def overwrite_pages(path, _):
    whole = path.read_bytes()
    path.write_bytes(whole[:8192] + b"\xff" * (len(whole) - 8192))


def replace_with_foreign_database(path, _):
    path.unlink()
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (upgrade_to_newer_release, "from a newer Scorepad"),
        (overwrite_pages, "is damaged"),
        (replace_with_foreign_database, "not a Scorepad database"),
    ],
)
def test_a_database_that_cannot_be_used_is_named_and_left_untouched(
    path, data_directory, monkeypatch, corrupt, message
):
    corrupt(path, monkeypatch)
    before = path.read_bytes()
    with pytest.raises(DatabaseFileError, match=message) as error_info:
        initialization.init_database(data_directory)
    assert str(path) in str(error_info.value)
    assert path.read_bytes() == before
