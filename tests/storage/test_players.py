from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.events.winners_stay import list_waiting
from scorepad.storage import database, entries, games, nights, players, renaming
from scorepad.storage.cells import get_cells
from tests.helpers.assertions import raises_error
from tests.helpers.events import create_night, create_tournament, load_event, win_game
from tests.helpers.factories import make_game
from tests.helpers.game_strategies import open_memory_database, random_games


def add_game_with(db, *names, hands=()):
    sides = [{"players": names[::2]}, {"players": names[1::2]}]
    return games.add_game(db, make_game(*hands, sides=sides)).id


def list_player_names(db):
    return [player.name for player in players.list_frequent_players(db, 99)]


def test_names_match_regardless_of_case_and_spacing(db):
    add_game_with(db, "Ana", None, None, None)
    add_game_with(db, "ana ", None, None, None)
    assert list_player_names(db) == ["Ana"]


def test_unnamed_seats_create_no_player(db):
    add_game_with(db, None, None, None, None)
    assert list_player_names(db) == []


def test_rename_keeps_the_id_and_updates_every_game(db):
    first = add_game_with(db, "Ana", "Ben", None, None)
    second = add_game_with(
        db, None, None, None, None, hands=[{"takeovers": [{"seat": 1, "player": "ANA"}]}]
    )
    before = players.find_player(db, "Ana")
    assert renaming.rename_player(db, before.id, " Anna ")[:2] == (before.id, "Anna")
    assert games.load_game(db, first).game.players[0] == "Anna"
    assert games.load_game(db, second).sheet.upcoming.players[1] == "Anna"


def test_rename_to_an_existing_name_merges(db):
    add_game_with(db, "Ana", None, None, None)
    misspelled_id = add_game_with(db, "Anna", None, None, None)
    merged = renaming.rename_player(db, players.find_player(db, "Anna").id, "ana")
    assert merged == players.find_player(db, "Ana")
    assert list_player_names(db) == ["Ana"]
    assert games.load_game(db, misspelled_id).game.players[0] == "Ana"


def test_merge_of_players_in_one_game_is_rejected_atomically(db):
    game_id = add_game_with(db, "Anna", None, None, None)
    add_game_with(db, "Ana", "Anna", None, None)
    with raises_error("duplicate-name", "name"):
        renaming.rename_player(db, players.find_player(db, "Anna").id, "Ana")
    assert games.load_game(db, game_id).game.players[0] == "Anna"


def test_restored_game_has_the_new_name(db):
    add_game_with(db, "Ana", None, None, None)
    games.set_deleted(db, deleted_id := add_game_with(db, "Ana", None, None, None), True)
    renaming.rename_player(db, players.find_player(db, "Ana").id, "Anna")
    assert len(games.list_newest_games(db, 9)) == 1
    games.set_deleted(db, deleted_id, False)
    assert list_player_names(db) == ["Anna"]


@pytest.mark.parametrize(
    ("name", "code"),
    [("", "required"), ("   ", "required"), ("x" * 41, "too-long"), ("a\0b", "control-character")],
)
def test_invalid_name_is_rejected(db, name, code):
    add_game_with(db, "Ana", None, None, None)
    with raises_error(code, "name"):
        renaming.rename_player(db, players.find_player(db, "Ana").id, name)


def test_substitute_in_an_unscored_hand_is_renamed(db):
    game = make_game({"takeovers": [{"seat": 0, "player": "Eli"}]}, stopped="leader")
    record = games.add_game(db, game)
    renaming.rename_player(db, players.find_player(db, "Eli").id, "Elias")
    assert games.load_game(db, record.id).sheet.upcoming.players[0] == "Elias"


def write_cell(db, game_id, cell, value):
    entries.write_entry(db, game_id, entries.Entry(cell, (entries.Change(cell, None, value),)))


def test_takeover_can_be_undone_after_a_rename(db):
    game_id = add_game_with(db, "Ana", None, None, None)
    write_cell(db, game_id, "1/takeovers", [{"seat": 0, "player": "Eli"}])
    renaming.rename_player(db, players.find_player(db, "Eli").id, "Elias")
    (takeover,) = entries.list_undoable_entries(db, game_id, 9)
    entries.write_entry(db, game_id, entries.Entry("undo", undoes=takeover.id))
    assert list_player_names(db) == ["Ana"]


