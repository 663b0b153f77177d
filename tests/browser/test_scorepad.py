"""One phone keeps score."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.browser.keypad import (
    StoredGame,
    enter_hand,
    expect_prompt,
    expect_saved,
    expect_totals,
    follow_links,
    get_key,
    go_offline,
    select_seat,
    skip_result,
    tap_button,
    tap_keys,
    tap_side_key,
    wait_for_score_table,
)

EVEN = ([6, 6], [7, 6])


def test_whole_game_with_a_correction_and_a_rematch(phone):
    assert_accessible(phone)
    follow_links(phone, "Set names and rules")
    for seat, name in enumerate(["Ana", "Ben", "Cy", "Dee"], start=1):
        phone.get_by_role("textbox", name=f"Player {seat}").fill(name)
    phone.get_by_role("group", name="Play to").get_by_label("200").check()
    phone.get_by_text("House rules", exact=True).tap()
    assert_accessible(phone)
    tap_button(phone, "Start")

    expect_prompt(phone, "Ana bids")
    tap_keys(phone, 3, 4, "Nil", 2, 5, 5, 0)
    expect(phone.locator("#panel")).to_contain_text("Dee took the other 3")
    expect(phone.locator("#panel")).to_contain_text("Cy’s nil, made: 100 · 2 bags: 2")
    expect(phone.locator("#keys")).to_be_hidden()
    expect_totals(phone, 132, 62)
    expect_prompt(phone, "Ben bids")
    expect(phone.locator("#keys")).to_be_visible()
    expect(phone.get_by_text("68 more to win")).to_be_visible()
    assert_accessible(phone)

    enter_hand(phone, 2, 4, 3, 3, 2, 4, 3)
    expect(phone.get_by_role("heading", name="Ana & Cy win!")).to_be_visible()
    assert_accessible(phone)

    phone.locator("#hand-1 summary").tap()
    follow_links(phone, "Correct hand 1")
    assert_accessible(phone)
    phone.get_by_label("Ana bid").select_option("6")
    tap_button(phone, "Save")
    expect_totals(phone, 111, 112)
    enter_hand(phone, 1, 5, 1, 5, 1, 5, 2)
    expect(phone.get_by_role("heading", name="Ben & Dee win!")).to_be_visible()
    expect(phone.locator(".tally")).to_have_text("Tonight: Ben & Dee 1 · Ana & Cy 0")

    tap_button(phone, "Swap partners")
    expect(phone.locator(".total .side-name")).to_have_text(["Ana & Dee", "Ben & Cy"])
    expect_totals(phone, 0, 0)


def test_new_game_takes_one_tap_and_a_hand_by_team_takes_five(phone):
    tap_button(phone, "New game")
    tap_keys(phone, 3, 3, 3, 3)
    tap_button(phone, "Count by team")
    assert_accessible(phone)
    tap_side_key(phone, "They took", 6)
    tap_button(phone, "Next hand")
    tap_keys(phone, 3, 3, 3, 3)
    tap_side_key(phone, "We took", 6)
    expect_totals(phone, 121, 121)


@pytest.mark.parametrize("first", [("Ana took", 5), ("Ben & Dee took", 8)])
def test_by_side_a_nil_is_still_asked_for_each_player(new_phone, db, first):
    game = StoredGame(db, ([[4, "nil"], [4, 4]], []))
    page = new_phone(game.score)
    tap_button(page, "Count by team")
    tap_side_key(page, *first)
    select_seat(page, "Cy")
    tap_side_key(page, "Cy took", 0)
    expect_totals(page, 141, 80)
    assert game.hands[0].tricks == ((5, 0), 8)


def test_bid_changed_to_nil_clears_the_team_trick_count(new_phone, db):
    game = StoredGame(db, ([[4, 1], ["nil", 4]], [5, None]))
    page = new_phone(game.score)
    select_seat(page, "Cy")
    tap_button(page, "Change bid")
    tap_keys(page, "Nil")
    expect_saved(page)
    expect_prompt(page, "Ana took")


def test_invalid_keys_are_disabled_and_a_forbidden_bid_needs_confirmation(new_phone, db):
    page = new_phone(StoredGame(db).score)
    tap_keys(page, 9, "Blind nil")
    expect(page.get_by_role("dialog")).to_contain_text("100 or more behind")
    assert_accessible(page)
    tap_button(page, "Record it anyway")
    expect_prompt(page, "Cy bids")
    expect(get_key(page, "5")).to_be_disabled()
    tap_keys(page, 4, 1, 10)
    expect(get_key(page, "4")).to_be_disabled()
    expect(get_key(page, "3")).to_be_enabled()


def test_any_seat_can_be_entered_out_of_order_or_changed(new_phone, db):
    game = StoredGame(db)
    page = new_phone(game.score)
    select_seat(page, "Cy")
    tap_keys(page, 5, 1, 2, 4)
    expect(page.locator("#status")).to_have_text("Hand 1 · 12 of 13 bid · Dee deals")
    select_seat(page, "Ben")
    tap_button(page, "Change bid")
    tap_keys(page, 3)
    expect_saved(page)
    assert game.hands[0].bids == ((1, 5), (3, 4))


def test_clicks_within_one_frame_are_all_recorded(new_phone, db):
    page = new_phone(StoredGame(db).score)
    expect_prompt(page, "Ana bids")
    page.evaluate(
        """(taps) => taps.forEach((n) => document.querySelectorAll("#keys button")[n].click())""",
        [3, 3, 3, 3, 4, 3, 3],
    )
    expect_totals(page, 61, 60)


def test_undo_works_after_reload_and_back(new_phone, db):
    page = new_phone(StoredGame(db, EVEN).house)
    enter_hand(page, 3, 3, 3, 3, 4, 3, 3)
    tap_keys(page, 2)
    page.reload()
    follow_links(page, "Menu")
    page.wait_for_url("**/menu")
    page.go_back()
    expect_prompt(page, "Dee bids")
    tap_button(page, "Undo")
    expect(page.locator("#remark")).to_have_text("Took back: Hand 3, Cy bid: 2")
    tap_button(page, "Undo")
    expect_totals(page, 61, 60)
    expect_prompt(page, "Dee took")


def test_keyboard_can_keep_score(new_phone, db):
    page = new_phone(StoredGame(db).score, has_touch=False)
    expect_prompt(page, "Ana bids")
    get_key(page, "3").press("Enter")
    page.keyboard.type("4n2550")
    expect_totals(page, 132, 62)


def test_bags_warn_as_they_near_the_penalty(new_phone, db):
    page = new_phone(StoredGame(db, ([1, 4], [9, 4])).watch)
    expect(page.locator(".warning:visible")).to_have_text("2 bags from −100")


def test_keys_are_large_visible_and_fixed_on_the_smallest_phone(new_phone, db):
    page = new_phone(StoredGame(db, EVEN).score, viewport=SMALL_PHONE)
    position = get_key(page, "7").bounding_box()
    tap_keys(page, 3, 3, 3, 3)
    assert get_key(page, "7").bounding_box() == position
    tap_button(page, "Count by team")
    for button in page.locator("#keypad button:visible, #seats button").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert box["y"] + box["height"] <= SMALL_PHONE["height"]


def test_menu_and_every_page_behind_it(new_phone, db):
    page = new_phone(StoredGame(db, EVEN, ([[3, None], None], [])).house)
    for link in ("Invite", "Names and seats", "Rules", "Renege", "Large view"):
        follow_links(page, "Menu")
        page.wait_for_url("**/menu")
        follow_links(page, link)
        assert_accessible(page)
        follow_links(page, "Back to the game")
    follow_links(page, "Menu")
    assert_accessible(page)
    page.get_by_role("button", name="Misdeal").tap()
    expect(page.locator("#status")).to_have_text("Hand 2 · 0 of 13 bid · Ana deals")
    follow_links(page, "Menu", "Corrections")
    assert_accessible(page)
    tap_button(page, "Change it back")
    expect(page.locator("#status")).to_have_text(re.compile("3 of 13 bid"))
    follow_links(page, "Menu")
    page.get_by_text("End game").tap()
    tap_button(page, "The leader wins")
    expect(page.get_by_role("heading", name="Ana & Cy win!")).to_be_visible()
    tap_button(page, "Undo")
    expect_prompt(page, "Ben bids")
    follow_links(page, "Menu", "Names and seats")
    page.get_by_text("Wrong dealer").tap()
    tap_button(page, "Cy")
    expect_prompt(page, "Dee bids")


@pytest.mark.parametrize(("tap_count", "expected"), [(2, ((3, None), None)), (4, ((3, 3), (3, 3)))])
def test_double_tap_counts_once_and_a_longer_run_in_full(new_phone, db, tap_count, expected):
    game = StoredGame(db)
    page = new_phone(game.score)
    box = get_key(page, 3).bounding_box()
    session, start_time = page.context.new_cdp_session(page), time.time() - 1
    for index in range(tap_count):  # explicit timestamps make the gaps independent of load
        for event_type in ("mousePressed", "mouseReleased"):
            event = {"type": event_type, "x": box["x"] + 20, "y": box["y"] + 20, "button": "left"}
            timing = {"clickCount": 1, "timestamp": start_time + index * 0.1}
            session.send("Input.dispatchMouseEvent", event | timing)
    expect_saved(page)
    assert game.hands[0].bids == expected


@pytest.mark.parametrize("is_offline", [False, True])
def test_undo_names_the_tap_and_not_the_filled_count(new_phone, db, is_offline):
    page = new_phone(StoredGame(db, ([[3, 3], [3, 3]], [[4, None], [3, None]])).score)
    select_seat(page, "Dee")
    if is_offline:
        go_offline(page)
    tap_keys(page, 2)
    if not is_offline:
        expect_saved(page)
    tap_button(page, "Undo")
    expect(page.locator("#remark")).to_have_text("Took back: Hand 1, Dee took: 2")


def test_whole_game_is_scored_with_the_server_down(new_phone, server, db):
    game = StoredGame(db, rules={"target": 250, "bag_limit": 5, "bag_penalty": 50})
    page = new_phone(game.score)
    wait_for_score_table(page)
    server.stop()
    tap_keys(page, 3, 4, "Nil", 2, 5, 5, 0)
    expect(page.locator("#panel")).to_contain_text("Cy’s nil, made: 100 · 2 bags: 2")
    expect(page.locator(".figures")).to_have_text(["132 2 bags", "62 2 bags"])
    skip_result(page)
    enter_hand(page, 3, 2, 3, 2, 3, 4, 3)
    expect(page.locator(".figures")).to_have_text(["125 0 bags", "122 2 bags"])
    expect(page.locator("#unsaved em")).to_have_text(["Not saved yet"] * 2)
    assert_accessible(page)
    enter_hand(page, "Nil", 4, 5, 4, 0, 4, 5)
    expect_totals(page, 275, 202)
    expect(page.locator("#panel")).to_contain_text("Looks like a win for Ana & Cy")
    expect(page.locator("#ending")).to_be_hidden()
    server.start()
    expect(page.get_by_role("heading", name="Ana & Cy win!")).to_be_visible()
    expect_totals(page, 275, 202)
    expect(page.locator("#unsaved")).to_be_hidden()


def test_offline_undo_of_a_saved_hand_reverts_the_totals(new_phone, db):
    page = new_phone(StoredGame(db, EVEN).score)
    enter_hand(page, 3, 3, 3, 3, 4, 3, 3)
    expect_saved(page)
    go_offline(page)
    tap_button(page, "Undo")
    expect_totals(page, 61, 60)
    expect(page.locator("#hand-2")).to_be_hidden()
    tap_keys(page, 1)
    expect_totals(page, 123, 0)


def test_help_link_is_for_the_phones_own_player(new_phone, db):
    page = new_phone(StoredGame(db).score)
    follow_links(page, "Help me bid")
    tap_button(page.get_by_role("dialog"), "Cy")
    page.wait_for_url(re.compile("seat=2"))
    page.go_back()
    expect_prompt(page, "Ana bids")
    link = page.get_by_role("link", name="Help Cy bid")
    expect(link).to_have_attribute("href", re.compile("seat=2"))


def test_beginner_links_are_shown_only_until_a_hand_is_scored(new_phone, db):
    page = new_phone(StoredGame(db).house)
    expect(page.locator("#terms")).to_be_visible()
    enter_hand(page, 3, 3, 3, 3, 4, 3, 3)
    expect(page.locator("#terms")).to_be_hidden()
    page.goto(StoredGame(db).path)
    expect_prompt(page, "Ana bids")
    expect(page.locator("#terms")).to_be_hidden()


def test_keypad_continues_after_a_hand_with_only_points(new_phone, db):
    page = new_phone(StoredGame(db, EVEN, {"points": [40, -30]}).score)
    expect(page.locator("#hand-2")).to_contain_text("Points only")
    go_offline(page)
    enter_hand(page, 3, 3, 3, 3, 4, 3, 3)
    expect_totals(page, 162, 90)


def test_game_with_only_final_scores_shows_its_winner(new_phone, db):
    page = new_phone(StoredGame(db, final_scores=[310, 505]).score)
    expect(page.get_by_role("heading", name="Ben & Dee win!")).to_be_visible()
    expect_totals(page, 310, 505)


def test_mistaken_swap_can_be_changed_without_scrolling_on_the_smallest_phone(new_phone, db):
    game = StoredGame(db, ([6, 6], [7, 6]), stopped="leader")
    page = new_phone(game.house, viewport=SMALL_PHONE)
    tap_button(page, "Swap partners")
    expect(page.get_by_role("button", name="Same teams instead")).to_be_in_viewport(ratio=0.7)


def test_scored_hand_separates_a_nil_from_the_teams_tricks(new_phone, db):
    page = new_phone(StoredGame(db, ([[3, "nil"], [4, 5]], [])).score)
    tap_keys(page, 4, 3, 0)
    expect(page.locator("#seats")).to_contain_text("Bid 3 + nil, took 4")
