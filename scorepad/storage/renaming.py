"""Renaming a player, merging two, and undoing a merge, in every game and event."""

import json
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.serialization.codec import encode_value, get_adapter
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game, Side, normalize_name
from scorepad.spades.rules import Rules
from scorepad.spades.validation import validate_hand_sequence, validate_name, validate_setup
from scorepad.storage import events, games
from scorepad.storage.aggregates import EMPTY_CONTRIBUTION, open_aggregate_writer
from scorepad.storage.database import transaction
from scorepad.storage.players import Player, delete_unused_player, find_player, load_player

type NameMapper = Callable[[str | None], str | None]
type _EntrantKey = tuple[str, int]  # an event id and a roster index

# A JSON string escapes its quotation marks, so no name or note can contain this key.
HAS_TAKEOVERS = """instr(document, '"takeovers":')"""
OF_PLAYER = "number IN (SELECT game FROM seats WHERE player = ?1)"
OF_OTHER_PLAYER = "number IN (SELECT game FROM seats WHERE player = ?2 AND player != ?1)"


class _GameVersion(NamedTuple):
    """The cache key of a prepared update, which is valid while all three fields are unchanged."""

    id: str
    version: int
    deleted: bool


class Merge(NamedTuple):
    id: int
    old_name: str


def rename_player(db: Database, player_id: int, new_name: str) -> Player:
    """Rename a player atomically and return the result. An existing `new_name` merges the two.

    A game is rescored only if it is deleted, has takeovers or has both names. Those updates are
    prepared before the write lock is taken, so that other writers wait only for the SQL. A game
    that changed in between is prepared again under the lock.
    """
    name = validate_name(new_name, "name")
    if not name:
        raise GameValidationError("Give a name.", code="required", field="name")
    prepare_rename = cache(partial(_prepare_rename, db))

    def prepare_updates() -> tuple[Player, Player, list[games.PreparedGame]]:
        player, existing = load_player(db, player_id), find_player(db, name)
        target = existing if existing and existing.id != player.id else player._replace(name=name)
        # Deleted games are included, since restoring one must not restore the old name.
        rows = db.execute(
            f"""SELECT id, version, deleted FROM games
                WHERE deleted = 1 OR {OF_PLAYER} AND ({HAS_TAKEOVERS} OR {OF_OTHER_PLAYER})
                ORDER BY version""",
            [player.id, target.id],
        ).fetchall()
        updates = (prepare_rename(_GameVersion(*row), player.name, target.name) for row in rows)
        return player, target, list(filter(None, updates))

    prepare_updates()
    with transaction(db):
        player, target, updates = prepare_updates()
        map_name = cache(partial(_replace_name, player.name, target.name))
        entrants = _find_entrants(db, map_name)
        if target.id == player.id:
            _update_player_name(db, player.id, name)
        else:
            _log_merge(db, player, target, updates, entrants)
        games.update_games(db, updates)
        _rename_without_rescoring(db, player.id, map_name)
        if target.id != player.id:
            with open_aggregate_writer(db) as writer:
                writer.move_seats(player.id, target.id)
        _rename_in_undo_log(db, map_name)
        _rename_entrants(db, entrants, map_name, target.name)
        return load_player(db, target.id)


def list_merges(db: Database, player_id: int) -> list[Merge]:
    """Return the merges into a player, latest first."""
    query = "SELECT id, old_name FROM merges WHERE player = ? ORDER BY id DESC"
    return list(map(Merge._make, db.execute(query, [player_id])))


