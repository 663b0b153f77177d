"""The recap page, and the text and picture that it shares."""

import html
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.storage import games
from scorepad.web.presenters.text_layout import estimate_width, fit_text
from tests.helpers.factories import make_game

SET_HAND = ([6, 6], [8, 5])
UNNAMED_SIDES = [{"players": [None, None]}] * 2


def get_shared_text(client, game_id):
    page = client.get(f"/games/{game_id}/story").text
    return html.unescape(page.partition("<textarea")[2].partition(">")[2].partition("</")[0])


def get_picture_text(client, path):
    return " ".join("".join(ElementTree.fromstring(client.get(path).text).itertext()).split())


@pytest.mark.parametrize(
    ("game", "headline", "reason"),
    [
        (make_game(SET_HAND, stopped="leader"), "Ana & Cy won", "Ended early, after 1 hand."),
        (make_game(SET_HAND, stopped="no-result"), "No result", "Ended early, after 1 hand."),
        (make_game(([6, 6], [0, 13]), rules={"boston": "wins"}), "Ben & Dee won", "Ran a Boston"),
        (make_game(SET_HAND, rules={"floor": -50}), "Ana & Cy won", "Ben & Dee fell to −50."),
        (make_game(SET_HAND, SET_HAND, rules={"sets_lose": {}}), "won", "Ben & Dee lost on sets."),
        (make_game(SET_HAND, sides=UNNAMED_SIDES, rules={"target": 50}), "We won", "Reached 50"),
    ],
)
def test_the_shared_text_and_picture_say_why_the_game_ended(
    admin_client, db, game, headline, reason
):
    game_id = games.add_game(db, game).id
    picture_text = get_picture_text(admin_client, f"/games/{game_id}/card.svg")
    for text in (get_shared_text(admin_client, game_id), picture_text):
        assert headline in text
        assert reason in text


def test_the_shared_text_names_what_happened_in_the_key_hand(admin_client, db):
    hands = SET_HAND, ([6, ["nil", 5]], [5, [0, 8]])
    game_id = games.add_game(db, make_game(*hands, stopped="leader")).id
    assert (
        "Hand 2 turned it. Ben & Dee went from 122 behind to 91 ahead. "
        "Ana & Cy got set. Ben made a nil."
    ) in get_shared_text(admin_client, game_id)


@pytest.mark.parametrize(("query", "expected"), [("2026-03-01", "Mar 1"), ("invalid", "Mar 2")])
def test_the_picture_shows_the_viewers_date(admin_client, db, query, expected):
    game_id = games.add_game(db, make_game(SET_HAND, started="2026-03-02T03:00:00Z")).id
    assert expected in get_picture_text(admin_client, f"/games/{game_id}/card.svg?date={query}")


def test_the_recap_lists_every_hand_with_a_link_to_correct_it(admin_client, db):
    game_id = games.add_game(db, make_game(*[([7, 7], [7, 6]), ([7, 7], [6, 7])] * 250)).id
    page = admin_client.get(f"/games/{game_id}/story", headers={"Accept-Encoding": "gzip"})
    assert len(page.data) < 30_000
    text = admin_client.get(f"/games/{game_id}/story").text
    assert all(f'/hands/{hand_id}"' in text for hand_id in (1, 500))


@given(st.text("aW 山김é🙂", min_size=1, max_size=83))
def test_wrapped_text_fits_and_keeps_every_character(text):
    font_size, lines = fit_text(text, 200, (18, 13))
    assert all(estimate_width(line) * font_size <= 200.001 for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
