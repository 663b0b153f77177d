"""Rosters: parsing pasted names, and validating an event."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from scorepad.events.model import Entrant, Event
from scorepad.spades.errors import GameValidationError
from scorepad.spades.formatting import format_count
from scorepad.spades.game import normalize_name
from scorepad.spades.rules import validate_rules
from scorepad.spades.validation import validate_name

MIN_TEAMS = 2
MAX_TEAMS = 128
MIN_PEOPLE = 4
MAX_PEOPLE = 256
MAX_ROUND_MINUTES = 240
ROSTER_FIELD = "teams"  # the API's key for the roster, in every format

LIST_MARKER = re.compile(r"^\s*(?:\d{1,3}(?:[.)]\s+|\t)|[-*•]\s+)")
NAME_SEPARATOR = re.compile(r"[&,;/+\t\uff0c\u3001]|\sand\s", re.IGNORECASE)
TEAM_NAME_SEPARATOR = re.compile(r":|\s[-–—]\s|\((?=[^()]*\)\s*$)")


def parse_people(text: str) -> list[Entrant]:
    """Return an entrant for each name in `text`, which lines, commas or "&" separate."""
    lines = (LIST_MARKER.sub("", line) for line in text.splitlines())
    return [Entrant((name,)) for line in lines for name in _split_names(line)]


def parse_teams(text: str) -> list[Entrant]:
    """Return a team for each line: "Ana & Cy", "Aces: Ana & Cy" or only "Aces".

    Raises GameValidationError with the number of a line that is none of these.
    """
    teams = []
    for line_number, line in enumerate(text.splitlines(), start=1):
        line = LIST_MARKER.sub("", line).strip()
        team_name, *rest = TEAM_NAME_SEPARATOR.split(line, maxsplit=1)
        names = _split_names(rest[0].removesuffix(")") if rest else line)
        if not rest and "\t" in line and len(names) == 3:  # a spreadsheet row, team name first
            teams.append(Entrant(tuple(names[1:]), names[0]))
        elif len(names) == 2:
            teams.append(Entrant(tuple(names), team_name if rest else None))
        elif len(names) > 2:
            message = f"Line {line_number} has {len(names)} names. Write “Team name: Ana & Cy”."
            raise GameValidationError(message, code="team-size", field=ROSTER_FIELD)
        elif line:
            teams.append(Entrant((None, None), line))
    return teams


def format_team(team: Entrant) -> str:
    """Return `team` as a line for `parse_teams`."""
    return ": ".join(filter(None, (team.name, " & ".join(filter(None, team.players)))))


def validate_roster(event: Event) -> Event:
    """Return a new or edited `event` with normalized names. Raises GameValidationError."""
    event = validate_event(event)
    entrants = event.entrants
    if not event.is_tournament and not event.matches and len(entrants) < MIN_PEOPLE:
        message = f"Winners stay needs at least {MIN_PEOPLE} players, got {len(entrants)}."
        raise GameValidationError(message, code="too-few", field=ROSTER_FIELD)
    _validate_unique((name for entrant in entrants for name in entrant.players), "players")
    _validate_unique((entrant.name for entrant in entrants), "teams")
    return event


def validate_event(event: Event) -> Event:
    """Return `event` with normalized names, if it is consistent. Raises GameValidationError."""
    entrant_count = len(event.entrants)
    max_count, noun = (MAX_TEAMS, "teams") if event.is_tournament else (MAX_PEOPLE, "players")
    if not MIN_TEAMS <= entrant_count <= max_count:
        minimum = MIN_TEAMS if event.is_tournament else MIN_PEOPLE
        message = f"An event has {minimum} to {max_count} {noun}, got {entrant_count}."
        code = "too-few" if entrant_count < MIN_TEAMS else "too-many"
        raise GameValidationError(message, code=code, field=ROSTER_FIELD)
    if event.playoff and not (
        event.format == "round-robin" and 2 <= event.playoff <= entrant_count
    ):
        message = f"A playoff follows a round robin and has 2 to {entrant_count} teams."
        raise GameValidationError(message, code="out-of-range", field="playoff")
    if event.round_minutes is not None and not 1 <= event.round_minutes <= MAX_ROUND_MINUTES:
        message = f"A round’s clock is 1 to {MAX_ROUND_MINUTES} minutes, got {event.round_minutes}."
        raise GameValidationError(message, code="out-of-range", field="round_minutes")
    validate_rules(event.rules, 4, True)
    _validate_matches(event)
    entrants = tuple(_validate_entrant(event, entrant) for entrant in event.entrants)
    return replace(event, entrants=entrants, name=validate_name(event.name, "name"))


def _split_names(text: str) -> list[str]:
    return [name.strip() for name in NAME_SEPARATOR.split(text) if name.strip()]


def _validate_entrant(event: Event, entrant: Entrant) -> Entrant:
    if len(entrant.players) != (size := 2 if event.is_tournament else 1):
        message = f"An entrant has {format_count(size, 'name')}, got {len(entrant.players)}."
        raise GameValidationError(message, code="team-size", field=ROSTER_FIELD)
    players = tuple(validate_name(name, ROSTER_FIELD) for name in entrant.players)
    entrant = replace(entrant, players=players, name=validate_name(entrant.name, ROSTER_FIELD))
    is_unnamed_seat = not event.is_tournament and event.matches  # from a series of rematches
    if not (entrant.name or any(players) or is_unnamed_seat):
        raise GameValidationError("A name is blank.", code="required", field=ROSTER_FIELD)
    return entrant


def _validate_unique(names: Iterable[str | None], noun: str) -> None:
    seen_names = set()
    for name in filter(None, names):
        if normalize_name(name) in seen_names:
            message = f"Two {noun} are named {name}. Call one “{name} B”."
            raise GameValidationError(message, code="duplicate-name", field=ROSTER_FIELD)
        seen_names.add(normalize_name(name))


def _validate_matches(event: Event) -> None:
    """Validate the indexes in the matches of an imported event."""
    roster = range(len(event.entrants))
    sizes: Sequence[int] = range(3) if event.is_tournament else range(2, 7)
    for index, match in enumerate(event.matches):
        is_valid = (
            len(set(match.entrants)) == len(match.entrants) in sizes
            and all(entrant in roster for entrant in match.entrants)
            and {match.awarded_to, match.recorded_winner} <= {None, *match.entrants}
            and (len(match.entrants) >= 2 or not match.game)
            and (match.table is None or 1 <= match.table <= MAX_TEAMS)
            and 0 <= match.round <= len(event.matches)
            and (match.bracket_index is None or event.format == "knockout" or event.playoff > 0)
        )
        if not is_valid:
            message = f"event.matches[{index}] does not fit the event’s format and entrants."
            raise GameValidationError(message, code="invalid-match", field="matches")