def undo_merge(db: Database, player_id: int, merge_id: int) -> str | None:
    """Restore the old name where a merge replaced it. Return it, or None if there is no such merge.

    Raises PlayerNotFoundError, or GameValidationError if a game now has both names.
    """
    prepare_rename = cache(partial(_prepare_rename, db))
    query = "SELECT old_name, game_ids, entrants FROM merges WHERE id = ? AND player = ?"
    if not (row := db.execute(query, [merge_id, player_id]).fetchone()):
        return None
    old_name, game_ids_json, entrants_json = row

    def prepare_updates() -> tuple[str, list[games.PreparedGame]]:
        name = load_player(db, player_id).name
        rows = db.execute(
            """SELECT id, version, deleted FROM games
               WHERE id IN (SELECT value FROM json_each(?)) ORDER BY version""",
            [game_ids_json],
        ).fetchall()
        updates = (prepare_rename(_GameVersion(*row), name, old_name) for row in rows)
        return name, list(filter(None, updates))

    prepare_updates()
    with transaction(db):
        if not db.execute("DELETE FROM merges WHERE id = ?", [merge_id]).rowcount:
            return None
        name, updates = prepare_updates()
        map_name = cache(partial(_replace_name, name, old_name))
        games.update_games(db, updates)
        _rename_in_undo_log(db, map_name, set(from_json(game_ids_json)))
        _rename_entrants(db, map(tuple, from_json(entrants_json)), map_name, old_name)
        return str(old_name)


def _log_merge(
    db: Database,
    player: Player,
    target: Player,
    updates: list[games.PreparedGame],
    entrants: list[_EntrantKey],
) -> None:
    """Store what `undo_merge` needs. Call before the games change."""
    rows = db.execute(f"SELECT id FROM games WHERE {OF_PLAYER}", [player.id])
    game_ids = {game_id for (game_id,) in rows} | {update.columns["id"] for update in updates}
    # A game in which one name took over from the other has no way to tell them apart again.
    rows = db.execute(f"SELECT id FROM games WHERE {OF_PLAYER}", [target.id])
    game_ids.difference_update(game_id for (game_id,) in rows)
    db.execute(
        "INSERT INTO merges VALUES (NULL, ?, ?, ?, ?)",
        [target.id, player.name, to_json(sorted(game_ids)).decode(), to_json(entrants).decode()],
    )


def _update_player_name(db: Database, player_id: int, name: str) -> None:
    """Set the name and keep the id, which URLs contain. Deletes an unused row with that name."""
    key = normalize_name(name)
    delete_unused_player(db, key)
    db.execute("UPDATE players SET identity = ?, name = ? WHERE id = ?", [key, name, player_id])


def _rename_without_rescoring(db: Database, player_id: int, map_name: NameMapper) -> None:
    """Rewrite the stored JSON of the player's games that have no takeovers."""

    @cache
    def build_names(sides: tuple[Side, ...]) -> tuple[list[str], tuple[str | None, ...]]:
        game = _map_names(Game(sides), map_name)
        return [game.get_side_name(side) for side in range(len(sides))], game.players

    @cache
    def omit_default_rules(rules_json: bytes) -> dict[str, Any]:
        rules: dict[str, Any] = encode_value(get_adapter(Rules).validate_json(rules_json))
        return rules

    game_rows, holder_rows = [], []
    for number, version, summary_json, document_json in db.execute(
        f"""SELECT number, version, summary, document FROM games
            WHERE {OF_PLAYER} AND NOT {HAS_TAKEOVERS} ORDER BY version""",
        [player_id],
    ).fetchall():
        summary, document = from_json(summary_json), from_json(document_json)
        old_names = summary["names"]
        summary["names"], summary["players"] = build_names(
            tuple(Side(tuple(side["players"]), side.get("name")) for side in document["sides"])
        )
        for side in document["sides"]:
            side["players"] = list(map(map_name, side["players"]))
        texts = to_json(summary).decode(), to_json(document).decode()
        document["rules"] = omit_default_rules(to_json(document["rules"]))
        if not document["rules"]:
            del document["rules"]
        fingerprint = games.compute_fingerprint(document)
        game_rows.append((games.generate_version(version), fingerprint, *texts, number))
        name_pairs = zip(summary["names"], old_names, strict=True)
        holder_rows += [(new, number, old) for new, old in name_pairs if new != old]
    db.conn.executemany(
        "UPDATE games SET version = ?, fingerprint = ?, summary = ?, document = ? WHERE number = ?",
        game_rows,
    )
    db.conn.executemany("UPDATE feats SET holder = ? WHERE game = ? AND holder = ?", holder_rows)


