"""Adding a late team to a knockout's bracket, without discarding a game that has begun."""

from collections.abc import Iterator
from dataclasses import replace

from scorepad.events import tournament
from scorepad.events.model import Event, Match, Results


def add_last_entrant(event: Event, results: Results) -> Event | None:
    """Return `event` with its last entrant in the bracket, or None if no position is left.

    A new match that is to be played has a table and no game id.
    """
    begun_ids = {match.game for match in event.matches if _has_begun(match, results)}
    return next(
        (
            candidate
            for candidate in _iter_candidates(event, results)
            if begun_ids <= {match.game for match in candidate.matches}
        ),
        None,
    )


def _iter_candidates(event: Event, results: Results) -> Iterator[Event]:
    """Yield the reseeded bracket, then the team against each bye, then in each empty position."""
    yield tournament.remove_outdated_matches(event, results, reseed=True)
    team = len(event.entrants) - 1
    if team.bit_count() == 1:  # the bracket was full
        event = _double_bracket(event)
    first_round = list(filter(None, tournament.list_bracket_rounds(event)[0]))

    def rank_position(index: int) -> tuple[int, int]:
        """Orders byes first, then by the opponent's seed, lowest first."""
        opponents = first_round[index].entrants or first_round[index ^ 1].entrants
        return -len(first_round[index].entrants), -min(opponents, default=-1)

    indexes = [index for index, match in enumerate(first_round) if len(match.entrants) < 2]
    for index in sorted(indexes, key=rank_position):
        old_match = first_round[index]
        new_match = replace(old_match, entrants=(*old_match.entrants, team), recorded_winner=None)
        matches = (new_match if match == old_match else match for match in event.matches)
        candidate = replace(event, matches=tuple(matches))
        candidate = tournament.remove_outdated_matches(candidate, results, reseed=False)
        (assigned,) = tournament.assign_tables(candidate, [new_match], results)
        matches = (assigned if match == new_match else match for match in candidate.matches)
        yield replace(candidate, matches=tuple(matches))


def _double_bracket(event: Event) -> Event:
    """Return `event` with only its first round, and an empty position beside each match.

    Round 2 is then a bye for each winner, except the one who meets the late team.
    """
    matches = (
        new_match
        for match in event.matches
        if match.round == 1 and match.bracket_index is not None
        for new_match in (
            replace(match, bracket_index=2 * match.bracket_index, recorded_winner=None),
            Match((), round=1, bracket_index=2 * match.bracket_index + 1),
        )
    )
    return replace(event, matches=tuple(matches))


def _has_begun(match: Match, results: Results) -> bool:
    return bool((result := results.get(match.game)) and result.begun)
