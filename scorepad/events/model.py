"""The event model. The dataclasses' field names are stored, and are the keys of an event file.

An event stores who sat where. Results are read from its games, so no correction leaves them stale.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from scorepad.spades.model import Items, StrictModel
from scorepad.spades.rules import STANDARD_RULES, Rules

type EventFormat = Literal["winners-stay", "round-robin", "knockout"]


@dataclass(frozen=True, slots=True)
class Entrant(StrictModel):
    """One person in winners stay, or a team of two in a tournament."""

    players: Items[str | None]
    name: str | None = None
    active: bool = True  # False after leaving or withdrawing
    arrived: int = 0  # winners stay: the number of matches that had begun at the latest arrival


@dataclass(frozen=True, slots=True)
class Match(StrictModel):
    """`entrants` has roster indexes: by seat in winners stay, by side in a tournament.

    A tournament match with one entrant is a bye. A bye has no game, nor has a forfeit that was
    known when its round was drawn.
    """

    entrants: Items[int]
    game: str | None = None
    on_hold: bool = False  # winners stay: a correction reopened the previous game

    round: int = 0  # this field and the following apply to tournaments
    bracket_index: int | None = None  # position in an elimination round; None in a round robin
    table: int | None = None
    awarded_to: int | None = None  # the entrant who wins by forfeit or the organizer's decision
    recorded_winner: int | None = None  # the winner at the time when a later round began


@dataclass(frozen=True, slots=True)
class Event(StrictModel):
    """A series of rematches is winners stay with nobody waiting."""

    format: EventFormat
    entrants: Items[Entrant]
    matches: Items[Match] = ()
    name: str | None = None
    ended: bool = False  # by the organizer
    rotate: bool = False  # winners stay: rotate partners even with an even number of people

    rules: Rules = STANDARD_RULES  # for new games; a rematch copies those of the previous game
    coach: bool = False
    playoff: int = 0  # the number of teams in the playoff that follows a round robin
    round_minutes: int | None = None
    deadline: datetime | None = None  # of the current round, once its clock has started

    @property
    def is_tournament(self) -> bool:
        return self.format != "winners-stay"

    @property
    def is_rematches(self) -> bool:
        """Whether this is winners stay in which everyone present has a seat."""
        present_count = sum(entrant.active for entrant in self.entrants)
        seat_count = len(self.matches[-1].entrants) if self.matches else 0
        return not self.is_tournament and present_count <= seat_count

    @property
    def current_round(self) -> int:
        return max((match.round for match in self.matches), default=0)

    @property
    def first_bracket_round(self) -> int:
        """The number of the first elimination round, or 0 until it is drawn."""
        rounds = (match.round for match in self.matches if match.bracket_index is not None)
        return min(rounds, default=0)

    def find_match(self, game_id: str) -> Match | None:
        return next((match for match in reversed(self.matches) if match.game == game_id), None)

    def find_team_game(self, team: int) -> str | None:
        """Return the id of a tournament team's latest game."""
        matches = (match for match in reversed(self.matches) if team in match.entrants)
        return next((match.game for match in matches if match.game), None)

    def get_entrant_name(self, index: int) -> str:
        """Return the display name of a tournament team."""
        entrant = self.entrants[index]
        return entrant.name or " & ".join(filter(None, entrant.players))


class GameResult(NamedTuple):
    """What an event reads from one of its games."""

    started: datetime
    begun: bool  # something has been entered
    finished: bool
    scores: tuple[int, ...]  # by side
    winner: int | None
    side_names: tuple[str, ...]
    players: tuple[str | None, ...]  # by seat, after the last takeover
    seat_swaps: tuple[int, ...] = ()  # the swapped pairs of seats, flattened
    hand_count: int = 0


# By game id. A deleted game has no result.
type Results = Mapping[str | None, GameResult]
