"""The user's choices for reading a file. They are stored with each import, by field name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.spades.game import normalize_name
from scorepad.spades.model import StrictModel
from scorepad.spades.rules import PRESETS, STANDARD_RULES, Rules
from scorepad.transfer.spreadsheet.errors import quote_text

# "partners" face each other, in columns 1 and 3. "side-by-side" has them in columns 1 and 2.
type Seating = Literal["partners", "side-by-side", "cutthroat"]
type DateOrder = Literal["day", "month", "year"]  # the component that comes first
type LegacyEncoding = Literal["cp1252", "mac_roman"]


@dataclass(frozen=True)
class ImportOptions(StrictModel):
    """A sheet's own `Rules` and `Seating` columns take precedence over these."""

    rules: Rules = STANDARD_RULES
    columns: dict[str, str] = field(default_factory=dict)  # changes to the proposed mapping
    seating: Seating | None = None
    date_order: DateOrder | None = None
    year: int | None = None  # of the first date that has none
    accept_totals: bool = False
    sheet: str | None = None
    encoding: LegacyEncoding | None = None  # for text that is not Unicode


def parse_rules(text: str, presets: Mapping[str, Rules] = PRESETS) -> Rules:
    """Return the rules for a JSON object or a preset name. Raises FormatError."""
    if text.lstrip().startswith("{"):
        return _parse_rules_json(text)
    for name, rules in presets.items():
        if normalize_name(name) == normalize_name(text):
            return rules
    names = ", ".join(map(quote_text, presets))
    message = f'No rules are named {quote_text(text)}. Give {names} or, say, {{"target": 300}}.'
    raise FormatError(message, code="unknown-preset")


@lru_cache(maxsize=32)  # an export repeats its rules for every game
def _parse_rules_json(text: str) -> Rules:
    return decode_value(Rules, parse_json(text))
