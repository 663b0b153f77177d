"""An event's keys: one to watch it and, in a tournament, one for each table and each team.

They are derived from the server's secret and the score key of the event's first game. So none is
stored, and replacing the games' links revokes them all, also across a restore.
"""

from collections.abc import Callable, Iterator

from flask import current_app, session

from scorepad.events import tournament
from scorepad.storage import keys, series
from scorepad.storage.events import EventRecord
from scorepad.web.db import get_db


def get_watch_key(event_id: str) -> str:
    return _build_deriver(event_id)("watch")


def get_table_key(event_id: str, table: int) -> str:
    return _build_deriver(event_id)(f"table-{table}")


def get_team_key(event_id: str, team: int) -> str:
    return _build_deriver(event_id)(f"team-{team}")


def follow_team(event_id: str, team: int) -> None:
    """Make this client's open pages move to each new game of `team`."""
    session["team"] = [event_id, team]


def get_followed_team(event_id: str) -> int | None:
    followed_event_id, team = session.get("team", (None, None))
    return team if followed_event_id == event_id else None


def iter_score_keys(record: EventRecord, game_id: str | None, table: int | None) -> Iterator[str]:
    """Yield the keys that keep score at `table`, or of a tournament's game."""
    if not record.event.is_tournament:
        return
    derive_key = _build_deriver(record.id)
    match = record.event.find_match(game_id) if game_id else None
    if table := match.table if match else table:
        yield derive_key(f"table-{table}")
    yield from (derive_key(f"team-{team}") for team in (match.entrants if match else ()))


def iter_watch_keys(record: EventRecord, game_id: str | None) -> Iterator[str]:
    """Yield the keys that show an event, or its game `game_id`.

    Any key of an event shows its standings. Any key of a tournament also shows all its games.
    """
    event, derive_key = record.event, _build_deriver(record.id)
    yield derive_key("watch")
    if event.is_tournament:
        tables = range(1, tournament.count_tables(event) + 1)
        yield from (derive_key(f"table-{table}") for table in tables)
        yield from (derive_key(f"team-{team}") for team in range(len(event.entrants)))
    if event.is_tournament or not game_id:
        for game_keys in series.list_series_keys(get_db(), record.id):
            yield from game_keys


def _build_deriver(event_id: str) -> Callable[[str], str]:
    """Return a function from a key's scope to that key. An event with no game has random keys."""
    first_keys = series.list_series_keys(get_db(), event_id, limit=1)
    root_key = first_keys[0].score if first_keys else keys.generate_key()
    return lambda scope: keys.derive_key(current_app.config["SECRET_KEY"], f"{root_key}/{scope}")
