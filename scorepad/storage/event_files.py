"""Events as they are exported and imported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlite_utils import Database

from scorepad.events import roster, winners_stay
from scorepad.events.model import Event, Match
from scorepad.serialization.codec import FormatError
from scorepad.spades.model import StrictModel
from scorepad.storage import event_progress, events, games
from scorepad.storage.events import EventRecord
from scorepad.storage.keys import generate_id

MAX_VERSION = 2**62


@dataclass(frozen=True)
class EventFile(StrictModel):
    """The field names are the keys in an archive. Of two copies, the higher `version` is newer."""

    id: str
    event: Event
    version: int = 0


def export_events(db: Database) -> list[EventFile]:
    records = events.query_events(db, f"WHERE {events.HAS_GAME} ORDER BY started, id")
    return [
        EventFile(record.id, _apply_seat_swaps(db, record), record.version) for record in records
    ]


def import_event(db: Database, file: EventFile, stored_ids: Mapping[str, str]) -> str | None:
    """Add an event, or update a stored copy that is older and has no game that `file` lacks.

    `stored_ids` maps the file's game ids to stored games. Returns a key for `remove_event` if the
    event was added. Raises InputError.
    """
    event = roster.validate_event(file.event)
    matches = (
        replace(match, game=stored_ids.get(match.game, match.game)) if match.game else match
        for match in event.matches
    )
    event = replace(event, matches=tuple(matches))
    file_ids = (match.game for match in file.event.matches if match.game)
    game_ids = [stored_ids[file_id] for file_id in file_ids if file_id in stored_ids]
    owners = {record for game_id in game_ids if (record := events.find_game_event(db, game_id))}
    if not game_ids or len(owners) > 1:
        return None
    if stored := next(iter(owners), None):
        known: dict[str | None, Match] = {
            match.game: match for match in stored.event.matches if match.game
        }
        is_extended = known.keys() <= {match.game for match in event.matches}
        if not (
            is_extended and file.version > stored.version and event.format == stored.event.format
        ):
            _relink_games(db, stored, [game_id for game_id in game_ids if game_id in known])
            return None
        if not event.is_tournament:  # a stored lineup precedes the seat swaps in its game's pad
            event = replace(
                event, matches=tuple(known.get(match.game, match) for match in event.matches)
            )
            event = roster.validate_event(event)
    event_id = stored.id if stored else _choose_event_id(db, file.id, game_ids)
    _link_games(db, event_id, game_ids)
    _validate_games(db, event_id, event)
    events.save_event(db, event_id, event)
    version = min(max(file.version, 0), MAX_VERSION)
    db.execute("UPDATE events SET version = ? WHERE id = ?", [version, event_id])
    events.notify_games(db, game_ids if stored else ())
    return None if stored else f"{event_id}/{version}"


def remove_event(db: Database, key: str) -> None:
    """Delete an imported event, unless it has changed since. Its games become plain games."""
    event_id, _, version = key.partition("/")
    query = "DELETE FROM events WHERE id = ? AND version = ?"
    if db.execute(query, [event_id, int(version)]).rowcount:
        db.execute("UPDATE games SET series = id WHERE series = ?", [event_id])


def _link_games(db: Database, event_id: str, game_ids: list[str]) -> int:
    """Append games to an event's series, and return the number that were not in it."""
    return db.conn.executemany(
        """UPDATE games SET series = ?1,
               round = (SELECT coalesce(max(round), 0) + 1 FROM games WHERE series = ?1)
           WHERE id = ?2 AND series != ?1""",
        [(event_id, game_id) for game_id in game_ids],
    ).rowcount


def _relink_games(db: Database, record: EventRecord, game_ids: list[str]) -> None:
    """Return to an event those of its games that were erased and are now imported again."""
    if _link_games(db, record.id, game_ids):
        _validate_games(db, record.id, record.event)
        event_progress.refresh_events(db, game_ids)


def _apply_seat_swaps(db: Database, record: EventRecord) -> Event:
    """Return the event with final lineups, since a game file does not list its seat swaps."""
    if record.event.is_tournament:
        return record.event
    results = events.load_results(db, record.id)
    matches = (
        replace(match, entrants=winners_stay.apply_seat_swaps(match.entrants, result.seat_swaps))
        if (result := results.get(match.game))
        else match
        for match in record.event.matches
    )
    return replace(record.event, matches=tuple(matches))


def _choose_event_id(db: Database, file_id: str, game_ids: list[str]) -> str:
    """Return `file_id`, unless it is invalid or belongs to another event or game."""
    is_taken = events.find_event(db, file_id) or (
        games.has_game(db, file_id) and file_id != game_ids[0]
    )
    return (
        file_id
        if games.GAME_ID_PATTERN.fullmatch(file_id) and file_id != "new" and not is_taken
        else generate_id()
    )


def _validate_games(db: Database, event_id: str, event: Event) -> None:
    results = events.load_results(db, event_id)
    seen_ids = set()
    for match in filter(lambda match: match.game in results, event.matches):
        result = results[match.game]
        expected_size = len(result.scores if event.is_tournament else result.players)
        if match.game in seen_ids or len(match.entrants) != expected_size:
            message = f"The game {match.game} does not fit its match in the event {event_id}."
            raise FormatError(message, code="invalid-match", field="events")
        seen_ids.add(match.game)
