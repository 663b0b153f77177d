"""Fuzz tests. Mutated input is either rejected with no change, or stored as valid data."""

import io
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorepad.serialization.game_file import parse_game, serialize_game
from scorepad.storage import games
from tests.helpers.factories import make_game
from tests.helpers.forms import Form

EDGE_CASE_TEXT = st.sampled_from(
    [
        *("", " ", "0", "-1", "7", "1.5", "²", "٣", "nan", "9" * 19, "9" * 400, "9" * 5000),
        *("nil", "blind-0", "other", "yes", "\x00", "\n", "🂡", "'", "<marquee>", "x" * 3000),
        *("0001-01-01", "null", "[]", "{}", '{"x": 1}', '{"1/bids/0": {}}', '{"rules": 1}'),
        '[{"cell": "sides"}]',
    ]
)
EDGE_CASE_NUMBERS = st.sampled_from([-1, 0, 3, 99, 2**63, 10**400, 1.5])
EDGE_CASE_JSON = st.recursive(
    st.none() | st.booleans() | EDGE_CASE_NUMBERS | EDGE_CASE_TEXT,
    lambda items: st.lists(items, max_size=3) | st.dictionaries(EDGE_CASE_TEXT, items, max_size=2),
    max_leaves=4,
)
HAND = {
    "bids": [[3, "nil"], 6],
    "tricks": [[5, 0], 8],
    "dealer": 1,
    "adjustments": [{"side": 0, "points": -30, "tricks": 1, "to": 1, "note": "renege"}],
    "takeovers": [{"seat": 0, "player": "Eli"}],
}
RULES = {"ten_bid": {}, "blind_bid": {}, "sets_lose": {}, "boston": 100, "floor": -200}
GAME = serialize_game(
    make_game(HAND, rules=RULES, started="2027-01-05T20:00:00Z", stopped="leader")
)
CELLS = {f"2/{field}": HAND[field] for field in ("dealer", "adjustments", "takeovers")}
CELLS |= {"2/bids/0/0": 3, "2/tricks/1": 4, "3/removed": True, "stopped": "leader"}
CHANGES = [{"cell": cell, "seen": None, "value": value} for cell, value in CELLS.items()]
CHANGES += [
    {"cell": "first_dealer", "seen": 3, "value": 0},
    {"cell": "coach", "seen": True, "value": False},
]
ADVICE_REQUEST = {
    "hand": "AK94.Q72.T5.K863",
    "earlier_bids": [3],
    "rules": GAME["rules"],
    "players": 4,
    "standing": [{"score": 240, "bags": 8}, {"score": 310, "bags": 2}],
}
EVENT = {"format": "knockout", "teams": [["A", "B"], ["C", "D"], ["E", "F"]], "rules": RULES}
TABLE = {"seats": ["human", "easy", "easy", "easy"], "rules": {"target": 100}, "turn_seconds": 20}

fuzz_settings = settings(
    suppress_health_check=list(HealthCheck), max_examples=settings().max_examples // 3
)


@pytest.fixture
def create_game_path(db):
    return lambda: f"/games/{games.add_game(db, make_game(HAND)).id}"


