"""The keypad follows the table's rules."""

from playwright.sync_api import expect

from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.browser.keypad import (
    StoredGame,
    enter_hand,
    expect_prompt,
    expect_totals,
    follow_links,
    tap_button,
    tap_keys,
    tap_side_key,
)


def get_dimmed_keys(page):
    return page.locator("#keys .dimmed")


def test_three_players_to_a_winner(phone):
    follow_links(phone, "Set names and rules")
    phone.get_by_role("group", name="Players").get_by_label("3").check()
    expect(phone.get_by_role("textbox", name="Player 4")).to_be_hidden()
    phone.get_by_role("group", name="Play to").get_by_label("100").check()
    tap_button(phone, "Start")
    enter_hand(phone, 6, 5, 5, 7, 5)
    expect_totals(phone, 61, 50, 50)
    assert_accessible(phone)
    enter_hand(phone, "Nil", 9, 9, 0, 9)
    expect_totals(phone, -29, 150, 140)
    expect(phone.get_by_role("heading", name="Player 2 wins!")).to_be_visible()
    expect(phone.locator(".total small")).to_have_text(["#3", "#1", "#2"])


def test_team_bids_with_a_blind_bid_and_a_nil_to_a_winner(new_phone, db):
    rules = {"bidding": "team", "least_bid": 4, "blind_bid": {}, "target": 200}
    game = StoredGame(db, rules=rules)
    page = new_phone(game.score)
    expect_prompt(page, "Ana & Cy bid")
    expect(get_dimmed_keys(page)).to_have_text(["1", "2", "3", "Blind nil", "Blind bid"])
    tap_keys(page, 7, 6)
    tap_side_key(page, "Ana & Cy", 8)
    tap_button(page, "Next hand")
    expect_totals(page, 71, -60)

    expect(get_dimmed_keys(page)).to_have_text(["1", "2", "3"])
    tap_keys(page, "Blind bid")
    tap_button(page, "Blind 7")
    expect_prompt(page, "Ana & Cy bid")
    tap_keys(page, 6)
    tap_side_key(page, "Ben & Dee", 7)
    tap_button(page, "Next hand")
    expect_totals(page, 131, 80)

    tap_keys(page, "Nil")
    tap_button(page.get_by_role("dialog"), "Cy")
    expect_prompt(page, "Ben & Dee bid")
    tap_keys(page, 8)
    expect_prompt(page, "Ana bids")
    tap_keys(page, 4)
    tap_side_key(page, "Cy took", 0)
    tap_side_key(page, "Ben & Dee", 9)
    expect(page.get_by_role("heading", name="Ana & Cy win!")).to_be_visible()
    assert [hand.bids for hand in game.hands] == [(7, 6), (6, "blind-7"), ((4, "nil"), 8)]


def test_suicide_dims_a_second_number_on_a_side(new_phone, db):
    page = new_phone(StoredGame(db, rules={"bidding": "suicide", "blind_nil": "always"}).score)
    expect(page.locator("#reminder")).to_contain_text("one partner bids nil")
    tap_keys(page, 4, "Nil")
    expect(get_dimmed_keys(page)).to_have_count(13)
    tap_keys(page, "Nil")
    expect(get_dimmed_keys(page)).to_have_count(0)


def test_first_hand_that_bids_itself_asks_only_for_tricks(new_phone, db):
    page = new_phone(
        StoredGame(db, rules={"first_hand_bids_itself": True, "bidding": "whiz"}).score
    )
    expect_prompt(page, "Ana took")
    enter_hand(page, 4, 3, 3)
    expect_totals(page, 70, 60)
    expect(page.locator("#reminder")).to_contain_text("nil or your number of spades")


def test_six_players_fit_the_smallest_phone(new_phone, db):
    sides = [{"players": [f"Long name of player {n}"]} for n in range(6)]
    page = new_phone(StoredGame(db, sides=sides).score, viewport=SMALL_PHONE)
    enter_hand(page, 2, 1, 1, "Nil", 2, 1, 2, 1, 1, 0, 2)
    expect_totals(page, 20, 10, 10, 100, 20, 11)
    assert_accessible(page)
    for seat in page.locator("#seats button").all():
        expect(seat).to_be_in_viewport(ratio=1)


def test_nil_shows_how_many_cards_to_pass(new_phone, db):
    page = new_phone(StoredGame(db, rules={"nil_pass": {"nil": 1}}).score)
    tap_keys(page, "Nil")
    expect(page.locator("#reminder")).to_have_text("Nil: pass 1 with your partner")
