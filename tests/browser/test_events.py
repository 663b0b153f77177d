import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from scorepad.storage import tournaments
from tests.browser.chromium import assert_accessible
from tests.browser.keypad import enter_hand, follow_links, tap_button
from tests.helpers.events import (
    create_night,
    create_tournament,
    list_open_matches,
    load_event,
    reopen_game,
    win_game,
)
from tests.helpers.factories import HOUSE_KEY

# Seat 0 bids first. Its team makes 10 and wins a game to 100; the other team goes set.
WINNING_TAPS = (4, 2, 6, 3, 4, 1, 6)


def start_event(phone, event_format, roster):
    follow_links(phone, "More than four?")
    phone.get_by_label(event_format).check()
    phone.get_by_label("Who’s playing").fill(roster)
    phone.get_by_label("100", exact=True).first.check()
    tap_button(phone, "Start")


def get_game_id(page):
    return re.search(r"/games/(\w+)", page.url)[1]


def expect_teams(page, *names):
    expect(page.locator("#board .side-name")).to_have_text(list(names))


def test_six_person_night(phone, new_phone, db):
    start_event(phone, "Winners stay", "Ana\nCy\nBen\nDee\nEli\nFay")
    expect(phone.locator("#notes")).to_contain_text("Got next: Eli, Fay")
    tv = new_phone(f"/games/{get_game_id(phone)}/large?key={HOUSE_KEY}")
    enter_hand(phone, *WINNING_TAPS)
    tap_button(phone, "Seat Eli & Fay")
    for page in (phone, tv):
        expect_teams(page, "Ana & Cy", "Eli & Fay")
    win_game(db, get_game_id(phone), side=1, tricks=10)
    tap_button(phone, "Seat Ben & Dee")
    expect_teams(phone, "Ben & Dee", "Eli & Fay")
    win_game(db, get_game_id(phone), side=1, tricks=10)
    expect(phone.locator(".tally")).to_have_text("Tonight: Eli & Fay 2 · Ana & Cy 1 · Ben & Dee 0")
    follow_links(phone, "Standings")
    assert_accessible(phone)
    follow_links(phone, "Recap and share", "Share")
    expect(phone.get_by_label("The result as text")).to_have_value(re.compile("1. Eli 2–0"))
    expect(phone.get_by_role("link", name="Save picture")).to_have_attribute(
        "download", "spades.png"
    )


def test_six_team_knockout(phone, new_phone, db):
    start_event(phone, "Knockout", "Aces\nKings\nQueens\nJacks: Ana & Cy\nTens\nNines")
    follow_links(phone, "Print table codes")
    expect(phone.locator(".code-url")).to_have_count(3)
    tv_url, table_url, _ = phone.locator(".code-url").all_inner_texts()
    tv, player = new_phone(tv_url), new_phone(table_url)
    event_id = re.search(r"/events/(\w+)", tv_url)[1]
    tap_button(player, "We’re Jacks")
    expect(player.get_by_role("link", name="Help")).to_be_hidden()
    enter_hand(player, *WINNING_TAPS)
    expect(player.locator("#ending")).to_contain_text("moves to your next game")

    follow_links(phone, "Knockout", "Result of table 2")
    phone.get_by_label("Queens").fill("120")
    phone.get_by_label("Nines").fill("-40")
    tap_button(phone, "Save the result")
    expect_teams(player, "Aces", "Jacks")
    for heading in ("Semifinals", "Final"):
        expect(tv.get_by_role("heading", level=1)).to_have_text(heading)
        for match in list_open_matches(db, event_id):
            win_game(db, match.game, side=int(match.entrants[1] == 3), tricks=10)
    expect(tv.get_by_role("heading", level=1)).to_have_text("Jacks won")
    expect(phone.locator(".event-headline")).to_have_text("Jacks won")
    expect_teams(player, "Jacks", "Kings")
    for page in (tv, phone):
        assert_accessible(page)


def test_phones_return_from_a_rematch_when_the_win_is_corrected(new_phone, db):
    first_id = win_game(db, create_night(db, "ABCD")).id
    page = new_phone(f"/games/{first_id}?key={HOUSE_KEY}")
    tap_button(page, "Next game")
    tap_button(page, "Swap partners instead")
    expect(page.locator("#notes")).to_contain_text("B and D trade seats.")
    reopen_game(db, first_id)
    expect(page).to_have_url(re.compile(first_id))
    expect(page.locator("#notes")).to_contain_text("the next one is on hold")


def test_form_is_accessible(phone):
    follow_links(phone, "More than four?")
    phone.get_by_label("Round robin").check()
    assert_accessible(phone)


def test_clock_counts_down_at_the_table(new_phone, db):
    event_id = create_tournament(db, "round-robin", 4, round_minutes=30)
    first, second = list_open_matches(db, event_id)
    page = new_phone(f"/games/{first.game}?key={HOUSE_KEY}")
    reopen_game(db, second.game)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"29:\d\d"))
    deadline = datetime.now(UTC) + timedelta(seconds=1)
    tournaments.advance_tournament(
        db, event_id, replace(load_event(db, event_id), deadline=deadline)
    )
    expect(page.get_by_role("timer")).to_have_text("Time’s up: last hand")
