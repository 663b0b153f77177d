import pytest
from hypothesis import HealthCheck, given, settings

from scorepad.serialization.game_file import parse_game, serialize_game
from tests.helpers.factories import PARTNER_SIDES
from tests.spades.strategies import games

HAND = {"bids": [[3, "nil"], [4, 2]], "tricks": [[5, 0], 8]}


@pytest.fixture
def url(api_client):
    return api_client.post(
        "/api/games", json={"sides": PARTNER_SIDES, "rules": {"target": 200}}
    ).location


def post_hand(api_client, url, number, hand=HAND):
    return api_client.post(f"{url}/hands", json={"number": number, **hand})


def test_a_game_comes_back_with_its_result_and_every_rule(api_client):
    response = api_client.post("/api/games", json={"sides": PARTNER_SIDES, "hands": [HAND]})
    assert response.status_code == 201
    assert response.json == api_client.get(response.location).json
    assert response.json["rules"]["bag_limit"] == 10
    result = response.json["result"]
    assert [(side["score"], side["bags"]) for side in result["sides"]] == [(132, 2), (62, 2)]
    assert [item["points"] for item in result["hands"][0]["sides"][0]["items"]] == [30, 100, 2]
    assert result["winner"] is None


def test_posting_a_reply_back_makes_a_new_game(api_client, url):
    first = api_client.get(url).json
    second = api_client.post("/api/games", json=first).json
    assert second["id"] != first["id"]
    assert second | {"id": first["id"]} == first


def test_a_hand_is_scored_once(api_client, url):
    assert [post_hand(api_client, url, 1).status_code for _ in range(2)] == [201, 200]
    assert len(api_client.get(url).json["hands"]) == 1


def test_a_hand_may_come_as_bids_and_then_as_tricks(api_client, url):
    assert post_hand(api_client, url, 1, {"bids": HAND["bids"]}).status_code == 201
    assert post_hand(api_client, url, 1).json["hands"] == [HAND]


@pytest.mark.parametrize(
    ("number", "hand"),
    [(1, HAND | {"tricks": [[4, 0], 9]}), (1, HAND | {"tricks": [[5, 0], [4, 4]]}), (3, HAND)],
)
def test_a_hand_that_contradicts_the_sheet_is_a_conflict(api_client, url, number, hand):
    before = post_hand(api_client, url, 1).json
    assert post_hand(api_client, url, number, hand).status_code == 409
    assert api_client.get(url).json == before


def test_a_hand_after_the_end_is_a_conflict_until_a_correction_reopens_the_game(api_client, url):
    post_hand(api_client, url, 1)
    assert post_hand(api_client, url, 2).json["result"]["winner"] == 0
    assert post_hand(api_client, url, 2).status_code == 200
    assert post_hand(api_client, url, 3).status_code == 409
    corrected = api_client.put(f"{url}/hands/1", json=HAND | {"tricks": [[4, 1], 8]})
    assert (corrected.status_code, corrected.json["result"]["winner"]) == (200, None)
    assert post_hand(api_client, url, 3).status_code == 201


@pytest.mark.parametrize(
    ("body", "code", "field"),
    [
        ("{", "invalid-json", None),
        ("[" * 100_000, "invalid-json", None),
        ("[]", "wrong-type", None),
        ("{}", "required", "sides"),
        ('{"sides": [], "rules": {"bag_limt": 5}}', "unknown-key", "rules.bag_limt"),
        ('{"sides": [], "rules": {"target": "500"}}', "quoted-number", "rules.target"),
        ('{"sides": [], "hands": [{"bids": [true, 3]}]}', "wrong-type", "hands[0].bids"),
        ('{"sides": [], "hands": [{"tricks": ["7", 6]}]}', "wrong-type", "hands[0].tricks"),
        ('{"sides": [], "format": 2}', "unsupported-format", "format"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_game_is_rejected(api_client, body, code, field):
    response = api_client.post("/api/games", data=body)
    assert (response.status_code, response.json["code"], response.json["field"]) == (
        400,
        code,
        field,
    )


def test_unknown_key_error_suggests_closest_key(api_client):
    response = api_client.post("/api/games", json={"sides": [], "rules": {"bag_limt": 5}})
    assert "bag_limit" in response.json["error"]


def test_every_error_is_json(api_client, anonymous_client, url):
    responses = {
        401: anonymous_client.get(url),
        404: api_client.put(f"{url}/hands/1", json=HAND),
        405: api_client.delete(url),
        413: api_client.post("/api/games", data=" " * 1_000_001),
    }
    assert {
        response.status_code for response in responses.values() if response.json["error"]
    } == set(responses)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(games())
def test_any_game_comes_back_as_it_was_sent(api_client, game):
    response = api_client.get(
        api_client.post("/api/games", json=serialize_game(game)).location
    ).json
    assert parse_game(response | {"started": None}) == game