def test_write_during_a_merge_is_not_lost(db, data_directory, monkeypatch):
    rescored_hands = [{"takeovers": [{"seat": 1, "player": "Ben"}]}]
    game_id = add_game_with(db, "Ana", None, None, None, hands=rescored_hands)
    prepare_update = games.prepare_update
    add_game_with(db, "Anna", None, None, None)

    def write_concurrently(record):
        monkeypatch.setattr(games, "prepare_update", prepare_update)
        with closing(database.connect_database(data_directory / database.FILE_NAME)) as other_db:
            write_cell(other_db, game_id, "1/bids/0/0", 4)
            add_game_with(other_db, "Ana", "Ben", None, None)
        return prepare_update(record)

    monkeypatch.setattr(games, "prepare_update", write_concurrently)
    renaming.rename_player(db, players.find_player(db, "Ana").id, "Anna")
    assert games.load_game(db, game_id).game.hands[0].bids[0] == (4, None)
    assert list_player_names(db) == ["Anna", "Ben"]


def test_undo_does_not_restore_the_old_name(db):
    game_id = add_game_with(db, "Ana", None, None, None)
    seen = get_cells(games.load_game(db, game_id), ())["sides"]
    change = entries.Change("sides", seen, [seen[0], {"players": ["Ben", None]}])
    entries.write_entry(db, game_id, entries.Entry("ben", (change,)))
    renaming.rename_player(db, players.find_player(db, "Ana").id, "Anna")
    entries.write_entry(db, game_id, entries.Entry("undo", undoes="ben"))
    assert list_player_names(db) == ["Anna"]


def test_players_of_two_teams_in_a_tournament_cannot_be_merged(db):
    create_tournament(db, "round-robin", 4)
    with raises_error("duplicate-name", "name"):
        renaming.rename_player(db, players.find_player(db, "A0").id, "A1")


@given(st.lists(random_games(), min_size=1, max_size=4))
def test_rename_stores_what_rescoring_would(initial_games):
    with open_memory_database() as db:
        game_ids = [games.add_game(db, game).id for game in (*initial_games, make_game())]
        for player in players.list_frequent_players(db, 3):
            renaming.rename_player(db, player.id, f"New & {player.id}")
        queries = "SELECT fingerprint, summary, document FROM games", "SELECT * FROM feats"
        renamed = [db.execute(query).fetchall() for query in queries]
        games.update_games(
            db, [games.prepare_update(games.load_game(db, game_id)) for game_id in game_ids]
        )
        assert [db.execute(query).fetchall() for query in queries] == renamed


def merge_players(db, name, target_name):
    """Return the arguments with which `undo_merge` reverses the merge."""
    target = renaming.rename_player(db, players.find_player(db, name).id, target_name)
    return db, target.id, renaming.list_merges(db, target.id)[0].id


def test_undoing_a_merge_restores_both_players_and_keeps_later_games(db):
    win_game(db, create_night(db, ["Ana", "B", "C", "D"]))
    game_id = win_game(db, create_night(db, ["Anna", "B", "C", "D"]), side=1).id
    games.set_deleted(db, deleted_id := add_game_with(db, "Anna", None, None, None), True)
    event_id = create_tournament(db, "knockout", 2)
    before = players.list_frequent_players(db, 99)
    merges = [merge_players(db, name, "Ana") for name in ("Anna", "A0")]
    later_id = add_game_with(db, "Ana", None, None, None)
    assert [renaming.undo_merge(*merge) for merge in merges * 2] == ["Anna", "A0", None, None]
    assert players.list_frequent_players(db, 99) == before
    assert [
        games.load_game(db, other_id, include_deleted=True).game.players[0]
        for other_id in (game_id, deleted_id, later_id)
    ] == ["Anna", "Anna", "Ana"]
    assert load_event(db, event_id).entrants[0].players == ("A0", "B0")


@pytest.mark.parametrize(("name", "target_name"), [("C", "E"), ("E", "C")])
def test_night_lists_two_merged_people_once(db, name, target_name):
    first_id = win_game(db, create_night(db, "ABCDEFG")).id
    add_game_with(db, "E", None, None, None)
    merge_players(db, name, target_name)
    _, night = nights.load_night(db, first_id)
    assert ([night.names[person] for person in list_waiting(night)], night.absent) == (
        ["F", "G"],
        [],
    )
    second_id = nights.start_next_game(db, first_id, "next")
    assert games.load_game(db, second_id).game.players == tuple("AFBG")
