"""Winners stay: who sat in each game, who is waiting, and the next game's lineup."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched, permutations
from typing import NamedTuple

from scorepad.events.model import Entrant, Event, GameResult, Results
from scorepad.spades.game import normalize_name

SEAT_COUNT = 4

type Lineup = tuple[int, ...]  # roster indexes, by seat


class PlayedMatch(NamedTuple):
    match_index: int
    game_id: str
    lineup: Lineup
    result: GameResult

    def get_side(self, side: int) -> Lineup:
        return self.lineup[side :: len(self.result.scores)]

    @property
    def winners(self) -> Lineup:
        return () if self.result.winner is None else self.get_side(self.result.winner)


class Night(NamedTuple):
    """An event reconciled with its games. `event` has an entrant for each person in a game."""

    event: Event
    names: tuple[str | None, ...]  # by roster index
    played: tuple[PlayedMatch, ...]

    @property
    def present(self) -> list[int]:
        """The people who can play: the active entrants."""
        return [person for person, entrant in enumerate(self.event.entrants) if entrant.active]

    @property
    def absent(self) -> list[int]:
        """The people who have left. An entrant whose name a later entrant has is omitted."""
        keys = [normalize_name(name or "") for name in self.names]
        return [
            person
            for person, entrant in enumerate(self.event.entrants)
            if not entrant.active and not (keys[person] and keys[person] in keys[person + 1 :])
        ]

    @property
    def rotates(self) -> bool:
        return self.event.rotate or len(self.present) % 2 == 1

    def truncate(self, game_id: str) -> Night:
        """Return the night without the games that follow `game_id`."""
        game_ids = [match.game_id for match in self.played]
        return self._replace(played=self.played[: game_ids.index(game_id) + 1])


def resolve_night(event: Event, results: Results) -> Night:
    """Return who sat in each game, allowing for names, seat swaps and takeovers entered in it.

    A known name identifies its person. An unnamed seat holds the person who was seated there, and
    a new name on that seat is that person's unless they have another. If they have, a newcomer
    has replaced them. Of entrants with one name, the last stands for all. A match that is on hold
    is omitted.
    """
    entrants = list(event.entrants)
    names = [entrant.players[0] for entrant in entrants]
    people_by_name = {normalize_name(name): person for person, name in enumerate(names) if name}
    _deactivate_duplicates(entrants, people_by_name)
    played = []
    for match_index, match in enumerate(event.matches):
        result = results.get(match.game)
        if not match.game or not result or (match.on_hold and not result.begun):
            continue
        seated = apply_seat_swaps(match.entrants, result.seat_swaps)
        known = [people_by_name.get(normalize_name(name or "")) for name in result.players]
        lineup: list[int] = []
        for name, person, expected in zip(result.players, known, seated, strict=True):
            if person is None:
                unclaimed = (other for other in (expected, *seated) if other not in known)
                person = next(other for other in unclaimed if other not in lineup)
                if name and names[person]:
                    entrants[person] = replace(entrants[person], active=False)
                    person = len(entrants)
                    entrants.append(Entrant((name,), arrived=match_index))
                    names.append(name)
                if name:
                    names[person], people_by_name[normalize_name(name)] = name, person
            lineup.append(person)
        played.append(PlayedMatch(match_index, match.game, tuple(lineup), result))
    return Night(replace(event, entrants=tuple(entrants)), tuple(names), tuple(played))


def apply_seat_swaps(lineup: Lineup, seat_swaps: Sequence[int]) -> Lineup:
    seated = list(lineup)
    for first, second in batched(seat_swaps, 2, strict=True):
        seated[first], seated[second] = seated[second], seated[first]
    return tuple(seated)


def list_waiting(night: Night) -> list[int]:
    """Return the present people who are not in the latest game, longest wait first."""
    # An arrival joins the queue ahead of the losers of the game that is then being played.
    queue_keys = {
        person: (night.event.entrants[person].arrived, 0, person) for person in night.present
    }
    for match in night.played:
        for person in queue_keys.keys() & match.lineup:
            queue_keys[person] = max(queue_keys[person], (match.match_index + 1, 1, person))
    seated = night.played[-1].lineup if night.played else ()
    return sorted(queue_keys.keys() - seated, key=queue_keys.__getitem__)


def count_sit_outs(night: Night) -> Counter[int]:
    """Return the games that each present person sat out. An arrival starts at the highest count."""
    sit_outs: Counter[int] = Counter()
    pending = sorted(night.present, key=lambda person: -night.event.entrants[person].arrived)
    for match in night.played:
        while pending and night.event.entrants[pending[-1]].arrived <= match.match_index:
            sit_outs[pending.pop()] = max(sit_outs.values(), default=0)
        sit_outs.update(sit_outs.keys() - match.lineup)
    sit_outs.update(dict.fromkeys(pending, max(sit_outs.values(), default=0)))
    return sit_outs


def choose_next_lineup(night: Night) -> Lineup | None:
    """Return the lineup that brings in those waiting, or None if there is no such lineup."""
    last, waiting = night.played[-1], list_waiting(night)
    staying = [person for person in last.lineup if person in night.present]
    if not waiting or len(last.result.scores) != 2 or len(night.present) < SEAT_COUNT:
        return None
    if night.rotates:
        sit_outs = count_sit_outs(night)
        # Among equal counts nobody sits out twice in a row, unless a whole table is waiting:
        # then the winners stay, since two fixed tables of four would never mix.
        winners = [person for person in last.winners if person in staying]
        order = [*winners, *waiting] if len(waiting) >= SEAT_COUNT else [*waiting, *winners]
        order += [person for person in staying if person not in winners]
        people = sorted(order, key=lambda person: -sit_outs[person])[:SEAT_COUNT]
        return choose_new_partners(night, people)
    winners = [person for person in last.winners if person in staying]
    # The losers' seats are filled first, so that the first two in the queue are partners. With no
    # winner both sides join the queue, and the pair whose seats are filled last is first in it.
    losing_side = int(last.result.winner == 0)
    by_side = (*last.get_side(1 - losing_side), *last.get_side(losing_side))
    queue = [
        *waiting,
        *(person for person in by_side if person in staying and person not in winners),
    ]
    lineup = list(last.lineup)
    for seat in sorted(range(SEAT_COUNT), key=lambda seat: seat % 2 != losing_side):
        if lineup[seat] not in winners:
            lineup[seat] = queue.pop(0)
    return tuple(lineup)


def choose_new_partners(night: Night, people: Sequence[int]) -> Lineup:
    """Return `people` in the partnerships that were least recently used, moving the fewest."""
    last_used = {
        frozenset(match.get_side(side)): match.match_index
        for match in night.played
        for side in (0, 1)
    }
    previous = night.played[-1].lineup

    def rank_lineup(lineup: Lineup) -> tuple[list[int], int, list[bool]]:
        uses = [last_used.get(frozenset(lineup[side::2]), -1) for side in (0, 1)]
        changes = [person != other for person, other in zip(lineup, previous, strict=True)]
        return sorted(uses, reverse=True), sum(changes), changes

    return min(permutations(people), key=rank_lineup)


def _deactivate_duplicates(entrants: list[Entrant], people_by_name: dict[str, int]) -> None:
    """Leave at most one active entrant of each name. A merge of players can repeat a name."""
    for person, entrant in enumerate(entrants):
        name = entrant.players[0]
        if name and entrant.active and (other := people_by_name[normalize_name(name)]) != person:
            entrants[other] = replace(entrants[other], active=True)
            entrants[person] = replace(entrant, active=False)
