"""Backup and restore through the command line and HTTP, with real files and processes."""

import os
import shlex
import sqlite3
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner

from scorepad.cli import main
from scorepad.storage import backup_rotation, database, games, initialization, series
from tests.helpers.factories import PARTNER_SIDES, make_game
from tests.helpers.server import SCOREPAD_COMMAND, ServerProcess

HAND = {"bids": [3, 3], "tricks": [7, 6]}
SERVICE_UID = 61234


def run_command(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def connect(directory):
    return closing(database.connect_database(initialization.init_database(directory)))


def list_game_ids(directory):
    with connect(directory) as db:
        return sorted(game.id for game in games.list_newest_games(db, 10))


def damage_database(directory, kind="root page"):
    path = directory / "scorepad.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        query = "SELECT rootpage FROM sqlite_schema WHERE name = 'games'"
        (root_page,) = connection.execute(query).fetchone()
    if kind in ("truncated", "empty"):
        os.truncate(path, 10_000 if kind == "truncated" else 0)
        return
    offset = {"root page": (root_page - 1) * 4096, "header": 0, "schema": 100}[kind]
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(bytes(4096 - offset % 4096))


def create_game(client):
    return client.send_json("POST", "/api/games", {"sides": PARTNER_SIDES, "hands": [HAND, HAND]})[
        1
    ]["id"]


@pytest.fixture
def backup_path(data_directory, tmp_path):
    """A backup of a database with the game `first`."""
    with connect(data_directory) as db:
        games.add_game(db, make_game(), game_id="first")
    assert run_command("backup", tmp_path / "copy.db").exit_code == 0
    return tmp_path / "copy.db"


@pytest.mark.parametrize("kind", ["root page", "header", "schema", "truncated", "empty"])
def test_damaged_database_never_replaces_a_backup_and_is_restored(
    data_directory, backup_path, kind
):
    expected = backup_path.read_bytes()
    damage_database(data_directory, kind)
    assert run_command("backup", backup_path).exit_code == 1
    assert backup_path.read_bytes() == expected
    sibling_path = backup_path.rename(data_directory / "scorepad.db.bak")
    assert run_command("restore", sibling_path).exit_code == 0
    assert (list_game_ids(data_directory), sibling_path.read_bytes()) == (["first"], expected)


@pytest.mark.parametrize("kind", ["root page", "header", "empty"])
def test_hands_scored_after_a_restore_while_serving_survive_a_restart(
    data_directory, tmp_path, kind
):
    with ServerProcess(data_directory) as server:
        client = server.connect()
        game_id = create_game(client)
        for _ in range(24):  # each server thread opens its own database connection
            client.send_json("GET", f"/api/games/{game_id}")
        run_command("backup", tmp_path / "copy.db")
        damage_database(data_directory, kind)
        assert run_command("restore", tmp_path / "copy.db").exit_code == 0
        for number in range(3, 9):
            body = HAND | {"number": number}
            assert client.send_json("POST", f"/api/games/{game_id}/hands", body)[0] == 201
    with connect(data_directory) as db:
        assert len(games.load_game(db, game_id).game.hands) == 8


@pytest.mark.parametrize("size_limit", [0, 20_000, 60_000])
def test_restore_on_a_full_disk_changes_nothing(data_directory, backup_path, size_limit):
    resource = pytest.importorskip("resource")
    with connect(data_directory) as db:
        games.add_game(db, make_game(), game_id="second")
    result = subprocess.run(
        [*SCOREPAD_COMMAND, "restore", backup_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
    )
    assert (result.returncode, b"Traceback" in result.stderr) == (1, False)
    assert list_game_ids(data_directory) == ["first", "second"]


@pytest.mark.parametrize("is_damaged", [False, True])
def test_replaced_links_stay_revoked_after_a_restore(data_directory, backup_path, is_damaged):
    with connect(data_directory) as db:
        (old_keys,) = series.list_game_keys(db, "first")
        series.replace_keys(db, "first")
        (new_keys,) = series.list_game_keys(db, "first")
    if is_damaged:
        damage_database(data_directory)
    run_command("restore", backup_path)
    with connect(data_directory) as db:
        (restored_keys,) = series.list_game_keys(db, "first")
    assert set(restored_keys).isdisjoint(old_keys)
    assert is_damaged or restored_keys == new_keys


def test_current_links_survive_the_restore_of_a_damaged_database(data_directory, backup_path):
    with connect(data_directory) as db:
        expected = series.list_game_keys(db, "first")
    damage_database(data_directory)
    run_command("restore", backup_path)
    with connect(data_directory) as db:
        assert series.list_game_keys(db, "first") == expected


@pytest.fixture
def automatic_backup_path(data_directory):
    path = initialization.init_database(data_directory)
    return backup_rotation.write_automatic_backup(path)


def test_truncated_database_is_rejected_with_backup_named(data_directory, automatic_backup_path):
    (data_directory / "scorepad.db").write_bytes(b"")
    result = run_command("export")
    assert (result.exit_code, str(automatic_backup_path) in result.output) == (1, True)


def test_missing_database_logs_the_backup(data_directory, automatic_backup_path, caplog):
    (data_directory / "scorepad.db").unlink()
    assert run_command("export").exit_code == 0
    assert str(automatic_backup_path) in caplog.text


def test_damage_error_names_the_newest_good_automatic_backup(data_directory):
    with ServerProcess(data_directory) as server:
        game_id = create_game(server.connect())
    with ServerProcess(data_directory) as server:
        client = server.connect()
        create_game(client)
        damage_database(data_directory)
        status, response = client.send_json("GET", f"/api/games/{game_id}")
        assert (status, f"restore {data_directory / 'backups'}" in response["error"]) == (503, True)
    (data_directory / "backups" / "2999-01-01-000000-000000-automatic.db").write_text(
        "corrupt " * 99
    )
    output = run_command("serve", "--host", "127.0.0.1", "--port", 0).output
    assert run_command(*shlex.split(output.partition("run: ")[2])[-2:]).exit_code == 0
    assert game_id in list_game_ids(data_directory)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="chown requires root")
@pytest.mark.parametrize("state", ["healthy", "damaged", "missing"])
def test_commands_run_as_root_keep_the_data_directory_owner(data_directory, backup_path, state):
    if state == "damaged":
        damage_database(data_directory)
    for path in [data_directory, *data_directory.rglob("*")]:
        os.chown(path, SERVICE_UID, SERVICE_UID)
        if state == "missing" and path.is_file():
            path.unlink()
    assert run_command("key", "--replace").exit_code == 0
    assert run_command("restore", backup_path).exit_code == 0
    assert {path.stat().st_uid for path in data_directory.rglob("*")} == {SERVICE_UID}
