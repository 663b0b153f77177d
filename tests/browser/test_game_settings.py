"""The new-game page, a game's menu and its pages, and sharing a result."""

import re

from playwright.sync_api import expect

from scorepad.spades.rules import Rules, SetsLose
from scorepad.storage import games, presets
from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.helpers.factories import HOUSE_KEY, make_game

HAND = ([[3, 3], [4, 2]], [[4, 4], [3, 2]])
LONG_NAME_SIDES = [{"players": ["山" * 40, "川" * 40]}, {"players": ["W" * 40, "김" * 40]}]


def test_a_rule_row_shows_its_value_and_enter_saves_a_preset(new_phone, db):
    page = new_phone(f"/new?key={HOUSE_KEY}")
    page.get_by_text("House rules").click()
    for label, choice in (("Bag limit", "Other"), ("Sets lose the game", "Yes")):
        page.locator("summary", has_text=label).click()
        page.get_by_role("group", name=label).get_by_label(choice, exact=True).first.check()
    page.get_by_label("Bag limit: other").fill("7")
    expect(page.locator("summary", has_text="Bag limit")).to_have_text("Bag limit 7")
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)
    assert_accessible(page)

    page.get_by_text("Save these rules").click()
    page.get_by_label("Name for these rules").fill("Ours")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Ours")
    assert presets.load_presets(db) == {"Ours": Rules(bag_limit=7, sets_lose=SetsLose())}
    assert games.load_latest_game(db) is None


def test_each_page_fits_the_smallest_phone_at_double_text_size(new_phone, db):
    game_id = games.add_game(db, make_game(HAND, HAND, sides=LONG_NAME_SIDES)).id
    page = new_phone(f"/?key={HOUSE_KEY}", viewport=SMALL_PHONE)
    game_pages = "menu", "rules", "players", "hands/1", "hands/1/penalty", "invite", "story"
    for path in ("/", "/new", *(f"/games/{game_id}/{name}" for name in game_pages)):
        page.goto(path)
        page.evaluate("""() => {
            document.documentElement.style.fontSize = "200%";
            for (const details of document.querySelectorAll("details")) details.open = true;
        }""")
        assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"], path


def test_a_result_is_shared_over_plain_http_with_the_pages_date(new_phone, db):
    game = make_game(HAND, stopped="leader", started="2026-03-02T03:00:00Z")
    path = f"/games/{games.add_game(db, game).id}/story"
    page = new_phone(f"{path}?key={HOUSE_KEY}", timezone_id="America/Chicago", locale="en-US")
    assert not page.evaluate("isSecureContext")
    expect(page.locator("time")).to_contain_text("Mar 1, 2026")
    assert_accessible(page)

    with page.expect_response(re.compile(r"card\.svg")) as picture:
        page.get_by_role("link", name="Share").click()
    assert picture.value.url.endswith("?date=2026-03-01")
    text = page.get_by_label("The result as text")
    expect(text).to_have_value(re.compile(r"Ended early.*\nMar 1, 2026$", re.DOTALL))
    page.get_by_role("button", name="Copy text").click()
    expect(page.get_by_role("status")).to_have_text("Copied.")
    save_link = page.get_by_role("link", name="Save picture")
    expect(save_link).to_have_attribute("download", "spades.png")
    with page.expect_download() as download:
        save_link.click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")

    page.emulate_media(media="print")
    expect(page.locator("#share")).to_be_hidden()
    expect(page.locator(".sheet")).to_be_visible()


def test_long_names_stay_inside_the_picture_and_clear_of_the_scores(new_phone, db):
    game_id = games.add_game(db, make_game(HAND, sides=LONG_NAME_SIDES, stopped="leader")).id
    page = new_phone(f"/games/{game_id}/card.svg?key={HOUSE_KEY}")
    misplaced_texts = page.evaluate("""() => {
        const picture = document.documentElement.getBoundingClientRect();
        const boxes = [...document.querySelectorAll("text")].map(
            (text) => [text.textContent, text.getBoundingClientRect()]);
        const overlaps = (a, b) => a.left < b.right && b.left < a.right
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > a.height / 2;
        return boxes.filter(([, box]) => box.left < picture.left || box.right > picture.right
            || boxes.some(([, other]) => other !== box && overlaps(box, other)));
    }""")
    assert misplaced_texts == []
