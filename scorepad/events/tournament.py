"""Tournament schedules: round-robin rounds, elimination brackets and disputed results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, combinations, count

from scorepad.events.model import Event, Match, Results
from scorepad.events.standings import get_winner, rank_round_robin

type Pairing = tuple[int, ...]  # two teams, or one that has a bye


def build_circle_round(team_count: int, round_index: int) -> list[tuple[int, int]]:
    """Return a round of the circle method. An odd count's bye is the slot of one more team."""
    circle_size = team_count - 1 + team_count % 2
    pairs = [
        ((round_index + offset) % circle_size, (round_index - offset) % circle_size)
        for offset in range(1, (circle_size + 1) // 2)
    ]
    pairs.append((round_index, circle_size))
    return sorted((min(pair), max(pair)) for pair in pairs if max(pair) < team_count)


def build_first_bracket_round(seeds: Sequence[int]) -> list[Pairing]:
    """Return the pairings for `seeds`, best first. The best get the byes and meet last."""
    order = [0]
    while len(order) < len(seeds):
        order = [seed for first in order for seed in (first, 2 * len(order) - 1 - first)]
    return [
        tuple(seeds[seed] for seed in pair if seed < len(seeds))
        for pair in batched(order, 2, strict=False)
    ]


def is_decided(match: Match, results: Results) -> bool:
    """Return whether `match` is over. Only an elimination match needs a winner."""
    if not match.game or get_winner(match, results) is not None:
        return True
    result = results.get(match.game)
    return bool(result and result.finished and match.bracket_index is None)


def list_disputes(event: Event, results: Results) -> list[Match]:
    """Return the matches whose winner has changed since a later round began."""
    return [
        match
        for match in event.matches
        if match.recorded_winner not in (None, get_winner(match, results))
    ]


def find_open_bye(event: Event) -> Match | None:
    """Return the current round's bye, if its team can still play."""
    byes = (match for match in event.matches if len(match.entrants) == 1)
    return next(
        (
            bye
            for bye in byes
            if bye.round == event.current_round and event.entrants[bye.entrants[0]].active
        ),
        None,
    )


def list_bracket_rounds(event: Event) -> list[list[Match | None]]:
    """Return every elimination round, with None for a match that is not yet drawn."""
    matches = [match for match in event.matches if match.bracket_index is not None]
    if not matches:
        return []
    first_round = event.first_bracket_round
    round_count = (count_bracket_teams(event) - 1).bit_length()
    by_position = {(match.round - first_round, match.bracket_index): match for match in matches}
    return [
        [by_position.get((depth, index)) for index in range(2 ** (round_count - 1 - depth))]
        for depth in range(round_count)
    ]


def count_bracket_teams(event: Event) -> int:
    return len(event.entrants) if event.format == "knockout" else event.playoff


def count_tables(event: Event) -> int:
    """Return the most tables that any round needs."""
    team_count = len(event.entrants)
    expected = team_count // 2
    if event.format == "knockout":  # byes can make round 2 larger than round 1
        second_round_teams = 2 ** ((team_count - 1).bit_length() - 1)
        expected = max(team_count - second_round_teams, second_round_teams // 2)
    return max(expected, *(match.table or 0 for match in event.matches), 1)


def is_complete(event: Event, results: Results) -> bool:
    """Return whether every match has been drawn and decided."""
    return (
        all(is_decided(match, results) for match in event.matches)
        and not list_disputes(event, results)
        and not draw_matches(event, results)
    )


def draw_matches(event: Event, results: Results) -> list[Match]:
    """Return the matches that can begin now, without game ids. Those to be played have a table."""
    rounds = list_bracket_rounds(event)
    if rounds:
        if list_disputes(event, results):
            return []
        round_number, pairings = _draw_bracket_round(event, rounds, results)
    elif not all(is_decided(match, results) for match in event.matches):
        return []
    elif event.format == "round-robin" and (round_robin := _draw_round_robin_round(event)):
        matches = [Match(pairing, round=event.current_round + 1) for pairing in round_robin]
        return assign_tables(event, matches, results)
    elif list_disputes(event, results):
        return []
    else:
        round_number = event.current_round + 1
        pairings = dict(enumerate(_draw_first_bracket_round(event, results)))
    matches = [
        Match(pairing, round=round_number, bracket_index=index)
        for index, pairing in pairings.items()
    ]
    return assign_tables(event, matches, results)


def add_matches(event: Event, matches: Sequence[Match], results: Results) -> Event:
    """Return `event` with `matches` begun, and the winners of earlier rounds recorded."""
    earlier = (
        replace(match, recorded_winner=get_winner(match, results))
        if match.round < matches[0].round and match.recorded_winner is None
        else match
        for match in event.matches
    )
    deadline = None if matches[0].round > event.current_round else event.deadline
    return replace(event, matches=(*earlier, *matches), deadline=deadline)


def remove_outdated_matches(event: Event, results: Results, *, reseed: bool) -> Event:
    """Return `event` without the elimination matches whose teams no longer follow from results.

    Without `reseed`, the first elimination round stays as it was drawn.
    """
    if not (rounds := list_bracket_rounds(event)):
        return event
    expected: list[Pairing | None] = [match.entrants if match else None for match in rounds[0]]
    if reseed:
        expected = [*_draw_first_bracket_round(event, results)]
    outdated = {match for match in event.matches if match.bracket_index is not None}
    for matches in rounds:
        winners: list[Pairing | None] = []
        for match, pairing in zip(matches, expected, strict=True):
            if match and match.entrants == pairing:
                outdated.remove(match)
            is_valid = match and match not in outdated and is_decided(match, results)
            winners.append(_get_advancing(match, results) if match and is_valid else None)
        expected = [
            None if None in pair else tuple(team for teams in pair for team in teams or ())
            for pair in batched(winners, 2, strict=False)
        ]
    return replace(event, matches=tuple(match for match in event.matches if match not in outdated))


def assign_tables(event: Event, matches: list[Match], results: Results) -> list[Match]:
    """Return `matches` with a free table each, or else as a forfeit by a withdrawn team."""
    occupied = {match.table for match in event.matches if not is_decided(match, results)}
    tables: Iterator[int] = (table for table in count(1) if table not in occupied)
    assigned = []
    for match in matches:
        active = [team for team in match.entrants if event.entrants[team].active]
        if len(active) == 2:
            match = replace(match, table=next(tables))
        elif active and len(match.entrants) == 2:
            match = replace(match, awarded_to=active[0])
        assigned.append(match)
    return assigned


def _draw_round_robin_round(event: Event) -> list[Pairing]:
    """Return the next round, or nothing if every pair has met.

    It is the circle round with the most pairs that have not met. After a late entry, the teams
    that this leaves idle make up missed matches.
    """
    teams = range(len(event.entrants))
    met = {tuple(sorted(match.entrants)) for match in event.matches}
    circle_rounds = (
        [pair for pair in build_circle_round(len(teams), round_index) if pair not in met]
        for round_index in range(len(teams) - 1 + len(teams) % 2)
    )
    pairings: list[Pairing] = [*max(circle_rounds, key=len)]
    idle = set(teams).difference(*pairings)
    for pair in combinations(sorted(idle), 2):
        if pair not in met and idle.issuperset(pair):
            pairings.append(pair)
            idle -= set(pair)
    return [*pairings, *((team,) for team in sorted(idle))] if pairings else []


def _draw_first_bracket_round(event: Event, results: Results) -> list[Pairing]:
    if event.format == "knockout":
        return build_first_bracket_round(range(len(event.entrants)))
    # A team that withdrew before the playoff is seeded last. A later withdrawal keeps its seed.
    seeded = {
        team
        for match in event.matches
        if match.bracket_index is not None
        for team in match.entrants
    }
    ranked = [standing.entrants[0] for standing in rank_round_robin(event, results)]
    ranked.sort(key=lambda team: not (event.entrants[team].active or team in seeded))
    return build_first_bracket_round(ranked[: event.playoff]) if event.playoff else []


def _draw_bracket_round(
    event: Event, rounds: list[list[Match | None]], results: Results
) -> tuple[int, dict[int, Pairing]]:
    """Return the number and missing pairings of the first incomplete round, if it can begin."""
    pairings = _draw_first_bracket_round(event, results) if None in rounds[0] else []
    for round_number, matches in enumerate(rounds, start=event.first_bracket_round):
        if None in matches:
            missing = (index for index, match in enumerate(matches) if not match)
            return round_number, {index: pairings[index] for index in missing}
        if not all(is_decided(match, results) for match in filter(None, matches)):
            break
        winners = (_get_advancing(match, results) for match in filter(None, matches))
        pairings = [sum(pair, ()) for pair in batched(winners, 2, strict=False)]
    return 0, {}


def _get_advancing(match: Match, results: Results) -> Pairing:
    """Return the winner of a decided match, or nobody if both teams withdrew."""
    winner = get_winner(match, results)
    return () if winner is None else (winner,)