def mutate_json(data, value):
    """Return the JSON `value` with one node, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 5)) == 5:
        return data.draw(EDGE_CASE_JSON)
    mutated = value.copy()
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    mutated[key] = mutate_json(data, value[key])
    return mutated


def draw_field_values(data, html):
    names = sorted(set(re.findall(r'<(?:input|select|button|textarea)[^>]* name="([^"]+)"', html)))
    values = st.dictionaries(st.sampled_from(names), EDGE_CASE_TEXT, min_size=1, max_size=3)
    return data.draw(values)


def get_documents(db):
    return dict(db.execute("SELECT id, document FROM games").fetchall())


def assert_handled(response, db, previous_documents, *, may_write):
    """Assert no server error, no unescaped input, and only permitted, valid changes to games."""
    assert response.status_code < 500
    if response.is_json:
        assert response.status_code < 400 or response.json["code"]
    else:
        assert "<marquee>" not in response.text
    changed = get_documents(db).items() - previous_documents.items()
    assert may_write or not changed
    for game_id, document in changed:
        assert parse_game(json.loads(document)) == games.load_game(db, game_id).game


@pytest.mark.parametrize(
    "path",
    [
        *("/new", "/players/1", "/import", "/learn/drill", "/practice/new"),
        *("{game}/players", "{game}/rules", "{game}/hands/1", "{game}/hands/2/penalty"),
        "{game}/hands/2/takeover",
    ],
)
@fuzz_settings
@given(data=st.data())
def test_mutated_form(api_client, db, create_game_path, path, data):
    game_path = create_game_path()
    form, documents = Form(api_client, path.format(game=game_path)), get_documents(db)
    result = form.submit(draw_field_values(data, form.response.text))
    assert_handled(result.response, db, documents, may_write=result.is_accepted)
    assert api_client.get(game_path).status_code == 200


@pytest.mark.parametrize(
    "url", ["/evaluate?hand=AK94.Q72.T5.K863", "/history?page=1", "/learn?x=1", "/players?page=1"]
)
@fuzz_settings
@given(data=st.data())
def test_mutated_query(api_client, db, create_game_path, url, data):
    game_id, documents = create_game_path().removeprefix("/games/"), get_documents(db)
    inputs = "".join(f'<input name="{name}">' for name in ("page", "game", "seat", "hand", "key"))
    path, _, parameter = url.partition("?")
    query = dict([parameter.split("=")])
    query |= data.draw(st.sampled_from([{}, {"game": game_id, "seat": 0}]))
    query |= draw_field_values(data, api_client.get(url).text + inputs)
    assert_handled(api_client.get(path, query_string=query), db, documents, may_write=False)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/api/games", GAME),
        ("POST", "/api{game}/hands", {"number": 2, **HAND}),
        ("PUT", "/api{game}/hands/1", HAND),
        ("POST", "{game}/entries", [{"id": "e", "changes": CHANGES, "undoes": None}]),
        ("POST", "/api/advice", ADVICE_REQUEST),
        ("POST", "/api/events", EVENT),
        ("POST", "/api/tables", TABLE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@fuzz_settings
@given(data=st.data())
def test_mutated_json(api_client, db, create_game_path, method, path, body, data):
    def send_json(game_path, value):
        response = api_client.open(
            path.format(game=game_path),
            method=method,
            data=json.dumps(value),
            headers={"Accept": "application/json"},
        )
        return response, response.status_code < 300 and not response.json.get("rejection")

    _, is_accepted = send_json(create_game_path(), body)
    assert is_accepted
    game_path, documents = create_game_path(), get_documents(db)
    response, is_accepted = send_json(game_path, mutate_json(data, body))
    assert_handled(response, db, documents, may_write=is_accepted)
    changed_paths = [f"/games/{key}" for key, _ in get_documents(db).items() - documents.items()]
    for page in *changed_paths, f"{game_path}/corrections", "/history":
        assert api_client.get(page, follow_redirects=True).status_code == 200


@fuzz_settings
@given(data=st.data())
def test_mutated_game_file_preview(api_client, db, data):
    upload = {"file": (io.BytesIO(json.dumps([mutate_json(data, GAME)]).encode()), "games.json")}
    response = api_client.post("/import", data=upload, follow_redirects=True)
    assert_handled(response, db, {}, may_write=False)


@pytest.mark.parametrize("segment", ["0", "9" * 30, "9" * 5000, "%00"], ids=len)
def test_every_route_with_invalid_path_segment(app, api_client, db, create_game_path, segment):
    game_id = create_game_path().removeprefix("/games/")
    for rule in app.url_map.iter_rules():
        template = rule.rule.replace("<game_id>", game_id)
        path = re.sub("<[^>]+>", segment, template)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            documents = get_documents(db)
            response = api_client.open(path, method=method, json=HAND, buffered=True)
            assert_handled(response, db, documents, may_write=path == template)
