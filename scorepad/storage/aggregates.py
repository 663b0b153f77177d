"""Incrementally maintained player and group statistics, so that no page reads every game.

A game contributes one row of `seats` per named player. When it changes, its old rows are
subtracted from the totals and its new rows added, in the game's own transaction. Only finished
games have statistics, so a write to an unfinished game leaves its rows unchanged.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, permutations
from math import inf
from operator import attrgetter
from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.analysis.highlights import RecordCandidate, list_record_candidates
from scorepad.analysis.player_stats import PlayerStats, compute_player_stats
from scorepad.spades.game import normalize_name
from scorepad.storage.record import GameRecord


class PlayerContribution(NamedTuple):
    """`side` and `won` are set only for the players of the last scored hand of a decided game."""

    name: str
    side: int | None = None
    won: bool | None = None
    stats: PlayerStats = PlayerStats()


class GameContribution(NamedTuple):
    started: float
    finished: bool
    players: Sequence[PlayerContribution]
    record_candidates: Sequence[RecordCandidate]


class SeatRow(NamedTuple):
    """A row of the table `seats`."""

    player_id: int
    started: float
    game_number: int
    finished: bool
    side: int | None
    won: bool | None
    stats_json: str


NO_STATS = PlayerStats()
EMPTY_CONTRIBUTION = GameContribution(0, False, (), ())


def compute_contribution(record: GameRecord) -> GameContribution:
    game, sheet = record.game, record.sheet
    if game.bot_seats:
        return EMPTY_CONTRIBUTION
    assert game.started, "create_record sets game.started"
    substitutes = [takeover.player for hand in game.hands for takeover in hand.takeovers]
    keys = {name: normalize_name(name) for name in (*game.players, *substitutes) if name}
    stats_by_key: dict[str, PlayerStats] = {}
    for (_, name), stats in compute_player_stats(game, sheet).items() if sheet.ending else ():
        if name:
            previous = stats_by_key.get(keys[name])
            stats_by_key[keys[name]] = previous.add(stats) if previous else stats
    results: dict[str, tuple[int | None, bool | None]] = dict.fromkeys(keys.values(), (None, None))
    if (winner := sheet.winner) is not None:
        last_line = next(
            (line for line in reversed(sheet.lines) if line.scores and line.hand.finished),
            sheet.upcoming,
        )
        for seat, name in enumerate(last_line.players):
            if name:
                side = game.locate_seat(seat)[0]
                results[keys[name]] = side, side == winner
    return GameContribution(
        game.started.timestamp(),
        bool(sheet.ending),
        [
            PlayerContribution(name, *results[key], stats_by_key.get(key, NO_STATS))
            for key, name in {key: name for name, key in keys.items()}.items()
        ],
        list_record_candidates(game, sheet),
    )


def parse_player_stats(text: str) -> PlayerStats:
    return PlayerStats(*from_json(text))


@contextmanager
def open_aggregate_writer(db: Database) -> Iterator[AggregateWriter]:
    """Yield a writer for use within a transaction, and flush it on success."""
    writer = AggregateWriter(db)
    yield writer
    writer.flush()


class AggregateWriter:
    """Accumulates the deltas of any number of games, so that each total is written once."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.player_ids: dict[str, int] = {}  # by stored spelling
        self.stats_deltas: defaultdict[int, list[Sequence[int]]] = defaultdict(list)
        self.seat_deltas: Counter[int] = Counter()
        self.earliest_result = inf  # the start time of the earliest decided game that changed
        self.result_deltas: Counter[tuple[int, float, int, bool]] = Counter()
        self.matchup_deltas: Counter[tuple[int, bool, int, bool]] = Counter()

    def add_contribution(self, game_number: int, contribution: GameContribution) -> None:
        """Add the contribution of a game that has none yet."""
        self._insert_seats(self._build_seat_rows(game_number, contribution))
        self._insert_record_candidates(game_number, contribution)

    def replace_contribution(self, game_id: str, contribution: GameContribution) -> None:
        db = self.db
        (game_number,) = db.execute("SELECT number FROM games WHERE id = ?", [game_id]).fetchone()
        cursor = db.execute("SELECT * FROM seats WHERE game = ?", [game_number])
        old_rows = set(map(SeatRow._make, cursor))
        new_rows = self._build_seat_rows(game_number, contribution)
        if set(new_rows) != old_rows:
            db.execute("DELETE FROM seats WHERE game = ?", [game_number])
            self._accumulate_rows(old_rows, -1)
            self._insert_seats(new_rows)
        db.execute("DELETE FROM feats WHERE game = ?", [game_number])
        self._insert_record_candidates(game_number, contribution)

    def move_seats(self, player_id: int, target_id: int) -> None:
        """Give a player's rows to the player `target_id`, who has none in the same game."""
        cursor = self.db.execute(
            """SELECT * FROM seats WHERE game IN (SELECT game FROM seats WHERE player = ?)
               ORDER BY game""",
            [player_id],
        )
        for _, group in groupby(map(SeatRow._make, cursor), attrgetter("game_number")):
            rows = list(group)
            row = next(row for row in rows if row.player_id == player_id)
            others = [other for other in rows if other is not row]
            for sign, moved in ((-1, row), (+1, row._replace(player_id=target_id))):
                self._accumulate_row(moved, sign)
                for other in others:
                    self._accumulate_matchup(moved, other, sign)
                    self._accumulate_matchup(other, moved, sign)
        self.db.execute("UPDATE seats SET player = ? WHERE player = ?", [target_id, player_id])

    def flush(self) -> None:
        db = self.db
        if self.earliest_result < inf:
            db.execute("DELETE FROM rating_checkpoints WHERE started >= ?", [self.earliest_result])
        for player_id, deltas in self.stats_deltas.items():
            (text,) = db.execute("SELECT tally FROM players WHERE id = ?", [player_id]).fetchone()
            stats = [
                sum(counters) for counters in zip(parse_player_stats(text), *deltas, strict=True)
            ]
            db.execute(
                "UPDATE players SET seats = seats + ?, tally = ? WHERE id = ?",
                [self.seat_deltas[player_id], to_json(stats).decode(), player_id],
            )
        for player_id in {key[0] for key, delta in self.result_deltas.items() if delta}:
            self._recount_results(player_id)
        for (player_id, partners, other_id, won), delta in self.matchup_deltas.items():
            if delta:
                db.execute(
                    """INSERT INTO meetings VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                       SET games = games + excluded.games, wins = wins + excluded.wins""",
                    [player_id, partners, other_id, delta, delta * won],
                )

    def _build_seat_rows(self, game_number: int, contribution: GameContribution) -> list[SeatRow]:
        return [
            SeatRow(
                self._upsert_player(player.name, game_number),
                contribution.started,
                game_number,
                contribution.finished,
                player.side,
                player.won,
                to_json(player.stats).decode(),
            )
            for player in contribution.players
        ]

    def _insert_seats(self, rows: list[SeatRow]) -> None:
        self.db.conn.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self._accumulate_rows(rows, +1)

    def _insert_record_candidates(self, game_number: int, contribution: GameContribution) -> None:
        self.db.conn.executemany(
            "INSERT INTO feats VALUES (?, ?, ?, ?, ?)",
            [(game_number, *item, contribution.started) for item in contribution.record_candidates],
        )

    def _upsert_player(self, name: str, game_number: int) -> int:
        """Return the player's id. The stored spelling changes only if no other game uses it."""
        if name in self.player_ids:
            return self.player_ids[name]
        db, key = self.db, normalize_name(name)
        row = db.execute("SELECT id, name FROM players WHERE identity = ?", [key]).fetchone()
        if not row:
            cursor = db.execute("INSERT INTO players (identity, name) VALUES (?, ?)", [key, name])
            return int(cursor.lastrowid or 0)
        player_id, stored_name = row
        if name == stored_name:
            self.player_ids[name] = player_id
        else:
            self.player_ids.pop(stored_name, None)
            db.execute(
                """UPDATE players SET name = ?1 WHERE id = ?2
                   AND NOT EXISTS (SELECT 1 FROM seats WHERE player = ?2 AND game != ?3)""",
                [name, player_id, game_number],
            )
        return int(player_id)

    def _accumulate_rows(self, rows: Collection[SeatRow], sign: int) -> None:
        for row in rows:
            self._accumulate_row(row, sign)
        for row, other in permutations(rows, 2):
            self._accumulate_matchup(row, other, sign)

    def _accumulate_row(self, row: SeatRow, sign: int) -> None:
        stats = (
            from_json(row.stats_json)
            if sign > 0
            else NO_STATS.subtract(parse_player_stats(row.stats_json))
        )
        self.stats_deltas[row.player_id].append(stats)
        self.seat_deltas[row.player_id] += sign
        if row.won is not None:
            self.earliest_result = min(self.earliest_result, row.started)
            self.result_deltas[row.player_id, row.started, row.game_number, row.won] += sign

    def _accumulate_matchup(self, row: SeatRow, other: SeatRow, sign: int) -> None:
        if row.won is not None and other.won is not None:
            key = row.player_id, row.side == other.side, other.player_id, bool(row.won)
            self.matchup_deltas[key] += sign

    def _recount_results(self, player_id: int) -> None:
        """Recompute wins and streaks. A streak depends on the order of games, so has no delta."""
        rows = self.db.execute(
            """SELECT won FROM seats WHERE player = ? AND finished = 1 AND won IS NOT NULL
               ORDER BY started, game""",
            [player_id],
        )
        results = "".join("LW"[won] for (won,) in rows)
        win_streaks, loss_streaks = results.split("L"), results.split("W")
        self.db.execute(
            "UPDATE players SET games = ?, wins = ?, streak = ?, best_streak = ? WHERE id = ?",
            [
                len(results),
                results.count("W"),
                len(win_streaks[-1]) - len(loss_streaks[-1]),
                max(map(len, win_streaks)),
                player_id,
            ],
        )
