"""The vocabulary of headings: the role and owner that a heading's text suggests."""

import re
from collections import Counter
from collections.abc import Sequence

from scorepad.spades.game import normalize_name
from scorepad.transfer.spreadsheet.cells import unescape_formula
from scorepad.transfer.spreadsheet.mapping import OWNER_ROLES, Column

MAX_HEADING_LENGTH = 100

NUMBER = r"( ?(#|no|nr|num|number))?"
GENERAL_PATTERNS = {
    "game": rf"(game|match){NUMBER}",
    "date": r"(game |match )?date( played| ?/? ?time)?|played( on)?|timestamp|when",
    "time": r"(start )?time",
    "session": rf"(game )?(night|week|day|session){NUMBER}",
    "hand": rf"(hand|round|deal|rd|rnd){NUMBER}",
    "seating": "seating",
    "rules": "rules",
    "id": "game id",
    "offset": "utc offset",
    "game-details": "game details",
    "hand-details": "hand details",
}

BID = r"(?:bids?|bets?|calls?|called|contract|(?:tricks?|books?) bid)"
TRICKS = r"(?:(?:tricks?|books?)(?: (?:won|taken|made|got))?|won|taken|took|made|got|actual)"
POINTS = r"(?:scores?|points|pts)"
NIL = r"(?:blind )?nill?s?"
# The words beside an owner's name. "score" is any of the score roles, settled by the values.
OWNER_PATTERNS = {
    "bid/tricks": rf"{BID} ?[/&-] ?{TRICKS}",
    "tricks/bid": rf"{TRICKS} ?[/&-] ?{BID}",
    "ignore": r"(?:total |new |running )?(?:(?:sand ?)?bags?|over ?tricks?)(?: total| count)?"
    rf"|(?:(?:sand ?)?bags?|bid|tricks?|books?|contract|base) (?:{POINTS}|penalty|total)",
    "nil-made": rf"{NIL} (?:made|success(?:ful)?|result|won)|made {NIL}",
    "nil-tricks": rf"{NIL}(?: bidder| player)?(?:['’]s)? {TRICKS}",
    "blind-nil": r"blind ?nill?(?: bid)?|bn",
    "nil": rf"nill?s?(?: (?:bids?|bidder|player|by|bonus|{POINTS}))?",
    "blind": r"blind(?: bid)?",
    "bid": BID,
    "tricks": TRICKS,
    "final": rf"final(?: {POINTS}| total)?",
    "points": rf"(?:hand|round) (?:{POINTS}|total)|points|pts",
    "total": rf"(?:running |cumulative |game )?total(?: {POINTS})?"
    rf"|(?:running|cumulative)(?: {POINTS})?",
    "score": r"scores?",
    "name": r"names?|players?|partner",
}
ROLE_WORDS = "|".join(f"(?P<role{n}>{words})" for n, words in enumerate(OWNER_PATTERNS.values()))
HEADING_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<owner>)(?:{ROLE_WORDS})",
        rf"(?P<owner>.+?)(?:['’]s)?[ :.(/–-]+?(?:{ROLE_WORDS})\)?",
        rf"(?!players? ?#?[1-6]|player$)(?:{ROLE_WORDS})(?:[ :.(/–-]+|(?=[1-6]$))(?P<owner>.+?)\)?",
        rf"(?P<owner>.+?)(?-i:(?<=[^A-Z ])(?=[A-Z]))(?:{ROLE_WORDS})",
    )
]
NEUTRAL_WORD = re.compile(
    r"^#$|\b(id|no|nr|row|year|season|table|time|notes?|comments?|dealer|deals|winners?|results?"
    r"|wins?|loss(es)?|lost|rank|place|diff(erence)?|margin|lead|target|set|over|under|check"
    r"|location|host|minutes|duration|hands|rounds|games)\b",
    re.IGNORECASE,
)
CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
ROLE_WORD_BOUNDARY = re.compile(r"(?<=Nil)(?=[A-Z])|(?<=Blind)(?=Nil)")


def parse_heading(heading: str) -> Column:
    """Return the role and owner that `heading` suggests. With no role word, the role is empty."""
    words = " ".join(re.sub(r"[.:-]", " ", CAMEL_CASE_BOUNDARY.sub(" ", heading)).lower().split())
    for role, pattern in GENERAL_PATTERNS.items():
        if re.fullmatch(pattern, words):
            return Column(heading, role)
    text = ROLE_WORD_BOUNDARY.sub(" ", re.sub(r"\?| ?\(y/n\)", "", heading, flags=re.IGNORECASE))
    for regex in HEADING_PATTERNS:
        if match := regex.fullmatch(text):
            role = next(role for n, role in enumerate(OWNER_PATTERNS) if match[f"role{n}"])
            return Column(heading, role, match["owner"].strip(" -–:"))
    if (
        (seat := re.fullmatch(r"(.+\D) ?([12])", text))
        and (column := parse_heading(seat[1].strip())).role in OWNER_ROLES
        and column.owner
    ):
        return Column(heading, column.role, f"{column.owner} Player {seat[2]}")  # "Us bid 1"
    return Column(heading, "", heading)


def normalize_headings(cells: Sequence[str], width: int) -> list[str]:
    """Return `width` headings from `cells`, with single spaces and no underscores."""
    padded = [*cells, *[""] * width][:width]
    texts = (unescape_formula(cell[:MAX_HEADING_LENGTH]).replace("_", " ") for cell in padded)
    return [" ".join(text.split()) for text in texts]


def fill_merged_cells(cells: Sequence[str]) -> list[str]:
    """Return `cells` with each blank repeating its left neighbor, as in a merged cell."""
    previous = ""
    return [previous := cell or previous for cell in cells]


def merge_header_rows(headings: list[str], upper_rows: Sequence[list[str]]) -> list[str]:
    """Return `headings` qualified by the rows above: "Ana" over "Bid", or "Bids" over "Ana".

    A row is merged only if it tells repeated headings apart or names a role, which a title
    does not.
    """
    for upper_row in reversed(upper_rows):
        counts = Counter(map(normalize_name, filter(None, headings)))
        merged, names_role = [], False
        for heading, upper, spanning in zip(
            headings, upper_row, fill_merged_cells(upper_row), strict=True
        ):
            column, upper_column = parse_heading(heading), parse_heading(spanning)
            is_role_above = _is_bare_role(upper_column) and bool(heading) and not column.role
            is_incomplete = counts[normalize_name(heading)] > 1 or _is_bare_role(column)
            is_qualified = is_role_above or (is_incomplete and not upper_column.role)
            names_role |= is_role_above
            if is_role_above:
                merged.append(f"{heading} {spanning}")
            else:
                merged.append(f"{spanning} {heading}".strip() if is_qualified else heading or upper)
        old_count = len({new for old, new in zip(headings, merged, strict=True) if old})
        if names_role or old_count > len(set(filter(None, headings))):
            headings = merged
    return headings


def _is_bare_role(column: Column) -> bool:
    return (column.role in OWNER_ROLES or column.role == "score") and not column.owner


def get_roles(columns: Sequence[Column]) -> set[str]:
    return {role for column in columns for role in column.role.split("/")}
