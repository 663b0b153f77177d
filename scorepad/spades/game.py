"""The game model: seats, rules, and each hand's bids and tricks. Everything else is derived.

The dataclasses' field names are the keys of the game file.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from scorepad.spades.bids import Bid
from scorepad.spades.model import Items, StrictModel
from scorepad.spades.rules import STANDARD_RULES, Rules

# One value per player, or one value for the whole side. None is a value not yet entered.
type SideBids = Items[Bid | None] | Bid | None
type SideTricks = Items[int | None] | int | None

DEFAULT_TEAM_NAMES = ("Us", "Them")


def get_values[T](entry: tuple[T, ...] | T) -> tuple[T, ...]:
    """Return a side's bids or tricks as a tuple, whether entered per player or per side."""
    return entry if isinstance(entry, tuple) else (entry,)


def is_complete(entries: Sequence[SideBids]) -> bool:
    """Return whether every side's bids or tricks have been entered."""
    for entry in entries:  # a generator would take three times as long, for every hand of a sheet
        if entry is None or (isinstance(entry, tuple) and None in entry):
            return False
    return bool(entries)


def normalize_name(name: str) -> str:
    """Return the key under which spellings that differ in case or spacing are one player."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True, slots=True)
class Standing(StrictModel):
    score: int = 0
    bags: int = 0


@dataclass(frozen=True, slots=True)
class Side(StrictModel):
    players: Items[str | None]
    name: str | None = None
    start: Standing | None = None


@dataclass(frozen=True, slots=True)
class Adjustment(StrictModel):
    """A penalty or bonus for `side`: `points` added, `tricks` moved to side `to`, or a `set`."""

    side: int
    points: int = 0
    tricks: int = 0
    to: int | None = None
    note: str = ""
    set: bool = False

    @property
    def receiver(self) -> int:
        """The side that receives the tricks. With two sides, `to` is optional."""
        return 1 - self.side if self.to is None else self.to


@dataclass(frozen=True, slots=True)
class Takeover(StrictModel):
    """A substitution: `player` has `seat` from this hand on."""

    seat: int
    player: str | None


@dataclass(frozen=True, slots=True)
class Hand(StrictModel):
    """`bids` and `tricks` have one entry per side, or are empty until a value is entered.

    `points` replaces both, for a hand of which only each side's points are known.
    """

    bids: Items[SideBids] = ()
    tricks: Items[SideTricks] = ()
    dealer: int | None = None
    adjustments: Items[Adjustment] = ()
    takeovers: Items[Takeover] = ()
    points: Items[int] = ()

    @property
    def finished(self) -> bool:
        return is_complete(self.tricks) or bool(self.points)


def fill_last_trick_count(hand: Hand, trick_count: int) -> Hand:
    """Return `hand` with its one missing trick count set to the remainder of `trick_count`."""
    counts = [count for entry in hand.tricks for count in get_values(entry)]
    if counts.count(None) != 1 or (hand.bids and not is_complete(hand.bids)):
        return hand
    remainder = trick_count - sum(filter(None, counts))

    def fill_entry(entry: SideTricks) -> SideTricks:
        filled = tuple(remainder if count is None else count for count in get_values(entry))
        return filled if isinstance(entry, tuple) else filled[0]

    return replace(hand, tricks=tuple(map(fill_entry, hand.tricks)))


@dataclass(frozen=True, slots=True)
class Game(StrictModel):
    """Seats are numbered clockwise from 0: each side's first player, then each side's second."""

    sides: Items[Side]
    started: datetime | None = None
    first_dealer: int | None = None
    rules: Rules = STANDARD_RULES
    hands: Items[Hand] = ()
    stopped: Literal["leader", "no-result"] | None = None
    final_scores: Items[int] = ()  # by side; replaces `hands` where only the result is known
    online: bool = False  # the cards were played in Scorepad
    bot_seats: Items[int] = ()

    @property
    def partners(self) -> bool:
        return len(self.sides[0].players) == 2

    @property
    def seats(self) -> range:
        return range(len(self.sides) * len(self.sides[0].players))

    @property
    def trick_count(self) -> int:
        """The number of tricks in each hand."""
        return self.rules.get_trick_count(len(self.seats))

    @property
    def players(self) -> tuple[str | None, ...]:
        """The player in each seat at the start of the game."""
        locations = map(self.locate_seat, self.seats)
        return tuple(self.sides[side].players[player_index] for side, player_index in locations)

    @property
    def setup(self) -> Game:
        """This game without its hands."""
        return replace(self, hands=())

    @property
    def opening_dealer(self) -> int:
        """`first_dealer`, which defaults to the last seat so that seat 0 bids first."""
        return self.seats[-1] if self.first_dealer is None else self.first_dealer

    def locate_seat(self, seat: int) -> tuple[int, int]:
        """Return the side of `seat`, and its index in that side's players."""
        return seat % len(self.sides), seat // len(self.sides)

    def get_seats(self, side: int) -> range:
        return self.seats[side :: len(self.sides)]

    def get_next_seat(self, seat: int) -> int:
        """Return the seat to the left of `seat`."""
        return (seat + 1) % len(self.seats)

    def get_bidding_order(self, dealer: int) -> list[int]:
        return [self.get_next_seat(dealer + turn) for turn in self.seats]

    def skips_bidding(self, hand_number: int) -> bool:
        return hand_number == 1 and self.rules.first_hand_bids_itself

    def get_seat_name(self, seat: int, players: Sequence[str | None] = ()) -> str:
        """Return the display name of `seat`. `players` defaults to the starting players."""
        return (players or self.players)[seat] or f"Player {seat + 1}"

    def get_side_name(self, side: int, players: Sequence[str | None] = ()) -> str:
        """Return the display name of `side`. `players` defaults to the starting players."""
        players, seats = players or self.players, self.get_seats(side)
        if name := self.sides[side].name:
            return name
        if self.partners and not any(players[seat] for seat in seats):
            return DEFAULT_TEAM_NAMES[side]
        return " & ".join(self.get_seat_name(seat, players) for seat in seats)
