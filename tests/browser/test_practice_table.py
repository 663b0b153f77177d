import pytest
from playwright.sync_api import expect

from scorepad.play import table
from tests.browser.chromium import SMALL_PHONE, assert_accessible

LEGAL_CARDS = ".hand button:enabled:not([aria-disabled])"


@pytest.fixture(autouse=True)
def seed_deals(app, monkeypatch):
    app.config.update(SECRET_KEY="a secret", TABLE_PACING=(0, 0, 0))
    monkeypatch.setattr(table, "token_hex", lambda size: "0")


def press_button(page, name):
    """Use the keyboard, to which the double tap guard does not apply."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    button.press("Enter")


def play_first_legal_card(page):
    expect(page.locator(LEGAL_CARDS).first).to_be_visible()
    card_count = page.locator(".hand button").count()
    page.locator(LEGAL_CARDS).first.press("Enter")
    expect(page.locator(".hand button")).to_have_count(card_count - 1)


def test_hand_is_played_undone_scored_and_replayed(new_phone):
    page = new_phone("/practice", viewport=SMALL_PHONE)
    assert_accessible(page)
    press_button(page, "Deal")
    press_button(page, "3")
    expect(page.get_by_text("Your lead")).to_be_visible()
    page.get_by_role("button", name="of spades").first.click(force=True)
    expect(page.get_by_role("alert")).to_contain_text("Spades are not broken")
    press_button(page, "Hint")
    expect(page.get_by_text("Play the")).to_be_visible()
    for card in page.locator(".hand button").all():
        expect(card).to_be_in_viewport(ratio=1)
        assert card.bounding_box()["width"] >= 44
    assert_accessible(page)

    play_first_legal_card(page)
    expect(page.locator(LEGAL_CARDS).first).to_be_visible()
    press_button(page, "Undo")
    expect(page.locator(".hand button")).to_have_count(13)
    for _ in range(13):
        play_first_legal_card(page)
    expect(page.locator(".hand-score")).to_contain_text("You bid 3")
    expect(page.get_by_text("Better was").first).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Replay the hand").click()
    expect(page.locator(".replay-hand .playing-card")).to_have_count(52)
    page.wait_for_load_state()
    press_button(page, "Next")
    expect(page.locator(".replay-hand .playing-card")).to_have_count(48)
    assert_accessible(page)
    page.get_by_role("link", name="Table").click()
    press_button(page, "Next hand")
    expect(page.get_by_text("Hand 2 ·")).to_be_visible()


def test_double_tap_on_a_bid_key_plays_no_card(new_phone):
    page = new_phone("/practice")
    press_button(page, "Deal")
    expect(page.get_by_text("Your bid")).to_be_visible()
    page.wait_for_load_state()
    # The timestamps are those of a double tap, however long the server takes to respond.
    tap = """([locator, timeStamp]) => {
        const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
        Object.defineProperty(event, "timeStamp", { value: timeStamp });
        return document.querySelector(locator).dispatchEvent(event);
    }"""
    assert page.evaluate(tap, [".bid-keys [value='3']", 1000])
    expect(page.get_by_text("Your lead")).to_be_visible()
    assert not page.evaluate(tap, [LEGAL_CARDS, 1300])
    assert page.evaluate(tap, [LEGAL_CARDS, 1600])
    expect(page.locator(".hand button")).to_have_count(12)


def test_unplayable_red_card_is_readable_in_dark_mode(new_phone):
    page = new_phone("/learn?move=4", color_scheme="dark")
    contrast = page.locator("#guided-hand .dim.red").first.evaluate("""card => {
        const { color, backgroundColor, opacity } = getComputedStyle(card);
        const luminance = (rgb) => rgb.match(/\\d+/g)
            .map((value) => ((value / 255 + .055) / 1.055) ** 2.4)
            .reduce((sum, value, index) => sum + value * [.2126, .7152, .0722][index], .05);
        return opacity === "1" && luminance(backgroundColor) / luminance(color);
    }""")
    assert contrast >= 4.5


def test_timer_keeps_its_time_over_a_reload_and_then_bids(new_phone, advance_clock):
    page = new_phone("/practice")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.get_by_label("Time each turn").check()
    press_button(page, "Deal")
    expect(page.get_by_role("timer")).to_have_text("20")
    advance_clock(13)
    page.reload()
    expect(page.get_by_role("timer")).to_have_text("7")
    advance_clock(7)
    page.clock.run_for(7100)
    expect(page.get_by_role("status")).to_contain_text("a bot bid")


def test_offline_move_shows_an_error_and_can_be_retried(new_phone):
    page = new_phone("/practice")
    press_button(page, "Deal")
    expect(page.get_by_text("Your bid")).to_be_visible()
    page.wait_for_load_state()
    page.context.set_offline(True)
    press_button(page, "3")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.context.set_offline(False)
    press_button(page, "3")
    expect(page.get_by_text("Your lead")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_card_is_played_without_javascript(new_phone):
    page = new_phone("/practice", java_script_enabled=False)
    press_button(page, "Deal")
    press_button(page, "3")
    play_first_legal_card(page)
