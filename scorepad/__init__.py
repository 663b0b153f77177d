"""Scorepad: the companion for people who play Spades with real cards."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

# Read when NumPy is imported. OpenBLAS's threads busy-wait for each other: on a loaded computer
# they take several times the CPU time to read a photo, and leave no core for scoring.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def create_app() -> Flask:
    """Return the app, for `flask --app scorepad`. The import is lazy to keep the CLI fast."""
    from scorepad.web.app import create_app

    return create_app()
