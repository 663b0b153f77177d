"""A `Table` with its cards dealt: applies moves, and schedules the bots and the turn timer.

There is no background thread. `get_next_action` says what is due and when, and the first request
after that time runs it.
"""

import hmac
from dataclasses import replace
from typing import Literal, NamedTuple

from scorepad.play.bot_moves import FALLBACK_LEVEL, choose_bot_move
from scorepad.play.deal import deal_hands
from scorepad.play.hand_state import HandState, build_play_config
from scorepad.play.moves import LOOK, Move
from scorepad.play.table import HandLog, Table
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game
from scorepad.spades.rules import MAX_HANDS
from scorepad.spades.sheet import Sheet, compute_sheet
from scorepad.spades.validation import validate_hand


class Pacing(NamedTuple):
    """Delays in seconds that let people follow the game."""

    bot_move: float = 0.5
    after_trick: float = 1.1  # replaces `bot_move` while a complete trick is on the table
    # Before the next deal, unless everyone is ready sooner. None waits until they are.
    score_display: float | None = 30


class ScheduledAction(NamedTuple):
    kind: Literal["bot", "timeout", "deal"]
    due_at: float  # Unix time
    level: str = FALLBACK_LEVEL


class TableSession:
    """`table` is replaced by each change. The deals depend on `secret` and `table.nonce`.

    The constructor raises GameValidationError if the stored moves do not fit the deal.
    """

    def __init__(self, table: Table, secret: bytes = b"") -> None:
        self.table, self._secret = table, secret
        self.hand = self.load_hand(table.logs[-1])

    @classmethod
    def start(cls, table: Table, now: float, secret: bytes = b"") -> TableSession:
        """Return the session of `table` after its first deal."""
        dealt = replace(table, logs=(HandLog(1),), version=table.version + 1, turn_started_at=now)
        return cls(dealt, secret)

    @property
    def sheet(self) -> Sheet:
        game = self.table.game
        return self.hand.sheet if game == self.hand.game else compute_sheet(game)

    @property
    def is_over(self) -> bool:
        return self.sheet.ending is not None

    @property
    def current_seat(self) -> int | None:
        return None if self.table.game.stopped else self.hand.current_seat

    @property
    def finished_logs(self) -> list[HandLog]:
        return [log for log in self.table.logs if log.number <= len(self.table.game.hands)]

    def load_hand(self, log: HandLog) -> HandState:
        table = self.table
        game = replace(table.game, hands=table.game.hands[: log.number - 1], stopped=None)
        # Stored games depend on this exact message.
        message = f"practice deal {table.nonce} {table.earlier_hand_count + log.number - 1}"
        seed = int.from_bytes(hmac.digest(self._secret, message.encode(), "sha256"))
        return HandState(game, deal_hands(build_play_config(game), seed), log.moves)

    def make_move(self, seat: int, move: Move, now: float) -> None:
        """Raise GameValidationError if it is not the turn of `seat` or `move` is not legal."""
        if seat != self.current_seat:
            raise GameValidationError("It is not your turn.", code="out-of-turn", field="move")
        self._apply_move(move, now)

    def mark_ready(self, seat: int, now: float) -> None:
        """Record that `seat` wants the next hand, and deal it once every person present does."""
        if self.hand.phase != "scored" or self.is_over:
            raise GameValidationError("There is no hand to deal now.", code="illegal-move")
        table = self.table = replace(self.table, ready_seats=tuple({*self.table.ready_seats, seat}))
        if {*table.ready_seats, *table.stand_in_seats} >= {*table.human_seats}:
            self._deal_next_hand(now)

    def get_undo_index(self, seat: int) -> int | None:
        """Return the index of the last move of `seat` in this hand, if it can be undone.

        LOOK cannot be undone, since the cards have been seen.
        """
        index = self.hand.find_last_move(seat)
        is_final = index is None or self.hand.moves[index] == LOOK or self.table.game.stopped
        return None if is_final else index

    def undo_move(self, seat: int, now: float) -> None:
        """Remove the last move of `seat` and all later ones, or raise GameValidationError."""
        if (index := self.get_undo_index(seat)) is None:
            raise GameValidationError("There is nothing to undo.", code="illegal-move")
        log = self.table.logs[-1]
        automatic = tuple(move_index for move_index in log.automatic if move_index < index)
        log = HandLog(log.number, log.moves[:index], automatic)
        self.hand = self.load_hand(log)
        self._update_table(self.hand.game, (*self.table.logs[:-1], log), now)

    def set_stand_in(self, seat: int, is_enabled: bool, now: float) -> None:
        """Start or stop a bot's play for `seat`. A person who returns gets a whole turn."""
        table = self.table
        seats = {*table.stand_in_seats} - {seat} | ({seat} if is_enabled else set())
        started_at = now if seat == self.current_seat else table.turn_started_at
        self.table = replace(table, stand_in_seats=tuple(seats), turn_started_at=started_at)

    def stop_game(self, now: float) -> None:
        """End the game before its target, with the leader as the winner."""
        if not self.is_over:
            self._update_table(replace(self.table.game, stopped="leader"), self.table.logs, now)

    def get_next_action(self, pacing: Pacing) -> ScheduledAction | None:
        """Return what happens if no person acts, or None if the table waits for one."""
        table, seat, started_at = self.table, self.current_seat, self.table.turn_started_at
        if self.is_over or {*table.stand_in_seats} >= {*table.human_seats}:
            return None
        if seat is None:
            delay = pacing.score_display
            return None if delay is None else ScheduledAction("deal", started_at + delay)
        if table.levels[seat] or seat in table.stand_in_seats:
            hand = self.hand
            is_after_trick = hand.phase == "play" and hand.deal.tricks and not hand.deal.trick.cards
            delay = pacing.after_trick if is_after_trick else pacing.bot_move
            return ScheduledAction("bot", started_at + delay, table.levels[seat] or FALLBACK_LEVEL)
        if table.turn_seconds:
            return ScheduledAction("timeout", started_at + table.turn_seconds)
        return None

    def run_action(self, action: ScheduledAction, now: float) -> None:
        """Deal, or make one whole turn for the current seat at `action.level`."""
        if (seat := self.current_seat) is None:
            self._deal_next_hand(now)
            return
        turn_count, is_automatic = self.hand.turn_count, self.table.levels[seat] is None
        while self.hand.turn_count == turn_count:
            self._apply_move(choose_bot_move(self.hand, action.level), now, is_automatic)

    def _apply_move(self, move: Move, now: float, is_automatic: bool = False) -> None:
        hand, game, log = self.hand, self.table.game, self.table.logs[-1]
        turn_count, started_at = hand.turn_count, self.table.turn_started_at
        hand.apply_move(move)
        automatic = (*log.automatic, len(log.moves)) if is_automatic else log.automatic
        if hand.current_seat is None:
            game = replace(game, hands=(*game.hands, validate_hand(game, log.number, hand.result)))
        logs = (*self.table.logs[:-1], HandLog(log.number, tuple(hand.moves), automatic))
        self._update_table(game, logs, started_at if hand.turn_count == turn_count else now)
        if len(game.hands) >= MAX_HANDS:
            self.stop_game(now)

    def _deal_next_hand(self, now: float) -> None:
        log = HandLog(len(self.table.game.hands) + 1)
        self._update_table(self.table.game, (*self.table.logs, log), now)
        self.hand = self.load_hand(log)

    def _update_table(self, game: Game, logs: tuple[HandLog, ...], turn_started_at: float) -> None:
        self.table = replace(
            self.table,
            game=game,
            logs=logs,
            version=self.table.version + 1,
            turn_started_at=turn_started_at,
            ready_seats=(),
        )