def _prepare_rename(
    db: Database, game_version: _GameVersion, old_name: str, new_name: str
) -> games.PreparedGame | None:
    """Return the update of one game, or None if it is unaffected."""
    record = games.load_game(db, game_version.id, include_deleted=True)
    game = _map_names(record.game, partial(_replace_name, old_name, new_name))
    if game == record.game:
        return None
    try:
        validate_hand_sequence(validate_setup(game))
    except GameValidationError:
        if game_version.deleted:
            return None
        message = (
            f"{old_name} and {new_name} sat at one table on {game.started:%Y-%m-%d}, "
            "so they are two people."
        )
        raise GameValidationError(message, code="duplicate-name", field="name") from None
    update = games.prepare_update(replace(record, game=game))
    return update._replace(contribution=EMPTY_CONTRIBUTION) if game_version.deleted else update


def _map_names(game: Game, map_name: NameMapper) -> Game:
    sides = tuple(replace(side, players=tuple(map(map_name, side.players))) for side in game.sides)
    hands = tuple(
        replace(
            hand,
            takeovers=tuple(
                replace(takeover, player=map_name(takeover.player)) for takeover in hand.takeovers
            ),
        )
        if hand.takeovers
        else hand
        for hand in game.hands
    )
    return replace(game, sides=sides, hands=hands)


def _rename_in_undo_log(
    db: Database, map_name: NameMapper, game_ids: Container[str] | None = None
) -> None:
    """Rename in undoable entries, so that Undo neither conflicts nor restores the old name.

    Without `game_ids`, it applies to every game.
    """

    def rename_in_object(data: dict[str, Any]) -> dict[str, Any]:
        if "players" in data:  # a side
            return data | {"players": list(map(map_name, data["players"]))}
        return data | {"player": map_name(data["player"])} if "player" in data else data

    query = """SELECT number, game_id, changes FROM entries
               WHERE undoable AND instr(changes, '"player')"""
    for number, game_id, changes in db.execute(query).fetchall():
        if game_ids is None or game_id in game_ids:
            renamed = to_json(json.loads(changes, object_hook=rename_in_object)).decode()
            db.execute("UPDATE entries SET changes = ? WHERE number = ?", [renamed, number])


def _find_entrants(db: Database, map_name: NameMapper) -> list[_EntrantKey]:
    """Return the entrants that have a name which `map_name` changes."""
    query = """SELECT events.id, entrant.key, player.value
               FROM events, json_each(document, '$.entrants') AS entrant,
                    json_each(entrant.value, '$.players') AS player"""
    rows = db.execute(query).fetchall()
    return [(event_id, index) for event_id, index, name in rows if map_name(name) != name]


def _rename_entrants(
    db: Database, keys: Iterable[_EntrantKey], map_name: NameMapper, new_name: str
) -> None:
    """Rename in rosters. Raises GameValidationError if two teams would have `new_name`."""
    for event_id, index in keys:
        record = events.find_event(db, event_id)
        if not record or index >= len(record.event.entrants):  # erased or imported since a merge
            continue
        entrants = list(record.event.entrants)
        players = tuple(map(map_name, entrants[index].players))
        entrants[index] = replace(entrants[index], players=players)
        names = [normalize_name(name or "") for entrant in entrants for name in entrant.players]
        if record.event.is_tournament and names.count(normalize_name(new_name)) > 1:
            message = f"Two teams of one tournament would have {new_name}, so they are two people."
            raise GameValidationError(message, code="duplicate-name", field="name")
        events.update_roster(db, event_id, replace(record.event, entrants=tuple(entrants)))


def _replace_name(old_name: str, new_name: str, name: str | None) -> str | None:
    return new_name if name and normalize_name(name) == normalize_name(old_name) else name
