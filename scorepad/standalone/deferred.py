"""Modules that download after the first page: the extras, such as NumPy."""

import sys
from collections.abc import Iterable
from importlib import import_module, invalidate_caches


class ExtrasRequiredError(BaseException):
    """The request needs a deferred module, and must run again once the extras are installed.

    Not an `Exception`, so that neither Flask nor an optional import handles it.
    """


class DeferredModuleFinder:
    """A `sys.meta_path` finder that raises `ExtrasRequiredError` for the modules in `names`."""

    def __init__(self) -> None:
        self.names: frozenset[str] = frozenset()
        self.requested_names: set[str] = set()

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.names:
            raise ExtrasRequiredError(name)
        self.requested_names.add(name)


_finder = DeferredModuleFinder()


def set_deferred_modules(names: Iterable[str]) -> None:
    """Declare which modules are not installed yet. Call this before importing the app."""
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
        _import_sqlite_utils_without_numpy()
    _finder.names = frozenset(names)
    invalidate_caches()


def list_requested_modules() -> list[str]:
    """Return every module that was imported, and those whose optional import was tried."""
    return sorted({*sys.modules, *_finder.requested_names})


def _import_sqlite_utils_without_numpy() -> None:
    """sqlite-utils imports NumPy if it can, for column types that Scorepad does not use."""
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["numpy"]
