import re

import pytest

from scorepad.play.lessons import load_lessons
from scorepad.storage import games
from tests.helpers.factories import get_page_text, make_game

ANCHORS = [
    *("rules", "breaking-spades", "playing", "book", "cut", "renege", "board"),
    "tricks",
    "bidding",
    "nil",
    "blind-nil",
    "scoring",
    "bags",
    "house-rules",
    "cutthroat",
]


def test_anchors_are_present_and_unique(anonymous_client):
    ids = re.findall(r' id="([^"]+)"', anonymous_client.get("/learn").text)
    assert len(ids) == len(set(ids))
    assert {*ANCHORS, *load_lessons().exercises} <= set(ids)


def test_no_answer_is_shown_initially(anonymous_client):
    assert not re.search("Right|Not quite", anonymous_client.get("/learn").text)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("trumped=3S", "Right. The 3 of spades wins: spades are trumps"),
        (
            "follow-suit=&follow-suit=KH&follow-suit=8H&follow-suit=3H",
            "Right. You may play any of your hearts",
        ),
        ("first-lead=", "Not quite. 7 cards are missing. Spades are not broken"),
        ("out-of-suit=JS", "Not quite. 12 cards are missing. You have none of the suit led"),
        ("counted=99", "Round 4.25, and bid 4"),
        ("sample=2", "bid 7, set −70"),
        ("sample=4", "tenth bag −100 210"),
    ],
)
def test_exercise_works_without_javascript(anonymous_client, query, expected):
    assert expected in get_page_text(anonymous_client.get(f"/learn?{query}"))


@pytest.mark.parametrize("value", ["", "-1", "0", "1e999", "<b>", "AS", "%00", "9" * 5000])
def test_invalid_answer_does_not_break_the_page(anonymous_client, value):
    names = [*load_lessons().exercises, "counted", "sample", "played", "move"]
    assert (
        anonymous_client.get("/learn", query_string=dict.fromkeys(names, value)).status_code == 200
    )


def test_rules_card_shows_the_last_games_rules_to_an_admin_only(db, admin_client, anonymous_client):
    game = games.add_game(db, make_game(rules={"least_bid": 4, "deck": "jokers", "target": 350}))
    for path in ("/learn/rules", f"/games/{game.id}/rules-card"):
        page = admin_client.get(path)
        assert re.search("Board is 4.*The first to 350 wins", get_page_text(page))
        assert 'aria-label="big joker"' in page.text
    assert "Board is" not in get_page_text(anonymous_client.get("/learn/rules?rules=x"))
