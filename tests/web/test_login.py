"""The login form, the session's lifetime and the rotation of the house key."""

import re
import time

import pytest

from scorepad.storage import games, keys, series
from tests.helpers.factories import HOUSE_KEY, make_game
from tests.helpers.forms import Form

SECONDS_PER_DAY = 24 * 60 * 60


@pytest.fixture
def game_id(db):
    return games.add_game(db, make_game()).id


def log_in(client, text, path="/"):
    return client.get(path, query_string={"key": text}, follow_redirects=True)


def shift_clock(monkeypatch, seconds):
    get_time = time.time
    monkeypatch.setattr(time, "time", lambda: get_time() + seconds)


@pytest.mark.parametrize(("kind", "invite_status"), [("score", 200), ("watch", 403)])
@pytest.mark.parametrize(
    "template",
    ["{key}", " {typed}\n", "key={key}", "{link}", "Join us: {link}.", "<{link}&from=chat#top>"],
)
def test_a_game_key_or_link_opens_only_that_game(
    anonymous_client, db, game_id, kind, invite_status, template
):
    other_id = games.add_game(db, make_game()).id
    key = getattr(series.list_game_keys(db, game_id)[0], kind)
    link = f"http://table.test:8013/games/{game_id}?key={key}"
    text = template.format(key=key, typed=key.upper().replace("-", " "), link=link)
    response = log_in(anonymous_client, text)
    assert (response.status_code, response.request.path) == (200, f"/games/{game_id}")
    assert anonymous_client.get(f"/games/{game_id}/invite").status_code == invite_status
    assert [anonymous_client.get(path).status_code for path in ("/", f"/games/{other_id}")] == [
        401,
        401,
    ]


def test_a_game_key_works_on_the_login_page_of_another_game(anonymous_client, db, game_id):
    other_id, key = games.add_game(db, make_game()).id, series.list_game_keys(db, game_id)[0].score
    assert log_in(anonymous_client, key, f"/games/{other_id}").request.path == f"/games/{game_id}"
    assert log_in(anonymous_client, key, f"/api/games/{other_id}").status_code == 401


@pytest.mark.parametrize("text", [f"http://table.test/?key={HOUSE_KEY}", f"{HOUSE_KEY}\n"])
def test_a_pasted_house_link_opens_the_home_page(anonymous_client, text):
    assert log_in(anonymous_client, text).status_code == 200


def test_a_configured_key_may_look_like_a_link(app, anonymous_client):
    app.config["HOUSE_KEY"] = "key=correct horse"
    assert log_in(anonymous_client, "key=correct horse").status_code == 200


def test_a_replaced_or_missing_key_is_rejected(anonymous_client, db, game_id):
    old_key = series.list_game_keys(db, game_id)[0].score
    series.replace_keys(db, game_id)
    for text in (old_key, "", "?key=", f"http://table.test/games/{game_id}"):
        assert log_in(anonymous_client, text).status_code == 401


@pytest.mark.parametrize("path", ["/games", "/games/{}/rematch", "/games/{}/delete", "/house"])
def test_the_login_form_works_after_an_unauthorized_post(anonymous_client, game_id, path):
    path = path.format(game_id)
    page = anonymous_client.submit(path)
    action = re.search(r'<form[^>]* action="([^"]*)"', page.text)
    assert page.status_code == 401
    assert log_in(anonymous_client, HOUSE_KEY, action[1] if action else path).status_code == 200


@pytest.mark.parametrize("seconds", [-60, -400 * SECONDS_PER_DAY, 364 * SECONDS_PER_DAY])
def test_a_session_survives_a_clock_change(admin_client, monkeypatch, seconds):
    form = Form(admin_client, "/games", admin_client.get("/"))
    shift_clock(monkeypatch, seconds)
    admin_client.get("/practice/new")
    assert form.submit().is_accepted


def test_a_session_expires_after_a_year(admin_client, monkeypatch):
    shift_clock(monkeypatch, 366 * SECONDS_PER_DAY)
    assert admin_client.get("/").status_code == 401


def test_only_the_rotating_session_stays_in_even_if_the_response_is_lost(app, data_directory):
    app.config["HOUSE_KEY"] = None
    old_key, host, other = keys.get_house_key(data_directory), app.test_client(), app.test_client()
    form = Form(host, "/house", log_in(host, old_key, "/house"))
    log_in(other, old_key, "/house")
    cookie = host.get_cookie(app.config["SESSION_COOKIE_NAME"])
    assert form.submit().is_accepted
    host.set_cookie(cookie.key, cookie.value)

    assert keys.get_house_key(data_directory) != old_key
    statuses = [host.get(path).status_code for path in ("/", "/house", "/")]
    assert (statuses, other.get("/").status_code) == ([200, 200, 200], 401)
    assert log_in(other, keys.get_house_key(data_directory)).status_code == 200
