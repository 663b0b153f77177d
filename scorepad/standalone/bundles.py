"""The archives that carry Pyodide's file system, and which files go into each."""

import json
import struct
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path, PurePosixPath

STANDARD_LIBRARY = PurePosixPath("lib/python3.14")
SITE_PACKAGES = STANDARD_LIBRARY / "site-packages"
APP_DIRECTORY = PurePosixPath("app")
MODULE_SUFFIXES = (".pyc", ".so")
MAX_CORE_DATA_FILE_BYTES = 200_000


def list_files(root_directory: Path) -> list[PurePosixPath]:
    return sorted(
        PurePosixPath(path.relative_to(root_directory).as_posix())
        for path in root_directory.rglob("*")
        if path.is_file()
    )


def pack_bundle(root_directory: Path, paths: Collection[PurePosixPath]) -> bytes:
    """Return a uint32 index length, a JSON index of [path, size] pairs, and the contents."""
    contents = {f"/{path}": (root_directory / path).read_bytes() for path in paths}
    index = json.dumps([[path, len(content)] for path, content in contents.items()]).encode()
    return b"".join([struct.pack("<I", len(index)), index, *contents.values()])


def get_module_name(path: PurePosixPath) -> str:
    import_root = next(
        root for root in (APP_DIRECTORY, SITE_PACKAGES, STANDARD_LIBRARY) if root in path.parents
    )
    *packages, file_name = path.relative_to(import_root).parts
    stem = file_name.partition(".")[0]
    return ".".join(packages if stem == "__init__" else [*packages, stem])


def group_files(
    root_directory: Path, core_modules: Collection[str]
) -> dict[str, list[PurePosixPath]]:
    """Return the files of each bundle. A bundle whose name starts with "core" loads first.

    The core has `core_modules`, their libraries' data files, and the app's data files unless they
    are large, as model weights are. The app has bundles of its own: an upgrade reuses the others.
    """
    groups = defaultdict(list)
    for path in list_files(root_directory):
        is_app = APP_DIRECTORY in path.parents
        if path.suffix in MODULE_SUFFIXES:
            is_core = get_module_name(path) in core_modules
        elif is_app:
            is_core = (root_directory / path).stat().st_size <= MAX_CORE_DATA_FILE_BYTES
        else:
            is_core = get_module_name(path).partition(".")[0] in core_modules
        groups[f"{'core' if is_core else 'extras'}-{'app' if is_app else 'libraries'}"].append(path)
    return groups
