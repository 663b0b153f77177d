"""The two points at which events begin and move on: their creation, and a change to a game."""

from collections.abc import Iterable

from sqlite_utils import Database

from scorepad.events import roster
from scorepad.events.model import Event
from scorepad.storage import events, games, nights, tournaments
from scorepad.storage.database import transaction
from scorepad.storage.keys import generate_id
from scorepad.storage.record import GameRecord


def create_event(db: Database, event: Event) -> str:
    """Validate and store `event`, start its first games and return its id."""
    event, event_id = roster.validate_roster(event), generate_id()
    create = tournaments.advance_tournament if event.is_tournament else nights.create_night
    create(db, event_id, event)
    return event_id


def save_game(db: Database, before: GameRecord, after: GameRecord) -> GameRecord:
    """Store `after` as `games.save_game` does, and update its event in the same transaction."""
    if not (record := events.find_game_event(db, after.id)):
        return games.save_game(db, after)
    saved = games.save_game(db, tournaments.apply_clock(record.event, before, after))
    has_new_result = _get_result(before) != _get_result(saved)
    if not has_new_result and bool(before.game.hands) == bool(saved.game.hands):
        return saved
    if record.event.is_tournament:
        event = (
            tournaments.start_clock(record.event, saved.id) if saved.game.hands else record.event
        )
        if has_new_result or event != record.event:
            tournaments.advance_tournament(db, record.id, event)
    else:
        nights.update_hold(db, record, saved.id if has_new_result else None)
    return games.load_game(db, saved.id)


def set_game_deleted(db: Database, game_id: str, deleted: bool) -> None:
    """Soft-delete or restore a game, and update its event. Raises GameNotFoundError."""
    with transaction(db):
        games.set_deleted(db, game_id, deleted)
        refresh_events(db, [game_id])


def refresh_events(db: Database, game_ids: Iterable[str]) -> None:
    """Update the events of games that changed without `save_game`. Call in that transaction."""
    records = (events.find_game_event(db, game_id) for game_id in game_ids)
    for record in {record.id: record for record in records if record}.values():
        if record.event.is_tournament:
            tournaments.advance_tournament(db, record.id, record.event)
        else:
            nights.update_hold(db, record)


def _get_result(record: GameRecord) -> tuple[bool, int | None]:
    return record.sheet.ending is not None, record.sheet.winner
