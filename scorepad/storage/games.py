"""The `games` table: adding, loading, saving, listing and deleting games."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import batched
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlite_utils import Database

from scorepad.serialization.codec import encode_value, get_adapter
from scorepad.spades.game import Game, normalize_name
from scorepad.spades.validation import validate_game
from scorepad.storage import aggregates
from scorepad.storage.database import transaction
from scorepad.storage.keys import generate_id, generate_key
from scorepad.storage.record import GameRecord, PadSettings, PadState
from scorepad.storage.summary import GameSummary, summarize_game

LOAD_BATCH_SIZE = 100
RECENT_GAME_COUNT = 20
# Valid ids in an imported file. An id is a URL path segment.
GAME_ID_PATTERN = re.compile(r"[0-9A-Za-z_-]{1,64}")
NOT_IN_TOURNAMENT = """NOT EXISTS (
    SELECT 1 FROM events WHERE events.id = series AND format != 'winners-stay'
)"""
NOT_ON_HOLD = """NOT EXISTS (
    SELECT 1 FROM events, json_each(events.document, '$.matches') WHERE events.id = series
    AND json_extract(value, '$.game') = games.id AND json_extract(value, '$.on_hold')
)"""


class GameNotFoundError(LookupError):
    pass


class GameListing(NamedTuple):
    id: str
    started: datetime
    finished: bool
    summary: GameSummary


class PreparedGame(NamedTuple):
    """A game's derived data, computed in advance so that the write lock is held briefly."""

    columns: dict[str, Any]
    contribution: aggregates.GameContribution


def add_game(
    db: Database,
    game: Game,
    settings: PadSettings | None = None,
    *,
    game_id: str | None = None,
    series: str | None = None,
) -> GameRecord:
    """Validate, store and return a new game. With `series`, it is that series' next rematch."""
    record = create_record(validate_game(game), settings, game_id)
    insert_games(db, [prepare_insert(record, series)])
    return record


def create_record(
    game: Game, settings: PadSettings | None = None, game_id: str | None = None
) -> GameRecord:
    """Return a validated `game` with an id, a start time and hand ids, without storing it."""
    if not (game.started and game.started.tzinfo):
        started = game.started or datetime.now(UTC).replace(microsecond=0)
        game = replace(game, started=started.astimezone())
    pad = PadState(
        hand_ids=tuple(range(1, len(game.hands) + 1)),
        settings=settings or PadSettings(by_side=game.rules.bidding == "team"),
    )
    return GameRecord(game_id or generate_id(), generate_version(0), game, pad)


def prepare_insert(record: GameRecord, series: str | None = None) -> PreparedGame:
    keys = {"series": series or record.id, "score_key": generate_key(), "watch_key": generate_key()}
    return PreparedGame(_build_columns(record) | keys, aggregates.compute_contribution(record))


def insert_games(db: Database, prepared_games: Iterable[PreparedGame]) -> None:
    with transaction(db), aggregates.open_aggregate_writer(db) as writer:
        for columns, contribution in prepared_games:
            cursor = db.conn.execute(
                """INSERT INTO games VALUES (
                    NULL, :id, :series,
                    (SELECT coalesce(max(round), 0) + 1 FROM games WHERE series = :series),
                    :version, 0, :score_key, :watch_key, :fingerprint, :fingerprint,
                    :started, :finished, :summary, :pad, :document
                )""",
                columns,
            )
            writer.add_contribution(cursor.lastrowid or 0, contribution)


def save_game(db: Database, record: GameRecord) -> GameRecord:
    """Store `record` and return it with its new version. Call in the transaction that loaded it."""
    record = replace(record, version=generate_version(record.version))
    update_games(
        db, [PreparedGame(_build_columns(record), aggregates.compute_contribution(record))]
    )
    return record


def prepare_update(record: GameRecord) -> PreparedGame:
    """Return the update for `record`, which is valid only while its loaded version is current."""
    columns = _build_columns(record) | {"version": generate_version(record.version)}
    return PreparedGame(columns, aggregates.compute_contribution(record))


def update_games(db: Database, prepared_games: Iterable[PreparedGame]) -> None:
    with transaction(db), aggregates.open_aggregate_writer(db) as writer:
        for columns, contribution in prepared_games:
            db.execute(
                """UPDATE games SET version = :version, fingerprint = :fingerprint,
                   started = :started, finished = :finished, summary = :summary, pad = :pad,
                   document = :document WHERE id = :id""",
                columns,
            )
            writer.replace_contribution(columns["id"], contribution)


def replace_games(db: Database, prepared_games: Sequence[PreparedGame]) -> None:
    """Update games from outside the entry log, whose entries can then no longer be undone."""
    with transaction(db):
        update_games(db, prepared_games)
        db.conn.executemany(
            "UPDATE entries SET undoable = 0 WHERE game_id = ?",
            [(game.columns["id"],) for game in prepared_games],
        )


def purge_games(db: Database, game_ids: Iterable[str]) -> None:
    """Delete games permanently, with the rows that refer to them."""
    with transaction(db), aggregates.open_aggregate_writer(db) as writer:
        for game_id in game_ids:
            writer.replace_contribution(game_id, aggregates.EMPTY_CONTRIBUTION)
            db.execute("DELETE FROM games WHERE id = ?", [game_id])


def load_game(db: Database, game_id: str, *, include_deleted: bool = False) -> GameRecord:
    version, document, pad = _select_row(db, "version, document, pad", game_id, include_deleted)
    game = get_adapter(Game).validate_json(document)
    return GameRecord(game_id, version, game, get_adapter(PadState).validate_json(pad))


