"""The part of the scorepad's state that concerns a game's event."""

import random
from typing import Any, NamedTuple

from scorepad.events import winners_stay
from scorepad.events.model import Match
from scorepad.events.winners_stay import Lineup, Night
from scorepad.storage import events, nights
from scorepad.storage.events import EventRecord
from scorepad.storage.record import GameRecord
from scorepad.web.access import Role, find_current_game, get_role
from scorepad.web.db import get_db
from scorepad.web.event_keys import get_followed_team
from scorepad.web.presenters.night import build_tally, describe_seat_changes, join_names

FOLLOW_DELAY_MS_PER_TEAM = 40


class NightView(NamedTuple):
    """One game's position in its night. Lists are empty where they do not apply."""

    event_id: str | None  # None until the first rematch or arrival
    tally: list[tuple[str, int]]
    waiting: str = ""
    next_lineup: str = ""  # who would play next, if anyone is waiting
    seat_changes: tuple[str, ...] = ()  # until the game has begun
    lineup_choices: tuple[tuple[nights.LineupChoice, str], ...] = ()  # likewise
    is_on_hold: bool = False
    has_held_game: bool = False
    reopened_game_id: str | None = None  # the previous game, unfinished though this has begun
    later_game_id: str | None = None  # a game that has begun though this is unfinished


class TournamentView(NamedTuple):
    record: EventRecord
    match: Match | None  # None once a correction or a paper result has replaced the game
    team: int | None  # the team that this phone follows, if it plays in this game


def get_next_game_id(record: GameRecord) -> str | None:
    """Return the game that open pages move to, or None."""
    event_record = events.find_game_event(get_db(), record.id)
    if not event_record:
        return None
    if event_record.event.is_tournament:
        next_id = _find_next_tournament_game(event_record, record)
    else:
        next_id = find_current_game(record.id)
    return next_id if next_id != record.id else None


def choose_follow_delay_ms(record: GameRecord) -> int:
    """Return a random delay, so that a tournament's phones do not all load a page at once."""
    event_record = events.find_game_event(get_db(), record.id)
    if not event_record or not event_record.event.is_tournament:
        return 0
    return random.randrange(FOLLOW_DELAY_MS_PER_TEAM * len(event_record.event.entrants))


def must_follow(record: GameRecord) -> bool:
    """Return whether a page moves to the next game even if it already existed at page load."""
    event_record = events.find_game_event(get_db(), record.id)
    match = event_record.event.find_match(record.id) if event_record else None
    return bool(match and match.on_hold)


def build_series_context(record: GameRecord) -> dict[str, Any]:
    """Return the variables of keypad/series.html and keypad/series_notes.html."""
    event_record = events.find_game_event(get_db(), record.id)
    if event_record and event_record.event.is_tournament:
        match, team = event_record.event.find_match(record.id), get_followed_team(event_record.id)
        view = TournamentView(
            event_record, match, team if match and team in match.entrants else None
        )
        return {"tournament": view, "night": None}
    is_needed = event_record or record.sheet.ending
    return {"tournament": None, "night": is_needed and _build_night_view(record, event_record)}


def _find_next_tournament_game(event_record: EventRecord, record: GameRecord) -> str | None:
    """Return the followed team's latest game or, for a watcher, the table's."""
    event, team = event_record.event, get_followed_team(event_record.id)
    match = event.find_match(record.id)
    if not record.sheet.ending:
        return None
    if team is not None and (not match or team in match.entrants):
        return event.find_team_game(team)
    if match and get_role(record.id) == Role.WATCHER:
        return next(other.game for other in reversed(event.matches) if other.table == match.table)
    return None


def _build_night_view(record: GameRecord, event_record: EventRecord | None) -> NightView:
    _, whole_night = nights.load_night(get_db(), record.id)
    event_id = event_record.id if event_record else None
    if not any(match.game_id == record.id for match in whole_night.played):
        return NightView(event_id, [], is_on_hold=True)
    night, current = whole_night.truncate(record.id), whole_night.played[-1]
    view = NightView(event_id, build_tally(night) if record.sheet.ending else [])
    if current.game_id != record.id:
        return view._replace(later_game_id=None if record.sheet.ending else current.game_id)
    lineup = winners_stay.choose_next_lineup(night) if record.sheet.ending else None
    view = view._replace(
        waiting=join_names(night, winners_stay.list_waiting(night), ", "),
        next_lineup=_describe_next_lineup(night, lineup) if lineup else "",
        has_held_game=night.event.matches[-1].on_hold,
    )
    earlier = night._replace(played=night.played[:-1])
    if not earlier.played:
        return view
    previous = earlier.played[-1]
    if not previous.result.finished and not record.sheet.ending:
        view = view._replace(reopened_game_id=previous.game_id)
    if current.result.begun or record.game.online:
        return view
    return view._replace(
        seat_changes=tuple(describe_seat_changes(earlier, current.lineup)),
        lineup_choices=_list_lineup_choices(earlier, current.lineup, record.game.partners),
    )


def _describe_next_lineup(night: Night, lineup: Lineup) -> str:
    """Return the challengers if the winners stay together, else both teams."""
    winners = set(night.played[-1].winners)
    teams = (lineup[side::2] for side in (0, 1))
    return " vs. ".join(join_names(night, team) for team in teams if set(team) != winners)


def _list_lineup_choices(
    earlier: Night, lineup: Lineup, partners: bool
) -> tuple[tuple[nights.LineupChoice, str], ...]:
    """Return the other ways to seat the game that follows `earlier` and now has `lineup`."""
    previous = earlier.played[-1].lineup
    choices: list[tuple[nights.LineupChoice, str]] = []
    has_same_people = set(lineup) == set(previous)
    has_same_teams = set(lineup[::2]) in (set(previous[::2]), set(previous[1::2]))
    if has_same_people and (challenge := winners_stay.choose_next_lineup(earlier)):
        choices.append(("next", f"Seat {_describe_next_lineup(earlier, challenge)} instead"))
    if partners and has_same_people and has_same_teams:
        choices.append(("swap", "Swap partners instead"))
    elif partners:
        choices.append(("same", "Same teams instead"))
    return tuple(choices)
