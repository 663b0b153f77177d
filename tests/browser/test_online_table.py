import time

from playwright.sync_api import expect

from scorepad.spades.rules import Rules
from scorepad.storage import games, presets, stats_queries
from scorepad.web.app import create_app
from scorepad.web.tables import presence
from tests.browser.chromium import assert_accessible
from tests.helpers.factories import HOUSE_KEY

PACING = (0, 0, 30)
TIMEOUT_SECONDS = 90
# One evaluation, so that no poll replaces the button between finding and pressing it.
PRESS_NEXT_BUTTON = """() => document.querySelector(
    "[name=ready], [name=move][value='1'], [value=look], .hand button:enabled:not([aria-disabled])"
)?.click()"""


def play_until(pages, condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        for page in pages:
            page.evaluate(PRESS_NEXT_BUTTON)
        pages[0].wait_for_timeout(50)


def test_three_people_and_a_bot_play_through_a_dropped_phone_and_a_restart(
    app, db, data_directory, server, phone, new_phone, monkeypatch
):
    monkeypatch.setattr(presence, "AWAY_SECONDS", 3)
    app.config["TABLE_PACING"] = PACING
    presets.save_preset(db, "Quick", Rules(tricks_per_hand=4, hand_limit=2))
    ana = phone
    ana.get_by_role("link", name="Play online").click()
    ana.get_by_label("Your name").fill("Ana")
    ana.get_by_label("House rules").select_option("Quick")
    ana.get_by_label("Time each turn").uncheck()
    assert_accessible(ana)
    ana.get_by_role("button", name="Open table").click()
    link = ana.get_by_text("?key=").inner_text()
    ben, cy = new_phone(link), new_phone(link)
    cy.get_by_label("Your name").fill("Cy")
    ben.get_by_label("Your name").fill("Ben")
    ben.get_by_role("button", name="seat 2").click()
    expect(cy.get_by_text("Ben")).to_be_visible()  # and the poll has kept what Cy typed
    cy.get_by_role("button", name="seat 3").click()
    expect(ana.get_by_text("Cy", exact=True)).to_be_visible()
    assert_accessible(ana)
    ana.get_by_role("button", name="Deal").click()
    for page in (ana, ben, cy):
        expect(page.get_by_role("group", name="Your hand")).to_be_visible()
    play_until([ana, ben, cy], lambda: cy.locator(".hand button").count() == 3)

    cy.context.set_offline(True)
    expect(cy.get_by_role("alert")).to_contain_text("Reconnecting")
    ana.locator("[name=stand_in][value='2']").click()
    expect(ben.get_by_text("A bot plays meanwhile")).to_be_visible()
    assert_accessible(ben)
    play_until([ana, ben], ana.get_by_text("Hand 2 ·").count)
    cy.context.set_offline(False)
    expect(cy.get_by_text("Hand 2 ·")).to_be_visible()
    expect(ben.get_by_text("A bot plays meanwhile")).to_have_count(0)

    play_until([ana, ben, cy], lambda: cy.locator(".hand button").count() in (2, 3))
    server.stop()
    expect(ana.get_by_role("alert")).to_be_visible()
    server.app = create_app(data_directory, HOUSE_KEY=HOUSE_KEY, TABLE_PACING=PACING)
    server.start()
    play_until([ana, ben, cy], ana.get_by_role("button", name="Play again").count)

    (listing,) = games.list_newest_games(db, 9)
    assert listing.finished
    assert listing.summary.players == ("Ana", "Ben", "Cy", "Bot 1")
    assert not stats_queries.get_leaderboard(db)
    ben.get_by_role("button", name="Play again").click()
    expect(cy.get_by_text("Hand 1 ·")).to_be_visible()
