"""Who holds each seat of an online table."""

import time
from collections.abc import Sequence
from dataclasses import replace

from scorepad.play.table import Table, seat_players
from scorepad.spades.errors import GameValidationError
from scorepad.spades.seating import build_rematch
from scorepad.storage import card_tables
from scorepad.storage.entries import ConflictError
from scorepad.web import access
from scorepad.web.db import get_db
from scorepad.web.tables.online import OnlineTable, get_presence


def list_open_seats(online: OnlineTable) -> Sequence[int]:
    """Return the seats that a person may take: any bot's before the deal, then reopened ones."""
    table = online.table
    seats = table.human_seats if online.session else table.game.seats
    return [seat for seat in seats if seat not in online.seat_keys]


def take_seat(online: OnlineTable, seat: int, name: str | None) -> None:
    """Give `seat` to the client. Raises ConflictError, or GameValidationError for the name.

    Before the deal, the client leaves any other seat and takes `name`.
    """
    with online.edit():
        previous_seat = online.seat
        if seat != previous_seat and seat not in list_open_seats(online):
            raise ConflictError("Someone has that seat.", code="seat-taken", field="seat")
        if online.session is None:
            table = online.table
            if previous_seat is not None:
                table = _set_occupant(table, previous_seat, table.open_seat_level)
                card_tables.delete_seat_key(get_db(), online.game_id, previous_seat)
            online.set_table(_set_occupant(table, seat, None, name))
        elif previous_seat is not None:
            raise ConflictError("You have a seat already.", code="seated", field="seat")
        # A client that changes seats keeps its key, so a lost response costs it nothing.
        previous_key = None if previous_seat is None else online.seat_keys[previous_seat]
        key = card_tables.add_seat_key(get_db(), online.game_id, seat, previous_key)
    access.remember_key(key)
    get_presence().record_request(online.game_id, seat)


def reopen_seat(online: OnlineTable, seat: int) -> None:
    """Revoke the key of `seat`. A bot plays there until someone with the link takes it."""
    with online.edit():
        if seat not in online.table.human_seats:
            raise GameValidationError("No person has that seat.", code="no-person", field="seat")
        card_tables.delete_seat_key(get_db(), online.game_id, seat)
        if online.session:
            online.session.set_stand_in(seat, True, time.time())
        else:
            online.set_table(_set_occupant(online.table, seat, online.table.open_seat_level))


def start_rematch(online: OnlineTable) -> None:
    """Deal a new game to the same seats, unless that has been done. Raises ConflictError."""
    with online.edit():  # the new revision sends polling clients to the new table
        table, series = online.table, online.status.series
        if not online.get_session().is_over:
            raise ConflictError("This game is not over.", code="not-over")
        if online.find_later_table():
            return
        game = replace(table.game, first_dealer=build_rematch(table.game).first_dealer)
        game = replace(game, hands=(), stopped=None)
        rematch = OnlineTable.create(
            Table(game, table.levels, table.turn_seconds, table.allows_hints),
            [online.seat_keys.get(seat) for seat in game.seats],
            series,
        )
        with rematch.edit():
            rematch.start()


def _set_occupant(table: Table, seat: int, level: str | None, name: str | None = None) -> Table:
    levels, names = list(table.levels), list(table.game.players)
    levels[seat], names[seat] = level, name
    return replace(table, game=seat_players(table.game, levels, names), levels=tuple(levels))
