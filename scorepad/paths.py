"""Locations of the package's resource files and of the user's data directory."""

import os
from pathlib import Path

import platformdirs

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# A wheel has templates/, static/ and seeds/ inside the package; a checkout has them beside it.
IS_INSTALLED = (PACKAGE_DIRECTORY / "templates").is_dir()
ROOT_DIRECTORY = PACKAGE_DIRECTORY if IS_INSTALLED else PACKAGE_DIRECTORY.parent
SEEDS_DIRECTORY = ROOT_DIRECTORY / "seeds"


def get_data_directory() -> Path:
    """Return SCOREPAD_DATA or the default data directory.

    The default is never inside an installed package, which an upgrade replaces.
    """
    if configured_path := os.environ.get("SCOREPAD_DATA"):
        return Path(configured_path).expanduser().resolve()
    if IS_INSTALLED:
        return platformdirs.user_data_path("scorepad", appauthor=False)
    return ROOT_DIRECTORY / "instance"
