"""Scan, with the host stopped."""

from playwright.sync_api import expect

from tests.browser.test_scan import get_advice_heading, get_scanned_cards, send_photo
from tests.helpers.photos import FAN_PHOTO


def test_photo_gives_advice_offline(phone):
    phone.page.goto("evaluate")
    send_photo(phone.page, FAN_PHOTO)
    expect(get_scanned_cards(phone.page)).to_have_count(13)
    expect(get_advice_heading(phone.page)).to_be_visible()
    assert "hand=AK94.QT6.752.J83" in phone.page.url
