"""The evaluator for a seat of a stored game."""

import html
import re

import pytest
from flask import render_template

from scorepad.storage import edits, entries, games, series
from scorepad.storage.record import PadSettings
from tests.helpers.factories import get_page_text, make_game

HAND = "AKQ.AQ2.T54.9863"
FIRST_HAND = ([[3, 4], [2, 4]], [[5, 4], [1, 3]])


@pytest.fixture
def game_id(db):
    """Hand 2: Ben and Cy have bid, and Dee, in seat 3, is next."""
    return games.add_game(db, make_game(FIRST_HAND, {"bids": [[None, 4], [2, None]]})).id


def request_advice(client, game_id, seat=3, **params):
    query = {"game": game_id, "seat": seat, "hand": HAND, "coach": 1} | params
    return client.get("/evaluate", query_string=query)


def post_bid(client, game_id, **form):
    return client.submit(f"/games/{game_id}/advised-bid", {"hand_id": 2, "seat": 3} | form)


def load_bids(db, game_id):
    return games.load_game(db, game_id).game.hands[-1].bids


def make_client(app, key):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
    return client


def test_seat_bids_and_score_are_filled_in(admin_client, game_id):
    response = request_advice(admin_client, game_id)
    for part in ("Dee’s bid", "You bid third", "Ana & Cy 4 72 2", "Ben & Dee 2 −60 0", "Enter 4"):
        assert part in get_page_text(response)
    assert response.headers["Cache-Control"] == "no-store"


def test_the_games_own_rules_apply(admin_client, db):
    game_id = games.add_game(db, make_game(rules={"bidding": "mirror", "deck": "jokers"})).id
    assert "Bid 5 " in get_page_text(
        request_advice(admin_client, game_id, 0, hand="B9654.Q73.T5.863")
    )


def test_one_tap_enters_the_bid_and_a_second_changes_nothing(admin_client, db, game_id):
    for _ in range(2):
        assert post_bid(admin_client, game_id, bid=4).location == f"/games/{game_id}"
    assert load_bids(db, game_id) == ((None, 4), (2, 4))
    assert "on the scorepad already" in get_page_text(request_advice(admin_client, game_id))


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ({"bid": 4, "hand_id": 1}, 409),
        ({"bid": 4, "seat": 1}, 409),
        ({"bid": 12}, 409),
        ({"bid": "lots"}, 400),
        ({"bid": 4, "seat": 7}, 400),
    ],
)
def test_a_stale_or_impossible_bid_changes_nothing(admin_client, db, game_id, form, status):
    assert post_bid(admin_client, game_id, **form).status_code == status
    assert load_bids(db, game_id) == ((None, 4), (2, None))


def test_advice_that_a_later_bid_has_made_illegal_is_not_entered(admin_client, db):
    game = make_game({"bids": [[None, 3], None]}, rules={"bidding": "suicide"})
    game_id = games.add_game(db, game).id
    refused = post_bid(admin_client, game_id, hand_id=1, seat=0, bid=4)
    assert "one partner must bid nil. Nothing was entered." in get_page_text(refused)
    assert load_bids(db, game_id) == ((None, 3), None)


@pytest.mark.parametrize("swaps", [[(0, 1)], [(0, 1), (1, 2)], [(1, 2), (0, 1), (0, 2), (0, 1)]])
def test_the_bid_follows_its_player_through_any_swap_of_seats(admin_client, db, swaps):
    record = games.add_game(
        db, make_game(sides=[{"players": [name]} for name in ("Ana", "Ben", "Cy")])
    )
    for number, swap in enumerate(swaps):
        entry = entries.Entry(str(number), edits.build_seat_swap(record, *swap))
        record = entries.write_entry(db, record.id, entry)
    seat = record.game.players.index("Ana")
    assert (
        'name="player" value="0" checked'
        in request_advice(admin_client, record.id, seat, hand="").text
    )
    post_bid(admin_client, record.id, hand_id=1, player=0, bid=4)
    assert load_bids(db, record.id)[seat] == 4


def test_cards_picked_for_one_hand_get_no_advice_for_the_next(admin_client, game_id):
    assert request_advice(admin_client, game_id, hand_id=1).status_code == 409


def test_an_impossible_nil_lists_no_dangers(admin_client, db):
    page = get_page_text(
        request_advice(admin_client, games.add_game(db, make_game(rules={"bidding": "mirror"})).id)
    )
    assert "always wins a trick. The rules do not allow you a nil here." in page


