import logging
import re
from random import Random

import pytest

from scorepad.storage import games, series, stats_queries
from scorepad.web.app import create_app
from tests.helpers.factories import HOUSE_KEY


class ApiTable:
    def __init__(self, app, seats=("human", "skilled", "human", "easy"), **body):
        self.client = app.test_client()
        body = {"seats": seats, "rules": {"target": 100}, "turn_seconds": None} | body
        response = self.client.post("/api/tables", json=body, headers=bearer(HOUSE_KEY))
        assert response.status_code == 201, response.json
        self.id, self.keys = response.json["id"], response.json["seat_keys"]
        self.human_seats = [seat for seat, key in enumerate(self.keys) if key]

    def get_view(self, seat):
        return self.client.get(f"/api/tables/{self.id}", headers=bearer(self.keys[seat])).json

    def post_move(self, seat, version, move):
        body, headers = {"version": version, "move": move}, bearer(self.keys[seat])
        return self.client.post(f"/api/tables/{self.id}/moves", json=body, headers=headers)

    def play_turn(self):
        """Make a plain move for the person to move. Return False once the game is over."""
        if (seat := self.get_view(self.human_seats[0])["turn"]) is None:
            return False
        view = self.get_view(seat)
        move = 2 if 2 in view["legal_moves"] else view["legal_moves"][0]
        assert self.post_move(seat, view["version"], move).status_code == 200
        return True


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.mark.parametrize(
    ("seats", "is_ranked"), [(["human"] * 2, True), (["human", "easy"], False)]
)
def test_game_lands_in_the_history_and_only_people_reach_the_leaderboard(
    app, db, api_client, seats, is_ranked
):
    table = ApiTable(
        app, seats, names=["Ana", "Ben"], rules={"hand_limit": 2, "tricks_per_hand": 5}
    )
    while table.play_turn():
        pass
    view, game = table.get_view(0), api_client.get(f"/api/games/{table.id}").json
    assert (view["phase"], view["legal_moves"], game["online"]) == ("over", [], True)
    assert game["result"]["winner"] == view["winner"]
    assert [side["score"] for side in game["result"]["sides"]] == [
        side["score"] for side in view["sides"]
    ]
    assert games.list_newest_games(db, 1)[0].summary.online
    assert bool(stats_queries.get_leaderboard(db)) == is_ranked
    assert bool(games.list_recent_players(db)) == is_ranked


def test_no_response_or_log_record_holds_a_hidden_card(app, db, caplog):
    caplog.set_level(logging.DEBUG)
    rules = {
        "deck": "jokers-deuce",
        "nil_pass": {"nil": 1},
        "blind_nil": "always",
        "tricks_per_hand": 4,
    }
    table, rng = ApiTable(app, ["human"] * 4, rules=rules), Random(1)
    watcher = bearer(series.list_game_keys(db, table.id)[0].watch)
    known = [set() for _ in range(4)]

    def find_cards(value):
        return set(re.findall(r"'([2-9TJQKA][SHDC]|[BL]J)'", str(value)))

    while (views := list(map(table.get_view, range(4))))[0]["hand_number"] == 1:
        played, turn = find_cards(views[0]["played"]), views[0]["turn"]
        assert (
            find_cards(table.client.get(f"/api/tables/{table.id}", headers=watcher).json) == played
        )
        hands = [set(view["hand"]) for view in views]
        assert sum(map(len, hands)) == len(set().union(*hands))
        for seat, view in enumerate(views):
            known[seat] |= hands[seat]
            assert find_cards(view) <= known[seat] | played
            assert bool(view["legal_moves"]) == (seat == turn)
        moves = views[turn]["legal_moves"]
        move = "nil" if turn == 0 and "nil" in moves else "look" if "look" in moves else None
        table.post_move(turn, views[turn]["version"], move or rng.choice(moves))
    assert not caplog.records


