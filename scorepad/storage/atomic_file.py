"""Durable file writes that keep the owner of the containing directory."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

TEMPORARY_SUFFIX = ".part"


def inherit_owner(path: Path) -> None:
    """If running as root, give `path` the owner of its directory.

    A service's account cannot otherwise open what a command under sudo has created.
    """
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        directory = path.parent.stat()
        if path.lstat().st_uid != directory.st_uid:
            with suppress(PermissionError):  # FAT and some network file systems have no owners
                os.chown(path, directory.st_uid, directory.st_gid, follow_symlinks=False)


@contextmanager
def create_temporary_file(target: Path) -> Iterator[Path]:
    """Yield a new private file beside `target`, and delete it on exit."""
    path = target.with_name(f"{target.name}.{secrets.token_hex(4)}{TEMPORARY_SUFFIX}")
    try:
        path.touch(mode=0o600, exist_ok=False)
        inherit_owner(path)
        yield path
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def replace_atomically(target: Path) -> Iterator[Path]:
    """Yield a temporary file that replaces `target` if the block succeeds.

    After a power cut, `target` has either its old or its new content.
    """
    with create_temporary_file(target) as temporary_path:
        yield temporary_path
        _sync(temporary_path, os.O_RDWR)
        temporary_path.replace(target)
    with suppress(OSError):  # Windows and some file systems cannot sync a directory
        _sync(target.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
