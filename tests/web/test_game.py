"""The scorepad's state, entries and score table over HTTP."""

import pytest

from scorepad.storage import entries, games, preferences
from scorepad.storage.cells import get_setup_cells
from tests.helpers.factories import make_game

JSON_HEADERS = {"Accept": "application/json"}
ENTRY = {"id": "bid", "changes": [{"cell": "1/bids/0/0", "seen": None, "value": 3}]}


@pytest.fixture
def record(db):
    return games.add_game(db, make_game())


@pytest.mark.parametrize("query", ["have=0", "static=00000000"])
def test_page_of_another_release_is_told_to_reload(api_client, record, query):
    response = api_client.get(f"/games/{record.id}/state?{query}", headers=JSON_HEADERS)
    assert (response.status_code, response.json["code"]) == (409, "outdated-page")


def test_response_lets_a_released_page_keep_its_rejected_entry(api_client, record):
    conflicting = {"id": "other", "changes": [{**ENTRY["changes"][0], "value": 4}]}
    body = api_client.post(f"/games/{record.id}/entries", json=[ENTRY, conflicting]).json
    assert (body["taken"], body["rejection"]["code"]) == (1, "value-changed")
    assert "state" not in body  # release 0.1.0 would read it, and cannot render it


def test_score_table_is_cached_under_a_url_that_changes_with_the_rules(api_client, db, record):
    def get_table_url():
        return api_client.get(f"/games/{record.id}/state").json["gameState"]["urls"]["scoreTable"]

    old_url = get_table_url()
    assert api_client.get(old_url).cache_control.immutable
    rules = get_setup_cells(record.game)["rules"]
    change = entries.Change("rules", rules, rules | {"nil_points": 50})
    entries.write_entry(db, record.id, entries.Entry("rules", (change,)))
    assert api_client.get(old_url).status_code == 404
    assert ["nil, made", 50, 0] in api_client.get(get_table_url()).json["items"]


def test_state_urls_are_under_the_base_path(api_client, record):
    response = api_client.get(f"/games/{record.id}/state", base_url="http://localhost/cards")
    urls = filter(None, response.json["gameState"]["urls"].values())
    assert {url.split("/")[1] for url in urls} == {"cards"}


def test_renege_uses_the_groups_word_but_keeps_the_note(api_client, db):
    preferences.set_trick_word(db, "book")
    renege = {"side": 0, "tricks": 2, "note": "last trick"}
    game = make_game({"bids": [6, 6], "tricks": [7, 6], "adjustments": [renege]})
    state = api_client.get(f"/games/{games.add_game(db, game).id}/state").json["gameState"]
    assert state["lastResult"]["scores"][0]["items"][-1][0] == "last trick, gave 2 books"
    assert "gave 2 books" in state["html"]["sheet"]


def test_penalty_of_an_unnamed_team_has_a_subject_pronoun(api_client, db):
    hand = {"bids": [6, 6], "tricks": [7, 6], "adjustments": [{"side": 1, "points": -50}]}
    game = make_game(hand, sides=[{"players": [None, None]}] * 2)
    state = api_client.get(f"/games/{games.add_game(db, game).id}/state").json["gameState"]
    assert "They lost 50 points" in state["html"]["sheet"]
