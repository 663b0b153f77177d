"""Date parsing. What a date leaves open comes from the user or the sheet's other dates."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from dateutil import parser

from scorepad.spades.validation import VALID_YEARS
from scorepad.transfer.options import DateOrder
from scorepad.transfer.spreadsheet.errors import AmbiguousDateError, quote_text
from scorepad.transfer.spreadsheet.rows import Row

MAX_DATE_LENGTH = 60
# A date without a time defaults to noon, so that it is the same day in nearby time zones.
DEFAULT_HOUR = 12
# A component that is missing from the text differs between the results for these two defaults.
# Both are leap years, so that 29 February parses without a year.
DEFAULT_DATES = (datetime(1904, 1, 1, DEFAULT_HOUR), datetime(1908, 3, 3, DEFAULT_HOUR))  # noqa: DTZ001
NO_YEAR = DEFAULT_DATES[0].year
FIRST_YEARS = range(1910, 2900)  # that the user may give for dates with none
EXCEL_EPOCH = datetime(1899, 12, 30, DEFAULT_HOUR)  # noqa: DTZ001
EXCEL_SERIAL = re.compile(r"([2-7][0-9]{4})([.,][0-9]+)?( .*)?")
ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?")
NUMERIC_DATE = re.compile(
    r"(?<![0-9:./-])([0-9]{1,2})[./ -]+([0-9]{1,2})(?![0-9:])"
    r"(?:[./ -]+([0-9]{4}|[0-9]{2})(?![0-9:]))?\.?"
)
COMPACT_DATE = re.compile(r"([0-9]{2})([0-9]{2})([0-9]{2})(?![0-9])")
FIXED_ORDER = re.compile(
    r"^\D*[0-9]{4}\b|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE
)


class DateParser:
    """Parses one sheet's dates in row order. `iter_date_texts` yields all of them."""

    def __init__(
        self,
        order: DateOrder | None,
        first_year: int | None,
        iter_date_texts: Callable[[], Iterable[str]],
    ) -> None:
        self.order, self.year, self.iter_date_texts = order, first_year, iter_date_texts
        self.dates_by_text: dict[str, datetime] = {}
        self.previous_month: int | None = None

    def parse(self, row: Row, text: str) -> datetime | None:
        """Return the date in `text`, or None if it is empty. Raises SheetError."""
        if not text:
            return None
        if not (date := self.dates_by_text.get(text)):
            date = self.dates_by_text[text] = self._select_reading(row, text)
        return self._add_year(row, text, date) if date.year == NO_YEAR else date

    def try_parse(self, row: Row, text: str) -> datetime | None:
        """Return the date in a caption, or None if `text` is not a date."""
        return self.parse(row, text) if _list_readings(text) else None

    @cached_property
    def _sheet_readings(self) -> list[dict[DateOrder, datetime]]:
        return list(filter(None, map(_list_readings, dict.fromkeys(self.iter_date_texts()))))

    @cached_property
    def _sheet_orders(self) -> set[DateOrder]:
        """The orders that fit every date in the sheet, as only day first fits 25/01/2027."""
        orders: set[DateOrder] = {"day", "month", "year"}
        for readings in self._sheet_readings:
            orders &= readings.keys()
        return orders

    @cached_property
    def _is_year_first_likely(self) -> bool:
        """Whether dates such as 26/09/04 lie much closer together when read year first."""
        spans = {}
        for order in self._sheet_orders:
            dates = [readings[order].date() for readings in self._sheet_readings]
            spans[order] = (max(dates) - min(dates)).days
        return "year" in spans and all(
            span > 4 * spans["year"] + 365 for order, span in spans.items() if order != "year"
        )

    @cached_property
    def _is_newest_first(self) -> bool:
        orders = [self.order] if self.order else sorted(self._sheet_orders)
        dates = [
            r[order].date() for r in self._sheet_readings for order in orders[:1] if order in r
        ]
        steps = [later < earlier for earlier, later in pairwise(dates)]
        return sum(steps) > max(1, len(steps) / 2)

    def _select_reading(self, row: Row, text: str) -> datetime:
        if ISO_DATE.fullmatch(text):
            with suppress(ValueError):
                return _parse_date(text)
        column = row.layout.general_columns.get("date")
        if not (readings := _list_readings(text)):
            message = f"{quote_text(text)} is not a whole date. Write it like 2027-01-04."
            raise row.build_error("invalid-date", message, column)
        if self.order in readings:
            return readings[self.order]
        if len(set(readings.values())) > 1:
            # Year first is rare with slashes or dots, so it needs the other dates' support.
            if re.search("[./]", text) and not self._is_year_first_likely:
                readings.pop("year", None)
            readings = {o: d for o, d in readings.items() if o in self._sheet_orders} or readings
        if len(set(readings.values())) > 1:
            headings = [] if column is None else [row.layout.headings[column]]
            dated = {o: self._add_year(row, text, d, False) for o, d in readings.items()}
            raise AmbiguousDateError(row.numbers[0], headings, text, dated)
        return next(iter(readings.values()))

    def _add_year(self, row: Row, text: str, date: datetime, advance: bool = True) -> datetime:
        """Return `date` in the current year, which changes as the dates pass New Year."""
        column = row.layout.general_columns.get("date")
        if date.year != NO_YEAR:
            return date
        if self.year is None:
            raise row.build_error("missing-year", f"{quote_text(text)} has no year.", column)
        if advance:
            direction = -1 if self._is_newest_first else 1
            if self.previous_month and (self.previous_month - date.month) * direction > 1:
                self.year += direction
            self.previous_month = date.month
        try:
            return date.replace(year=self.year)
        except ValueError:
            message = f"{quote_text(text)} is not a date in {self.year}."
            raise row.build_error("invalid-date", message, column) from None


