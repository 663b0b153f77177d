"""Events through their pages and their API."""

import re
from xml.etree import ElementTree

import pytest

from scorepad.storage import events, games, nights, tournaments
from scorepad.web import event_keys
from tests.helpers.events import (
    create_night,
    create_tournament,
    list_open_matches,
    load_event,
    win_game,
)
from tests.helpers.factories import get_page_text, make_game
from tests.helpers.forms import Form

TEAMS = [["Ana", "Cy"], ["Ben", "Dee"], ["Eli", "Fay"]]
WINNING_HAND = {"number": 1, "bids": [7, 7], "tricks": [7, 6]}


def open_table(app, event_id, table):
    """Return a new phone that has scanned the code of `table`."""
    with app.app_context():
        key = event_keys.get_table_key(event_id, table)
    client = app.test_client()
    client.get(f"/events/{event_id}/tables/{table}?key={key}")
    return client


def get_next_game_id(client, game_id):
    return (client.get(f"/games/{game_id}/state").json["gameState"]["nextGame"] or {}).get("id")


@pytest.mark.parametrize(
    ("event_format", "expected_wins"), [("round-robin", [2, 1, 0]), ("knockout", [1, 1, 0])]
)
def test_api_plays_a_tournament_to_its_end(api_client, event_format, expected_wins):
    body = {"format": event_format, "teams": TEAMS, "rules": {"target": 50}}
    created = api_client.post("/api/events", json=body)
    assert created.status_code == 201
    while not (event := api_client.get(created.location).json)["finished"]:
        assert (
            api_client.post(f"/api/games/{event['games'][-1]}/hands", json=WINNING_HAND).status_code
            == 201
        )
    assert len(event["games"]) == sum(expected_wins)
    standings = [(standing["players"], standing["wins"]) for standing in event["standings"]]
    assert standings == list(zip(TEAMS, expected_wins, strict=True))


def test_api_winners_stay(api_client):
    body = {"format": "winners-stay", "teams": TEAMS, "rules": {"target": 50}}
    event = api_client.post("/api/events", json=body).json
    api_client.post(f"/api/games/{event['games'][0]}/hands", json=WINNING_HAND)
    assert (
        api_client.post(
            f"/api/events/{event['id']}/games", json={"after": event["games"][0]}
        ).status_code
        == 201
    )
    event = api_client.get(f"/api/events/{event['id']}").json
    assert (len(event["games"]), event["waiting"], event["finished"]) == (2, TEAMS[1], False)
    assert (event["standings"][0]["players"], event["standings"][0]["wins"]) == (TEAMS[0], 1)
    assert [person["wins"] for person in event["people"]] == [1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("changes", "code", "field"),
    [
        ({"format": "swiss"}, "wrong-type", "format"),
        ({"teams": TEAMS[:1]}, "too-few", "teams"),
        ({"teams": [*TEAMS, ["Gus"]]}, "team-size", "teams"),
        ({"teams": [*TEAMS, ["Gus", "ana"]]}, "duplicate-name", "teams"),
        ({"teams": [*TEAMS, ["", " "]]}, "required", "teams"),
        ({"format": "winners-stay", "teams": TEAMS[:1]}, "too-few", "teams"),
        ({"format": "winners-stay", "teams": [*TEAMS, ["", " "]]}, "required", "teams"),
        ({"playoff": 2}, "out-of-range", "playoff"),
        ({"rules": {"target": 1}}, "out-of-range", "target"),
    ],
)
def test_api_rejects_an_invalid_event(api_client, db, changes, code, field):
    response = api_client.post("/api/events", json={"format": "knockout", "teams": TEAMS} | changes)
    assert (response.status_code, response.json["code"], response.json["field"]) == (
        400,
        code,
        field,
    )
    assert not games.list_newest_games(db, 1)


def test_one_form_starts_twelve_teams(admin_client, db):
    roster = "\r\n".join(f"{number}. A{number} & B{number}" for number in range(1, 13))
    form = Form(admin_client, "/events/new").submit(
        format="round-robin", roster=roster, playoff="4"
    )
    event_id = form.response.location.rpartition("/")[2]
    assert [match.table for match in list_open_matches(db, event_id)] == [1, 2, 3, 4, 5, 6]
    assert admin_client.get(f"/events/{event_id}/links").text.count("<svg viewBox") == 7


def test_form_keeps_its_input_and_shows_the_error_beside_the_roster(admin_client):
    form = Form(admin_client, "/events/new").submit(format="knockout", roster="Aces\nAna, Ben, Cy")
    assert re.search(r'Ana, Ben, Cy</textarea>.*id="roster-error"', form.response.text, re.DOTALL)


def test_night_is_picked_from_recent_players(admin_client, db):
    games.add_game(db, make_game())
    form = Form(admin_client, "/events/new").submit(
        recent=["Ana", "Ben", "Cy"], roster="cy\nEli, Fay"
    )
    _, night = nights.load_night(db, form.response.location.rpartition("/")[2])
    assert night.names == ("Ana", "Ben", "cy", "Eli", "Fay")


def test_team_phone_follows_its_team_through_a_bye(app, db):
    event_id = create_tournament(db, "round-robin", 3)
    (first,) = list_open_matches(db, event_id)
    phones = [open_table(app, event_id, 1) for _ in range(3)]
    for side in (0, 1):
        phones[side].submit(f"/games/{first.game}/team", {"side": side})
    win_game(db, first.game)
    (second,) = list_open_matches(db, event_id)
    version = win_game(db, second.game) and games.get_version(db, first.game)
    (third,) = list_open_matches(db, event_id)
    assert version >= games.get_version(db, third.game)
    assert [get_next_game_id(phone, first.game) for phone in phones] == [
        third.game,
        second.game,
        None,
    ]


