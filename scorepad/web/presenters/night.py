"""The words for a winners-stay night: names, the tally, who is next and who changes seats."""

from collections.abc import Iterable

from scorepad.events import standings
from scorepad.events.winners_stay import Lineup, Night
from scorepad.spades.game import DEFAULT_TEAM_NAMES


def get_person_name(night: Night, person: int) -> str:
    """Return a person's name or, without one, the name of their seat in the latest game."""
    lineup = night.played[-1].lineup if night.played else ()
    seat = lineup.index(person) if person in lineup else person
    return night.names[person] or f"Player {seat + 1}"


def join_names(night: Night, people: Iterable[int], separator: str = " & ") -> str:
    return separator.join(get_person_name(night, person) for person in people)


def get_pair_name(night: Night, people: tuple[int, ...]) -> str:
    """Return the name of a side. "Us" and "Them" only ever mean the latest game's sides."""
    is_unnamed = not any(night.names[person] for person in people)
    for match in reversed(night.played):
        for side, name in enumerate(match.result.side_names):
            is_reusable = is_unnamed and len(people) == 2 and name not in DEFAULT_TEAM_NAMES
            if set(match.get_side(side)) == set(people) and (
                match is night.played[-1] or is_reusable
            ):
                return name
    return join_names(night, people)


def build_tally(night: Night) -> list[tuple[str, int]]:
    """Return each pair's name and wins, most first. A past pair with no win is omitted."""
    last = night.played[-1]
    current = {tuple(sorted(last.get_side(side))) for side in range(len(last.result.scores))}
    return [
        (get_pair_name(night, standing.entrants), standing.wins)
        for standing in standings.rank_pairs(standings.list_night_matches(night))
        if standing.wins or standing.entrants in current
    ]


def describe_seat_changes(night: Night, lineup: Lineup) -> list[str]:
    """Return who moves where to get from the latest game's seats to `lineup`."""
    changes = [
        (person, previous)
        for person, previous in zip(lineup, night.played[-1].lineup, strict=False)
        if person != previous
    ]
    return [
        f"{join_names(night, (previous, person), ' and ')} trade seats."
        if (previous, person) in changes
        else f"{get_person_name(night, person)} takes {get_person_name(night, previous)}’s seat."
        for index, (person, previous) in enumerate(changes)
        if (previous, person) not in changes[:index]
    ]