def _list_readings(text: str) -> dict[DateOrder, datetime]:
    """Return the date that `text` means in each order for which it is valid."""
    if len(text) > MAX_DATE_LENGTH:
        return {}
    match = not FIXED_ORDER.search(text) and (COMPACT_DATE.match(text) or NUMERIC_DATE.search(text))
    readings: dict[DateOrder, datetime] = {}
    if not match:
        with suppress(ValueError, ArithmeticError):
            return dict.fromkeys(("day", "month", "year"), _parse_date(text))
        return readings
    first, second, third = match.groups()
    components: dict[DateOrder, tuple[str, str, str]] = {
        "day": (first, second, third),
        "month": (second, first, third),
    }
    if third and len(third) == len(first) == 2:
        components["year"] = (third, second, first)
    for order, (day, month, year) in components.items():
        # Rewritten as ISO, since dateutil silently swaps components that do not fit an order.
        full_year = parser.parserinfo().convertyear(int(year)) if year else NO_YEAR
        iso_date = f"{full_year}-{month:0>2}-{day:0>2}"
        with suppress(ValueError, ArithmeticError):
            datetime.fromisoformat(iso_date)
            readings[order] = _parse_date(
                f"{text[: match.start()]} {iso_date} {text[match.end() :]}".strip()
            )
    return readings


def _parse_date(text: str) -> datetime:
    """Return the date in `text`, in NO_YEAR if it has none. Raises ValueError."""
    if serial := EXCEL_SERIAL.fullmatch(text):  # a date cell without its number format
        return EXCEL_EPOCH + timedelta(days=int(serial[1]))
    if ISO_DATE.fullmatch(text):  # fast path: dateutil is 100 times slower
        date = datetime.fromisoformat(text if ":" in text else f"{text} {DEFAULT_HOUR}:00")
    else:
        date, other = (
            parser.parse(text, default=default, tzinfos=lambda _, offset: offset)
            for default in DEFAULT_DATES
        )
        if date != other.replace(year=date.year):
            raise ValueError(text)
        date = datetime.fromisoformat(date.isoformat())  # normalizes and validates the UTC offset
    if date.year not in VALID_YEARS:
        raise ValueError(text)
    return date
