"""The server works within the operating system's limit on open files."""

import sys
from contextlib import ExitStack, closing

import pytest

from tests.helpers import server

resource = pytest.importorskip("resource")

MACOS_SOFT_LIMIT = 256
CONNECTION_COUNT = 260


@pytest.fixture
def start_server(data_directory, monkeypatch):
    """Return a function that starts the server with macOS's soft limit and a given hard limit."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 1024), limits[1]))  # for the clients

    def start(hard_limit):
        server_limits = (MACOS_SOFT_LIMIT, hard_limit)
        script = (
            "import resource; from scorepad.cli import main; "
            f"resource.setrlimit(resource.RLIMIT_NOFILE, {server_limits}); main()"
        )
        monkeypatch.setattr(server, "SCOREPAD_COMMAND", [sys.executable, "-c", script])
        return server.ServerProcess(data_directory)

    yield start
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def open_connections(server, stack):
    connections = [stack.enter_context(closing(server.connect())) for _ in range(CONNECTION_COUNT)]
    for connection in connections:
        connection.connect()
    return connections


def test_soft_limit_is_raised_for_all_connections(start_server):
    with start_server(hard_limit=1024) as server, ExitStack() as stack:
        for connection in open_connections(server, stack):
            assert connection.send_json("GET", "/history")[0] == 200


def test_connections_above_a_low_hard_limit_are_queued(start_server):
    with start_server(hard_limit=MACOS_SOFT_LIMIT) as server, ExitStack() as stack:
        for connection in open_connections(server, stack):
            assert connection.send_json("GET", "/history")[0] == 200
            connection.close()
