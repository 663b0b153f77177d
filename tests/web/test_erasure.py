"""Erasing a deleted game."""

from scorepad.storage import games, nights, players, series
from scorepad.web import event_keys
from tests.helpers.events import create_night, create_tournament, list_open_matches, win_game
from tests.helpers.factories import make_game


def erase_game(client, game_id):
    client.submit(f"/games/{game_id}/delete")
    return client.submit(f"/games/{game_id}/erase")


def test_only_a_deleted_game_is_erased_and_only_after_confirmation(admin_client, db):
    game_id = games.add_game(db, make_game()).id
    path = f"/games/{game_id}/erase"
    assert admin_client.submit(path).status_code == 404
    admin_client.submit(f"/games/{game_id}/delete")
    assert path in admin_client.get("/history/deleted").text
    assert (admin_client.get(path).status_code, games.has_game(db, game_id)) == (200, True)
    assert (admin_client.submit(path).status_code, games.has_game(db, game_id)) == (303, False)


def test_no_row_keeps_a_name_that_only_the_erased_games_had(admin_client, db):
    games.add_game(db, make_game())
    first_id = win_game(db, create_night(db, ["Ana", "Secret", "Ben", "Dee"])).id
    for game_id in (nights.start_next_game(db, first_id), first_id):
        erase_game(admin_client, game_id)
    assert "secret" not in "".join(db.conn.iterdump()).lower()
    assert players.find_player(db, "Ana").games == 0


def test_night_continues_without_its_first_game(admin_client, db):
    first_id = win_game(db, create_night(db, "ABCDEF")).id
    second_id = win_game(db, nights.start_next_game(db, first_id, "next")).id
    erase_game(admin_client, first_id)
    third_id = nights.start_next_game(db, second_id, "next")
    old_keys = series.list_game_keys(db, third_id)
    event_id, night = nights.load_night(db, third_id)
    assert [match.game_id for match in night.played] == [second_id, third_id]
    admin_client.submit(f"/events/{event_id}/links")
    assert set(series.list_game_keys(db, third_id)).isdisjoint(old_keys)


def test_running_tournament_keeps_its_table_codes(app, admin_client, db):
    event_id = create_tournament(db, "round-robin", 6)
    first, second, _ = list_open_matches(db, event_id)
    with app.app_context():
        key = event_keys.get_table_key(event_id, 3)
    statuses = [erase_game(admin_client, match.game).status_code for match in (first, second)]
    with app.app_context():
        assert (statuses, event_keys.get_table_key(event_id, 3)) == ([409, 303], key)
    admin_client.submit(f"/events/{event_id}/end")
    assert erase_game(admin_client, first.game).status_code == 303
    assert admin_client.get(f"/events/{event_id}").status_code == 200
