import pytest

HAND = "AK94.Q72.T5.K863"
STANDING = [{"score": 240, "bags": 8}, {"score": 310, "bags": 2}]


def request_advice(client, **body):
    return client.post("/api/advice", json={"hand": HAND} | body)


def test_an_anonymous_client_gets_the_count_and_the_coach(anonymous_client):
    response = request_advice(anonymous_client, earlier_bids=[3], standing=STANDING)
    count, coach = response.json["count"], response.json["coach"]
    assert (count["total"], count["bid"], count["cards"]["KS"]) == (3.75, 4, 0.9)
    assert coach["bid"] in (3, 4, 5)
    assert coach["tricks"] == pytest.approx(4.2, abs=0.3)
    assert coach["nil_chance"] == 0
    assert all(0 <= option["win_chance"] <= 1 for option in coach["options"])
    assert "Set-Cookie" not in response.headers


def test_either_bid_may_be_nil(anonymous_client):
    advice = request_advice(anonymous_client, hand="52.8532.J642.T43").json
    assert advice["count"]["bid"] == advice["coach"]["bid"] == "nil"


def test_advice_does_not_depend_on_the_notation(anonymous_client):
    spelled = request_advice(anonymous_client, hand="♣K863 ♦10 5 ♥Q72 ♠AK94", earlier_bids=[0])
    assert spelled.json == request_advice(anonymous_client, earlier_bids=["nil"]).json


def test_cutthroat_with_jokers(anonymous_client):
    advice = request_advice(
        anonymous_client, hand="BLA9.A72..4", players=6, rules={"deck": "jokers"}
    ).json
    assert not advice["count"]["made_for_this_game"]
    assert advice["coach"]["bid"] in (3, 4)  # the three top trumps, and an ace


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"hand": "AK94.Q72.T5.K866"}, "hand"),
        ({"hand": ""}, "hand"),
        ({"hand": ["AS"]}, "hand"),
        ({"earlier_bid": [3]}, "earlier_bid"),
        ({"earlier_bids": [3, 3, 3, 3]}, "bids"),
        ({"earlier_bids": [14]}, "bids"),
        ({"earlier_bids": [-1]}, "bids"),
        ({"earlier_bids": ["four"]}, "bids"),
        ({"earlier_bids": [True]}, "earlier_bids"),
        ({"earlier_bids": [2.5]}, "earlier_bids"),
        ({"standing": STANDING[:1]}, "standing"),
        ({"standing": [{"score": 10**30}, {}]}, "start"),
        ({"standing": [{"bags": -1}, {}]}, "start"),
        ({"rules": {"target": 0}}, "target"),
        ({"rules": {"tricks_per_hand": 10**9}}, "tricks_per_hand"),
        ({"rules": {"deck": "tarot"}}, "rules"),
        ({"players": 0}, "players"),
        ({"players": 3}, "hand"),
        ({"hands_played": -1}, "hands_played"),
    ],
)
def test_an_invalid_request_names_the_field(anonymous_client, body, field):
    response = request_advice(anonymous_client, **body)
    assert response.status_code == 400
    assert response.json["field"].startswith(field)


def test_a_hand_may_have_unranked_cards(anonymous_client):
    reply = request_advice(anonymous_client, hand="♠xx ♥Qxx ♦Kxxx ♣Jxxx").json
    assert (reply["hand"], reply["coach"]["needs_small_cards"]) == ("xx.Qxx.Kxxx.Jxxx", True)
    assert list(reply["coach"]["card_wins"]) == ["xS", "QH", "xH", "KD", "xD", "JC", "xC"]
    assert not request_advice(anonymous_client).json["coach"]["needs_small_cards"]


@pytest.mark.parametrize(
    ("body", "status"), [(b"", 400), (b"[]", 400), (b"\xff", 400), (b" " * 10_001, 413)]
)
def test_a_malformed_body_is_rejected(anonymous_client, body, status):
    response = anonymous_client.post("/api/advice", data=body)
    assert (response.status_code, list(response.json)) == (status, ["error", "code", "field"])
