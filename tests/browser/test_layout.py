"""Small screens, long names and other scripts."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import SMALL_PHONE
from tests.browser.keypad import (
    StoredGame,
    follow_links,
    go_offline,
    tap_button,
    tap_keys,
    wait_for_score_table,
)

BEHIND = ([4, 7], [9, 4])
LONG_NAMES = [
    {"players": ["Christopher", "Alexandria"]},
    {"players": ["Bartholomew", "Jacqueline"]},
]
CJK_NAMES = [{"players": [character * 40 for character in pair]} for pair in ("東南", "西北")]
ARABIC_NAMES = [{"players": ["محمد", "علي"]}, {"players": ["سارة", "ليلى"]}]
COUNT_TEXT_LINES = """(node) => {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getClientRects().length;
}"""


def test_expanded_hand_scrolls_into_view(new_phone, db):
    page = new_phone(StoredGame(db, BEHIND, BEHIND).score, viewport={"width": 390, "height": 664})
    page.locator("#hand-2 summary").tap()
    expect(page.get_by_role("link", name="Correct hand 2")).to_be_in_viewport(ratio=1)
    tap_keys(page, 3)
    expect(page.locator("#seats")).to_be_in_viewport(ratio=1)


def test_long_name_wraps_no_number_in_a_table(new_phone, db):
    page = new_phone(StoredGame(db, BEHIND, BEHIND, sides=LONG_NAMES).score, viewport=SMALL_PHONE)
    follow_links(page, "Menu", "Rules")
    page.get_by_role("radio", name="100").check()
    tap_button(page, "Save")
    for text in ("−140", "Now"):
        assert page.get_by_text(text, exact=True).first.evaluate(COUNT_TEXT_LINES) == 1


def test_each_count_of_wins_follows_its_right_to_left_name(new_phone, db):
    page = new_phone(StoredGame(db, BEHIND, sides=ARABIC_NAMES, stopped="leader").score)
    expect(page.locator(".tally")).to_be_visible()
    lefts = [part.bounding_box()["x"] for part in page.locator(".tally > *").all()]
    assert len(lefts) == 5
    assert lefts == sorted(lefts)


@pytest.mark.parametrize(("width", "height"), [(740, 340), (1280, 720), (390, 664)])
def test_large_view_shows_all_of_each_total(new_phone, db, width, height):
    game = StoredGame(db, BEHIND, rules={"target": 100})
    page = new_phone(game.watch, viewport={"width": width, "height": height})
    follow_links(page, "Menu", "Large view")
    expect(page.locator("#seats")).to_be_visible()
    expect(page.locator(".needs").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("sides", [LONG_NAMES, CJK_NAMES], ids=["long", "CJK"])
def test_large_view_shows_whole_names(new_phone, db, sides):
    page = new_phone(StoredGame(db, BEHIND, sides=sides).watch.replace("?", "/large?"))
    for width, height in ((1280, 720), (740, 340), (390, 664)):
        page.set_viewport_size({"width": width, "height": height})
        for element in page.locator(".total .side-name, .figures b, #seats").all():
            expect(element).to_be_in_viewport(ratio=0.99)
            assert element.evaluate("(node) => node.scrollWidth <= node.clientWidth + 4")


@pytest.mark.parametrize("players", [[[None, None]] * 2, [[None]] * 6], ids=["teams", "six"])
def test_totals_and_keys_fit_the_smallest_phone_with_notices(new_phone, db, players):
    hand = BEHIND if len(players) == 2 else ([1] * 6, [8, 0, 0, 0, 0, 0])
    sides = [{"players": names} for names in players]
    game = StoredGame(db, hand, sides=sides, rules={"bag_limit": 8, "bidding": "whiz"})
    page = new_phone(game.score, viewport=SMALL_PHONE)
    go_offline(page)
    tap_keys(page, 1, 2)
    for _ in range(2):
        for selector in (".app-bar", ".totals", "#notices", "#seats", "#keys"):
            expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
        tap_button(page, "Undo")


def test_first_load_of_a_long_game_is_within_40_kb(new_phone, db):
    hands = [([[3, 3], [4, 2]], [[3, 4], [4, 2]]), ([[2, "nil"], [5, 4]], [[3, 0], [6, 4]])] * 50
    game = StoredGame(db, *hands, rules={"target": 10_000})
    page = new_phone(game.score)
    session, sizes = page.context.new_cdp_session(page), []
    wait_for_score_table(page)
    page.goto("about:blank")
    session.send("Network.enable")
    session.send("Network.clearBrowserCache")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.goto(game.path)
    wait_for_score_table(page)
    assert 20_000 < sum(sizes) <= 40_000
