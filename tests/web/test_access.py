"""Authorization of every route for every role."""

import logging
import re

import pytest

from scorepad.storage import games, keys, nights, series
from scorepad.web import event_keys
from scorepad.web.app import create_app
from tests.helpers.events import create_tournament, load_event
from tests.helpers.factories import HOUSE_KEY, CsrfClient, make_game

# The route groups that each link opens, besides "none". URLs name a tournament's first game.
ROUTE_GROUPS_BY_LINK = {
    "none": "",
    "plain game": "",
    "another tournament": "",
    "group": "history watcher",
    "tv": "watcher",
    "watch": "watcher",
    "score": "watcher scorer",
    "team": "watcher scorer",
    "table": "watcher scorer table",
    "another game": "watcher",
    "another team": "watcher",
    "another table": "watcher",
    "house": "history watcher scorer table house",
}

# The group of each route. A route that is not listed here fails the tests.
ROUTES = {
    "none": """
        GET /static/<filename> · GET /manifest.json · GET /worker.js
        GET /evaluate · POST /api/advice · POST /api/recognize
        GET /learn · GET,POST /learn/drill · GET,POST /practice · GET,POST /practice/new
        GET /learn/rules · GET /practice/rules · GET /practice/hands/<hand_number>
    """,
    "history": """
        GET /history · GET /events · GET /players · GET /players/<player_id>
    """,
    "table": "GET /events/<event_id>/tables/<table>",
    "watcher": """
        GET /events/<event_id> · GET /events/<event_id>/tv · GET /api/events/<event_id>
        GET /events/<event_id>/recap · GET /events/<event_id>/card.svg
        GET,POST /tables/<game_id> · GET /tables/<game_id>/hands/<hand_number>
        GET /api/tables/<game_id> · POST /api/tables/<game_id>/moves
        GET /games/<game_id>/rules-card
        GET /games/<game_id> · GET /games/<game_id>/large · GET /games/<game_id>/sheet
        GET /games/<game_id>/state · GET /games/<game_id>/menu · GET /api/games/<game_id>
        GET /games/<game_id>/score-table/<table_hash>
        GET /games/<game_id>/story · GET /games/<game_id>/card.svg
        GET /games/<game_id>/game.json
    """,
    "scorer": """
        POST /games/<game_id>/lineup · GET,POST /games/<game_id>/roster · POST /games/<game_id>/team
        POST /games/<game_id>/entries · POST /games/<game_id>/changes
        POST /games/<game_id>/rematch · POST /games/<game_id>/advised-bid
        POST /games/<game_id>/kept-hand
        GET /games/<game_id>/invite · GET /games/<game_id>/corrections
        GET,POST /games/<game_id>/players · GET,POST /games/<game_id>/rules
        POST /games/<game_id>/swap/<first_seat>/<second_seat>
        GET,POST /games/<game_id>/hands/<hand_id>
        GET,POST /games/<game_id>/hands/<hand_id>/penalty
        GET,POST /games/<game_id>/hands/<hand_id>/takeover
        POST /api/games/<game_id>/hands · PUT /api/games/<game_id>/hands/<number>
    """,
    "house": """
        GET,POST /events/new · POST /api/events · POST /api/events/<event_id>/games
        GET,POST /events/<event_id>/results/<game_id> · POST /events/<event_id>/disputes/<game_id>
        GET,POST /events/<event_id>/teams · GET,POST /events/<event_id>/links
        POST /events/<event_id>/clock · POST /events/<event_id>/end · GET,POST /group
        GET / · GET,POST /new · POST /games · POST /api/games
        GET,POST /tables/new · POST /api/tables
        GET,POST /house · POST /games/<game_id>/invite
        GET /history/deleted · GET,POST /games/<game_id>/erase
        POST /games/<game_id>/delete · POST /games/<game_id>/restore
        POST /players/<player_id>/merges/<merge_id>/undo
        POST /players/<player_id> · GET /export · GET /export.<file_format>
        GET,POST /import · GET,POST /import/<upload_id> · GET /import/<upload_id>/progress
    """,
}
GROUP_BY_ROUTE = {
    (method, rule): group
    for group, routes in ROUTES.items()
    for methods, rule in re.findall(r"([A-Z,]+) (/\S*)", routes)
    for method in methods.split(",")
}


