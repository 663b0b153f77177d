"""Events through the archive."""

import json

import pytest

from scorepad.storage import events, imports, nights, renaming, tournaments
from scorepad.storage.players import find_player
from scorepad.transfer import importer
from tests.helpers.assertions import raises_error
from tests.helpers.events import (
    create_night,
    create_tournament,
    list_open_matches,
    load_event,
    make_team,
    win_game,
)
from tests.helpers.game_strategies import open_memory_database
from tests.transfer.helpers import export_text, import_content


@pytest.fixture
def other_db():
    with open_memory_database() as db:
        yield db


def copy_archive(source, target):
    import_content(target, export_text(source, "archive"))


def test_tournament_continues_on_another_server_and_comes_back(db, other_db):
    event_id = create_tournament(db, "round-robin", 4, playoff=2, round_minutes=30, name="Cup")
    first, second = list_open_matches(db, event_id)
    tournaments.award_match(db, event_id, first.game, 1)
    copy_archive(db, other_db)
    assert export_text(other_db, "archive") == export_text(db, "archive")
    stale_archive = export_text(db, "archive")
    win_game(other_db, second.game)
    copy_archive(other_db, db)
    import_content(db, stale_archive)
    assert load_event(db, event_id) == load_event(other_db, event_id)
    assert [match.round for match in list_open_matches(db, event_id)] == [2, 2]
    assert export_text(db) == export_text(other_db)


def test_night_keeps_its_queue_and_renamed_people(db, other_db):
    first_id = win_game(db, create_night(db, "ABCDEF")).id
    second_id = nights.start_next_game(db, first_id, "next")
    renaming.rename_player(db, find_player(db, "C").id, "Cyrus")
    copy_archive(db, other_db)
    win_game(other_db, second_id)
    nights.start_next_game(other_db, second_id, "next")
    assert nights.load_night(other_db, first_id)[1].played[-1].result.players == (
        "A",
        "Cyrus",
        "B",
        "D",
    )


def test_undo_removes_an_imported_event(db, other_db):
    create_tournament(db, "knockout", 4)
    copy_archive(db, other_db)
    importer.undo_import(other_db, imports.list_imports(other_db, 1)[0].id)
    assert (events.query_events(other_db, ""), json.loads(export_text(other_db))) == ([], [])


@pytest.mark.parametrize("changes", [{"entrants": [0, 9]}, {"entrants": [0, 1]}, {"table": -1}])
def test_inconsistent_event_is_rejected_with_its_games(db, other_db, changes):
    create_night(db, "ABCDE")
    archive = json.loads(export_text(db, "archive"))
    archive["events"][0]["event"]["matches"][0] |= changes
    with raises_error("invalid-match"):
        import_content(other_db, json.dumps(archive))
    assert json.loads(export_text(other_db)) == []


def test_update_that_was_undone_can_be_imported_again(db, other_db):
    event_id = create_tournament(db, "knockout", 4)
    copy_archive(db, other_db)
    for match in list_open_matches(db, event_id):
        win_game(db, match.game)
    copy_archive(db, other_db)
    importer.undo_import(other_db, imports.list_imports(other_db, 1)[0].id)
    copy_archive(db, other_db)
    assert list_open_matches(other_db, event_id) == list_open_matches(db, event_id)


def test_renamed_player_reaches_the_roster_of_an_imported_copy(db, other_db):
    event_id = create_tournament(db, "knockout", 4)
    copy_archive(db, other_db)
    renaming.rename_player(db, find_player(db, "A0").id, "Ana")
    copy_archive(db, other_db)
    assert load_event(other_db, event_id).entrants[0].players == ("Ana", "B0")


def test_bracket_with_a_late_team_survives_the_archive(db, other_db):
    event_id = create_tournament(db, "knockout", 4)
    win_game(db, list_open_matches(db, event_id)[0].game)
    tournaments.add_team(db, event_id, make_team(4))
    copy_archive(db, other_db)
    assert load_event(other_db, event_id) == load_event(db, event_id)
