"""The HTML forms that change a game in play."""

import html
import re
from contextlib import closing

import pytest

from scorepad.spades.game import Adjustment
from scorepad.storage import database, games, nights, preferences, series
from tests.helpers.factories import get_page_text, make_game
from tests.helpers.forms import Form

HAND = ([[3, 3], [4, 2]], [[4, 4], [3, 2]])


@pytest.fixture
def game_id(db):
    return games.add_game(db, make_game(HAND, HAND)).id


@pytest.fixture
def open_form(admin_client, game_id):
    return lambda page: Form(admin_client, f"/games/{game_id}/{page}")


@pytest.fixture
def load_record(db, game_id):
    return lambda: games.load_game(db, game_id)


def get_totals(record):
    return [standing.score for standing in record.sheet.standings]


def test_a_wrong_bid_is_corrected_in_place_and_a_repeated_submit_is_harmless(
    open_form, load_record
):
    correction = open_form("hands/1")
    assert all(correction.submit({"seats-1-bids": "3"}).is_accepted for _ in range(2))
    assert get_totals(load_record()) == [124, -10]


def test_a_hand_can_be_entered_with_no_javascript_and_its_last_count_fills_in(
    open_form, load_record
):
    assert (
        open_form("hands/3")
        .submit({"sides-0-bids": 6, "sides-1-bids": 5, "sides-0-tricks": 6})
        .is_accepted
    )
    assert load_record().game.hands[2].tricks == (6, 7)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seats-0-tricks": "5"}, "add up to 14, not 13"),
        ({"sides-0-tricks": "7"}, "for each player or together, not both"),
        ({"seats-0-bids": ""}, "not all its bids"),
    ],
)
def test_an_impossible_correction_is_explained_and_kept_in_the_form(
    open_form, load_record, fields, message
):
    before, returned_form = load_record(), open_form("hands/1").submit(fields)
    assert message in get_page_text(returned_form.response)
    assert returned_form.values.items() >= fields.items()
    assert load_record() == before


def test_a_conflicting_correction_shows_both_values_and_can_be_resubmitted(open_form, load_record):
    first, second = open_form("hands/1"), open_form("hands/1")
    first.submit({"seats-0-bids": "4"})
    returned_form = second.submit({"seats-0-bids": "5"})
    assert "On the sheet Yours Hand 1, Ana bid 4 5" in get_page_text(returned_form.response)
    assert load_record().game.hands[0].bids[0] == (4, 3)
    assert returned_form.submit().is_accepted
    assert load_record().game.hands[0].bids[0] == (5, 3)


def test_changing_the_dealer_of_hand_two_leaves_hand_one(open_form, load_record):
    open_form("hands/2").submit(dealer=2)
    assert [line.dealer for line in load_record().sheet.lines] == [3, 2]


def test_changing_a_rule_first_shows_the_new_totals_and_asks(open_form, load_record):
    confirmation = open_form("rules").submit(set_penalty="zero")
    assert "Ben & Dee −120 0 bags 0 0 bags" in get_page_text(confirmation.response)
    assert get_totals(load_record()) == [124, -120]
    assert not confirmation.submit(set_penalty="short").is_accepted
    assert confirmation.submit().is_accepted
    assert get_totals(load_record()) == [124, 0]


def test_a_higher_target_lets_a_finished_game_play_on(admin_client, db):
    game_id = games.add_game(db, make_game(HAND, HAND, rules={"target": 100})).id
    Form(admin_client, f"/games/{game_id}/rules").submit(target="200").submit()
    assert games.load_game(db, game_id).sheet.ending is None


def test_a_penalty_is_added_once_shown_in_the_sheet_and_can_be_removed(
    admin_client, game_id, open_form, load_record
):
    assert open_form("hands/2/penalty").submit(side=0, amount=30).is_accepted
    assert (
        "that penalty already"
        in open_form("hands/2/penalty").submit(side=0, amount=30).response.text
    )
    assert load_record().game.hands[1].adjustments == (Adjustment(0, points=-30, note="renege"),)
    assert "Ana & Cy lost 30 points (renege)" in get_page_text(
        admin_client.get(f"/games/{game_id}/story")
    )
    open_form("hands/2").submit({"seats-0-bids": "4"})
    assert get_totals(load_record())[0] == 103
    open_form("hands/2").submit(remove_penalties="y")
    assert get_totals(load_record())[0] == 133


