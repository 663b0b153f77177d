"""Assertions shared by the tests of every package."""

import pytest

from scorepad.spades.errors import InputError


def raises_error(code, field=None):
    """Return a context manager that expects an InputError with `code` and, if given, `field`."""
    return pytest.raises(
        InputError, check=lambda error: error.code == code and field in (None, error.field)
    )
