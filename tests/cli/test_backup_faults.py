"""Kill or fail backup and restore at every I/O call, and at seeded offsets inside SQLite."""

import errno
import itertools
import os
import random
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing
from functools import partial

import pytest

from scorepad.storage import backups, database, games, restore
from tests.cli.test_backup import connect, damage_database
from tests.helpers.factories import make_game
from tests.helpers.server import ServerProcess

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

IO_CALLS = {
    "backup",
    "close",
    "executemany",
    "fsync",
    "mkdir",
    "open",
    "replace",
    "unlink",
    "write",
}
SEED = 11
EXIT_NO_FAULT = 0
EXIT_FAULT = 1


def run_in_child(operation, install_fault):
    """Run `operation` in a forked process. Return whether it ran without reaching the fault."""
    if (pid := os.fork()) == 0:
        exit_code = EXIT_FAULT
        try:
            was_injected = install_fault()
            operation()
            exit_code = EXIT_FAULT if was_injected() else EXIT_NO_FAULT
        finally:
            os._exit(exit_code)
    return os.waitpid(pid, 0)[1] == EXIT_NO_FAULT


def install_call_fault(call_index, kills):
    counter = itertools.count()

    def on_event(_frame, event, function):
        is_io = event == "c_call" and function.__name__ in IO_CALLS
        if is_io and not isinstance(function.__self__, str) and next(counter) == call_index:
            if kills:
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.EIO, "injected")

    sys.setprofile(on_event)
    return lambda: next(counter) > call_index


def install_size_fault(size_limit, kills):
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if kills else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))
    return lambda: False


def inject_faults(operation):
    """Run `operation` once for each fault, and yield after each run."""
    rng = random.Random(SEED)
    for kills in (True, False):
        for call_index in itertools.count():
            is_complete = run_in_child(operation, partial(install_call_fault, call_index, kills))
            yield
            if is_complete:
                break
            assert call_index < 200, "the operation fails without a fault"
        for size_limit in rng.sample(range(150_000), 5):
            run_in_child(operation, partial(install_size_fault, size_limit, kills))
            yield


def dump_database(path):
    """Return every row of every table, or None if the file is corrupt."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        try:
            is_intact = connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            return list(connection.iterdump()) if is_intact else None
        except sqlite3.DatabaseError:
            return None


@pytest.fixture
def snapshots(data_directory, tmp_path):
    """The paths of a backup with one game and of a backup of the current two."""
    paths = tmp_path / "earlier.db", tmp_path / "current.db"
    for path in paths:
        with connect(data_directory) as db:
            games.add_game(db, make_game(([3, 3], [7, 6])), game_id=path.stem)
        backups.create_backup(data_directory / database.FILE_NAME, path)
    return paths


@pytest.fixture(params=["stopped", "serving"])
def client(request, data_directory, snapshots):
    """A connection to a running server, or None."""
    with ExitStack() as stack:
        is_serving = request.param == "serving"
        yield stack.enter_context(ServerProcess(data_directory)).connect() if is_serving else None


def test_interrupted_backup_leaves_the_old_or_the_new_backup(data_directory, snapshots, client):
    target, path = snapshots[0], data_directory / database.FILE_NAME
    old_bytes, (old_rows, new_rows) = target.read_bytes(), map(dump_database, snapshots)
    outcomes = set()
    for _ in inject_faults(partial(backups.create_backup, path, target)):
        rows = dump_database(target)
        assert rows in (old_rows, new_rows)
        assert dump_database(path) == new_rows
        outcomes.add(rows == new_rows)
        target.write_bytes(old_bytes)
    assert outcomes == {False, True}


@pytest.mark.parametrize("damage", [None, "root page", "header"])
def test_interrupted_restore_leaves_the_old_or_the_restored_games(
    data_directory, snapshots, client, damage
):
    (source, current), path = snapshots, data_directory / database.FILE_NAME
    restored_rows, old_rows = dump_database(source), None if damage else dump_database(current)
    if damage:
        damage_database(data_directory, damage)
    outcomes = set()
    for _ in inject_faults(partial(restore.restore_backup, data_directory, source)):
        rows = dump_database(path)
        assert rows in (old_rows, restored_rows)
        assert dump_database(source) == restored_rows
        is_restored = rows == restored_rows
        outcomes.add(is_restored)
        if client and rows:
            assert client.send_json("GET", "/api/games/current")[0] == (404 if is_restored else 200)
        if is_restored:
            restore.restore_backup(data_directory, current)
            if damage:
                damage_database(data_directory, damage)
    assert outcomes == {False, True}