def test_a_player_takes_over_a_seat(open_form, load_record):
    assert (
        "Two players are named"
        in open_form("hands/3/takeover").submit(seat=0, player="Ben").response.text
    )
    assert open_form("hands/3/takeover").submit(seat=0, player="Eli").is_accepted
    assert [line.players[0] for line in load_record().sheet.lines] == ["Ana", "Ana", "Eli"]
    assert "Rename Eli" in open_form("players").response.text
    assert open_form("hands/3/takeover?seat=0").submit(player="Elia").is_accepted
    assert load_record().sheet.upcoming.players[0] == "Elia"


def test_names_can_be_fixed_at_any_time_and_stay_text(
    admin_client, game_id, open_form, load_record
):
    assert open_form("players").submit({"players-0": "</script><b>Ann"}).is_accepted
    assert load_record().game.players[0] == "</script><b>Ann"
    assert "<b>Ann" not in admin_client.get(f"/games/{game_id}").text


def test_pressing_swap_twice_swaps_once(admin_client, game_id, load_record):
    fields = {"version": load_record().version}
    for _ in range(2):
        admin_client.submit(f"/games/{game_id}/swap/0/2", fields)
    assert load_record().game.players == ("Cy", "Ben", "Ana", "Dee")


def test_a_blind_nil_is_shown_as_one(admin_client, db):
    game_id = games.add_game(db, make_game(([["blind-nil", 4], 8], [[0, 5], 8]))).id
    assert "bid blind nil + 4" in get_page_text(admin_client.get(f"/games/{game_id}/story"))


ENTRY = [{"id": "e", "changes": [{"cell": "3/bids/0/0", "seen": None, "value": 3}]}]
JSON_HEADERS = {"Accept": "application/json"}


def test_a_locked_database_is_a_clear_error_and_a_retry_succeeds(
    app, api_client, game_id, db, monkeypatch
):
    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0.01)
    with database.transaction(db):
        response = api_client.post(f"/games/{game_id}/entries", json=ENTRY, headers=JSON_HEADERS)
    assert (response.status_code, "locked" in response.json["error"]) == (503, True)
    assert api_client.post(f"/games/{game_id}/entries", json=ENTRY).json["taken"] == 1


def test_a_full_disk_is_a_clear_error_and_changes_nothing(app, api_client, game_id, load_record):
    api_client.get(f"/games/{game_id}")
    with closing(app.extensions["db"].db.execute("PRAGMA max_page_count = 1")):
        names = [{"players": ["A" * 40, "B" * 40]}, {"players": ["C" * 40, "D" * 40]}]
        body = {"sides": names, "hands": [{"bids": [6, 6], "tricks": [7, 6]}] * 400}
        response = api_client.post("/api/games", json=body)
    assert (response.status_code, "disk is full" in response.json["error"]) == (503, True)
    assert api_client.get(f"/api/games/{game_id}").json["result"]["sides"][0]["score"] == 124


def test_a_substitute_is_named_in_the_heading_and_in_later_penalties(admin_client, db):
    details = {
        "takeovers": [{"seat": 3, "player": "Eli"}],
        "adjustments": [{"side": 1, "points": -5}],
    }
    game_id = games.add_game(db, make_game({"bids": HAND[0], "tricks": HAND[1], **details})).id
    for page in ("story", "hands/1", "hands/1/penalty"):
        text = get_page_text(admin_client.get(f"/games/{game_id}/{page}"))
        assert "Ben & Eli lost 5 points" in text
        assert "Ben & Dee" not in text


@pytest.mark.parametrize(
    ("rules", "expected_summary"),
    [
        ({"target": 300}, "Standard rules, to 300"),
        ({"bag_limit": 5, "bag_penalty": 50}, "Short game, to 500"),
        ({"bag_limit": 5}, "To 500 · Bag limit: 5"),
    ],
)
def test_the_target_is_shown_with_any_rules(admin_client, db, rules, expected_summary):
    assert expected_summary in get_page_text(
        admin_client.get(f"/games/{games.add_game(db, make_game(rules=rules)).id}")
    )


def test_the_menu_links_to_the_previous_game_only_for_clients_with_access(
    app, admin_client, db, game_id
):
    rematch = nights.start_next_game(db, game_id)
    guest = app.test_client()
    guest.get(f"/games/{rematch}?key={series.list_game_keys(db, rematch)[0].score}")
    assert game_id in admin_client.get(f"/games/{rematch}/menu").text
    menu = guest.get(f"/games/{rematch}/menu")
    assert (menu.status_code, game_id in menu.text) == (200, False)