def iter_games(db: Database) -> Iterator[tuple[str, Game]]:
    """Yield the id and content of each game that is not deleted, oldest first.

    They are read in batches, so that a slow consumer holds no read transaction open.
    """
    numbers = db.execute("SELECT number FROM games WHERE deleted = 0 ORDER BY started, number")
    query = """SELECT games.id, document FROM json_each(?) CROSS JOIN games ON number = value
               WHERE deleted = 0"""
    adapter = get_adapter(Game)
    for batch in batched([number for (number,) in numbers], LOAD_BATCH_SIZE, strict=False):
        for game_id, document in db.execute(query, [to_json(batch).decode()]).fetchall():
            yield game_id, adapter.validate_json(document)


def get_version(db: Database, game_id: str) -> int:
    return int(_select_row(db, "version", game_id)[0])


def has_game(db: Database, game_id: str) -> bool:
    """Return whether `game_id` exists, including as a deleted game."""
    return bool(db.execute("SELECT 1 FROM games WHERE id = ?", [game_id]).fetchone())


def set_deleted(db: Database, game_id: str, deleted: bool) -> None:
    """Soft-delete or restore a game. Raises GameNotFoundError."""
    with transaction(db), aggregates.open_aggregate_writer(db) as writer:
        _set_deleted(db, writer, game_id, deleted)


def restore_games(db: Database, game_ids: Iterable[str]) -> None:
    with transaction(db), aggregates.open_aggregate_writer(db) as writer:
        for game_id in game_ids:
            _set_deleted(db, writer, game_id, False)


def query_games(
    db: Database, clauses: str, parameters: Sequence[Any] = (), *, deleted: bool = False
) -> list[GameListing]:
    """Return listings. `clauses` is trusted SQL from this package, appended to a WHERE clause."""
    rows = db.execute(
        f"SELECT id, started, finished, summary FROM games WHERE deleted = {deleted:d} {clauses}",
        parameters,
    )
    return [
        GameListing(
            game_id,
            datetime.fromtimestamp(started, UTC),
            bool(finished),
            get_adapter(GameSummary).validate_json(summary),
        )
        for game_id, started, finished, summary in rows
    ]


def list_unfinished_games(db: Database, limit: int) -> list[GameListing]:
    """Return unfinished games that are neither on hold nor in a tournament, latest change first."""
    conditions = f"finished = 0 AND {NOT_IN_TOURNAMENT} AND {NOT_ON_HOLD}"
    return query_games(db, f"AND {conditions} ORDER BY version DESC LIMIT ?", [limit])


def list_newest_games(db: Database, limit: int) -> list[GameListing]:
    return query_games(db, "ORDER BY started DESC, number DESC LIMIT ?", [limit])


def load_latest_game(db: Database) -> GameRecord | None:
    """Return the newest game that was played neither online nor in a tournament."""
    clauses = f"""AND json_extract(summary, '$.online') IS NOT 1 AND {NOT_IN_TOURNAMENT}
                 ORDER BY started DESC, number DESC LIMIT 1"""
    return next((load_game(db, game.id) for game in query_games(db, clauses)), None)


def list_recent_players(db: Database) -> list[str]:
    names: dict[str, str] = {}
    for game in list_newest_games(db, RECENT_GAME_COUNT):
        for name in filter(None, () if game.summary.has_bots else game.summary.players):
            names.setdefault(normalize_name(name), name)
    return list(names.values())


def _select_row(
    db: Database, columns: str, game_id: str, include_deleted: bool = False
) -> Sequence[Any]:
    query = f"SELECT {columns} FROM games WHERE id = ? AND (deleted = 0 OR ?)"
    row: Sequence[Any] | None = db.execute(query, [game_id, include_deleted]).fetchone()
    if row is None:
        raise GameNotFoundError(game_id)
    return row


def _set_deleted(
    db: Database, writer: aggregates.AggregateWriter, game_id: str, deleted: bool
) -> None:
    if not db.execute("UPDATE games SET deleted = ? WHERE id = ?", [deleted, game_id]).rowcount:
        raise GameNotFoundError(game_id)
    writer.replace_contribution(
        game_id,
        aggregates.EMPTY_CONTRIBUTION
        if deleted
        else aggregates.compute_contribution(load_game(db, game_id)),
    )


def _build_columns(record: GameRecord) -> dict[str, Any]:
    game = record.game
    assert game.started, "create_record sets game.started"
    data = encode_value(game)
    document = data | {"rules": game.rules}  # serialized with its defaults
    return {
        "id": record.id,
        "version": record.version,
        "started": game.started.timestamp(),
        "finished": record.sheet.ending is not None,
        "summary": to_json(summarize_game(record)).decode(),
        "pad": to_json(record.pad).decode(),
        "document": to_json(document).decode(),
        "fingerprint": compute_fingerprint(data),
    }


def compute_fingerprint(data: dict[str, Any]) -> bytes:
    """Return a hash of a game's `data` that ignores its start time and letter case.

    `data` omits default values, so that a release which adds a rule changes no logged fingerprint.
    """
    content = to_json(data | {"started": None}).decode().casefold()
    return hashlib.blake2b(content.encode(), digest_size=16).digest()


def generate_version(previous: int) -> int:
    """Return a version above `previous`. It is a timestamp, so that none recurs after a restore."""
    return max(previous + 1, time.time_ns() // 1000)
