from playwright.sync_api import expect

from tests.browser.chromium import assert_accessible
from tests.helpers.factories import HOUSE_KEY


def test_a_visitor_is_told_how_to_get_in_and_can_type_the_key(new_phone):
    page = new_phone("/")
    page.get_by_label("Key").fill("wrong")
    page.get_by_role("button", name="Come in").click()
    expect(page.get_by_text("That key does not fit")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Key").fill(HOUSE_KEY.upper().replace("-", " "))
    page.get_by_role("button", name="Come in").click()
    expect(page.get_by_role("heading", name="Spades tonight?")).to_be_visible()
    assert "key" not in page.url


def test_a_logged_out_phone_taps_new_game_and_then_logs_in(app, phone):
    app.config["HOUSE_KEY"] = "next-next-next"
    phone.get_by_role("button", name="New game").click()
    phone.get_by_label("Key").fill("next-next-next")
    phone.get_by_role("button", name="Come in").click()
    expect(phone.get_by_role("button", name="New game")).to_be_visible()