@pytest.fixture
def game(db):
    return games.add_game(db, make_game(([6, 6], [7, 6]))).id


def make_invited_client(app, db, game, kind):
    client = app.test_client()
    client.get(f"/games/{game}?key={getattr(series.list_game_keys(db, game)[0], kind)}")
    return client


def iter_routes(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            name = re.sub(r"<[^>]*:", "<", re.sub(r"^/static/\w+", "/static", rule.rule))
            yield method, name, rule


def build_url(rule, game_id, event_id="missing"):
    ids = {"game_id": game_id, "event_id": event_id}
    values = dict.fromkeys(rule.arguments, 1) | ids | {"file_format": "json"}
    return rule.build(values, append_unknown=False)[1]


def test_every_route_is_known(app):
    assert {(method, name) for method, name, _ in iter_routes(app)} == set(GROUP_BY_ROUTE)


@pytest.mark.parametrize("link", ROUTE_GROUPS_BY_LINK)
def test_each_link_opens_exactly_its_routes(app, db, data_directory, game, link):
    event_id, other_event_id = (create_tournament(db, "knockout", 4, coach=True) for _ in range(2))
    match, other_match = load_event(db, event_id).matches
    with app.app_context():
        key = {
            "none": "no-such-key",
            "plain game": series.list_game_keys(db, game)[0].score,
            "another tournament": event_keys.get_table_key(other_event_id, 1),
            "group": keys.replace_group_key(data_directory),
            "tv": event_keys.get_watch_key(event_id),
            "watch": series.list_game_keys(db, other_match.game)[0].watch,
            "score": series.list_game_keys(db, match.game)[0].score,
            "team": event_keys.get_team_key(event_id, match.entrants[0]),
            "table": event_keys.get_table_key(event_id, 1),
            "another game": series.list_game_keys(db, other_match.game)[0].score,
            "another team": event_keys.get_team_key(event_id, other_match.entrants[0]),
            "another table": event_keys.get_table_key(event_id, 2),
            "house": HOUSE_KEY,
        }[link]
    client, groups = app.test_client(), ["none", *ROUTE_GROUPS_BY_LINK[link].split()]
    opened, dump = set(), list(db.conn.iterdump())
    for method, name, rule in iter_routes(app):
        url, headers = build_url(rule, match.game, event_id), {"Authorization": f"Bearer {key}"}
        response = client.open(url, method=method, headers=headers)
        assert response.status_code < 500
        is_sent_to_history = (name, response.location) == ("/", "/history")
        if response.status_code not in (401, 403) and not is_sent_to_history:
            opened.add((method, name))
    assert opened == {route for route, group in GROUP_BY_ROUTE.items() if group in groups}
    assert "scorer" in groups or list(db.conn.iterdump()) == dump


def test_tournament_game_key_keeps_score_of_no_later_game(app, db):
    first, second = load_event(db, create_tournament(db, "knockout", 4)).matches
    guest = make_invited_client(app, db, first.game, "score")
    assert guest.get(f"/games/{second.game}/corrections").status_code == 403


@pytest.mark.parametrize("path", ["/group", "/events/{}/links"])
def test_replacing_a_shared_link_revokes_it(app, admin_client, db, path):
    event_id = create_tournament(db, "knockout", 4)
    path, client = path.format(event_id), app.test_client()
    for url in re.findall(r">http://localhost(\S+key=[\w-]+)<", admin_client.get(path).text):
        client.get(url)
    assert client.get(f"/events/{event_id}").status_code == 200
    admin_client.submit(path)
    assert client.get(f"/events/{event_id}").status_code == 401


def test_group_link_shows_no_control_and_no_deleted_game(
    anonymous_client, db, data_directory, game
):
    deleted_id = games.add_game(
        db, make_game(sides=[{"players": ["Secret"]}, {"players": [None]}])
    ).id
    games.set_deleted(db, deleted_id, True)
    anonymous_client.get(f"/history?key={keys.replace_group_key(data_directory)}")
    for path in (
        f"/history?deleted={deleted_id}",
        "/players",
        "/players/1",
        f"/games/{game}/story",
    ):
        response = anonymous_client.get(path)
        assert response.status_code == 200
        assert not re.search('method="post"|Secret|key=', response.text)
    assert anonymous_client.get(f"/games/{deleted_id}/story").status_code == 404


def test_cookie_without_csrf_token_is_rejected(app, admin_client, game):
    unprotected = [
        name
        for method, name, rule in iter_routes(app)
        if method != "GET" and GROUP_BY_ROUTE[method, name] != "none"
        if "invalid-csrf-token" not in admin_client.open(build_url(rule, game), method=method).text
    ]
    assert unprotected == []


def test_bearer_key_opens_pages_without_csrf_token(api_client):
    assert api_client.get("/").status_code == 200
    assert api_client.post("/games").status_code == 303


def test_login_sets_a_persistent_cookie_without_the_key(anonymous_client):
    response = anonymous_client.get(f"/?key={HOUSE_KEY}")
    cookie = response.headers["Set-Cookie"]
    assert response.location == "/"
    assert all(part in cookie for part in ("Expires=", "HttpOnly", "SameSite=Lax"))
    with anonymous_client.session_transaction() as session:
        assert keys.normalize_key(HOUSE_KEY) not in str(dict(session))


def test_game_key_opens_rematches_but_not_earlier_games(app, db, game):
    rematch = nights.start_next_game(db, game)
    assert make_invited_client(app, db, game, "watch").get(f"/games/{rematch}").status_code == 200
    assert make_invited_client(app, db, rematch, "score").get(f"/games/{game}").status_code == 401


def test_replacing_game_links_revokes_the_old_keys(app, db, admin_client, game):
    rematch, guest = nights.start_next_game(db, game), make_invited_client(app, db, game, "score")
    admin_client.submit(f"/games/{rematch}/invite")
    assert guest.get(f"/games/{rematch}").status_code == 401
    assert (
        make_invited_client(app, db, rematch, "score").get(f"/games/{rematch}").status_code == 200
    )


def test_replacing_the_house_key_revokes_other_sessions(data_directory):
    app = create_app(data_directory)
    app.test_client_class = CsrfClient
    mine, other = app.test_client(), app.test_client()
    for phone in (mine, other):
        phone.get(f"/?key={keys.get_house_key(data_directory)}")
    mine.submit("/house")
    assert (mine.get("/").status_code, other.get("/").status_code) == (200, 401)


def test_game_keys_do_not_evict_the_house_key(db, admin_client):
    for _ in range(45):
        game = games.add_game(db, make_game()).id
        admin_client.get(f"/games/{game}?key={series.list_game_keys(db, game)[0].watch}")
    assert admin_client.get("/").status_code == 200


def test_a_guest_sees_no_name_from_another_game(app, db, game):
    games.add_game(db, make_game(sides=[{"players": ["Secret"]}, {"players": [None]}]))
    assert (
        "Secret"
        not in make_invited_client(app, db, game, "score").get(f"/games/{game}/players").text
    )


def test_a_watcher_is_given_no_link_that_keeps_score(app, db, game):
    watcher, score_key = (
        make_invited_client(app, db, game, "watch"),
        series.list_game_keys(db, game)[0].score,
    )
    pages = [watcher.get(f"/games/{game}{page}").text for page in ("", "/menu", "/state")]
    assert score_key not in "".join(pages)


def test_an_invitation_made_on_localhost_holds_a_lan_address(app, admin_client, game):
    assert "Only this computer" in admin_client.get(f"/games/{game}/invite").text
    app.config["REACHABLE_URL"] = "http://192.168.1.20:8013"
    assert (
        f"http://192.168.1.20:8013/games/{game}?key="
        in admin_client.get(f"/games/{game}/invite").text
    )


def test_the_request_log_holds_no_key_and_no_cards(app, caplog):
    with caplog.at_level(logging.INFO):
        logging.getLogger("werkzeug").info(
            '"%s" %s', f"GET /evaluate?hand=AK94&key={HOUSE_KEY}", 200
        )
    assert caplog.messages == ['"GET /evaluate" 200']


def test_no_page_may_load_or_run_anything_from_elsewhere(anonymous_client):
    policy = anonymous_client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy
