"""Scan on the evaluator and in a game, over plain http."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.browser.keypad import StoredGame
from tests.browser.test_evaluator import open_evaluator
from tests.helpers.photos import FAN_CARDS, FAN_PHOTO, NO_CARDS_PHOTO


def send_photo(page, photo, button_name="Scan"):
    """Tap the button and choose `photo`. Return the file input's `capture` attribute."""
    with page.expect_file_chooser() as event:
        page.get_by_role("button", name=button_name, exact=True).tap()
    event.value.set_files(photo)
    return event.value.element.get_attribute("capture")


def get_scanned_cards(page):
    return page.get_by_role("group", name="Cards from the photo").get_by_role("button")


def get_advice_heading(page):
    return page.get_by_role("heading", name=re.compile(r"^Bid (\d+|nil)$"))


def stub_reply(page, cards, uncertain=(), alternatives=None):
    reply = {"cards": cards, "uncertain": [*uncertain], "alternatives": alternatives or {}}
    page.route("**/api/recognize?*", lambda route: route.fulfill(json=reply), times=1)


def test_three_taps_lead_from_a_photo_to_a_bid_on_the_scorepad(new_phone, db):
    table = StoredGame(db)
    page = new_phone(table.score, viewport=SMALL_PHONE)
    open_evaluator(page, table)
    assert not page.evaluate("isSecureContext")
    assert send_photo(page, FAN_PHOTO) == "environment"
    enter = page.get_by_role("button", name="on the scorepad")
    expect(enter).to_be_in_viewport(ratio=1)
    expect(get_scanned_cards(page).first).to_be_in_viewport(ratio=0.9)
    codes = get_scanned_cards(page).evaluate_all("keys => keys.map((key) => key.id.slice(8))")
    assert " ".join(codes) == "AS KS 9S 4S QH 10H 6H 7D 5D 2D JC 8C 3C"
    assert "scan" not in page.url
    expected_bid = int(enter.get_attribute("value"))
    enter.tap()
    expect(page.locator("#prompt")).to_contain_text("Ben")
    assert table.hands[0].bids[0][0] == expected_bid


def test_a_large_picked_photo_is_shrunk_and_loses_its_metadata(new_phone):
    (exif := Image.Exif())[0x010E] = "private description"
    image = Image.open(FAN_PHOTO).resize((4032, 3024))
    image.save(file := io.BytesIO(), "JPEG", exif=exif)
    page = new_phone("/evaluate")
    photo = {"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
    uploads = []
    page.route(
        "**/api/recognize?*",
        lambda route: (uploads.append(route.request.post_data_buffer), route.continue_()),
    )
    assert send_photo(page, photo, "Pick a photo") is None
    expect(get_scanned_cards(page)).to_have_count(13)
    assert Image.open(io.BytesIO(uploads[0])).size == (1400, 1050)
    assert b"private description" not in uploads[0]


def test_an_uncertain_card_is_marked_until_one_tap_replaces_it(new_phone):
    page = new_phone("/evaluate", viewport=SMALL_PHONE)
    stub_reply(page, [*FAN_CARDS], ["TH"], {"TH": ["TD", "AH", "9H"]})
    send_photo(page, FAN_PHOTO)
    expect(get_advice_heading(page)).to_be_in_viewport()
    page.reload()
    expect(get_advice_heading(page)).to_be_visible()
    expect(page.get_by_role("button", name="10 of hearts, not sure")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="ace of hearts").tap()
    expect(page.get_by_role("button", name="not sure")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"hand=AK94\.AQ6\.752\.J83"))


def test_missing_cards_are_added_by_a_tap_or_another_photo(new_phone, db):
    table = StoredGame(db, rules={"deck": "jokers"})
    page = new_phone(table.score)
    open_evaluator(page, table)
    stub_reply(page, ["QS", "6S", "AH", "9H", "JD", "TD", "KC"])
    send_photo(page, FAN_PHOTO)
    missing = page.get_by_role("region", name="missing")
    expect(page.get_by_role("heading", name="6 cards missing")).to_be_in_viewport()
    assert_accessible(page)
    missing.get_by_role("button", name="big joker").tap()
    expect(get_scanned_cards(page)).to_have_count(8)
    stub_reply(page, ["QS", "3H", "4H", "5H", "6H", "7H"])
    send_photo(page, FAN_PHOTO, "Add a photo")
    expect(get_advice_heading(page)).to_be_in_viewport()
    expect(get_scanned_cards(page)).to_have_count(13)
    expect(get_scanned_cards(page).first).to_have_accessible_name("big joker")


def test_a_failed_scan_names_its_cause_and_keeps_the_hand(new_phone):
    page = new_phone("/evaluate?table=3&hand=AK...")
    status = page.locator("#scan-status")
    page.context.set_offline(True)
    send_photo(page, FAN_PHOTO)
    expect(status).to_contain_text("No connection")
    page.context.set_offline(False)
    with page.expect_request("**/api/recognize?count=17"):
        send_photo(page, NO_CARDS_PHOTO)
    expect(status).to_contain_text("No cards")
    send_photo(page, {"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": b"text"})
    expect(status).to_contain_text("cannot open")
    expect(page.get_by_text("2 of 17 cards")).to_be_visible()


def test_first_load_of_the_evaluator_is_within_40_kb(new_phone):
    page, sizes = new_phone("about:blank"), []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.goto("/evaluate", wait_until="networkidle")
    assert 15_000 < sum(sizes) <= 40_000
