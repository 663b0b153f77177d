"""Standings and their tie-breaks, always recounted from the games' results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from scorepad.events.model import Event, GameResult, Match, Results
from scorepad.events.winners_stay import Night, PlayedMatch

NIGHT_LENGTH = timedelta(hours=12)


class EventStanding(NamedTuple):
    """The record of one team, one person or one pair of people."""

    entrants: tuple[int, ...]
    wins: int = 0
    losses: int = 0
    points_for: int = 0
    points_against: int = 0

    @property
    def point_difference(self) -> int:
        return self.points_for - self.points_against

    @property
    def sort_key(self) -> tuple[int, int, int]:
        """Orders by wins, then fewest losses, then point difference."""
        return -self.wins, self.losses, -self.point_difference

    def add_result(self, won: bool, lost: bool, points: tuple[int, int]) -> EventStanding:
        return EventStanding(
            self.entrants,
            self.wins + won,
            self.losses + lost,
            self.points_for + points[0],
            self.points_against + points[1],
        )


def get_winner(match: Match, results: Results) -> int | None:
    """Return the winning team of a tournament match, or the team that has the bye."""
    if match.awarded_to is not None:
        return match.awarded_to
    if len(match.entrants) == 1:
        return match.entrants[0]
    result = results.get(match.game)
    return None if not result or result.winner is None else match.entrants[result.winner]


def rank_round_robin(event: Event, results: Results) -> list[EventStanding]:
    """Return the teams by wins, wins among the tied, point difference, points and entry order."""
    matches = [match for match in event.matches if match.bracket_index is None]
    standings = _count_matches(event, matches, results)
    head_to_head = Counter(
        get_winner(match, results)
        for match in matches
        if len(match.entrants) == 2 and len({standings[team].wins for team in match.entrants}) == 1
    )
    return sorted(
        standings,
        key=lambda standing: (
            -standing.wins,
            -head_to_head[standing.entrants[0]],
            -standing.point_difference,
            -standing.points_for,
        ),
    )


def rank_teams(event: Event, results: Results) -> list[EventStanding]:
    """Return a tournament's teams by the elimination round reached, then by earlier results."""
    progress: Counter[int] = Counter()
    for match in event.matches:
        if match.bracket_index is not None:
            for team in match.entrants:
                reached = match.round + (get_winner(match, results) == team)
                progress[team] = max(progress[team], reached)
    totals = _count_matches(event, event.matches, results)
    if event.format == "knockout":
        ranked = sorted(totals, key=lambda standing: (-standing.wins, -standing.point_difference))
    else:
        ranked = [totals[standing.entrants[0]] for standing in rank_round_robin(event, results)]
    return sorted(ranked, key=lambda standing: -progress[standing.entrants[0]])


def list_night_matches(night: Night) -> list[PlayedMatch]:
    """Return the latest game and those that started less than NIGHT_LENGTH before it."""
    return [
        match
        for match in night.played
        if night.played[-1].result.started - match.result.started < NIGHT_LENGTH
    ]


def rank_pairs(matches: Sequence[PlayedMatch]) -> list[EventStanding]:
    """Return each side that played, by wins, fewest losses and point difference."""
    return _rank_groups(
        (tuple(sorted(match.get_side(side))), match.result, side)
        for match, side in _iter_sides(matches)
    )


def rank_people(matches: Sequence[PlayedMatch]) -> list[EventStanding]:
    """Return each person who played, by wins, fewest losses and point difference."""
    return _rank_groups(
        ((person,), match.result, side)
        for match, side in _iter_sides(matches)
        for person in match.get_side(side)
    )


def _iter_sides(matches: Sequence[PlayedMatch]) -> Iterator[tuple[PlayedMatch, int]]:
    return ((match, side) for match in matches for side in range(len(match.result.scores)))


def _rank_groups(rows: Iterable[tuple[tuple[int, ...], GameResult, int]]) -> list[EventStanding]:
    standings: dict[tuple[int, ...], EventStanding] = {}
    for group, result, side in rows:
        standings[group] = standings.get(group, EventStanding(group)).add_result(
            result.winner == side, result.winner not in (None, side), _get_points(result, side)
        )
    return sorted(standings.values(), key=lambda standing: standing.sort_key)


def _count_matches(event: Event, matches: Iterable[Match], results: Results) -> list[EventStanding]:
    """Return each team's totals, by roster index. A bye is no win; an awarded win has no points."""
    standings = [EventStanding((team,)) for team in range(len(event.entrants))]
    for match in matches:
        winner = get_winner(match, results)
        result = results.get(match.game) if match.awarded_to is None else None
        for side, team in enumerate(match.entrants if len(match.entrants) == 2 else ()):
            standings[team] = standings[team].add_result(
                winner == team, winner not in (None, team), _get_points(result, side)
            )
    return standings


def _get_points(result: GameResult | None, side: int) -> tuple[int, int]:
    """Return the score of `side` and of its best opponent. A game with no winner has no points."""
    if not result or result.winner is None:
        return 0, 0
    return result.scores[side], max(result.scores[:side] + result.scores[side + 1 :])