def test_tournament_game_has_no_rematch_and_sets_no_default(admin_client, db):
    event_id = create_tournament(db, "knockout", 4, round_minutes=30)
    game_id = win_game(db, list_open_matches(db, event_id)[0].game).id
    assert admin_client.submit(f"/games/{game_id}/rematch").status_code == 400
    assert games.load_latest_game(db) is None
    home = admin_client.get("/").text
    assert (f"/events/{event_id}" in home, "A1" in home) == (True, False)


def test_organizer_enters_a_result_and_settles_a_dispute(admin_client, db):
    event_id = create_tournament(db, "knockout", 3)
    (match,) = list_open_matches(db, event_id)
    form = Form(admin_client, f"/events/{event_id}/results/{match.game}")
    assert 'id="second_score-error"' in form.submit(first_score="5", second_score="5").response.text
    assert form.submit(first_score="510", second_score="-20").is_accepted
    admin_client.submit(form.path, {"side": 1})
    assert "A1 & B1 had won when the next round began" in get_page_text(
        admin_client.get(f"/events/{event_id}")
    )
    admin_client.submit(f"/events/{event_id}/disputes/{match.game}", {"accept": ""})
    assert [match.entrants for match in list_open_matches(db, event_id)] == [(0, 2)]


def test_live_page_answers_204_until_a_score_changes(admin_client, db):
    event_id = create_tournament(db, "round-robin", 4)
    path = f"/events/{event_id}/tv?have={events.get_state_token(db, event_id)}"
    assert admin_client.get(path).status_code == 204
    win_game(db, list_open_matches(db, event_id)[0].game)
    assert admin_client.get(path).status_code == 200


def test_recap_has_standings_and_highlights_as_text_and_picture(admin_client, db):
    game_id = win_game(db, create_night(db, ["<b>", "Cy", "Ben", "Dee", "Eli"], name="Friday")).id
    path = f"/events/{events.find_game_event(db, game_id).id}"
    text = get_page_text(admin_client.get(f"{path}/recap"))
    assert "♠ Friday: 1 game played 1. <b> 1–0 1. Cy 1–0 3. Ben 0–1" in text
    assert "Closest game: <b> & Cy beat Ben & Dee, 70 to −70. Biggest set: Ben & Dee" in text
    assert "<b>" in ElementTree.fromstring(admin_client.get(f"{path}/card.svg").text).itertext()


@pytest.mark.parametrize("event_format", ["winners-stay", "round-robin", "knockout"])
def test_pages_render_after_withdrawals_and_deletions(admin_client, db, event_format):
    if event_format == "winners-stay":
        event_id = events.find_game_event(db, create_night(db, "ABCDE")).id
    else:
        event_id = create_tournament(db, event_format, 5)
        for team in range(4):
            tournaments.set_team_active(db, event_id, team, False)
    for is_deleted in (False, True):
        for match in filter(lambda match: match.game, load_event(db, event_id).matches):
            assert admin_client.get(f"/games/{match.game}").status_code == 200
            if is_deleted:
                admin_client.submit(f"/games/{match.game}/delete")
        paths = [
            f"/events/{event_id}{page}"
            for page in ("", "?round=1", "/tv", "/recap", "/card.svg", "/links")
        ]
        for path in ("/", "/events", f"/api/events/{event_id}", *paths):
            assert admin_client.get(path).status_code == 200, path


def test_team_is_renamed_in_its_games_that_have_not_begun(admin_client, db):
    event_id = create_tournament(db, "knockout", 4)
    first_id, _ = (win_game(db, match.game).id for match in list_open_matches(db, event_id))
    path = f"/events/{event_id}/teams"
    rejected = admin_client.submit(path, {"rename": 0, "teams": "A0 & B1"}).text
    assert re.search(r'value="A0 &amp; B1".*id="teams-error".*value="0"', rejected, re.DOTALL)
    admin_client.submit(path, {"rename": 0, "teams": "Aces: A0 & Gus"})
    assert 'value="Aces: A0 &amp; Gus"' in admin_client.get(path).text
    game_ids = first_id, list_open_matches(db, event_id)[0].game
    assert [games.load_game(db, game_id).game.players[2] for game_id in game_ids] == ["B0", "Gus"]


def test_nothing_leads_to_a_deleted_game(admin_client, db):
    event_id = create_tournament(db, "knockout", 4)
    game_id, path = list_open_matches(db, event_id)[0].game, f"/events/{event_id}"
    admin_client.submit(f"/games/{game_id}/delete")
    page = admin_client.get(path).text
    assert (f"/games/{game_id}" in page, f"/results/{game_id}" in page) == (False, True)
    assert admin_client.get(f"{path}/tables/1").location == path
    for side in (0, ""):
        assert admin_client.submit(f"{path}/results/{game_id}", {"side": side}).location == path


def test_corrected_game_renders_after_a_result_from_paper(admin_client, db):
    event_id = create_tournament(db, "knockout", 2)
    game_id = win_game(db, win_game(db, list_open_matches(db, event_id)[0].game).id, side=1).id
    tournaments.enter_final_scores(db, event_id, game_id, (512, 388))
    for page in ("", "/story", "/corrections"):
        assert admin_client.get(f"/games/{game_id}{page}").status_code == 200


@pytest.mark.parametrize(
    ("event_format", "headline"), [("round-robin", "A0 & B0 won"), ("knockout", "No winner")]
)
def test_tournament_that_ends_early(admin_client, db, event_format, headline):
    event_id = create_tournament(db, event_format, 4)
    for match in list_open_matches(db, event_id):
        win_game(db, match.game)
    admin_client.submit(f"/events/{event_id}/end")
    assert f": {headline} 1. " in get_page_text(admin_client.get(f"/events/{event_id}/recap"))
