"""A stored game: the game, its id and version, its hand ids and its keypad settings.

The field names of `PadSettings` and `PadState` are stored.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from scorepad.spades.game import Game, Hand
from scorepad.spades.model import Items, StrictModel
from scorepad.spades.sheet import Sheet, SheetLine, compute_sheet


@dataclass(frozen=True)
class PadSettings(StrictModel):
    """Display and input preferences, which do not affect the score."""

    by_side: bool = False
    coach: bool = True
    chances: bool = False


@dataclass(frozen=True)
class PadState(StrictModel):
    """Hand ids are sequential from 1, so that offline clients agree on the next one.

    The id of a removed hand is never reused, so an entry queued for it cannot change another hand.
    """

    hand_ids: Items[int] = ()
    removed: Items[int] = ()
    settings: PadSettings = PadSettings()
    seating: Items[int] = ()  # the swapped pairs of seats, flattened


@dataclass(frozen=True)
class GameRecord:
    id: str
    version: int
    game: Game
    pad: PadState

    @cached_property
    def sheet(self) -> Sheet:
        return compute_sheet(self.game)

    @cached_property
    def hands(self) -> dict[int, Hand]:
        """The hands by id."""
        return dict(zip(self.pad.hand_ids, self.game.hands, strict=True))

    @property
    def upcoming_id(self) -> int:
        return self.get_hand_id(self.sheet.upcoming.number)

    def iter_next_hand_ids(self) -> Iterator[int]:
        """Yield the ids of future hands, without end."""
        candidates = count(max(self.pad.hand_ids, default=0) + 1)
        return (hand_id for hand_id in candidates if hand_id not in self.pad.removed)

    def get_hand_id(self, number: int) -> int:
        """Return the id of hand `number`, or the next id if `number` is past the last hand."""
        hand_ids = self.pad.hand_ids
        return hand_ids[number - 1] if number <= len(hand_ids) else next(self.iter_next_hand_ids())

    def get_line(self, hand_id: int) -> SheetLine | None:
        """Return the line of an existing or upcoming hand, or None."""
        if hand_id in self.hands:
            return self.sheet.lines[self.pad.hand_ids.index(hand_id)]
        return self.sheet.upcoming if hand_id == self.upcoming_id else None
