"""The score keys of replaced links, stored outside the database so that they outlast a restore."""

from collections.abc import Iterable
from pathlib import Path

from scorepad.storage.atomic_file import replace_atomically

FILE_NAME = "revoked.keys"


def read_revoked_keys(data_directory: Path) -> set[str]:
    path = data_directory / FILE_NAME
    return set(path.read_text(errors="replace").split()) if path.exists() else set()


def add_revoked_keys(data_directory: Path, score_keys: Iterable[str]) -> None:
    """Record `score_keys`. The caller holds the database's write lock."""
    revoked = read_revoked_keys(data_directory).union(score_keys)
    with replace_atomically(data_directory / FILE_NAME) as temporary_path:
        temporary_path.write_text("".join(f"{key}\n" for key in sorted(revoked)))
