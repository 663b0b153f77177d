"""The player or team that each column belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from scorepad.spades.game import normalize_name
from scorepad.transfer.spreadsheet.mapping import (
    GENERAL_ROLES,
    NAME_SEPARATOR,
    NIL_ROLES,
    OWNER_ROLES,
    SCORE_ROLES,
    TEAM_LABELS,
    Column,
    get_side_index,
)
from scorepad.transfer.spreadsheet.proposal.headings import (
    NEUTRAL_WORD,
    fill_merged_cells,
)

TEAM = "|".join(regex.pattern for regex in TEAM_LABELS)
SEAT = r"(?:player|p) ?#?[1-6ab]"
PLAYER_IN_TEAM_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<team>.+?)(?:[ ,:–-]+|(?<=[0-9]))(?P<player>{SEAT})",
        rf"(?P<team>{TEAM})[ ,:–-]+(?![&+]|and )(?P<player>.+)",
        rf"(?P<player>.+?)(?<![&+])[ ,(–-]+(?P<team>{TEAM})\)?",
    )
]
NAMED_TEAM_PATTERNS = [
    re.compile(r"(?P<player>.+?) \((?P<team>.+)\)"),
    re.compile(r"(?P<team>.+?)(?: [–-]|:) (?P<player>.+)"),
    re.compile(r"(?P<team>\S+) (?P<player>[^\W\d]{2,})"),  # "Owls Ana", but not "Chris M"
]
LABEL_REWRITES = {
    r"(?<=\S) (team|total)$": "",
    r"^(winn|los)(ing|ers?)$": r"\1er",
    r"^(winner|loser|home|away) ?([12])$": r"\1 Player \2",
    r"^our$": "Us",
    r"^their$": "Them",
    r"^([AB])([12])$": r"Team \1 Player \2",
}
OPPONENT_LABEL = re.compile(r"opp(onents?)?|against|vs\.?", re.IGNORECASE)


def normalize_owners(columns: Sequence[Column]) -> list[Column]:
    """Give each owner one spelling, and split a label such as "Team 1 Player 2"."""
    text = " ".join(column.heading for column in columns)
    is_single_case = text.isupper() or text.islower()  # which loses the case of names
    labels = {}
    for label in dict.fromkeys(column.owner for column in columns):
        labels[label] = label.title() if is_single_case else label
        for pattern, replacement in LABEL_REWRITES.items():
            labels[label] = re.sub(pattern, replacement, labels[label], flags=re.IGNORECASE)
    numbered = [label for label in labels.values() if label.isdigit()]
    for label, spelling in labels.items():
        if re.fullmatch("[1-6AB]", spelling):  # "Score 1" goes with "Team 1" or "Player 1"
            prefixes = ("Team", "Player") if len(numbered) <= 2 else ("Player",)
            candidates = [f"{prefix} {spelling}" for prefix in prefixes]
            default = candidates[0] if spelling.isdigit() else spelling
            labels[label] = next((c for c in candidates if c in labels.values()), default)

    patterns = list(PLAYER_IN_TEAM_PATTERNS)
    bidders = {labels[column.owner] for column in columns if "bid" in column.role}
    for regex in NAMED_TEAM_PATTERNS:
        matches = filter(None, map(regex.fullmatch, bidders))
        if list(Counter(match["team"] for match in matches).values()) == [2, 2]:
            patterns.append(regex)
    has_opponent = any(OPPONENT_LABEL.fullmatch(column.owner) for column in columns)

    def normalize_owner(column: Column) -> Column:
        label = labels[column.owner]
        if has_opponent and OPPONENT_LABEL.fullmatch(column.owner):
            return replace(column, owner="Away")
        if has_opponent and label.lower() in ("", "team", "for") and column.heading:
            return replace(column, owner="Home") if column.role not in GENERAL_ROLES else column
        for regex in patterns if column.role else patterns[:1]:
            if match := regex.fullmatch(label):
                player = re.sub(r"(?i)^(p|player) ?([ab])$", _number_seat, match["player"])
                return replace(column, owner=player, team=match["team"])
        return replace(column, owner=label)

    return list(map(normalize_owner, columns))


def _number_seat(match: re.Match[str]) -> str:
    return f"Player {'ab'.index(match[2].lower()) + 1}"


def assign_repeated_columns(columns: Sequence[Column]) -> list[Column]:
    """Give owners to repeated headings, as in "Team, Bid, Tricks, Team, Bid, Tricks"."""
    result = list(columns)
    groups: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, column in enumerate(columns):
        is_ownerless = normalize_name(column.owner) in ("", "team", "player")
        if column.role == "name" and column.owner and not column.team and not is_ownerless:
            groups["name", column.owner].append(index)
        elif is_ownerless and (column.role in OWNER_ROLES or column.role == "score"):
            groups[column.role, column.owner.lower()].append(index)

    for (role, label), indexes in groups.items():
        for number, index in enumerate(indexes, start=1):
            if role == "team" and len(indexes) > 1:
                result[index] = Column(columns[index].heading, "name", f"Team {number}")
            elif role == "name" and len(indexes) > 1:
                result[index] = Column(columns[index].heading, role, f"Player {number}", label)

    named = [column for column in result if column.role == "name" and column.owner]
    has_row_owner = any(c.role in ("name", "team") and not c.owner for c in result)
    has_owned_values = any(
        c.owner and c.role in ("bid", "bid/tricks")
        for c in columns
        if c.owner.lower() not in ("team", "player")
    )
    default_owners: dict[int, list[Column]] = {}
    for (role, label), indexes in groups.items():
        count = len(indexes)
        if role in ("name", "team"):
            if count == 1 and has_owned_values and not result[indexes[0]].owner:
                result[indexes[0]] = Column(columns[indexes[0]].heading, "ignore")
            continue
        if count == 1:
            is_sum = label == "team" and (role, "") in groups
            if has_row_owner and not has_owned_values and not is_sum:
                result[indexes[0]] = Column(columns[indexes[0]].heading, role)
            elif has_owned_values or is_sum:
                role = "unknown" if role in NIL_ROLES else "ignore"
                result[indexes[0]] = Column(columns[indexes[0]].heading, role)
            continue
        owners = default_owners.setdefault(count, _list_owners(columns, named, indexes))
        for index, owner in zip(indexes, owners, strict=True):
            result[index] = Column(columns[index].heading, role, owner.owner, owner.team)
    return result


def _list_owners(
    columns: Sequence[Column], named: Sequence[Column], indexes: Sequence[int]
) -> list[Column]:
    """Return a column with the owner for each of the repeated columns at `indexes`."""
    teams = [column for column in named if get_side_index(column.owner) is not None]
    players = [column for column in named if column not in teams]
    bidders = [c for c in columns if c.role == "bid" and c.owner.lower() not in ("", "team")]
    left_neighbors = [columns[index - 1] for index in indexes if index]
    headed = [
        c for c in left_neighbors if c.owner and not c.role and not NEUTRAL_WORD.search(c.owner)
    ]
    for candidates in (teams, players, bidders, headed):
        if len({(c.owner, c.team) for c in candidates}) == len(candidates) == len(indexes):
            return candidates
    prefix = "Team" if len(indexes) == 2 else "Player"
    return [Column("", owner=f"{prefix} {number}") for number in range(1, len(indexes) + 1)]


def assign_teams(columns: Sequence[Column], upper_rows: Sequence[list[str]]) -> list[Column]:
    """Name the team of each of four players, where the header shows them pair by pair."""
    owned = [(i, c) for i, c in enumerate(columns) if c.owner and c.role not in ("", "ignore")]
    if any(column.team or len(NAME_SEPARATOR.split(column.owner)) > 1 for _, column in owned):
        return list(columns)
    for role in ("bid", "score", *SCORE_ROLES, "name"):
        starts = {
            column.owner: index
            for index, column in owned
            if role in column.role.split("/") and get_side_index(column.owner) is None
        }
        if len(starts) == 4:
            break
    else:
        return list(columns)

    other_labels = list(dict.fromkeys(c.owner for _, c in owned if c.owner not in starts))
    default_teams = other_labels if len(other_labels) == 2 else ["Team 1", "Team 2"]
    separators = [index for index, column in owned if column.owner not in starts]
    gaps = [any(a < index < b for index in separators) for a, b in pairwise(starts.values())]
    teams = [default_teams[0]] * 2 + [default_teams[1]] * 2 if gaps == [False, True, False] else []
    for upper_row in map(fill_merged_cells, upper_rows):
        labels = [upper_row[index] for index in starts.values()]
        if all(labels) and sorted(Counter(labels).values()) == [2, 2]:
            teams = labels
    if {label.lower() for label in starts} == {"north", "south", "east", "west"}:
        teams = ["NS" if label.lower() in ("north", "south") else "EW" for label in starts]
    team_by_player = dict(zip(starts, teams, strict=False))
    return [replace(column, team=team_by_player.get(column.owner, "")) for column in columns]
