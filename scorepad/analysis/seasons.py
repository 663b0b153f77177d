"""Seasons: calendar quarters, in the server's time zone."""

import re
from calendar import month_abbr
from datetime import datetime
from typing import NamedTuple

SEASON_KEY_PATTERN = re.compile(r"(19[0-9]{2}|2[0-9]{3})-q([1-4])")


class Season(NamedTuple):
    year: int
    quarter: int  # 1 to 4

    @property
    def key(self) -> str:
        return f"{self.year}-q{self.quarter}"

    @property
    def label(self) -> str:
        return f"{month_abbr[3 * self.quarter - 2]}–{month_abbr[3 * self.quarter]} {self.year}"

    @property
    def timestamps(self) -> tuple[float, float]:
        """The first instant of this season and of the next."""
        year, quarter_index = divmod(4 * self.year + self.quarter, 4)
        start = datetime(self.year, 3 * self.quarter - 2, 1).astimezone()
        return start.timestamp(), datetime(year, 3 * quarter_index + 1, 1).astimezone().timestamp()


def find_season(started: datetime) -> Season:
    local_time = started.astimezone()
    return Season(local_time.year, (local_time.month + 2) // 3)


def parse_season(key: str) -> Season | None:
    match = SEASON_KEY_PATTERN.fullmatch(key)
    return Season(int(match[1]), int(match[2])) if match else None
