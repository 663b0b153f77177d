"""A series is the games of one event, or one plain game: their order and their access keys."""

from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.storage import games
from scorepad.storage.database import transaction
from scorepad.storage.keys import format_key, generate_key, is_valid_id, normalize_key
from scorepad.storage.revoked_keys import add_revoked_keys

OF_THIS_SERIES = "series = (SELECT series FROM games WHERE id = ?1)"
THIS_ROUND = "(SELECT round FROM games WHERE id = ?1)"


class GameKeys(NamedTuple):
    score: str
    watch: str


def find_previous_game(db: Database, game_id: str) -> str | None:
    """Return the id of the game that `game_id` is a rematch of, or None."""
    conditions = f"{OF_THIS_SERIES} AND round < {THIS_ROUND} AND {games.NOT_IN_TOURNAMENT}"
    clauses = f"AND {conditions} ORDER BY round DESC LIMIT 1"
    return next((game.id for game in games.query_games(db, clauses, [game_id])), None)


def list_game_keys(db: Database, game_id: str) -> list[GameKeys]:
    """Return a game's own keys, then, outside a tournament, those of its series' earlier games."""
    rows = db.execute(
        """SELECT other.score_key, other.watch_key FROM games AS this
           LEFT JOIN events ON events.id = this.series
           JOIN games AS other ON other.series = this.series AND other.round
               BETWEEN iif(events.format != 'winners-stay', this.round, 0) AND this.round
           WHERE this.id = ? ORDER BY other.round DESC""",
        [game_id],
    )
    return [GameKeys(*row) for row in rows]


def list_series_keys(db: Database, event_id: str, limit: int = -1) -> list[GameKeys]:
    """Return the keys of an event's games, first game first."""
    query = "SELECT score_key, watch_key FROM games WHERE series = ? ORDER BY round LIMIT ?"
    return [GameKeys(*row) for row in db.execute(query, [event_id, limit])]


def find_game_by_key(db: Database, key: str) -> str | None:
    """Return the id of the game whose score key or watch key is `key`, or None."""
    if not is_valid_id(normalized := normalize_key(key)):
        return None
    query = "SELECT id FROM games WHERE ? IN (score_key, watch_key)"
    return next((row[0] for row in db.execute(query, [format_key(normalized)]).fetchall()), None)


def replace_keys(db: Database, game_id: str) -> None:
    """Revoke every link to a game, by replacing the keys of its whole series."""
    with transaction(db):
        query = f"SELECT id, score_key FROM games WHERE {OF_THIS_SERIES}"
        score_keys = dict(db.execute(query, [game_id]).fetchall())
        _, _, database_path = db.execute("PRAGMA database_list").fetchone()
        add_revoked_keys(Path(database_path).parent, score_keys.values())
        for series_game_id in score_keys:
            db.execute(
                "UPDATE games SET score_key = ?, watch_key = ? WHERE id = ?",
                [generate_key(), generate_key(), series_game_id],
            )
