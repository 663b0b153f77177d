"""The JSON API for events."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.events import standings, tournament, winners_stay
from scorepad.events.model import Entrant, Event, EventFormat, Results
from scorepad.events.standings import EventStanding
from scorepad.serialization.codec import FormatError, decode_value, parse_json
from scorepad.spades.model import Items, StrictModel
from scorepad.spades.rules import STANDARD_RULES, Rules
from scorepad.storage import event_progress, events, games, nights
from scorepad.storage.database import transaction
from scorepad.storage.entries import ConflictError
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db

blueprint = Blueprint("events_api", __name__, url_prefix="/api/events")


@dataclass(frozen=True)
class EventRequest(StrictModel):
    """The field names are the documented keys."""

    format: EventFormat
    teams: Items[Items[str]]
    rules: Rules = STANDARD_RULES
    name: str | None = None
    rotate: bool = False
    playoff: int = 0
    round_minutes: int | None = None
    coach: bool = False


@dataclass(frozen=True)
class NextGameRequest(StrictModel):
    after: str  # the id of the finished game, so that a retry starts no second game


@blueprint.post("")
def add_event() -> ResponseReturnValue:
    options = dict(vars(decode_value(EventRequest, parse_json(request.get_data()))))
    teams = options.pop("teams")
    if options["format"] == "winners-stay":
        if any(len(team) not in (1, 2) for team in teams):
            message = "Each entry of “teams” must have one or two names."
            raise FormatError(message, code="team-size", field="teams")
        teams = [(name,) for team in teams for name in team]
    event = Event(entrants=tuple(map(Entrant, teams)), **options)
    event_id = event_progress.create_event(get_db(), event)
    return (
        get_event(event_id),
        201,
        {"Location": url_for("events_api.get_event", event_id=event_id)},
    )


@blueprint.post("/<event_id>/games")
def start_next_game(event_id: str) -> ResponseReturnValue:
    """Seat those who have got next, in winners stay."""
    game_id = decode_value(NextGameRequest, parse_json(request.get_data())).after
    with transaction(get_db()):
        is_in_event = events.load_event(get_db(), event_id).event.find_match(game_id)
        if not is_in_event or not games.load_game(get_db(), game_id).sheet.ending:
            message = "“after” must be the id of a finished game of this event."
            raise ConflictError(message, code="game-unfinished", field="after")
        nights.start_next_game(get_db(), game_id, "next")
    return get_event(event_id), 201


@blueprint.get("/<event_id>")
@require_role(Role.WATCHER)
def get_event(event_id: str) -> dict[str, Any]:
    record, results = events.load_event(get_db(), event_id), events.load_results(get_db(), event_id)
    event = record.event
    return {
        "id": record.id,
        "format": event.format,
        "name": event.name,
        "finished": record.finished,
        "games": [match.game for match in event.matches if match.game in results],
        **(_serialize_tournament if event.is_tournament else _serialize_night)(event, results),
    }


def _serialize_tournament(event: Event, results: Results) -> dict[str, Any]:
    return {
        "round": event.current_round,
        "standings": [
            {"name": event.get_entrant_name(team), "players": event.entrants[team].players}
            | _serialize_totals(standing)
            for standing in standings.rank_teams(event, results)
            for team in standing.entrants
        ],
        "disputed_games": [match.game for match in tournament.list_disputes(event, results)],
    }


def _serialize_night(event: Event, results: Results) -> dict[str, Any]:
    night = winners_stay.resolve_night(event, results)
    matches = standings.list_night_matches(night)

    def serialize_standing(standing: EventStanding) -> dict[str, Any]:
        players = [night.names[person] for person in standing.entrants]
        return {"players": players} | _serialize_totals(standing)

    return {
        "standings": list(map(serialize_standing, standings.rank_pairs(matches))),
        "people": list(map(serialize_standing, standings.rank_people(matches))),
        "waiting": [night.names[person] for person in winners_stay.list_waiting(night)],
    }


def _serialize_totals(standing: EventStanding) -> dict[str, Any]:
    return {name: total for name, total in standing._asdict().items() if name != "entrants"}
