from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings

from scorepad.spades.game import Standing
from scorepad.spades.rules import PRESETS, Rules
from scorepad.storage import games, preferences, presets
from tests.helpers.factories import get_page_text, make_game
from tests.helpers.forms import Form
from tests.spades.strategies import tables

NAMES = {"players-0": "Ana", "players-1": " Ben ", "players-2": "Cy"}


def open_quick_start(admin_client):
    return Form(admin_client, "/games", admin_client.get("/"))


def test_names_target_dealer_and_scores_from_paper(admin_client, db):
    fields = NAMES | {"teams-0": "Aces", "scores-1": "-120", "bags-1": "3"}
    assert (
        Form(admin_client, "/new")
        .submit(fields, first_dealer=1, target="other", target_number=250)
        .is_accepted
    )
    game = games.load_latest_game(db).game
    assert game.players == ("Ana", "Ben", "Cy", None)
    assert (game.get_side_name(0), game.sides[1].start) == ("Aces", Standing(-120, 3))
    assert (game.first_dealer, game.rules) == (1, Rules(target=250))


def test_hidden_seats_are_ignored(admin_client, db):
    Form(admin_client, "/new").submit(NAMES | {"players-3": "Dee", "teams-0": "Aces"}, shape="3")
    game = games.load_latest_game(db).game
    assert [game.get_side_name(side) for side in range(3)] == ["Ana", "Ben", "Cy"]
    assert game.first_dealer == 2


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"players-3": "ana"}, "Two players are named ana"),
        ({"target": "other"}, "Give a number for “Play to”"),
        ({"target": "other", "target_number": "lots"}, "whole number"),
        ({"bags-0": "10"}, "0 to 9 bags"),
        ({"bidding": "mirror", "least_bid": "4"}, "there can be no board"),
    ],
)
def test_invalid_input_is_reported_and_kept_in_the_form(admin_client, db, fields, message):
    form = Form(admin_client, "/new").submit(NAMES | fields)
    assert message in get_page_text(form.response)
    assert form.values.items() >= (NAMES | fields).items()
    assert games.load_latest_game(db) is None


def test_a_repeated_submit_starts_one_game(admin_client, db):
    form = open_quick_start(admin_client)
    first = form.submit().response.location
    games.add_game(db, make_game())
    assert form.submit().response.location == first
    assert len(games.list_newest_games(db, 5)) == 2


def test_back_and_new_game_never_replace_a_game_in_play(admin_client, api_client, db):
    form = open_quick_start(admin_client)
    first = form.submit().response.location
    api_client.post(f"/api{first}/hands", json={"number": 1, "bids": [6, 6]})
    assert form.submit(submission_id="renewed by Back").response.location != first
    assert first in admin_client.get("/").text


def test_the_last_rules_and_players_are_offered(admin_client, db):
    last = games.add_game(db, make_game(rules={"target": 300})).game
    assert "Dee" in get_page_text(admin_client.get("/new"))
    open_quick_start(admin_client).submit(same_players="")
    rematch = games.load_latest_game(db).game
    assert (rematch.sides, rematch.rules, rematch.first_dealer) == (last.sides, last.rules, 0)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_fills_in_the_rules_and_keeps_the_names(admin_client, db, name):
    assert Form(admin_client, "/new").submit(NAMES, use_preset=name).submit().is_accepted
    game = games.load_latest_game(db).game
    assert (game.rules, game.players[0]) == (PRESETS[name], "Ana")


def test_changing_a_saved_preset_touches_no_game(admin_client, db):
    form = Form(admin_client, "/new").submit(bag_limit="5", preset_name="Ours", save_preset="")
    form.submit()
    form.submit(bag_limit="None", preset_name="ours", save_preset="")
    assert presets.load_presets(db) == {"ours": Rules(bag_limit=None)}
    assert games.load_latest_game(db).game.rules == Rules(bag_limit=5)
    form.submit(forget_preset="ours")
    assert presets.load_presets(db) == {}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(tables())
def test_any_rules_round_trip_through_the_form(admin_client, db, table):
    games.add_game(db, table)
    assert Form(admin_client, "/new").submit().is_accepted
    assert games.load_latest_game(db).game.rules == table.rules


@pytest.mark.parametrize(("button", "starts_game"), [({"implicit_submit": ""}, False), ({}, True)])
def test_enter_or_start_saves_a_named_preset(admin_client, db, button, starts_game):
    form = Form(admin_client, "/new").submit(button, bag_limit="5", preset_name="Ours")
    assert presets.load_presets(db) == {"Ours": Rules(bag_limit=5)}
    assert form.is_accepted == starts_game == bool(games.load_latest_game(db))


def test_enter_without_a_preset_name_starts_the_game(admin_client):
    assert Form(admin_client, "/new").submit(NAMES, implicit_submit="").is_accepted


@pytest.mark.parametrize(
    ("fields", "preset_names", "expected_target"),
    [
        ({"target": "300"}, ["Standard"], 300),
        ({"target": "other", "target_number": "420"}, ["Standard", "Standard"], 420),
        ({"target": "300"}, ["Cookout"], 350),
        ({}, ["Cookout", "Standard"], 500),
    ],
)
def test_only_a_preset_with_its_own_target_replaces_the_chosen_one(
    admin_client, db, fields, preset_names, expected_target
):
    form = Form(admin_client, "/new")
    form.values |= fields
    for name in preset_names:
        form = form.submit(use_preset=name)
    assert f'aria-pressed="true">{name}<' in form.response.text
    assert form.submit().is_accepted
    assert games.load_latest_game(db).game.rules == replace(PRESETS[name], target=expected_target)


def test_the_word_for_a_trick_is_chosen_once(admin_client, db):
    Form(admin_client, "/new").submit(trick_word="book")
    assert "A failed nil’s books" in get_page_text(admin_client.get("/new"))
    assert Form(admin_client, "/new").submit().is_accepted
    assert preferences.get_trick_word(db) == "book"
