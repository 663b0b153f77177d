"""An online table: a `Table` in the database, its seat keys, and the game that records it."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from flask import current_app
from pydantic_core import to_json

from scorepad.play.session import Pacing, TableSession
from scorepad.play.table import Table
from scorepad.serialization.codec import encode_value, get_adapter
from scorepad.spades.errors import InputError
from scorepad.storage import card_tables, edits, entries, games, nights
from scorepad.storage.database import transaction
from scorepad.storage.entries import Change, ConflictError
from scorepad.storage.keys import generate_id
from scorepad.web import access
from scorepad.web.db import get_db
from scorepad.web.tables import scheduler
from scorepad.web.tables.presence import Presence

NO_PACING = Pacing(0, 0, 0)


@dataclass
class OnlineState:
    """What one server process remembers about its tables. Losing it loses no move."""

    presence: Presence = field(default_factory=Presence)
    advancing_ids: set[str] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)


def get_presence() -> Presence:
    return _get_state().presence


def get_pacing() -> Pacing:
    """Return the pacing of pages. The TABLE_PACING setting overrides it."""
    return Pacing(*current_app.config.get("TABLE_PACING", ()))


def find_client_seat(seat_keys: dict[int, str]) -> int | None:
    return next((seat for seat, key in seat_keys.items() if access.has_key(key)), None)


def list_away_seats(game_id: str, seat_keys: dict[int, str]) -> list[int]:
    return [seat for seat in seat_keys if get_presence().is_away(game_id, seat)]


class OnlineTable:
    """The table of `game_id` as loaded by one request. Raises GameNotFoundError."""

    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self._load()

    @classmethod
    def create(
        cls, table: Table, seat_keys: Sequence[str | None], series: str | None = None
    ) -> OnlineTable:
        """Store `table` and a new game for it. `seat_keys` is by seat."""
        db = get_db()
        with transaction(db):
            if series:
                previous_id = card_tables.find_latest_table(db, series)
                game_id = nights.add_rematch(db, previous_id, table.game)
            else:
                game_id = games.add_game(db, table.game).id
            card_tables.insert_table(db, game_id, _encode_table(table))
            for seat, key in enumerate(seat_keys):
                if key:
                    card_tables.add_seat_key(db, game_id, seat, key)
                    get_presence().record_request(game_id, seat)
        return cls(game_id)

    @property
    def table(self) -> Table:
        return self.session.table if self.session else self._lobby_table

    def find_later_table(self) -> str | None:
        """Return the game id of the newest rematch of this table, if there is one."""
        latest_id = card_tables.find_latest_table(get_db(), self.status.series)
        return None if latest_id == self.game_id else latest_id

    def get_session(self) -> TableSession:
        """Raises ConflictError before the first deal."""
        if self.session is None:
            raise ConflictError("The cards have not been dealt yet.", code="not-started")
        return self.session

    def set_table(self, table: Table) -> None:
        self._lobby_table, self.session = table, TableSession(table) if table.logs else None

    def start(self) -> None:
        if self.session is None:
            table = self.table
            allows_hints = table.allows_hints or len(table.human_seats) == 1
            self.session = TableSession.start(
                replace(table, allows_hints=allows_hints), time.time()
            )

    @contextmanager
    def edit(self) -> Iterator[None]:
        """Hold the write lock, with the latest state loaded, and save the changes at the end."""
        with transaction(get_db()):
            if card_tables.get_status(get_db(), self.game_id).revision != self.status.revision:
                self._load()
            yield
            self._save()

    def record_request(self) -> None:
        """Mark the client's seat as present, which ends a bot's stand-in for it."""
        if self.seat is None:
            return
        get_presence().record_request(self.game_id, self.seat)
        if self.seat in self.table.stand_in_seats:
            with self.edit():
                self.get_session().set_stand_in(self.seat, False, time.time())

    def advance(self, pacing: Pacing) -> None:
        """Run every action that is due, saving after each. One request at a time does this."""
        if not (self.session and scheduler.find_due_action(self.session, pacing)):
            return
        state = _get_state()
        with state.lock:
            if self.game_id in state.advancing_ids:
                return
            state.advancing_ids.add(self.game_id)
        try:
            while self._run_due_action(pacing):
                if not self._save():  # bots think without the write lock
                    self._load()
        finally:
            state.advancing_ids.discard(self.game_id)

    def _run_due_action(self, pacing: Pacing) -> bool:
        session = self.get_session()
        if (action := scheduler.find_due_action(session, pacing)) is None:
            return False
        seat = session.current_seat
        if not scheduler.run_action(session, action):
            return False
        is_timeout = action.kind == "timeout"
        if is_timeout and seat is not None and get_presence().is_away(self.game_id, seat):
            session.set_stand_in(seat, True, time.time())
        return True

    def _load(self) -> None:
        self.status, document = card_tables.load_table(get_db(), self.game_id)
        self.seat_keys = card_tables.get_seat_keys(get_db(), self.game_id)
        self.seat = find_client_seat(self.seat_keys)
        table = get_adapter(Table).validate_json(document)
        if table.game.stopped and not self.status.is_game_finished:  # "Play on" in the game's menu
            table = replace(table, game=replace(table.game, stopped=None))
        self._saved_game = table.game
        # The time that the server was down is not charged to the player.
        started_at = max(table.turn_started_at, get_presence().started_at)
        self.set_table(replace(table, turn_started_at=started_at))
        if self.session and self.status.is_game_finished:  # perhaps ended from the game's menu
            self.session.stop_game(started_at)

    def _save(self) -> bool:
        """Return False, with nothing stored, if another request has changed the table."""
        db, table = get_db(), self.table
        action = self.session and self.session.get_next_action(get_pacing())
        due_at, document = action.due_at if action else None, _encode_table(table)
        with transaction(db):
            revision = card_tables.update_table(
                db, self.game_id, self.status.revision, document, due_at
            )
            if revision is None:
                return False
            if table.game != self._saved_game:
                self._update_game()
        self.status = self.status._replace(revision=revision, due_at=due_at)
        self._saved_game = table.game
        return True

    def _update_game(self) -> None:
        db, game, saved = get_db(), self.table.game, self._saved_game
        record = games.load_game(db, self.game_id)
        if game.setup != saved.setup and not game.stopped:  # someone took or left a seat
            seated = replace(record.game, sides=game.sides, bot_seats=game.bot_seats)
            record = games.save_game(db, replace(record, game=seated))
        # The host may have edited the game, and that must not block the table.
        with suppress(InputError):
            changes: tuple[Change, ...] = ()
            if len(game.hands) > len(saved.hands):
                changes = edits.build_addition(record, len(game.hands), game.hands[-1])
            elif game.stopped:
                changes = (Change("stopped", None, game.stopped),)
            if changes:
                entries.write_entry(db, self.game_id, entries.Entry(generate_id(), changes))


def _encode_table(table: Table) -> str:
    return to_json(encode_value(table, include_defaults=True)).decode()


def _get_state() -> OnlineState:
    extensions = current_app.extensions
    state: OnlineState = extensions.get("tables") or extensions.setdefault("tables", OnlineState())
    return state
