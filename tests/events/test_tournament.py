"""Schedules and standings, on the pure model."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.events import standings, tournament
from scorepad.events.model import Event, GameResult, Match
from tests.helpers.events import make_team

STARTED = datetime(2027, 1, 1, tzinfo=UTC)


def make_result(*scores):
    return GameResult(STARTED, True, True, scores, int(scores[1] > scores[0]), (), ())


def make_event(event_format, team_count, **options):
    return Event(event_format, tuple(map(make_team, range(team_count))), **options)


def play_event(event, choose_side, edit_event=lambda event: event):
    """Return the event and its results once every round is played."""
    results = {}
    while matches := tournament.draw_matches(event, results):
        matches = [
            replace(match, game=f"{match.round}-{match.table}") if match.table else match
            for match in matches
        ]
        event = tournament.add_matches(event, matches, results)
        for match in filter(lambda match: match.game, matches):
            assert not tournament.draw_matches(event, results)
            results[match.game] = make_result(*(500, 300)[:: -1 if choose_side(match) else 1])
        event = edit_event(event)
    assert tournament.is_complete(event, results)
    return event, results


def choose_better_seed(match):
    return match.entrants[1] < match.entrants[0]


def assert_one_table_each(event):
    appearances = Counter((match.round, team) for match in event.matches for team in match.entrants)
    tables = Counter((match.round, match.table) for match in event.matches if match.table)
    assert set(appearances.values()) == set(tables.values()) == {1}


def list_pairs(event):
    return sorted(tuple(sorted(match.entrants)) for match in event.matches if match.entrants[1:])


@pytest.mark.parametrize("team_count", [*range(2, 18), 33, 64])
def test_round_robin_has_each_pair_once_and_equal_byes(team_count):
    event = make_event("round-robin", team_count)
    results = {}
    while matches := tournament.draw_matches(event, results):  # a match with no game is decided
        event = tournament.add_matches(event, matches, results)
    assert list_pairs(event) == list(combinations(range(team_count), 2))
    assert_one_table_each(event)
    assert event.current_round == team_count - 1 + team_count % 2
    byes = sorted(match.entrants[0] for match in event.matches if not match.entrants[1:])
    assert byes == list(range(team_count if team_count % 2 else 0))


@given(
    st.integers(3, 9),
    st.lists(st.sampled_from(["late", "withdraw", None]), max_size=5),
    st.randoms(),
)
def test_round_robin_survives_late_teams_and_withdrawals(team_count, actions, rng):
    pending = list(actions)

    def apply_action(event):
        action, entrants = pending.pop() if pending else None, list(event.entrants)
        if action == "late":
            entrants.append(make_team(len(entrants)))
        elif action == "withdraw":
            team = rng.randrange(len(entrants))
            entrants[team] = replace(entrants[team], active=False)
        return replace(event, entrants=tuple(entrants))

    event, _ = play_event(
        make_event("round-robin", team_count), lambda _: rng.random() < 0.5, apply_action
    )
    assert list_pairs(event) == list(combinations(range(len(event.entrants)), 2))
    assert_one_table_each(event)


@given(st.integers(2, 64), st.randoms(use_true_random=True))
def test_knockout_gives_top_seeds_the_byes_and_one_team_no_loss(team_count, rng):
    event, results = play_event(make_event("knockout", team_count), lambda _: rng.random() < 0.5)
    byes = [match for match in event.matches if not match.entrants[1:]]
    assert sorted(bye.entrants[0] for bye in byes) == list(
        range(2**event.current_round - team_count)
    )
    assert {bye.round for bye in byes} <= {1}
    assert_one_table_each(event)
    tables = {match.table for match in event.matches if match.table}
    assert tournament.count_tables(make_event("knockout", team_count)) == max(tables)
    losses = [standing.losses for standing in standings.rank_teams(event, results)]
    assert losses == [0] + [1] * (team_count - 1)


def test_best_seeds_meet_last():
    event, _ = play_event(make_event("knockout", 12), choose_better_seed)
    assert [match.entrants for match in event.matches[-3:]] == [(0, 3), (1, 2), (0, 1)]


def test_playoff_is_seeded_by_the_round_robin_and_decides_the_order():
    def choose_side(match):
        return choose_better_seed(match) == (match.bracket_index is None)

    event, results = play_event(make_event("round-robin", 5, playoff=3), choose_side)
    assert [match.entrants for match in event.matches[-3:]] == [(0,), (1, 2), (0, 2)]
    assert [row.entrants[0] for row in standings.rank_teams(event, results)] == [2, 0, 1, 3, 4]


@pytest.mark.parametrize(
    ("scores_by_pair", "expected"),
    [
        (
            {
                (1, 0): (500, 499),
                (0, 2): (500, 0),
                (0, 3): (500, 0),
                (1, 2): (500, 499),
                (3, 1): (500, 0),
                (2, 3): (500, 499),
            },
            [1, 0, 2, 3],
        ),
        ({(0, 1): (500, 400), (1, 2): (500, 100), (2, 0): (500, 450)}, [1, 0, 2]),
        ({(0, 1): (500, 400), (1, 2): (600, 500), (2, 0): (550, 450)}, [2, 1, 0]),
        ({(0, 1): (500, 400), (1, 2): (500, 400), (2, 0): (500, 400)}, [0, 1, 2]),
    ],
    ids=["head-to-head", "point difference", "points scored", "order of entry"],
)
def test_tie_breaks(scores_by_pair, expected):
    matches = tuple(Match(pair, str(pair), round=1) for pair in scores_by_pair)
    results = {str(pair): make_result(*scores) for pair, scores in scores_by_pair.items()}
    ranked = standings.rank_teams(
        make_event("round-robin", len(expected), matches=matches), results
    )
    assert [standing.entrants[0] for standing in ranked] == expected
