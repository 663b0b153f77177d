"""Migration of the practice cookie of release 0.1.0 to a `Table`."""

from dataclasses import dataclass, replace

from scorepad.play.moves import LOOK, Move, encode_card
from scorepad.play.seat_names import SEAT_NAMES
from scorepad.play.session import TableSession
from scorepad.play.table import Table
from scorepad.spades.bids import BLIND_NIL, Bid
from scorepad.spades.cards import Card
from scorepad.spades.game import Game, Standing
from scorepad.spades.rules import Rules
from scorepad.spades.seating import build_sides


@dataclass(frozen=True)
class Format1Settings:
    level: str
    players: int
    partners: bool
    target: int
    seconds: int | None


@dataclass(frozen=True)
class Format1Practice:
    """The user has seat 0 and bids first in the first hand. `bids` and `plays` are in order."""

    setting: Format1Settings
    nonce: str
    hands_played: int
    carried: tuple[Standing, ...]  # by side, before this hand; empty in the first hand
    looked: bool
    bids: tuple[Bid, ...]
    plays: tuple[Card, ...]


def migrate_practice(practice: Format1Practice, secret: bytes, now: float) -> TableSession:
    """Return the session at the same move. Raise GameValidationError for an illegal move."""
    settings = practice.setting
    sides = build_sides(SEAT_NAMES[settings.players], settings.partners)
    starts = practice.carried or (None,) * len(sides)
    game = Game(
        tuple(replace(side, start=start) for side, start in zip(sides, starts, strict=True)),
        first_dealer=(practice.hands_played - 1) % settings.players,
        rules=Rules(target=settings.target),
    )
    table = Table(
        game,
        levels=(None, *[settings.level] * (settings.players - 1)),
        turn_seconds=settings.seconds,
        nonce=practice.nonce,
        earlier_hand_count=practice.hands_played,
    )
    session = TableSession.start(table, now, secret)

    def make_move(move: Move) -> None:
        session.make_move(session.current_seat or 0, move, now)

    # That release recorded LOOK only for the user, and only as a flag.
    for move in (*practice.bids, *map(encode_card, practice.plays)):
        if session.hand.phase == "blind" and move != BLIND_NIL:
            make_move(LOOK)
        make_move(move)
    if practice.looked and session.hand.phase == "blind":
        make_move(LOOK)
    return session
