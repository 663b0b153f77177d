"""A tournament on one phone, with the host stopped."""

from playwright.sync_api import expect

from tests.browser.keypad import follow_links, tap_button
from tests.browser.test_events import start_event


def test_knockout_is_played_to_its_recap_and_rated(phone):
    page = phone.page
    start_event(page, "Knockout", "Ana & Cy\nBen & Dee\nEli & Fay")
    for winner, loser in (("Ben & Dee", "Eli & Fay"), ("Ben & Dee", "Ana & Cy")):
        follow_links(page, "Result of table 1")
        page.get_by_label(winner).fill("120")
        page.get_by_label(loser).fill("40")
        tap_button(page, "Save the result")
    expect(page.locator(".event-headline")).to_have_text("Ben & Dee won")
    follow_links(page, "Recap and share", "Share")
    expect(page.get_by_role("link", name="Save picture")).to_have_attribute(
        "download", "spades.png"
    )
    page.goto("players")
    expect(page.locator(".leaderboard li").first).to_contain_text("1547")