@pytest.mark.parametrize(("partner", "entered"), [(3, 7), ("nil", (4, "nil"))])
def test_a_team_bid_needs_the_partners_share(admin_client, db, partner, entered):
    game_id = games.add_game(db, make_game(rules={"bidding": "team"})).id
    assert "give your partner’s share" in get_page_text(request_advice(admin_client, game_id, 0))
    assert post_bid(admin_client, game_id, hand_id=1, seat=0, bid=4).status_code == 400
    post_bid(admin_client, game_id, hand_id=1, seat=0, bid=4, partner=partner)
    assert load_bids(db, game_id) == (entered, None)


def test_an_anonymous_client_cannot_tell_whether_a_game_exists(app, anonymous_client, db, game_id):
    other = games.add_game(db, make_game()).id
    guest = make_client(app, series.list_game_keys(db, other)[0].score)
    for client in (anonymous_client, guest):
        real, missing = request_advice(client, game_id), request_advice(client, "no-such-game")
        assert real.status_code == missing.status_code == 401
        assert "Dee" not in real.text
        assert post_bid(client, game_id, bid=4).status_code == 401


def test_a_watcher_gets_advice_but_cannot_enter_it(app, db, game_id):
    watcher = make_client(app, series.list_game_keys(db, game_id)[0].watch)
    page = get_page_text(request_advice(watcher, game_id))
    assert "Bid 4" in page
    assert "Enter 4" not in page
    assert post_bid(watcher, game_id, bid=4).status_code == 403


def test_advice_stores_and_logs_no_cards(admin_client, db, game_id, caplog):
    before = list(db.conn.iterdump())
    request_advice(admin_client, game_id)
    assert list(db.conn.iterdump()) == before
    assert HAND not in caplog.text
    with admin_client.session_transaction() as cookie:
        assert HAND not in str(dict(cookie))


def test_a_table_can_turn_the_coach_off(admin_client, db):
    response = request_advice(
        admin_client, games.add_game(db, make_game(), PadSettings(coach=False)).id
    )
    assert response.status_code == 403
    assert "turned the coach off" in response.text


@pytest.mark.parametrize("shown", [True, False])
def test_the_scorepad_can_show_each_sides_chance(app, db, shown):
    record = games.add_game(db, make_game(FIRST_HAND), PadSettings(chances=shown))
    with app.test_request_context():
        board = render_template("evaluator/pad_board.html", record=record)
    assert ("Cy</span> 70%" in board and "Dee</span> 30%" in board) == shown


def test_a_forbidden_share_is_stored_only_after_confirmation(admin_client, db):
    game_id = games.add_game(db, make_game(rules={"bidding": "team", "blind_nil": "never"})).id
    violation = "This table plays without blind nil."
    page = get_page_text(request_advice(admin_client, game_id, 0, partner="blind-nil"))
    assert re.search(rf"{violation} Enter \d and blind nil anyway", page)
    form = {"hand_id": 1, "seat": 0, "bid": 4, "partner": "blind-nil"}
    assert post_bid(admin_client, game_id, **form).status_code == 409
    post_bid(admin_client, game_id, **form, confirmed=violation)
    assert load_bids(db, game_id) == ((4, "blind-nil"), None)


def test_a_partners_nil_on_the_scorepad_is_their_share_of_a_team_bid(admin_client, db):
    game = make_game({"bids": [[None, "nil"], None]}, rules={"bidding": "team"})
    game_id = games.add_game(db, game).id
    page = get_page_text(request_advice(admin_client, game_id, 0))
    assert "Covering your partner’s nil" in page
    assert "Not said" not in page
    post_bid(admin_client, game_id, hand_id=1, seat=0, bid=4)
    assert load_bids(db, game_id) == ((4, "nil"), None)


def test_no_blind_bid_is_offered_after_cards_were_cleared(admin_client, db):
    game_id = games.add_game(db, make_game(rules={"blind_nil": "always"})).id
    assert "blind nil holds" in request_advice(admin_client, game_id, hand="").text
    page = request_advice(admin_client, game_id, hand="AK").text
    clear_url = html.unescape(re.search(r'href="([^"]*)">Clear', page)[1])
    assert "blind nil holds" not in admin_client.get(f"{clear_url}&coach=1").text


def test_a_blind_team_bid_is_stored_for_the_team(admin_client, db):
    game_id = games.add_game(db, make_game(rules={"blind_bid": {}, "blind_behind": 0})).id
    post_bid(admin_client, game_id, hand_id=1, seat=0, bid="blind-6")
    assert load_bids(db, game_id) == ("blind-6", None)