def press_change_button(client, path, label):
    """Submit the first form on the page `path` whose button contains `label`."""
    form_html = next(
        text
        for text in client.get(path).text.split("<form")[1:]
        if label in text.split("</form>")[0] and 'name="changes"' in text
    )
    action = re.search(r'action="(.*?)"', form_html)[1]
    changes = re.search(r"""name="changes" value='(.*?)'""", form_html)[1]
    client.submit(action, {"changes": html.unescape(changes)})


def test_a_renege_can_be_a_set(open_form, load_record):
    assert open_form("hands/2/penalty").submit(side=0, kind="set", amount=50).is_accepted
    assert load_record().game.hands[1].adjustments == (Adjustment(0, note="renege", set=True),)
    assert get_totals(load_record()) == [2, -120]


def test_a_points_only_hand_is_corrected_by_its_points(admin_client, db):
    game_id = games.add_game(db, make_game({"points": [61, -40]})).id
    form = Form(admin_client, f"/games/{game_id}/hands/1")
    assert not form.submit({"points-1": ""}).is_accepted
    assert form.submit({"points-1": "-50"}).is_accepted
    assert get_totals(games.load_game(db, game_id)) == [61, -50]


@pytest.fixture
def unbid_game_id(db):
    """A game whose first hand bid itself, 7 tricks to 6."""
    game = make_game({"tricks": [[4, 3], 6]}, HAND, rules={"first_hand_bids_itself": True})
    return games.add_game(db, game).id


def test_turning_off_first_hand_bids_itself_asks_for_its_bids(admin_client, db, unbid_game_id):
    form = Form(admin_client, f"/games/{unbid_game_id}/rules")
    confirmation = form.submit(first_hand_bids_itself="False")
    assert (confirmation.values["first_bids-0"], confirmation.values["first_bids-1"]) == ("7", "6")
    assert games.load_game(db, unbid_game_id).game.rules.first_hand_bids_itself
    assert confirmation.submit({"first_bids-0": "5"}).submit().is_accepted
    record = games.load_game(db, unbid_game_id)
    assert (record.game.hands[0].bids, get_totals(record)) == ((5, 6), [114, 0])


@pytest.mark.parametrize(
    ("label", "expected_totals"), [("count the next", [62, -60]), ("bid itself", [80, 50])]
)
def test_removing_a_first_hand_that_bid_itself_asks_about_the_next(
    admin_client, db, unbid_game_id, label, expected_totals
):
    press_change_button(admin_client, f"/games/{unbid_game_id}/hands/1", label)
    assert get_totals(games.load_game(db, unbid_game_id)) == expected_totals


def test_a_correction_is_restored_after_a_seat_swap(admin_client, game_id, open_form, load_record):
    open_form("hands/1").submit({"seats-0-bids": "5"})
    admin_client.submit(f"/games/{game_id}/swap/0/2")
    path = f"/games/{game_id}/corrections"
    assert "Hand 1, Ana bid 3 5" in get_page_text(admin_client.get(path))
    press_change_button(admin_client, path, "Change it back")
    assert get_totals(load_record()) == [124, -120]


def test_the_menu_ends_and_resumes_a_game(admin_client, game_id, load_record):
    press_change_button(admin_client, f"/games/{game_id}/menu", "The leader wins")
    assert load_record().sheet.winner == 0
    press_change_button(admin_client, f"/games/{game_id}/menu", "Resume this game")
    assert load_record().sheet.ending is None


def test_a_wrong_dealer_is_changed_for_the_upcoming_hand(admin_client, game_id, load_record):
    press_change_button(admin_client, f"/games/{game_id}/players", ">Cy</button>")
    sheet = load_record().sheet
    assert [line.dealer for line in (*sheet.scored_lines, sheet.upcoming)] == [3, 0, 2]


def test_a_guest_cannot_change_the_word_for_a_trick(anonymous_client, db, game_id):
    anonymous_client.get(f"/games/{game_id}?key={series.list_game_keys(db, game_id)[0].score}")
    assert Form(anonymous_client, f"/games/{game_id}/rules").submit(trick_word="book").is_accepted
    assert preferences.get_trick_word(db) == "trick"
