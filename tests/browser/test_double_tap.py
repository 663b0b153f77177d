"""Double taps on a slow network, where the browser cancels a request that the server processes."""

import time

import pytest
from flask import request
from playwright.sync_api import expect

from scorepad import paths
from scorepad.storage import games, keys, players
from tests.helpers.factories import HOUSE_KEY, make_game

LATENCY_SECONDS = 0.15
TAP_INTERVAL_MS = 80


@pytest.fixture
def post_paths(app):
    """Delay every response to a POST, and return the list of their paths."""
    paths = []

    @app.after_request
    def delay_response(response):
        if request.method == "POST":
            paths.append(request.path)
            time.sleep(LATENCY_SECONDS)
        return response

    return paths


def double_tap(page, name):
    page.get_by_role("button", name=name).evaluate(
        "(button, interval) => { setTimeout(() => button.click(), interval); button.click(); }",
        TAP_INTERVAL_MS,
    )


def test_replacing_the_house_key_keeps_the_host_in(app, post_paths, new_phone, data_directory):
    app.config["HOUSE_KEY"] = None
    old_key = keys.get_house_key(data_directory)
    page = new_phone(f"/house?key={old_key}")
    double_tap(page, "Replace the house key")
    expect(page.get_by_role("status")).to_contain_text("The house key is new")
    expect(page.locator(".link-url")).to_contain_text(keys.get_house_key(data_directory))
    assert keys.get_house_key(data_directory) != old_key
    assert post_paths == ["/house", "/house"]


def test_an_import_succeeds_once(post_paths, new_phone):
    page = new_phone(f"/import?key={HOUSE_KEY}")
    page.locator("[type=file]").set_input_files(paths.SEEDS_DIRECTORY / "sheet.csv")
    double_tap(page, "Preview")
    double_tap(page, "Import 2 games")
    expect(page.get_by_role("status")).to_have_text("Added 2 games.")


def test_a_merge_succeeds_once(post_paths, new_phone, db):
    for names in (["Ana", "Ben"], ["Anna", "Ben"]):
        games.add_game(db, make_game(sides=[{"players": [name]} for name in names]))
    page = new_phone(f"/players/{players.find_player(db, 'Anna').id}?key={HOUSE_KEY}")
    page.get_by_text("Rename or merge").click()
    page.get_by_label("Name").fill("Ana")
    page.keyboard.press("Enter")
    double_tap(page, "Merge them")
    expect(page.get_by_role("status")).to_contain_text("Anna is now Ana")


def test_a_form_reached_by_back_is_a_new_submission(new_phone, db):
    game_id = games.add_game(db, make_game()).id
    page = new_phone(f"/games/{game_id}/story?key={HOUSE_KEY}")
    page.reload()  # the cookie is now stable, so Back restores the page from the cache
    for _ in range(2):
        page.get_by_role("button", name="Delete this game").click()
        expect(page.get_by_role("button", name="Undo")).to_be_visible()
        assert games.list_newest_games(db, 1) == []
        games.set_deleted(db, game_id, False)
        page.go_back()
