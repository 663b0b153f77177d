"""Cookies that release 0.1.0 wrote are still read."""

import json
import re
from pathlib import Path

import pytest

from scorepad.web.app import create_app
from tests.helpers.factories import get_page_text
from tests.play.helpers import parse_cards

FIXTURE_PATH = Path(__file__).parents[1] / "fixtures" / "format1" / "cookies.json"
FIXTURE = json.loads(FIXTURE_PATH.read_text(encoding="utf-8"))


@pytest.fixture
def open_page(tmp_path):
    (tmp_path / "cookie.secret").write_text(FIXTURE["cookie.secret"])
    client = create_app(tmp_path, TESTING=True).test_client()

    def open_with_cookie(path, cookie):
        client.set_cookie(cookie["name"], cookie["value"], path=path)
        client.get(path)  # migrates the cookie
        return client.get(path)

    return open_with_cookie


@pytest.mark.parametrize("name", FIXTURE["practice"])
def test_practice_game_resumes(open_page, name):
    cookie = FIXTURE["practice"][name]
    page = open_page("/practice", cookie)
    assert f"Hand {cookie['hand_number']} " in get_page_text(page)
    if cookie["phase"] == "scored":
        assert 'name="ready"' in page.text
        return
    for score, _ in cookie["scores"]:
        assert f"<b>{score}</b>".replace("-", "−") in page.text
    assert ('value="look"' in page.text) == (cookie["phase"] == "blind")
    for card in parse_cards(cookie["hand"]):
        assert card.name in page.text
    legal_cards = re.findall(r'name="move" value="(\w[SHDC])">', page.text)
    assert legal_cards == cookie["legal"].replace("10", "T").split()


def test_drill_resumes(open_page):
    page = open_page("/learn/drill", FIXTURE["drill"])
    assert FIXTURE["drill"]["summary"] in get_page_text(page)
    assert 'aria-label="queen of spades"' in page.text
