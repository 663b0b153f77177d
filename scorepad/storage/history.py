"""Filtered, paginated game listings, newest first."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlite_utils import Database

from scorepad.storage.games import GameListing, query_games

PAGE_SIZE = 20


class GameFilter(NamedTuple):
    player_id: int | None = None
    since: datetime | None = None
    before: datetime | None = None
    finished: bool | None = None
    deleted: bool = False  # excludes `player_id`: a deleted game has no rows in `seats`


class GamePage(NamedTuple):
    games: list[GameListing]
    has_next: bool


def get_page(db: Database, game_filter: GameFilter, page_number: int = 1) -> GamePage:
    conditions: dict[str, Any] = {
        "player = ?": game_filter.player_id,
        "started >= ?": game_filter.since and game_filter.since.timestamp(),
        "started < ?": game_filter.before and game_filter.before.timestamp(),
        "finished = ?": game_filter.finished,
    }
    conditions = {sql: value for sql, value in conditions.items() if value is not None}
    if game_filter.player_id is None:
        select = f"SELECT number AS game FROM games WHERE deleted = {game_filter.deleted:d}"
    else:
        select = "SELECT game FROM seats WHERE 1"
    # The subquery uses a covering index, so the rows that OFFSET skips are never read.
    order = "ORDER BY started DESC, game DESC LIMIT ? OFFSET ?"
    listings = query_games(
        db,
        f"AND number IN ({' AND '.join([select, *conditions])} {order}) "
        "ORDER BY +started DESC, number DESC",
        [*conditions.values(), PAGE_SIZE + 1, (page_number - 1) * PAGE_SIZE],
        deleted=game_filter.deleted,
    )
    return GamePage(listings[:PAGE_SIZE], len(listings) > PAGE_SIZE)


def find_deleted_game(db: Database, game_id: str) -> GameListing | None:
    return next(iter(query_games(db, "AND id = ?", [game_id], deleted=True)), None)


def has_deleted_games(db: Database) -> bool:
    return bool(query_games(db, "LIMIT 1", deleted=True))
