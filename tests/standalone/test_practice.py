"""Practice against Expert bots, with the host stopped."""

from playwright.sync_api import expect

from tests.browser.test_practice_table import play_first_legal_card, press_button


def test_hand_is_played_through_a_stopped_worker_then_reviewed(phone):
    page = phone.page
    page.goto("practice")
    page.get_by_label("Expert").check()
    page.get_by_label("House rules").select_option("Cookout")
    press_button(page, "Deal")
    press_button(page, "4")
    play_first_legal_card(page)
    phone.stop_service_worker()
    page.reload()
    expect(page.locator(".hand button")).to_have_count(12)
    for _ in range(12):
        play_first_legal_card(page)
    expect(page.get_by_text("going by the cards in sight")).to_be_visible()
    page.get_by_role("link", name="Replay the hand").click()
    expect(page.locator(".replay-hand .playing-card")).to_have_count(52)
