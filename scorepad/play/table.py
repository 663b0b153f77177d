"""The stored state of a table where the cards are played. Any seat is a person or a bot.

Practice keeps a `Table` in a cookie and online play keeps one in the database, so the field names
are stored names. It holds the moves but no unplayed card: the deals are derived from `nonce`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from secrets import token_hex

from scorepad.coach.bid_context import BidContext, validate_table
from scorepad.play.moves import Move
from scorepad.spades.game import Game
from scorepad.spades.rules import Rules
from scorepad.spades.seating import build_sides
from scorepad.spades.validation import validate_setup

LEVEL_DESCRIPTIONS = {
    "easy": "Bids its aces and kings, and grabs every trick, even yours.",
    "casual": "Counts its hand, but never bids nil, ignores bags and slips now and then.",
    "skilled": "Weighs its hand, the bids and the score, and plays soundly.",
    "expert": "Bids as the coach does, and thinks each card through.",
}
TARGETS = (100, 200, 300, 500)
DEFAULT_TARGET = 300
DEFAULT_TURN_SECONDS = 20
MAX_TURN_SECONDS = 300


@dataclass(frozen=True)
class HandLog:
    number: int  # the hand's 1-based index in `Table.game`
    moves: tuple[Move, ...] = ()
    automatic: tuple[int, ...] = ()  # indexes of the moves that a bot made for a person


@dataclass(frozen=True)
class Table:
    game: Game  # the seats, the rules and the scored hands
    levels: tuple[str | None, ...]  # by seat: a bot's level, or None for a person
    turn_seconds: int | None = None
    allows_hints: bool = True
    open_seat_level: str = "skilled"  # of the bot in a seat that a person leaves before the deal
    nonce: str = field(default_factory=lambda: token_hex(16))
    version: int = 0  # increases with every move, deal and undo
    logs: tuple[HandLog, ...] = ()  # of the latest hands; empty until the first deal
    turn_started_at: float = 0  # Unix time
    stand_in_seats: tuple[int, ...] = ()  # people for whom a bot plays
    ready_seats: tuple[int, ...] = ()  # people who have asked for the next deal
    # Hands played before `game` began. Only a practice game from release 0.1.0 has any.
    earlier_hand_count: int = 0

    @property
    def human_seats(self) -> list[int]:
        return [seat for seat, level in enumerate(self.levels) if level is None]


def create_game(rules: Rules, player_count: int, partners: bool) -> Game:
    """Return a game with no names. Raise GameValidationError if its cards cannot be dealt."""
    validate_table(BidContext(rules=rules, players=player_count, partners=partners))
    return validate_setup(Game(build_sides([None] * player_count, partners), rules=rules))


def seat_players(game: Game, levels: Sequence[str | None], names: Sequence[str | None]) -> Game:
    """Return `game` as an online game of these people and bots, both given by seat.

    Raise GameValidationError for an invalid or repeated name.
    """
    bot_seats = tuple(seat for seat in game.seats if levels[seat])
    players = [
        f"Bot {bot_seats.index(seat) + 1}" if levels[seat] else names[seat] for seat in game.seats
    ]
    sides = build_sides(players, game.partners)
    return validate_setup(replace(game, sides=sides, online=True, bot_seats=bot_seats))
