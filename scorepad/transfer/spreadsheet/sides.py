"""Assignment of a sheet's owners to the sides of one game."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scorepad.spades.game import Side, normalize_name
from scorepad.transfer.options import Seating
from scorepad.transfer.spreadsheet.cells import (
    BLANK_VALUES,
    FALSE_WORDS,
    match_points,
    normalize_word,
    unescape_formula,
)
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.mapping import (
    ADJUSTMENT_ROLES,
    NAME_SEPARATOR,
    NIL_ROLES,
    SCORE_ROLES,
    Owner,
)
from scorepad.transfer.spreadsheet.proposal.headings import fill_merged_cells
from scorepad.transfer.spreadsheet.rows import Row

SEATINGS: dict[str, Seating] = {
    "partners": "partners",
    "teams": "partners",
    "side-by-side": "side-by-side",
    "cutthroat": "cutthroat",
}
TEAM_NUMBER = re.compile(r"(team )?[12ab]", re.IGNORECASE)
SEATING = re.compile(rf"({'|'.join(SEATINGS)})(?: for ([2-6]))?")


class SideOwners(NamedTuple):
    """A side has columns for its players, for itself as a team, or both."""

    players: tuple[Owner, ...]
    teams: tuple[Owner, ...]

    @property
    def owners(self) -> tuple[Owner, ...]:
        return self.players + self.teams

    def build_side(self, row: Row) -> Side:
        if self.players:
            players = tuple(get_owner_name(row, player) for player in self.players)
            columns = [c for team in self.teams for c in team.get_columns("name")]
            columns += self.players[0].get_columns("team")
            name = unescape_formula(row.cells[columns[0]]) if columns else None
            if name and (name in players or TEAM_NUMBER.fullmatch(name)):
                name = None
            if not columns and not any(players):
                name = Owner(self.players[0].team).default_name
            return Side(players, name or None)
        name = get_owner_name(row, self.teams[0])
        pair = NAME_SEPARATOR.split(name or "")
        if len(set(map(normalize_name, filter(None, pair)))) == len(pair) == 2:
            return Side(tuple(pair))
        return Side((None, None), name)


type Sides = tuple[SideOwners, ...]


def get_owner_name(row: Row, owner: Owner) -> str | None:
    if "name" in owner.columns:
        return unescape_formula(row.cells[owner.columns["name"]]) or None
    return owner.default_name


def align_owner_rows(rows: Sequence[Row]) -> list[Row]:
    """Return `rows` with each hand's players in the first hand's order.

    A sheet with a row per player often lists them in bidding order. A new name takes the seat of
    the one that is missing.
    """
    name_column, width = rows[0].layout.row_name_column, len(rows[0].layout.headings)
    if name_column is None:
        return list(rows)
    aligned, seats = [], [normalize_name(name) for name in rows[0].cells[name_column::width]]
    for row in rows:
        names = [normalize_name(name) for name in row.cells[name_column::width]]
        new_names = iter([name for name in names if name not in seats])
        seats = [name if name in names else next(new_names) for name in seats]
        order = [names.index(name) for name in seats]
        cells = [cell for block in order for cell in row.cells[block * width : (block + 1) * width]]
        for column in row.layout.general_columns.values():
            cells[column] = row.cells[column]
        aligned.append(row._replace(numbers=tuple(row.numbers[b] for b in order), cells=cells))
    return aligned


def assign_sides(rows: Sequence[Row], requested_seating: Seating | None) -> Sides:
    """Return the owners of each side of the game in `rows`. Raises SheetError."""
    first_row, layout = rows[0], rows[0].layout
    stated_seating, player_count = _parse_seating(first_row)
    seating = stated_seating or requested_seating
    active = layout.competitors[:player_count] if player_count else _find_active_owners(rows)
    other_owners = layout.other_owners
    groups: list[list[Owner]] | None
    if seating == "cutthroat":
        groups = None
    elif len(active) == 2:
        groups = [[], []]
        players = [owner for owner in other_owners if _is_named_player(owner)]
        if len(players) == 4:
            groups = _pair_players(rows, players, seating) or [players[::2], players[1::2]]
            groups.sort(key=lambda pair: _is_in_team(pair[0], active[1]))
            other_owners = [owner for owner in other_owners if owner not in players]
    else:
        groups = _pair_players(rows, active, seating) if len(active) == 4 else None

    if groups:
        teams = [[owner] for owner in active] if len(active) == 2 else [[], []]
        _add_teams(groups, teams, other_owners)
        return tuple(SideOwners(tuple(g), tuple(t)) for g, t in zip(groups, teams, strict=True))
    if len(active) <= 6 and seating in (None, "cutthroat"):
        return tuple(SideOwners((owner,), ()) for owner in active)
    message = f"this game has {len(active)} players. Partners are 4, and cutthroat is 2 to 6."
    raise first_row.build_error("invalid-player-count", message)


def _parse_seating(row: Row) -> tuple[Seating | None, int | None]:
    if not (text := row.get_general_cell("seating")):
        return None, None
    if not (match := SEATING.fullmatch(normalize_name(text))):
        message = f"{quote_text(text)} is not a seating. Give “partners” or “cutthroat”."
        raise row.build_error("invalid-cell", message, row.layout.general_columns["seating"])
    return SEATINGS[match[1]], int(match[2] or 0) or None


def _find_active_owners(rows: Sequence[Row]) -> list[Owner]:
    """Return the competitors with any value in `rows`; blank columns are players who sat out."""
    layout = rows[0].layout

    def select_filled(*roles: str) -> list[Owner]:
        return [
            owner
            for owner in layout.competitors
            if any(
                row.cells[c] not in BLANK_VALUES for c in owner.get_columns(*roles) for row in rows
            )
        ]

    if layout.kind == "bid" and not select_filled("tricks") and len(layout.competitors) <= 4:
        return layout.competitors  # the first hand is still being bid, or teams count the tricks
    active = select_filled(layout.kind, "tricks")
    return active if len(active) >= 2 else layout.competitors


def _is_named_player(owner: Owner) -> bool:
    """Return whether `owner` is a player beside team bids, and not a team with a score."""
    is_team = owner.side_index is not None or len(owner.members) > 1
    return bool(owner.team) or (not is_team and not owner.get_columns(*SCORE_ROLES))


def _is_in_team(player: Owner, team: Owner) -> bool:
    if not player.team:
        return False
    label = Owner(player.team)
    return label.members == team.members or label.side_index == team.side_index is not None


def _pair_players(
    rows: Sequence[Row], players: list[Owner], seating: Seating | None
) -> list[list[Owner]] | None:
    """Return four `players` as two pairs, or None if each has a score of their own.

    Partners come from `seating`, else their teams, a label such as "Ana & Ben total", or equal
    scores. Otherwise they face each other.
    """

    def split_at(partner: Owner) -> list[list[Owner]]:
        return [[players[0], partner], [other for other in players[1:] if other is not partner]]

    if seating:
        return split_at(players[1 if seating == "side-by-side" else 2])
    candidates = [split_at(players[index]) for index in (2, 1, 3)]
    # A blank team cell repeats the one above, and a team cell may name the partner instead.
    team_cells = fill_merged_cells([rows[0].get_cell(p.columns.get("team")) for p in players])
    teams = {p: normalize_name(cell or p.team) for p, cell in zip(players, team_cells, strict=True)}
    names = {player: normalize_name(get_owner_name(rows[0], player) or "") for player in players}
    labels = {owner.members for owner in rows[0].layout.other_owners}
    for pairs in candidates:
        if len(set(teams.values())) == 2 and all(teams[a] == teams[b] for a, b in pairs):
            return pairs
        if all(teams[a] and teams[a] == names[b] for a, b in pairs):
            return pairs
    for pairs in candidates:
        if any(a.members | b.members in labels for a, b in pairs):
            return pairs
    if labels or not all(player.get_columns(*SCORE_ROLES) for player in players):
        return candidates[0]
    columns = {player: player.get_columns(*SCORE_ROLES)[0] for player in players}
    for row in rows:
        scores = {player: match_points(row.cells[columns[player]]) for player in players}
        if None not in scores.values():
            candidates = [p for p in candidates if all(scores[a] == scores[b] for a, b in p)]
    return candidates[0] if candidates else None


def _add_teams(
    players_by_side: Sequence[list[Owner]], teams_by_side: list[list[Owner]], teams: Sequence[Owner]
) -> None:
    """Add each of `teams` to a side, matched by its players, a label such as "Us", or order."""
    members = [frozenset(normalize_name(p.label) for p in players) for players in players_by_side]
    unassigned = []
    for team in teams:
        has_players = [any(_is_in_team(p, team) for p in players) for players in players_by_side]
        if any(has_players):
            teams_by_side[has_players.index(True)].append(team)
        elif team.members in members:
            teams_by_side[members.index(team.members)].append(team)
        elif team.side_index is not None:
            teams_by_side[team.side_index].append(team)
        elif len(team.members) == 1 or not any(members):
            unassigned.append(team)
    if len(unassigned) == len(teams_by_side):
        for side_teams, team in zip(teams_by_side, unassigned, strict=True):
            side_teams.append(team)


def validate_all_assigned(rows: Sequence[Row], sides: Sides) -> None:
    """Raise SheetError if a nil or penalty belongs to an owner who is on no side."""
    assigned = [owner for side in sides for owner in side.owners]
    for owner in [owner for owner in rows[0].layout.other_owners if owner not in assigned]:
        for column in owner.get_columns(*NIL_ROLES, *ADJUSTMENT_ROLES):
            for row in rows:
                if normalize_word(row.cells[column]) not in FALSE_WORDS:
                    message = (
                        f"{quote_text(owner.label)} is on no team. "
                        "Give the column a team, or a player and team such as “Ana @ Owls”."
                    )
                    raise row.build_error("incomplete-mapping", message, column)
