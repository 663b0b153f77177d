"""The `events` table. An event's games are those whose `series` is the event's id."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.events import tournament
from scorepad.events.model import Event, GameResult, Results
from scorepad.events.standings import NIGHT_LENGTH
from scorepad.serialization.codec import encode_value, get_adapter
from scorepad.storage import games

HAS_GAME = "EXISTS (SELECT 1 FROM games WHERE series = events.id AND deleted = 0)"


class EventNotFoundError(LookupError):
    pass


class EventRecord(NamedTuple):
    id: str
    version: int
    started: datetime
    finished: bool
    event: Event


def load_event(db: Database, event_id: str) -> EventRecord:
    """Return the event `event_id`. Raises EventNotFoundError."""
    if record := find_event(db, event_id):
        return record
    raise EventNotFoundError(event_id)


def find_event(db: Database, event_id: str) -> EventRecord | None:
    return next(iter(query_events(db, "WHERE id = ?", event_id)), None)


def find_game_event(db: Database, game_id: str) -> EventRecord | None:
    """Return the event of a game. A plain game has none until its first rematch."""
    clauses = "WHERE id = (SELECT series FROM games WHERE id = ?)"
    return next(iter(query_events(db, clauses, game_id)), None)


def list_running_events(db: Database, limit: int) -> list[EventRecord]:
    """Return the unfinished tournaments, and tonight's winners stay if anyone is waiting."""
    clauses = f"""WHERE finished = 0 AND (format != 'winners-stay' OR version > ?) AND {HAS_GAME}
                  ORDER BY version DESC"""
    night_start = games.generate_version(0) - NIGHT_LENGTH // timedelta(microseconds=1)
    records = query_events(db, clauses, night_start)
    return [record for record in records if not record.event.is_rematches][:limit]


def list_events(db: Database, limit: int, offset: int = 0) -> list[EventRecord]:
    """Return the events that have a game that is not deleted, newest first."""
    clauses = f"WHERE {HAS_GAME} ORDER BY started DESC LIMIT ? OFFSET ?"
    return query_events(db, clauses, limit, offset)


def query_events(db: Database, clauses: str, *parameters: object) -> list[EventRecord]:
    """Return events. `clauses` is trusted SQL from this package."""
    query = f"SELECT id, version, started, finished, document FROM events {clauses}"
    return [
        EventRecord(
            event_id,
            version,
            datetime.fromtimestamp(started, UTC),
            bool(finished),
            _parse_event(document),
        )
        for event_id, version, started, finished, document in db.execute(query, parameters)
    ]


def load_results(db: Database, event_id: str) -> Results:
    """Return the results of an event's games that are not deleted."""
    rows = db.execute(
        "SELECT id, started, finished, summary, pad FROM games WHERE series = ? AND deleted = 0",
        [event_id],
    )
    return {game_id: _parse_result(*columns) for game_id, *columns in rows}


def get_state_token(db: Database, event_id: str) -> str:
    """Return a value that changes with the event and with each of its games."""
    query = """SELECT max(max(games.version), events.version) FROM games, events
               WHERE series = ?1 AND events.id = ?1"""
    return str(db.execute(query, [event_id]).fetchone()[0])


def save_event(db: Database, event_id: str, event: Event) -> None:
    """Insert or update an event whose first game is stored. Call in the loading transaction."""
    is_finished = event.ended or (
        event.is_tournament and tournament.is_complete(event, load_results(db, event_id))
    )
    row = db.execute("SELECT version FROM events WHERE id = ?", [event_id]).fetchone()
    db.execute(
        """INSERT INTO events VALUES (
               ?1, ?2, ?3, (SELECT min(started) FROM games WHERE series = ?1), ?4, ?5
           ) ON CONFLICT DO UPDATE SET version = ?3, finished = ?4, document = ?5""",
        [
            event_id,
            event.format,
            games.generate_version(row[0] if row else 0),
            is_finished,
            to_json(serialize_event(event)).decode(),
        ],
    )


def update_roster(db: Database, event_id: str, event: Event) -> None:
    """Store `event` after a change of names.

    Its version rises by only 1, so it is newer for an import but is not listed as running.
    """
    document = to_json(serialize_event(event)).decode()
    query = "UPDATE events SET document = ?, version = version + 1 WHERE id = ?"
    db.execute(query, [document, event_id])


def serialize_event(event: Event) -> dict[str, object]:
    """Return `event` as JSON data. It has every rule, so a new default never changes it."""
    return {**encode_value(event), "rules": encode_value(event.rules, include_defaults=True)}


def notify_games(db: Database, game_ids: Iterable[str | None]) -> None:
    """Give games a new version, so that their polling clients fetch the event's part again."""
    version = games.generate_version(0)
    db.conn.executemany(
        "UPDATE games SET version = max(version + 1, ?) WHERE id = ?",
        [(version, game_id) for game_id in set(game_ids) if game_id],
    )


@lru_cache(maxsize=16)  # each poll of a tournament game needs its event for authorization
def _parse_event(document: str) -> Event:
    return get_adapter(Event).validate_json(document)


def _parse_result(started: float, finished: int, summary_json: str, pad_json: str) -> GameResult:
    summary, pad = from_json(summary_json), from_json(pad_json)
    return GameResult(
        started=datetime.fromtimestamp(started, UTC),
        begun=bool(pad["hand_ids"] or finished),
        finished=bool(finished),
        scores=tuple(summary["scores"]),
        winner=summary["winner"],
        side_names=tuple(summary["names"]),
        players=tuple(summary["players"]),
        seat_swaps=tuple(pad["seating"]),
        hand_count=summary["hands"],
    )
