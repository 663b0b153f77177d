"""Permanent deletion of a soft-deleted game, and of the rows that only it needed."""

from sqlite_utils import Database

from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import normalize_name
from scorepad.storage import events, games, history, players, series
from scorepad.storage.database import transaction


def erase_game(db: Database, game_id: str) -> None:
    """Erase a deleted game, and its event and players unless they have another game.

    Raises GameNotFoundError unless the game is deleted, and GameValidationError if the keys of a
    running tournament are derived from it.
    """
    with transaction(db):
        if not history.find_deleted_game(db, game_id):
            raise games.GameNotFoundError(game_id)
        game = games.load_game(db, game_id, include_deleted=True).game
        record = events.find_game_event(db, game_id)
        if record and _has_tournament_keys(db, record, game_id):
            message = "The table codes depend on this game. Erase it once its tournament is over."
            raise GameValidationError(message, code="tournament-running")
        games.purge_games(db, [game_id])
        if record and not series.list_series_keys(db, record.id, limit=1):
            db.execute("DELETE FROM events WHERE id = ?", [record.id])
        substitutes = (takeover.player for hand in game.hands for takeover in hand.takeovers)
        for name in filter(None, (*game.players, *substitutes)):
            players.delete_unused_player(db, normalize_name(name))


def _has_tournament_keys(db: Database, record: events.EventRecord, game_id: str) -> bool:
    is_running = not record.finished and events.load_results(db, record.id)
    is_first_game = series.list_game_keys(db, game_id) == series.list_series_keys(db, record.id, 1)
    return bool(record.event.is_tournament and is_running and is_first_game)