def test_stale_out_of_turn_and_illegal_moves_are_rejected(app):
    table = ApiTable(app)
    view = table.get_view(0)
    for seat, version, move, expected in (
        (0, view["version"] - 1, 3, (409, "stale-version")),
        (2, view["version"], 3, (409, "out-of-turn")),
        (0, view["version"], view["hand"][0], (400, "illegal-move")),
        (0, view["version"], True, (400, "wrong-type")),
    ):
        response = table.post_move(seat, version, move)
        assert (response.status_code, response.json["code"]) == expected
    assert table.get_view(0) == view


def test_seat_key_opens_only_its_own_table_and_cannot_keep_score(app, api_client):
    table, other = ApiTable(app), ApiTable(app)
    headers = bearer(table.keys[0])
    assert table.client.get(f"/api/games/{table.id}", headers=headers).status_code == 200
    assert table.client.get(f"/api/tables/{other.id}", headers=headers).status_code == 401
    assert table.client.post(f"/api/games/{table.id}/hands", headers=headers).status_code == 403
    assert api_client.get(f"/api/tables/{table.id}").json["hand"] == []
    assert api_client.post(f"/api/tables/{table.id}/moves", json={}).status_code == 403


def test_replacing_the_links_revokes_the_seat_keys(app, db):
    table = ApiTable(app)
    series.replace_keys(db, table.id)
    assert table.get_view(0)["code"] == "unauthorized"


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"seats": ["human"]}, "seats"),
        ({"seats": ["easy", "easy"]}, "seats"),
        ({"seats": ["human", "god"]}, "seats"),
        ({"partners": True}, "partners"),
        ({"names": ["Ana"]}, "names"),
        ({"names": ["Ana", "ana"]}, "players"),
        ({"turn_seconds": 0}, "turn_seconds"),
        ({"rules": {"bidding": "team"}}, "bidding"),
        ({"seats": ["human"] * 3, "rules": {"tricks_per_hand": 18}}, "rules"),
    ],
)
def test_invalid_table_is_rejected_and_nothing_is_stored(api_client, db, body, field):
    response = api_client.post("/api/tables", json={"seats": ["human"] * 2} | body)
    assert (response.status_code, response.json["field"]) == (400, field)
    assert not games.list_newest_games(db, 1)


def test_defaults_are_300_points_and_20_seconds(api_client):
    table_id = api_client.post("/api/tables", json={"seats": ["human"] * 2, "rules": {}}).json["id"]
    assert 10 < api_client.get(f"/api/tables/{table_id}").json["seconds_left"] <= 20
    assert api_client.get(f"/api/games/{table_id}").json["rules"]["target"] == 300


def test_timeout_makes_one_move_however_late_it_is_noticed(app, advance_clock):
    table = ApiTable(app, ["human"] * 4, turn_seconds=5)
    advance_clock(4)
    assert table.get_view(1)["turn"] == 0
    advance_clock(3600)
    view = table.get_view(1)
    assert (view["turn"], view["seconds_left"]) == (1, 5)


def test_restart_keeps_the_game_and_gives_a_whole_turn(app, data_directory, advance_clock):
    table = ApiTable(app, turn_seconds=20)
    for _ in range(5):
        table.play_turn()
    view = table.get_view(0)
    advance_clock(600)
    (data_directory / "cookie.secret").unlink()  # as after a restore on another computer
    table.client = create_app(data_directory, TESTING=True).test_client()
    assert table.get_view(0) == view


def test_deleting_or_ending_the_game_ends_the_table(app, db, api_client):
    table = ApiTable(app)
    games.set_deleted(db, table.id, True)
    assert table.get_view(0)["code"] == "not-found"
    games.set_deleted(db, table.id, False)
    changes = [{"cell": "stopped", "seen": None, "value": "no-result"}]
    api_client.post(f"/games/{table.id}/entries", json=[{"id": "a", "changes": changes}])
    assert table.get_view(0)["turn"] is None
    changes = [{"cell": "stopped", "seen": "no-result", "value": None}]
    api_client.post(f"/games/{table.id}/entries", json=[{"id": "b", "changes": changes}])
    assert table.play_turn()
