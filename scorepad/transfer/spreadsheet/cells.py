"""Parsers for single cells. Invalid input raises ValueError with the accepted forms."""

import re
from functools import lru_cache

from scorepad.spades.bids import BLIND_NIL, NIL, Bid, make_blind_bid
from scorepad.spades.game import normalize_name

# A spreadsheet evaluates a cell with one of these prefixes unless an apostrophe escapes it. The
# apostrophe is in the list so that a name that starts with one survives a round trip.
FORMULA_PREFIXES = tuple("=+-@'\N{FULLWIDTH EQUALS SIGN}\N{FULLWIDTH PLUS SIGN}") + tuple(
    "\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH COMMERCIAL AT}"
)
BLANK_VALUES = frozenset(("", "-", "–", "—"))
PLAIN_COUNTS = dict.fromkeys(BLANK_VALUES) | {str(count): count for count in range(27)}
NIL_WORDS = {"n": NIL, "nil": NIL, "nill": NIL, "bn": BLIND_NIL, "blindnil": BLIND_NIL}
TRUE_WORDS = frozenset(("y", "yes", "true", "t", "x", "1", "✓", "✔", "✅", "☑"))
FALSE_WORDS = BLANK_VALUES | {"n", "no", "false", "f", "0", "none", "n/a", "na", "☐"}
MADE_WORDS = frozenset(("made", "make", "success", "successful", "won", "good"))
FAILED_WORDS = frozenset(("failed", "fail", "set", "missed", "miss", "lost", "bust", "busted"))

COUNT = re.compile(r"'?([0-9]{1,4})(?:[.,]0{1,2})?")
BLIND_BID = re.compile(r"b(?:lind)?([1-9][0-9]?)")
POINTS = re.compile(
    r"'?(?:([-−–(])|\+)?([0-9]{1,3}(?:[,.\s][0-9]{3})+|[0-9]{1,9})(?:[.,]0{1,2})?\)?"
)
# "6/7", "nil-0", "6 (7)", "nil+4/0+5", "512 - -45", "512 to 388"
PAIR = re.compile(
    r"'?([-−]?[0-9]{1,4}|[^0-9]{1,10}?[0-9]{0,2}|[0-9]{1,2} ?\+[^/]{1,10})"
    r" ?(?:[/|\\:(–-]|to) ?([-−]?[0-9]{1,4}(?: ?\+ ?[0-9]{1,2})?|nil|)\)?",
    re.IGNORECASE,
)
CONVERTED_DATE = re.compile(
    r"[0-9]{1,4}([/.-][0-9]{1,4}){2}|[0-9]{1,2}-[A-Za-z]{3}|[A-Z][a-z]{2}-[0-9]{2}|4[0-9]{4}"
)


def escape_formula(text: str) -> str:
    return f"'{text}" if text.startswith(FORMULA_PREFIXES) else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_PREFIXES) else cell


def split_pair(cell: str) -> tuple[str, str]:
    """Return the two values in a cell such as "6/7", or `cell` and an empty string."""
    match = None if CONVERTED_DATE.fullmatch(cell) else PAIR.fullmatch(cell)
    return (match[1], match[2]) if match else (cell, "")


def parse_bid(cell: str, board: int) -> Bid | None:
    """Return the bid in `cell`, or None for a blank. The word "board" is a bid of `board`."""
    if cell in PLAIN_COUNTS:
        return PLAIN_COUNTS[cell]
    if match := COUNT.fullmatch(cell):
        return int(match[1])
    if CONVERTED_DATE.fullmatch(cell):
        raise ValueError(
            "is a date, not a bid. Spreadsheets turn 6/7 into a date: "
            "format the column as text and type it again."
        )
    word = re.sub(r"[ ._-]", "", normalize_name(cell))
    if word in NIL_WORDS:
        return NIL_WORDS[word]
    if word == "board":
        return board
    if match := BLIND_BID.fullmatch(word):
        return make_blind_bid(int(match[1]))
    raise ValueError("is not a bid. Give a number, “nil”, “blind nil” or, say, “blind 6”.")


def parse_tricks(cell: str) -> int | None:
    """Return the trick count in `cell`, or None for a blank."""
    if cell in PLAIN_COUNTS:
        return PLAIN_COUNTS[cell]
    if match := COUNT.fullmatch(cell):
        return int(match[1])
    if NIL_WORDS.get(normalize_name(cell)) == NIL:
        return 0
    raise ValueError("is not a count of tricks. Give a whole number.")


@lru_cache(maxsize=2048)  # called for every side of every row; saves 4% of a CSV import
def match_points(cell: str) -> int | None:
    """Return the score in `cell`, where “(50)” is negative, or None if it is not a score."""
    if match := POINTS.fullmatch(cell):
        return int(re.sub(r"\D", "", match[2])) * (-1 if match[1] else 1)
    return None


def parse_points(cell: str) -> int | None:
    """Return the score in `cell`, or None for a blank."""
    if (points := match_points(cell)) is None and cell not in BLANK_VALUES:
        raise ValueError("is not a score. Give a whole number.")
    return points


def normalize_word(cell: str) -> str:
    """Return `cell` in the form of the word sets above: "Yes" is "yes" and "1.00" is "1"."""
    points = match_points(cell)
    return normalize_name(cell).rstrip("\ufe0f!.") if points is None else str(points)


def parse_flag(cell: str) -> bool:
    word = normalize_word(cell)
    if word in FALSE_WORDS | FAILED_WORDS:
        return False
    if word in TRUE_WORDS | MADE_WORDS | {"b", "blind"}:
        return True
    raise ValueError("is not yes or no.")
