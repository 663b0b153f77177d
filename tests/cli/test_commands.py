import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from scorepad.cli import main
from scorepad.storage import database, games
from tests.helpers.factories import HOUSE_KEY, make_game
from tests.helpers.server import ServerProcess


def run_command(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def test_serve_prints_the_link_and_its_code(data_directory):
    with ServerProcess(data_directory) as server:
        assert f"{server.url}/?key={HOUSE_KEY}" in server.output
        assert "█" in server.output
        assert server.connect().send_json("GET", "/")[0] == 200
    assert server.process.returncode == 0


def test_the_demo_serves_samples_and_leaves_the_data_directory_alone(data_directory):
    with ServerProcess(data_directory, "demo") as server:
        assert "Sample" in server.connect().send_json("GET", "/history")[1]
    assert not data_directory.exists()


@pytest.mark.parametrize("command", [["serve"], []])
def test_a_busy_port_gets_a_plain_message(command):
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        result = run_command(
            *command, "--host", "127.0.0.1", "--port", occupied_socket.getsockname()[1]
        )
    assert (result.exit_code, "is in use" in result.output) == (1, True)


def test_a_damaged_database_gets_a_plain_message(data_directory):
    data_directory.mkdir()
    (data_directory / database.FILE_NAME).write_text("torn " * 100)
    result = run_command("serve", "--host", "127.0.0.1", "--port", 0)
    assert (result.exit_code, "scorepad.db is damaged" in result.output) == (1, True)


def test_backup_and_restore_while_the_database_is_open(db, tmp_path):
    first = games.add_game(db, make_game())
    assert run_command("backup", tmp_path / "copy.db").exit_code == 0
    games.add_game(db, make_game())
    assert "is kept as" in run_command("restore", tmp_path / "copy.db").output
    assert [game.id for game in games.list_newest_games(db, 5)] == [first.id]


def test_a_backup_to_a_missing_directory_names_it(db, tmp_path):
    result = run_command("backup", tmp_path / "nowhere" / "copy.db")
    assert (result.exit_code, f"no directory {tmp_path / 'nowhere'}." in result.output) == (1, True)


def test_restoring_a_sheet_points_to_import(tmp_path):
    (tmp_path / "games.csv").write_text("Ana bid,Ana tricks\n")
    result = run_command("restore", tmp_path / "games.csv")
    assert (result.exit_code, "use: scorepad import" in result.output) == (1, True)


def test_a_backup_that_is_truncated_is_reported_as_damaged(db, tmp_path):
    copy = tmp_path / "copy.db"
    run_command("backup", copy)
    copy.write_bytes(copy.read_bytes()[:10_000])
    result = run_command("restore", copy)
    assert (result.exit_code, "is damaged" in result.output) == (1, True)
    assert "Try an older backup" in result.output


def test_the_house_key_is_made_once_and_can_be_replaced(data_directory):
    first = run_command("key").output
    assert len(first.strip().replace("-", "")) == 12
    assert run_command("key").output == first != run_command("key", "--replace").output
    assert (data_directory / "house.key").stat().st_mode & 0o077 == 0 or sys.platform == "win32"


@pytest.mark.parametrize("module", ["flask", "sqlite_utils", "pydantic", "numpy"])
def test_help_imports_no_large_library(module):
    script = f"import sys, scorepad.cli; sys.exit({module!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
