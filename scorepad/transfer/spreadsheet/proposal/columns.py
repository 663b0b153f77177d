"""The role of each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from scorepad.spades.game import normalize_name
from scorepad.transfer.spreadsheet import cells
from scorepad.transfer.spreadsheet.mapping import (
    OWNER_ROLES,
    SCORE_ROLES,
    SEAT_LABEL,
    Column,
    get_side_index,
)
from scorepad.transfer.spreadsheet.proposal.headings import (
    NEUTRAL_WORD,
    get_roles,
    merge_header_rows,
    normalize_headings,
    parse_heading,
)
from scorepad.transfer.spreadsheet.proposal.owners import (
    assign_repeated_columns,
    assign_teams,
    normalize_owners,
)
from scorepad.transfer.spreadsheet.proposal.samples import (
    Samples,
    get_numbers,
    get_pairs,
    get_values,
    is_bids,
    is_text,
)
from scorepad.transfer.spreadsheet.proposal.scores import MIN_HAND_POINTS, settle_score_sheet

SUM_OWNERS = ("total", "sum", "all", "table", "who", "combined")
CHECK_WORD = re.compile(r"\b(check|sum|diff(erence)?|left|remaining)\b", re.IGNORECASE)
SCORING_WORD = re.compile(
    r"nil|blind|\bbid|trick|book|penalt|bonus|renege|adjust|boston|handicap", re.IGNORECASE
)


def propose_columns(header_rows: Sequence[list[str]], rows: Sequence[list[str]]) -> list[Column]:
    """Return a mapping for the header that ends `header_rows`, given the `rows` below it."""
    width = max(map(len, [*header_rows, *rows]))
    *upper_rows, headings = (normalize_headings(row, width) for row in header_rows)
    headings = merge_header_rows(headings, upper_rows)
    samples = [[row[index] if index < len(row) else "" for row in rows] for index in range(width)]
    while len(headings) > 1 and not headings[-1] and not any(samples[-1]):
        del headings[-1], samples[-1]

    columns = normalize_owners([parse_heading(heading) for heading in headings])
    has_tricks = "tricks" in get_roles(columns)
    columns = [
        _check_role_against_values(column, sample, has_tricks)
        for column, sample in zip(columns, samples, strict=True)
    ]
    if (
        not headings[0]
        and get_numbers(samples[0])[:2] == [1, 2]
        and "hand" not in get_roles(columns)
    ):
        columns[0] = Column("", "hand")
    columns = _assign_unworded_columns(columns, samples)
    columns = assign_repeated_columns(columns)
    columns = assign_teams(columns, upper_rows)
    roles = get_roles(columns)
    is_score_sheet = roles & {"score", *SCORE_ROLES} and not roles >= {"bid", "tricks"}
    settle_roles = settle_score_sheet if is_score_sheet else _settle_bid_sheet
    columns = list(settle_roles(columns, samples))
    if is_score_sheet and "points" in get_roles(columns):
        columns = list(map(_mark_extra_points, columns, samples, strict=True))
    return [
        column
        if column.role in OWNER_ROLES or (column.role == "unknown" and is_score_sheet)
        else Column(column.heading, column.role or "ignore")
        for column in columns
    ]


def _is_placeholder(label: str) -> bool:
    return bool(SEAT_LABEL.fullmatch(label)) or get_side_index(label) is not None


def _check_role_against_values(column: Column, sample: list[str], has_tricks: bool) -> Column:
    """Return `column` with the role that its values support, where its heading is not enough."""
    role, values = column.role, get_values(sample)
    words = set(map(cells.normalize_word, values))
    outcome_words = cells.TRUE_WORDS | cells.FALSE_WORDS | cells.MADE_WORDS | cells.FAILED_WORDS
    is_flag = bool(words - {"0", "1", "n"}) and words <= outcome_words | {"w", "l"}
    pairs = get_pairs(sample)
    if normalize_name(column.owner) in SUM_OWNERS or (role == "tricks" and is_flag):
        role = "ignore"
    elif role in ("", "score", "final") and pairs:
        is_score = any(len(value) > 2 and value.isdigit() for pair in pairs for value in pair)
        role = "final/final" if is_score else role if NEUTRAL_WORD.search(column.owner) else "pair"
    elif role == "bid" and pairs and not has_tricks:
        role = "pair"
    elif (
        not role
        and _is_placeholder(column.owner)
        and any(map(cells.CONVERTED_DATE.fullmatch, values))
    ):
        role = "pair"  # a spreadsheet turned 6/7 into a date, which the error then explains
    elif role == "session" and any(re.search(r"[0-9]\W+[0-9]|[0-9]{4}", v) for v in values):
        role = "date"
    elif role == "nil" and "0" in words and len(values) < len(sample):
        role = "nil-taken" if all(word.isdigit() and int(word) < 14 for word in words) else role
    elif role in ("score", *SCORE_ROLES) and is_text(sample):
        role = "ignore" if is_flag else role
    elif role == "time" and not all(re.search("[0-9]:[0-9]{2}", value) for value in values):
        role = "ignore"
    return replace(column, role="bid/tricks" if role == "pair" else role)


def _assign_unworded_columns(columns: Sequence[Column], samples: Samples) -> list[Column]:
    """Give a role to headings with no role word: names, and scores headed only by a name."""
    has_values = bool(get_roles(columns) & {"bid", "score", *SCORE_ROLES})
    labels = Counter(normalize_name(column.owner) for column in columns)
    # Four names over bids, beside two teams' totals of them.
    bidders = [
        column
        for column, sample in zip(columns, samples, strict=True)
        if not column.role and column.heading and not NEUTRAL_WORD.search(column.heading)
        if not SCORING_WORD.search(column.heading) and is_bids(sample)
    ]
    has_player_bids = len(bidders) == 4 and sum(column.role == "bid" for column in columns) == 2
    has_row_player = any(column.heading.lower() in ("player", "name") for column in columns)
    result = []
    for column, sample in zip(columns, samples, strict=True):
        label, numbers = normalize_name(column.owner), get_numbers(sample)
        is_named = _is_placeholder(label) and (label != "winner" or labels["loser"])
        if has_player_bids and column in bidders:
            column = replace(column, role="bid")
        elif (column.role == "name" and label == "team") or (
            column.heading.lower() == "partner"
            and has_row_player
            and len(columns) == len(set(columns))
        ):
            column = Column(column.heading, "team")
        elif column.role or not label:
            pass
        elif label in ("team", "teams", "side", "pair"):
            column = Column(column.heading, "team")
        elif is_named and (not numbers or (labels[label] > 1 and has_values)):
            is_name = not numbers or max(map(abs, numbers)) < MIN_HAND_POINTS
            column = replace(column, role="name" if is_name else "ignore")
        elif not has_values and (is_named or not NEUTRAL_WORD.search(label)):
            if not is_text(sample) and max(map(abs, numbers), default=99) >= MIN_HAND_POINTS:
                column = replace(column, role="score")
            elif labels[label] > 1 and not numbers:
                column = replace(column, role="name")
        elif labels[label] > 1 and is_text(sample) and not get_roles(columns) & {"bid"}:
            column = replace(column, role="name")
        result.append(column)
    return result


def _is_occasional_award(sample: list[str], owners: Collection[str]) -> bool:
    """Return whether at most half of `sample` is filled, with multiples of 10 or `owners`."""
    words = [word for word in map(cells.normalize_word, sample) if word not in cells.FALSE_WORDS]
    return 0 < len(words) * 2 <= len(sample) + 1 and all(
        word in owners or re.fullmatch("-?[0-9]+0", word) for word in words
    )


def _mark_extra_points(column: Column, sample: list[str]) -> Column:
    """Return `column` as `unknown` if it has points that a hand's points may not include."""
    is_extra = (
        column.role in ("", "ignore")
        and SCORING_WORD.search(column.heading)
        and max(map(abs, get_numbers(sample)), default=0) >= MIN_HAND_POINTS
        and _is_occasional_award(sample, ())
    )
    return replace(column, role="unknown") if is_extra else column


