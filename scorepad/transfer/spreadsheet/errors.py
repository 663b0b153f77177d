"""Errors that stop a sheet's import and name the row and columns."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from scorepad.serialization.codec import FormatError

MAX_QUOTE_LENGTH = 40


def quote_text(text: str) -> str:
    """Return `text` in quotation marks, truncated and without control characters."""
    printable = "".join(char if char.isprintable() else " " for char in text[:MAX_QUOTE_LENGTH])
    return f"“{printable}{'…' if len(text) > MAX_QUOTE_LENGTH else ''}”"


class SheetError(FormatError):
    """An error in one row of a sheet. `field` is the first of `headings`."""

    def __init__(self, code: str, row_number: int, headings: Sequence[str], message: str) -> None:
        location = f"Row {row_number}"
        if headings:
            plural = "s" if len(headings) > 1 else ""
            location += f", column{plural} {', '.join(map(quote_text, headings))}"
        super().__init__(f"{location}: {message}", code=code, field=next(iter(headings), ""))
        self.row_number = row_number


class AmbiguousDateError(SheetError):
    """A date with several readings. `readings` has the date in words for each date order."""

    def __init__(
        self, row_number: int, headings: Sequence[str], text: str, readings: Mapping[Any, date]
    ) -> None:
        self.readings = {order: f"{day.day} {day:%B %Y}" for order, day in readings.items()}
        message = f"{quote_text(text)} could be {' or '.join(self.readings.values())}."
        super().__init__("ambiguous-date", row_number, headings, message)
