import re
from itertools import islice

import pytest
from playwright.sync_api import expect

from scorepad.storage import games
from tests.benchmarks.history_games import iter_sample_games
from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.helpers.factories import HOUSE_KEY, make_game


@pytest.fixture
def sample_game_ids(db):
    return [games.add_game(db, game).id for game in islice(iter_sample_games(), 12)]


def assert_usable(page):
    """Assert that the page is accessible, and does not overflow SMALL_PHONE at 200% text size."""
    assert_accessible(page)
    page.set_viewport_size(SMALL_PHONE)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"]
    page.evaluate("document.documentElement.style.fontSize = ''")


def test_game_is_filtered_by_local_date_deleted_and_restored(new_phone, db):
    games.add_game(db, make_game(([6, 5], [7, 6]), started="2026-03-02T03:00:00Z"))
    phone = new_phone(f"/history?key={HOUSE_KEY}", timezone_id="America/Chicago", locale="en-GB")
    phone.get_by_text("Filter").click()
    phone.get_by_label("To", exact=True).fill("2026-03-01")
    assert_usable(phone)
    phone.get_by_role("button", name="Show games").click()
    expect(phone).to_have_url(re.compile("until"))
    phone.get_by_role("link", name="1 Mar 2026, 21:00").click()
    phone.get_by_role("button", name="Delete this game").click()
    expect(phone.get_by_text("No games yet")).to_be_visible()
    phone.get_by_role("button", name="Undo").click()
    expect(phone.get_by_text("The game is back.")).to_be_visible()


def test_player_is_opened_from_the_leaderboard_and_renamed(new_phone, sample_game_ids):
    phone = new_phone(f"/players?key={HOUSE_KEY}")
    assert_usable(phone)
    phone.get_by_role("link", name="Sample Cy").first.click()
    expect(phone.get_by_role("heading", name="Bidding too low")).to_be_visible()
    phone.get_by_text("Rename or merge").click()
    assert_usable(phone)
    phone.get_by_label("Name").fill("Cyrus")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", level=1)).to_have_text("Cyrus")
