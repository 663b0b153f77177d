"""Player queries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

from scorepad.analysis.player_stats import PlayerStats
from scorepad.spades.game import normalize_name
from scorepad.storage.aggregates import parse_player_stats


class PlayerNotFoundError(LookupError):
    pass


class Player(NamedTuple):
    id: int
    name: str
    games: int  # won or lost
    wins: int
    streak: int  # negative for losses
    best_streak: int
    stats: PlayerStats


def query_players(db: Database, clauses: str, parameters: Sequence[Any] = ()) -> list[Player]:
    """Return players with at least one game. `clauses` is trusted SQL from this package."""
    rows = db.execute(
        f"""SELECT id, name, games, wins, streak, best_streak, tally FROM players
            WHERE seats > 0 {clauses}""",
        parameters,
    )
    return [Player._make([*row, parse_player_stats(stats_json)]) for *row, stats_json in rows]


def load_player(db: Database, player_id: int) -> Player:
    """Return the player `player_id`. Raises PlayerNotFoundError."""
    for player in query_players(db, "AND id = ?", [player_id]):
        return player
    raise PlayerNotFoundError(player_id)


def find_player(db: Database, name: str) -> Player | None:
    return next(iter(query_players(db, "AND identity = ?", [normalize_name(name)])), None)


def list_frequent_players(db: Database, limit: int, include_id: str | None = None) -> list[Player]:
    """Return the `limit` players with the most games, sorted by name, and then `include_id`."""
    players = query_players(db, "ORDER BY seats DESC, id LIMIT ?", [limit])
    players.sort(key=lambda player: normalize_name(player.name))
    return players + query_players(db, "AND id = ?", [include_id])


def delete_unused_player(db: Database, identity: str) -> None:
    """Delete the row whose normalized name is `identity`, if it has no game."""
    unused_id = "(SELECT id FROM players WHERE identity = ?1 AND seats = 0)"
    db.execute(f"DELETE FROM meetings WHERE {unused_id} IN (player, other)", [identity])
    db.execute(f"DELETE FROM players WHERE id = {unused_id}", [identity])
