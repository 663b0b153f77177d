"""The column mapping: the role of each column, and the player or team that owns it.

Nothing after this stage reads a heading, so a mapping fully determines how a sheet is read.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from scorepad.serialization.codec import FormatError
from scorepad.spades.game import normalize_name
from scorepad.transfer.spreadsheet.errors import SheetError, quote_text
from scorepad.transfer.spreadsheet.tables import get_column_letter

# Each role with its label in the preview. A role with a slash reads two values from one cell.
OWNER_ROLES = {
    "bid": "Bid",
    "tricks": "Tricks",
    "bid/tricks": "Bid/tricks",
    "tricks/bid": "Tricks/bid",
    "nil": "Nil?",
    "blind": "Blind?",
    "blind-nil": "Blind nil?",
    "nil-made": "Nil made?",
    "nil-tricks": "Nil’s tricks",
    "nil-taken": "Nil’s tricks, blank if no nil",
    "points": "Hand’s points",
    "total": "Running total",
    "final": "Final score",
    "penalty": "Points off",
    "bonus": "Points added",
    "name": "Name",
    "team": "Player’s team",
}
GENERAL_ROLES = {
    "date": "Date",
    "time": "Time",
    "session": "Night or week",
    "game": "Game number",
    "hand": "Hand number",
    "final/final": "Both final scores",
    "winner": "Winner",
    "rules": "Rules",
    "seating": "Seating",
}
EXPORT_ROLES = {
    "id": "Game id",
    "offset": "UTC offset",
    "game-details": "Game details",
    "hand-details": "Hand details",
}
# A value in an `unknown` column stops the import.
ROLES = {"unknown": "Choose…", "ignore": "Leave out"} | OWNER_ROLES | GENERAL_ROLES | EXPORT_ROLES
LABEL_ROLES = ("session", "game", "date", "time")
SCORE_ROLES = ("final", "total", "points")
NIL_ROLES = ("nil", "blind", "blind-nil", "nil-made", "nil-tricks", "nil-taken")
ADJUSTMENT_ROLES = ("penalty", "bonus")

TEAM_MARK = " @ "
SEAT_LABEL = re.compile(r"(player|seat|p) ?#?[1-6]|north|south|east|west", re.IGNORECASE)
TEAM_LABELS = (
    re.compile(r"(team|side|t) ?#?(a|1|one)|us|we|home|winner|n[/-]?s", re.IGNORECASE),
    re.compile(r"(team|side|t) ?#?(b|2|two)|them|they|away|visitors?|loser|e[/-]?w", re.IGNORECASE),
)
NAME_SEPARATOR = re.compile(r" ?[&+/] ?| and ", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """`owner` is a player or team, and `team` a player's team.

    An owner role with no `owner` belongs to whoever the row names: the sheet has a row per owner.
    """

    heading: str
    role: str = "ignore"
    owner: str = ""
    team: str = ""

    @property
    def owner_text(self) -> str:
        return self.owner + (TEAM_MARK + self.team if self.team else "")

    @property
    def assignment(self) -> str:
        """The text that parse_assignment() reads, such as "bid:Ana @ Owls"."""
        return self.role + (f":{self.owner_text}" if self.owner else "")


def parse_assignment(heading: str, assignment: str) -> Column:
    """Return the column for "ROLE", "ROLE:OWNER" or "ROLE:PLAYER @ TEAM". Raises FormatError."""
    role, _, owner_text = (part.strip() for part in assignment.partition(":"))
    if (role := role.lower()) not in ROLES:
        message = f"{quote_text(role)} is not a role. The roles are {', '.join(list(ROLES)[1:])}."
        raise FormatError(message, code="invalid-mapping", field=heading)
    owner, _, team = (owner_text if role in (*OWNER_ROLES, "unknown") else "").partition(TEAM_MARK)
    return Column(heading, role, owner.strip(), team.strip())


def get_column_keys(columns: Sequence[Column]) -> list[str]:
    """Return a key per column: its heading, which survives reordering, or else its letter."""
    headings = [normalize_name(column.heading) for column in columns]
    return [
        column.heading
        if len(heading) > 2 and headings.count(heading) == 1
        else get_column_letter(index)
        for index, (column, heading) in enumerate(zip(columns, headings, strict=True))
    ]


def find_column(columns: Sequence[Column], key: str) -> int | None:
    """Return the index of the column whose capital letter or heading is `key`."""
    letters = map(get_column_letter, range(len(columns)))
    matches = [index for index, letter in enumerate(letters) if letter == key] or [
        index
        for index, column in enumerate(columns)
        if normalize_name(column.heading) == normalize_name(key)
    ]
    return matches[0] if len(matches) == 1 else None


def apply_assignments(columns: Sequence[Column], assignments: Mapping[str, str]) -> list[Column]:
    """Return `columns` with `assignments` applied by key. Keys of absent columns are skipped."""
    result = list(columns)
    for key, assignment in assignments.items():
        if (index := find_column(columns, key)) is not None:
            result[index] = parse_assignment(columns[index].heading, assignment)
    return result


def get_side_index(label: str) -> int | None:
    """Return the side that a label such as "Team A" or "Them" stands for, or None."""
    return next((side for side, regex in enumerate(TEAM_LABELS) if regex.fullmatch(label)), None)


@dataclass(eq=False)
class Owner:
    """A player or team, with the index of its column for each role."""

    label: str
    team: str = ""
    columns: dict[str, int] = field(default_factory=dict)

    @cached_property
    def members(self) -> frozenset[str]:
        """The normalized player names in a label such as "Ana & Cy"."""
        return frozenset(map(normalize_name, NAME_SEPARATOR.split(self.label)))

    @cached_property
    def side_index(self) -> int | None:
        return get_side_index(self.label)

    @cached_property
    def default_name(self) -> str | None:
        """The label, unless it is a placeholder such as "Player 1", "Team A" or "Home"."""
        is_placeholder = SEAT_LABEL.fullmatch(self.label) or (
            self.side_index is not None and self.label.lower() not in ("us", "we", "them", "they")
        )
        return None if is_placeholder else self.label

    def get_columns(self, *roles: str) -> list[int]:
        return [self.columns[role] for role in roles if role in self.columns]


class Layout(NamedTuple):
    """A mapping, indexed for reading rows.

    A row's cells are its own, then two for each of `pair_columns`. In a sheet with a row per
    owner, that block of len(headings) cells repeats for each row of the hand.
    """

    columns: tuple[Column, ...]
    headings: list[str]
    pair_columns: list[int]
    unknown_columns: list[int]
    general_columns: dict[str, int]
    competitors: list[Owner]  # those who bid or, in a sheet with no bids, score; in seat order
    other_owners: list[Owner]  # their teams, or their players
    value_columns: list[int]  # a row with none of these filled is not a hand
    name_columns: list[int]
    get_labels: Callable[[list[str]], object]  # returns a row's session, game, date and time
    kind: str  # "bid", or the score role that a sheet with no bids is read from
    row_name_column: int | None  # set in a sheet with a row per owner


def build_layout(columns: Sequence[Column], header_number: int, block_count: int = 1) -> Layout:
    """Return the layout for hands of `block_count` rows. Raises SheetError for a bad mapping."""

    def build_error(code: str, message: str, *headings: str) -> SheetError:
        return SheetError(code, header_number, headings, message)

    pair_columns = [index for index, column in enumerate(columns) if "/" in column.role]
    expanded = _expand_pairs(columns)
    general_columns: dict[str, int] = {}
    owners: dict[tuple[str, str], Owner] = {}
    row_roles = {c.role: i for i, c in enumerate(expanded) if c.role in OWNER_ROLES and not c.owner}
    row_name_column = row_roles.get("name", row_roles.get("team"))
    if row_roles and row_name_column is None:
        heading = expanded[min(row_roles.values())].heading
        raise build_error("incomplete-mapping", "say which player or team it belongs to.", heading)

    for block in range(block_count):
        for index, column in enumerate(expanded):
            role, label, team = column.role, column.owner, column.team
            if role in GENERAL_ROLES | EXPORT_ROLES:
                general_columns.setdefault(role, index)
            if role not in OWNER_ROLES:
                continue
            if row_roles:
                row_label = f"Player {block + 1}"
                label, team = (label, row_label) if label else (row_label, "")
                role = "name" if index == row_name_column else role
            key = normalize_name(label), normalize_name(team)
            owner = owners.setdefault(key, Owner(label, team))
            if role in owner.columns:
                message = "it is there twice. Give each player another name, or leave one out."
                raise build_error("duplicate-column", message, column.heading)
            owner.columns[role] = block * len(expanded) + index

    all_owners = _merge_owners(list(owners.values()))
    roles = {role for owner in all_owners for role in owner.columns}
    kind = next((role for role in ("bid", *SCORE_ROLES) if role in roles), "bid")
    competitors = _select_competitors(all_owners, kind)
    other_owners = [owner for owner in all_owners if owner not in competitors]
    if len(competitors) < (1 if row_roles else 2):
        raise build_error(
            "incomplete-mapping",
            "each player or team needs a bid and a tricks column, or a score column.",
        )
    if kind == "bid" and sum("tricks" in owner.columns for owner in other_owners) < 2:
        for owner in competitors:
            if "tricks" not in owner.columns:
                message = f"add {quote_text(f'{owner.label} tricks')}, or give a column that role."
                heading = expanded[owner.columns["bid"] % len(expanded)].heading
                raise build_error("incomplete-mapping", message, heading)

    label_columns = [general_columns[role] for role in LABEL_ROLES if role in general_columns]
    value_roles = ("bid", "tricks") if kind == "bid" else (kind,)
    return Layout(
        tuple(columns),
        [column.heading for column in expanded],
        pair_columns,
        [index for index, column in enumerate(columns) if column.role == "unknown"],
        general_columns,
        competitors,
        other_owners,
        [index for owner in all_owners for index in owner.get_columns(*value_roles)],
        [index for owner in all_owners for index in owner.get_columns("name", "team")],
        itemgetter(*label_columns) if label_columns else len,
        kind,
        row_name_column,
    )


def _expand_pairs(columns: Sequence[Column]) -> list[Column]:
    """Return `columns`, then two single-value columns for each one that holds a pair."""
    teams = [c.team or c.owner for c in columns if c.role == "name" and c.owner]
    side_labels = [*dict.fromkeys(teams), "Team 1", "Team 2"]
    return [*columns] + [
        Column(c.heading, role, side_labels[side] if role == "final" else c.owner, c.team)
        for c in columns
        if "/" in c.role
        for side, role in enumerate(c.role.split("/"))
    ]


def _merge_owners(owners: list[Owner]) -> list[Owner]:
    """Join "Ana" to "Ana @ Owls", so that one of a player's columns can give the team."""
    for owner in [owner for owner in owners if not owner.team]:
        namesakes = [other for other in owners if other.team and other.members == owner.members]
        is_team = any(other.team == owner.label for other in owners)
        if len(namesakes) == 1 and not is_team and not namesakes[0].columns.keys() & owner.columns:
            namesakes[0].columns |= owner.columns
            owners.remove(owner)
    return owners


def _select_competitors(owners: Sequence[Owner], role: str) -> list[Owner]:
    """Return the owners with `role` in seat order: the players, if teams have it too."""
    candidates = [owner for owner in owners if role in owner.columns]
    candidates.sort(key=lambda owner: owner.columns[role])
    team_labels = {normalize_name(owner.team) for owner in owners}
    players = [
        owner
        for owner in candidates
        if owner.side_index is None
        and len(owner.members) == 1
        and normalize_name(owner.label) not in team_labels
    ]
    competitors = players if len(candidates) > 4 and len(players) >= 2 else candidates
    if all(SEAT_LABEL.fullmatch(o.label) and o.label[-1].isdigit() for o in competitors):
        teams = [owner.team for owner in competitors]
        return sorted(competitors, key=lambda owner: (teams.index(owner.team), owner.label[-1]))
    if {owner.side_index for owner in competitors} == {0, 1}:
        return sorted(competitors, key=lambda owner: owner.side_index or 0)
    return competitors
