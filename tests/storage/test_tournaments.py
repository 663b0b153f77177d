"""Tournaments on a real database: rounds, corrections, the clock and the organizer's actions."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorepad.events import roster, standings, tournament
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Hand
from scorepad.spades.rules import STANDARD_RULES
from scorepad.storage import (
    backups,
    database,
    entries,
    event_progress,
    events,
    games,
    history,
    players,
    restore,
    tournaments,
)
from scorepad.storage.database import transaction
from tests.helpers.assertions import raises_error
from tests.helpers.events import (
    create_tournament,
    list_open_matches,
    load_event,
    make_team,
    reopen_game,
    win_game,
    write_hand,
)
from tests.helpers.game_strategies import open_memory_database


def play_round(db, event_id):
    """Let side 0 win each open match, and return those matches."""
    matches = list_open_matches(db, event_id)
    for match in matches:
        win_game(db, match.game)
    return matches


def play_to_end(db, event_id):
    while play_round(db, event_id):
        pass
    assert events.load_event(db, event_id).finished


def rank_teams(db, event_id):
    return standings.rank_teams(load_event(db, event_id), events.load_results(db, event_id))


def list_disputes(db, event_id):
    return tournament.list_disputes(load_event(db, event_id), events.load_results(db, event_id))


def list_open_pairings(db, event_id):
    return [match.entrants for match in list_open_matches(db, event_id)]


def test_round_begins_when_its_last_game_ends_and_notifies_every_team(db):
    event_id = create_tournament(db, "round-robin", 4)
    first, second = list_open_matches(db, event_id)
    version = win_game(db, first.game).version
    assert list_open_matches(db, event_id) == [second]
    win_game(db, second.game)
    assert [match.round for match in list_open_matches(db, event_id)] == [2, 2]
    assert games.get_version(db, first.game) > version
    assert not games.load_game(db, first.game).pad.settings.coach


@settings(max_examples=25)
@given(
    st.sampled_from([("round-robin", 0), ("round-robin", 3), ("knockout", 0)]),
    st.integers(3, 7),
    st.randoms(use_true_random=True),
)
def test_standings_equal_a_recount_after_corrections(kind, team_count, rng):
    with open_memory_database() as db:
        event_id = create_tournament(db, kind[0], team_count, playoff=kind[1])
        while matches := list_open_matches(db, event_id):
            win_game(db, rng.choice(matches).game, rng.randrange(2), rng.randint(7, 9))
            if rng.random() < 0.3:
                played = [match for match in load_event(db, event_id).matches if match.game]
                win_game(db, rng.choice(played).game, rng.randrange(2), rng.randint(7, 9))
            for match in list_disputes(db, event_id):
                tournaments.resolve_dispute(db, event_id, match.game, accept=rng.random() < 0.7)
            open_matches = list_open_matches(db, event_id)
            teams = [team for match in open_matches for team in match.entrants]
            assert len(teams) == len(set(teams)) == 2 * len({match.table for match in open_matches})
        record, wins, differences = events.load_event(db, event_id), Counter(), Counter()
        for match in filter(lambda match: match.game, record.event.matches):
            sheet = games.load_game(db, match.game).sheet
            if match.awarded_to is not None:
                wins[match.awarded_to] += 1
                continue
            wins[match.entrants[sheet.winner]] += 1
            for side, team in enumerate(match.entrants):
                differences[team] += sheet.standings[side].score - sheet.standings[1 - side].score
        assert record.finished
        ranked = rank_teams(db, event_id)
        assert {row.entrants[0]: (row.wins, row.point_difference) for row in ranked} == {
            team: (wins[team], differences[team]) for team in range(team_count)
        }
        if kind[0] == "knockout":
            assert [row.losses for row in ranked] == [0] + [1] * (team_count - 1)


class TestChangedWinner:
    @pytest.fixture
    def event_id(self, db):
        """An eight-team knockout in its semifinals, whose first game now has the other winner."""
        event_id = create_tournament(db, "knockout", 8)
        win_game(db, play_round(db, event_id)[0].game, side=1)
        return event_id

    def test_no_round_begins_until_the_organizer_decides(self, db, event_id):
        assert [match.entrants for match in play_round(db, event_id)] == [(0, 3), (1, 2)]
        assert not list_open_matches(db, event_id)
        (dispute,) = list_disputes(db, event_id)
        tournaments.resolve_dispute(db, event_id, dispute.game, accept=False)
        assert list_open_pairings(db, event_id) == [(0, 1)]

    def test_accepting_replays_only_the_games_that_depend_on_it(self, db, event_id):
        outdated, unaffected = list_open_matches(db, event_id)
        tournaments.resolve_dispute(db, event_id, list_disputes(db, event_id)[0].game, accept=True)
        assert list_open_pairings(db, event_id) == [(1, 2), (7, 3)]
        assert unaffected in list_open_matches(db, event_id)
        assert games.load_game(db, outdated.game).game.stopped == "no-result"

    def test_correcting_it_back_needs_no_decision(self, db, event_id):
        win_game(db, list_disputes(db, event_id)[0].game, side=0)
        play_to_end(db, event_id)


def test_restored_backup_continues_from_its_round(db, data_directory, tmp_path):
    event_id = create_tournament(db, "knockout", 4)
    backups.create_backup(data_directory / database.FILE_NAME, tmp_path / "backup.db")
    play_to_end(db, event_id)
    restore.restore_backup(data_directory, tmp_path / "backup.db")
    assert list_open_pairings(db, event_id) == [(0, 3), (1, 2)]
    play_to_end(db, event_id)


def test_reopening_the_final_reopens_the_event(db):
    event_id = create_tournament(db, "knockout", 2)
    (final,) = play_round(db, event_id)
    reopen_game(db, final.game)
    assert not events.load_event(db, event_id).finished


@pytest.mark.parametrize("team_count", [3, 4])
def test_late_team_plays_everyone(db, team_count):
    event_id = create_tournament(db, "round-robin", team_count)
    play_round(db, event_id)
    tournaments.add_team(db, event_id, make_team(team_count))
    play_to_end(db, event_id)
    assert {row.wins + row.losses for row in rank_teams(db, event_id)} == {team_count}


def test_late_team_plays_the_bye_of_a_knockout(db):
    event_id = create_tournament(db, "knockout", 3)
    reopen_game(db, list_open_matches(db, event_id)[0].game)
    tournaments.add_team(db, event_id, make_team(3))
    assert list_open_pairings(db, event_id) == [(1, 2), (0, 3)]


def test_late_team_meets_a_winner_in_a_full_bracket_until_round_2_begins(db):
    event_id = create_tournament(db, "knockout", 4)
    reopen_game(db, list_open_matches(db, event_id)[0].game)
    tournaments.add_team(db, event_id, make_team(4))
    assert [match.entrants for match in play_round(db, event_id)] == [(0, 3), (1, 2)]
    assert [match.entrants for match in play_round(db, event_id)] == [(1, 4)]
    reopen_game(db, list_open_matches(db, event_id)[0].game)
    with raises_error("bracket-full", "teams"):
        tournaments.add_team(db, event_id, make_team(5))
    assert len(load_event(db, event_id).entrants) == 5


@settings(max_examples=25)
@given(st.integers(2, 8), st.randoms(use_true_random=True))
def test_late_teams_discard_no_begun_game_and_leave_one_unbeaten_team(team_count, rng):
    with open_memory_database() as db:
        event_id, begun_ids = create_tournament(db, "knockout", team_count), set()
        while matches := list_open_matches(db, event_id):
            teams = [team for match in matches for team in match.entrants]
            assert len(teams) == len(set(teams)) == 2 * len({match.table for match in matches})
            begun_ids.add(rng.choice([win_game, reopen_game])(db, rng.choice(matches).game).id)
            if team_count < 11 and rng.random() < 0.5:
                with suppress(GameValidationError):
                    tournaments.add_team(db, event_id, make_team(team_count))
                    team_count += 1
        record = events.load_event(db, event_id)
        assert record.finished
        assert roster.validate_event(record.event) == record.event
        assert begun_ids <= {match.game for match in record.event.matches}
        assert [row.losses for row in rank_teams(db, event_id)] == [0] + [1] * (team_count - 1)


def test_full_bracket_is_redrawn_for_a_late_team_before_any_bid(db):
    event_id = create_tournament(db, "knockout", 4)
    tournaments.add_team(db, event_id, make_team(4))
    assert list_open_pairings(db, event_id) == [(3, 4)]
    play_to_end(db, event_id)


@pytest.mark.parametrize("event_format", ["round-robin", "knockout"])
def test_withdrawn_team_forfeits_its_games(db, event_format):
    event_id = create_tournament(db, event_format, 4)
    tournaments.set_team_active(db, event_id, 0, False)
    play_to_end(db, event_id)
    (withdrawn,) = (row for row in rank_teams(db, event_id) if row.entrants == (0,))
    assert (withdrawn.wins, withdrawn.losses) == (0, 3 if event_format == "round-robin" else 1)
    assert players.find_player(db, "A0").games == 0


def test_forfeit_can_be_taken_back(db):
    event_id = create_tournament(db, "knockout", 4)
    match = list_open_matches(db, event_id)[0]
    tournaments.award_match(db, event_id, match.game, 1)
    assert rank_teams(db, event_id)[0].entrants == (3,)
    tournaments.award_match(db, event_id, match.game, None)
    assert match in list_open_matches(db, event_id)


@pytest.mark.parametrize("state", ["unplayed", "begun", "deleted"])
def test_result_from_paper(db, state):
    event_id = create_tournament(db, "knockout", 2)
    (match,) = list_open_matches(db, event_id)
    if state == "begun":
        reopen_game(db, match.game)
    elif state == "deleted":
        event_progress.set_game_deleted(db, match.game, True)
    with raises_error("tied", "scores"):
        tournaments.enter_final_scores(db, event_id, match.game, (500, 500))
    tournaments.enter_final_scores(db, event_id, match.game, (388, 512))
    assert rank_teams(db, event_id)[0] == ((1,), 1, 0, 512, 388)
    assert events.load_event(db, event_id).finished
    assert players.find_player(db, "A1").wins == 1
    hands = games.load_game(db, match.game, include_deleted=True).game.hands
    assert len(hands) == (state == "begun")


def test_result_from_paper_replaces_a_finished_game_in_the_statistics(db):
    event_id = create_tournament(db, "knockout", 2)
    (match,) = play_round(db, event_id)
    played = games.load_game(db, match.game).game
    tournaments.enter_final_scores(db, event_id, match.game, (388, 512))
    assert [players.find_player(db, name)[2:4] for name in ("A0", "A1")] == [(1, 0), (1, 1)]
    assert load_event(db, event_id).matches == (match,)
    (deleted,) = history.get_page(db, history.GameFilter(deleted=True)).games
    assert games.load_game(db, deleted.id, include_deleted=True).game == played


class TestClock:
    @pytest.fixture
    def event_id(self, db):
        return create_tournament(db, "round-robin", 4, round_minutes=30, rules=STANDARD_RULES)

    @pytest.fixture
    def game_id(self, db, event_id):
        """A game tied after hand 1, whose round has run out of time."""
        game_id = list_open_matches(db, event_id)[0].game
        write_hand(db, game_id, Hand(points=(60, 60)))
        with transaction(db):
            events.save_event(
                db, event_id, replace(load_event(db, event_id), deadline=datetime.now(UTC))
            )
        return game_id

    def test_starts_with_the_first_bid_and_notifies_other_tables(self, db, event_id):
        first, second = list_open_matches(db, event_id)
        version = games.get_version(db, second.game)
        assert load_event(db, event_id).deadline is None
        write_hand(db, first.game, Hand((4, None)))
        time_left = load_event(db, event_id).deadline - datetime.now(UTC)
        assert timedelta(minutes=29) < time_left <= timedelta(minutes=30)
        assert games.get_version(db, second.game) > version

    def test_hand_in_play_is_the_last_and_can_be_undone(self, db, game_id):
        assert write_hand(db, game_id, Hand((4, 4), (6, 7)), 2).sheet.ending == (1, "hand-limit")
        last_entry = entries.list_undoable_entries(db, game_id, 1)[0]
        entries.write_entry(db, game_id, entries.Entry("undo", undoes=last_entry.id))
        assert write_hand(db, game_id, Hand((4, 4), (7, 6)), 2).sheet.ending == (0, "hand-limit")

    def test_tie_plays_on(self, db, game_id):
        assert not write_hand(db, game_id, Hand(points=(40, 40)), 2).sheet.ending
        assert write_hand(db, game_id, Hand(points=(50, 40)), 3).sheet.winner == 0

    def test_extension_lifts_the_limit(self, db, event_id, game_id):
        write_hand(db, game_id, Hand((4, 4)), 2)
        tournaments.extend_clock(db, event_id)
        assert not write_hand(db, game_id, Hand((4, 4), (6, 7)), 2).sheet.ending