def _settle_bid_sheet(columns: Sequence[Column], samples: Samples) -> Iterator[Column]:
    """Yield the columns of a sheet with bids, whose scores are only checked.

    A column with no role is `unknown` if it may affect the score.
    """
    owners = {normalize_name(c.team or c.owner) for c in columns if c.role in OWNER_ROLES} | {
        normalize_name(c.owner) for c in columns if c.role in OWNER_ROLES
    }
    roles_by_owner: defaultdict[str, set[str]] = defaultdict(set)
    for column in columns:
        roles_by_owner[column.owner_text].add(column.role)
    seen: set[tuple[str, str]] = set()
    for column, sample in zip(columns, samples, strict=True):
        role, owner_roles = column.role, roles_by_owner[column.owner_text]
        heading = normalize_name(column.heading)
        if role == "score":
            role = "points" if "total" in owner_roles else "total"
        elif role == "points" and owner_roles == {role} and _is_occasional_award(sample, owners):
            role = "unknown"  # "Extra points" has no owner called "Extra"
        elif role == "nil-tricks" and not owner_roles & {"nil", "blind-nil"} and not all(sample):
            role = "nil-taken"
        elif role == "nil-taken" and "nil-tricks" in owner_roles:
            role = "nil"
        elif not role:
            has_owner = any(re.search(rf"\b{re.escape(o)}\b", heading) for o in owners - {""})
            is_neutral = heading in owners or NEUTRAL_WORD.search(heading)
            has_nils = not is_neutral and "nil" in map(str.lower, sample)
            may_score = SCORING_WORD.search(heading) or (has_owner and not is_neutral) or has_nils
            may_score = may_score or (not is_neutral and _is_occasional_award(sample, owners))
            role = "unknown" if may_score and not CHECK_WORD.search(heading) else ""
        if role in (*SCORE_ROLES, "nil") and (column.owner_text, role) in seen:
            role = "ignore"
        seen.add((column.owner_text, role))
        yield replace(column, role=role)
