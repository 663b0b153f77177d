"""The app's database connections."""

import threading
from pathlib import Path

from flask import Flask, current_app
from sqlite_utils import Database

from scorepad.storage import database, initialization


class _Connections(threading.local):
    """One connection per thread. It stays open, since closing the last one forces a checkpoint."""

    db: Database | None = None

    def __init__(self, path: Path) -> None:
        self.path = path


def init_app(app: Flask, data_directory: Path) -> None:
    app.extensions["db"] = _Connections(initialization.init_database(data_directory))


def get_db() -> Database:
    connections: _Connections = current_app.extensions["db"]
    if connections.db is None:
        connections.db = database.connect_database(connections.path)
    return connections.db


def get_data_directory() -> Path:
    return Path(current_app.instance_path)
