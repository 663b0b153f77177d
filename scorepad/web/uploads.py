"""Temporary storage for uploads between preview and import, and their parse progress."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from flask import abort

from scorepad.storage import keys
from scorepad.transfer.parsing import ProgressCallback
from scorepad.web.db import get_data_directory

MAX_AGE_SECONDS = 24 * 60 * 60
MAX_UPLOADS = 5
MAX_NAME_LENGTH = 100

_progress_by_upload: dict[str, float] = {}


def save_upload(upload_id: str, file_name: str, content: bytes) -> None:
    """Store `content` after a line with `file_name`, and remove old uploads."""
    path = _get_path(upload_id)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileNotFoundError):  # a concurrent upload removed the file
        stored_files = sorted((file.stat().st_mtime, file) for file in path.parent.iterdir())
        for rank, (modified, old_path) in enumerate(reversed(stored_files), start=1):
            if rank >= MAX_UPLOADS or modified < time.time() - MAX_AGE_SECONDS:
                old_path.unlink()
    try:
        path.write_bytes(" ".join(file_name[:MAX_NAME_LENGTH].split()).encode() + b"\n" + content)
    except OSError:
        path.unlink(missing_ok=True)  # a truncated file would import as fewer games
        raise


def load_upload(upload_id: str) -> tuple[str, bytes]:
    """Return the file name and the content. Raises NotFound."""
    try:
        file_name, _, content = _get_path(upload_id).read_bytes().partition(b"\n")
        return file_name.decode(errors="replace"), content
    except FileNotFoundError:
        abort(404, "That file has been imported already, or has waited too long. Choose it again.")


def delete_upload(upload_id: str) -> None:
    _get_path(upload_id).unlink(missing_ok=True)


@contextmanager
def track_progress(upload_id: str) -> Iterator[ProgressCallback]:
    try:
        yield partial(_progress_by_upload.__setitem__, upload_id)
    finally:
        _progress_by_upload.pop(upload_id, None)


def get_progress(upload_id: str) -> float | None:
    return _progress_by_upload.get(upload_id)


def _get_path(upload_id: str) -> Path:
    if not keys.is_valid_id(upload_id):
        abort(404)
    return get_data_directory() / "uploads" / upload_id
