"""Read-only queries of the aggregates, for a player and for the group."""

from datetime import UTC, datetime
from functools import reduce
from itertools import batched
from math import inf
from typing import NamedTuple, get_args

from sqlite_utils import Database

from scorepad.analysis.highlights import RecordKind
from scorepad.analysis.player_stats import PlayerStats
from scorepad.analysis.seasons import Season, find_season
from scorepad.storage.aggregates import parse_player_stats
from scorepad.storage.players import Player, query_players
from scorepad.storage.ratings import Rating, get_ratings

# Minimum sample sizes, so that two wins in two games do not rank first.
MIN_RANKED_GAMES = 5
MIN_RANKED_PAIR_GAMES = 3

WINDOW_SIZE = 10
WINDOW_COUNT = 6


class LeaderboardRow(NamedTuple):
    """`games`, `wins` and `rating` are those of one season, or of all time."""

    id: int
    name: str
    games: int
    wins: int
    rating: int


class Matchup(NamedTuple):
    """A player's results with one partner, or against one opponent."""

    id: int
    name: str
    games: int
    wins: int


class PairResult(NamedTuple):
    first_name: str
    second_name: str
    games: int
    wins: int


class ResultWindow(NamedTuple):
    """Up to WINDOW_SIZE consecutive games. `results` has the oldest first."""

    last_started: datetime
    results: tuple[bool, ...]
    stats: PlayerStats


class GroupRecord(NamedTuple):
    kind: RecordKind
    amount: int
    holder: str
    game_id: str
    started: datetime


def get_leaderboard(db: Database, season: Season | None = None) -> list[LeaderboardRow]:
    """Return players by rating. Those below MIN_RANKED_GAMES come last."""
    if season:
        rows = db.execute(
            """SELECT id, name, count(*), sum(won) FROM seats JOIN players ON id = player
               WHERE started >= ? AND started < ? AND won IS NOT NULL
               GROUP BY id ORDER BY identity""",
            season.timestamps,
        )
    else:
        query = "SELECT id, name, games, wins FROM players WHERE seats > 0 ORDER BY identity"
        rows = db.execute(query)
    totals, ratings = rows.fetchall(), get_ratings(db, season)
    leaderboard = (
        LeaderboardRow._make([*row, round(ratings.get(row[0], Rating()).mean)]) for row in totals
    )
    return sorted(leaderboard, key=lambda row: (row.games < MIN_RANKED_GAMES, -row.rating))


def list_seasons(db: Database) -> list[Season]:
    """Return the seasons in which a named player won or lost a game, latest first."""
    query = "SELECT started FROM seats WHERE started < ? AND won IS NOT NULL ORDER BY started DESC"
    seasons: list[Season] = []
    end = inf
    while row := db.execute(f"{query} LIMIT 1", [end]).fetchone():
        seasons.append(find_season(datetime.fromtimestamp(row[0], UTC)))
        end = min(row[0], seasons[-1].timestamps[0])
    return seasons


def list_best_pairs(db: Database, limit: int) -> list[PairResult]:
    rows = db.execute(
        """SELECT first.name, second.name, pair.games, pair.wins FROM meetings AS pair
           JOIN players AS first ON first.id = pair.player
           JOIN players AS second ON second.id = pair.other
           WHERE partners AND first.identity < second.identity AND pair.games >= ?
           ORDER BY 1.0 * pair.wins / pair.games DESC, pair.games DESC,
                    first.identity, second.identity
           LIMIT ?""",
        [MIN_RANKED_PAIR_GAMES, limit],
    )
    return [PairResult(*row) for row in rows]


def list_records(db: Database) -> list[GroupRecord]:
    """Return the best value of each kind. The earliest game wins a tie."""
    return [
        GroupRecord(kind, amount, holder, game_id, datetime.fromtimestamp(started, UTC))
        for kind in get_args(RecordKind.__value__)
        for amount, holder, game_id, started in db.execute(
            """SELECT amount, holder, id, feats.started FROM feats JOIN games ON number = game
               WHERE kind = ? ORDER BY amount DESC, feats.started, game LIMIT 1""",
            [kind],
        )
    ]


def list_streak_leaders(db: Database, limit: int) -> list[Player]:
    """Return the players who share the longest win streak."""
    condition = "AND best_streak > 1 AND best_streak = (SELECT max(best_streak) FROM players)"
    return query_players(db, f"{condition} ORDER BY identity LIMIT ?", [limit])


def list_matchups(db: Database, player_id: int, limit: int, *, partners: bool) -> list[Matchup]:
    """Return a player's partners or opponents, most frequent first."""
    rows = db.execute(
        """SELECT id, name, matchup.games, matchup.wins
           FROM meetings AS matchup JOIN players ON id = other
           WHERE player = ? AND partners = ? AND matchup.games > 0
           ORDER BY matchup.games DESC, matchup.wins DESC, identity LIMIT ?""",
        [player_id, partners, limit],
    )
    return [Matchup(*row) for row in rows]


def list_result_windows(db: Database, player_id: int) -> list[ResultWindow]:
    """Return a player's recent games in up to WINDOW_COUNT windows, latest first."""
    rows = db.execute(
        """SELECT started, won, tally FROM seats
           WHERE player = ? AND finished = 1 AND won IS NOT NULL
           ORDER BY started DESC, game DESC LIMIT ?""",
        [player_id, WINDOW_SIZE * WINDOW_COUNT],
    )
    windows = []
    for batch in batched(rows, WINDOW_SIZE, strict=False):
        timestamps, results, stats_texts = zip(*reversed(batch), strict=True)
        windows.append(
            ResultWindow(
                datetime.fromtimestamp(timestamps[-1], UTC),
                tuple(map(bool, results)),
                reduce(PlayerStats.add, map(parse_player_stats, stats_texts)),
            )
        )
    return windows
