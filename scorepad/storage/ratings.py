"""Players' ratings: OpenSkill's Plackett-Luce model, over a season's games in order.

A rating depends on every earlier game, so it has no delta. Checkpoints keep a request to fewer
than CHECKPOINT_INTERVAL games, and AggregateWriter deletes those that a change outdates.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import inf
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.analysis.seasons import Season
from scorepad.storage.database import transaction

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

CHECKPOINT_INTERVAL = 50

INITIAL_RATING = 1500.0
INITIAL_DEVIATION = 150.0
# The cards decide much of a game, so one result moves a new player by only 24 points.
PERFORMANCE_DEVIATION = 250.0
DRIFT_PER_GAME = 8.0


# A decided game: its start time, number, summary, and [player id, side] pairs as JSON.
type _GameRow = tuple[float, int, str, str]


class Rating(NamedTuple):
    mean: float = INITIAL_RATING
    deviation: float = INITIAL_DEVIATION


class _Checkpoint(NamedTuple):
    """The ratings by player id, after the game at (`started`, `game_number`)."""

    started: float
    game_number: int
    ratings_json: str


def get_ratings(db: Database, season: Season | None = None) -> Mapping[int, Rating]:
    """Return the ratings by player id. In a season, everyone starts at INITIAL_RATING."""
    key, (start, end) = (season.key, season.timestamps) if season else ("", (-inf, inf))
    while True:
        checkpoint = _load_checkpoint(db, key, start)
        rows = _list_games(db, checkpoint, end)
        if len(rows) < CHECKPOINT_INTERVAL:
            return _rate_games(checkpoint.ratings_json, rows)
        with transaction(db):  # read again, since a game may have changed before the lock
            _add_checkpoint(db, key, _load_checkpoint(db, key, start), end)


def _load_checkpoint(db: Database, key: str, start: float) -> _Checkpoint:
    query = """SELECT started, game, ratings FROM rating_checkpoints WHERE season = ?
               ORDER BY started DESC, game DESC LIMIT 1"""
    return _Checkpoint._make(db.execute(query, [key]).fetchone() or (start, 0, "[]"))


def _add_checkpoint(db: Database, key: str, previous: _Checkpoint, end: float) -> None:
    if rows := _list_games(db, previous, end):
        text = to_json(list(_rate_games(previous.ratings_json, rows).items())).decode()
        db.execute("INSERT INTO rating_checkpoints VALUES (?, ?, ?, ?)", [key, *rows[-1][:2], text])


def _list_games(db: Database, after: _Checkpoint, end: float) -> tuple[_GameRow, ...]:
    rows = db.execute(
        """SELECT started, game, (SELECT summary FROM games WHERE number = game),
                  json_group_array(json_array(player, side))
           FROM seats WHERE (started, game) > (?, ?) AND started < ? AND won IS NOT NULL
           GROUP BY started, game ORDER BY started, game LIMIT ?""",
        [after.started, after.game_number, end, CHECKPOINT_INTERVAL],
    )
    return tuple(rows)


@lru_cache(maxsize=4)  # saves up to 10 ms of each leaderboard and player page
def _rate_games(ratings_json: str, rows: tuple[_GameRow, ...]) -> Mapping[int, Rating]:
    """Return the ratings after `rows`. An unnamed seat is a new player; cutthroat losers tie."""
    ratings = {player_id: Rating(*rating) for player_id, rating in from_json(ratings_json)}
    model = _get_model()
    for _, _, summary_json, seats_json in rows:
        summary, seats = from_json(summary_json), from_json(seats_json)
        sides = range(len(summary["names"]))
        side_size = len(summary["players"]) // len(sides)
        teams = [[player for player, other in seats if other == side] for side in sides]
        rated_teams = model.rate(
            [
                [model.rating(*ratings.get(player, Rating())) for player in team]
                + [model.rating() for _ in range(side_size - len(team))]
                for team in teams
            ],
            ranks=[int(side != summary["winner"]) for side in sides],
        )
        for team, rated_team in zip(teams, rated_teams, strict=True):
            for player, rated in zip(team, rated_team, strict=False):
                ratings[player] = Rating(rated.mu, rated.sigma)
    return MappingProxyType(ratings)


@cache
def _get_model() -> PlackettLuce:
    from openskill.models import PlackettLuce  # imported lazily to keep startup fast

    return PlackettLuce(
        mu=INITIAL_RATING, sigma=INITIAL_DEVIATION, beta=PERFORMANCE_DEVIATION, tau=DRIFT_PER_GAME
    )
