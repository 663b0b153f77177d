from itertools import pairwise
from urllib.parse import urljoin

from playwright.sync_api import expect

from scorepad.storage import edits, entries, games, kept_hands
from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.browser.keypad import (
    StoredGame,
    enter_hand,
    expect_saved,
    expect_totals,
    follow_links,
    select_seat,
    tap_keys,
)
from tests.coach.hands import parse_cards

HAND = "AKQ.AQ2.T54.9863"


def get_card_checkbox(page, name):
    return page.get_by_role("checkbox", name=name)


def get_heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def tap_hand(page, high_cards, lengths):
    for card in parse_cards(high_cards):
        get_card_checkbox(page, card.name).tap()
    for suit, length in zip(("spades", "hearts", "diamonds"), lengths, strict=True):
        group = page.get_by_role("radiogroup", name=f"Number of {suit}")
        group.get_by_role("radio", name=str(length), exact=True).tap()


def test_high_cards_and_three_lengths_give_advice_on_one_screen(new_phone):
    page = new_phone("/evaluate", viewport=SMALL_PHONE)
    for key in (get_card_checkbox(page, "ace of spades"), page.get_by_role("radio").first):
        assert min(key.bounding_box()["width"], key.bounding_box()["height"]) >= 44
    tap_hand(page, "AKQ.AQ.T.", [3, 3, 3])
    expect(get_heading(page, "Bid 4")).to_be_in_viewport()
    expect(get_heading(page, "Card by card")).to_be_in_viewport()
    assert page.url.endswith("/evaluate?hand=AKQ.AQx.Txx.xxxx")
    assert_accessible(page)

    page.reload()
    expect(get_heading(page, "Bid 4")).to_be_in_viewport()
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"]


def test_small_cards_are_requested_one_suit_at_a_time(new_phone):
    page = new_phone("/evaluate?hand=xx.Qxx.Kxxx.Jxxx")
    requests = page.locator(".request")
    expect(requests).to_be_visible()
    suit = requests.locator("input").input_value()
    for rank in (2, 3) if suit in ("spades", "hearts") else (2, 3, 4):
        expect(get_heading(page, f"Which small {suit}?")).to_be_visible()
        requests.get_by_role("button", name=f"{rank} of {suit}").tap()
    expect(get_heading(page, f"Which small {suit}?")).to_have_count(0)
    assert "32" in page.url


def test_typing_selects_keys_and_tapping_rewrites_the_text(new_phone):
    page = new_phone("/evaluate")
    box = page.get_by_label("Type your hand")
    box.press_sequentially("as 10h as")
    expect(page.get_by_text("The ace of spades is there twice.")).to_be_visible()
    expect(get_card_checkbox(page, "10 of hearts")).to_be_checked()
    get_card_checkbox(page, "king of clubs").tap()
    expect(box).to_have_value("A.T..K")
    box.fill("")
    expect(get_card_checkbox(page, "king of clubs")).not_to_be_checked()


def test_a_script_can_set_the_hand(new_phone):
    page = new_phone("/evaluate")
    url = page.locator("script[src$='evaluator.js']").get_attribute("src")
    page.evaluate("async ([url, text]) => (await import(url)).setHand(text)", [url, HAND])
    expect(get_heading(page, "Bid 4")).to_be_in_viewport()
    expect(get_card_checkbox(page, "ace of hearts")).to_be_checked()


def test_a_late_response_does_not_erase_a_field_being_typed(new_phone):
    page = new_phone(f"/evaluate?hand={HAND}")
    expect(get_heading(page, "Bid 4")).to_be_visible()
    page.get_by_text("Seat, bids and score").tap()
    held_routes = []
    page.route("**/evaluate?*", lambda route: held_routes.append(route), times=1)
    page.get_by_label("Our bags").fill("12")
    page.get_by_label("Their score").focus()
    page.keyboard.type("48")
    held_routes[0].continue_()
    expect(page.get_by_text("Give a whole number from 0 to 9.")).to_be_visible()
    page.keyboard.type("0")
    page.get_by_label("Our bags").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("0 to 480")).to_be_visible()
    expect(page.get_by_label("Their score")).to_have_value("480")


def test_the_seat_score_and_deck_change_the_advice_in_place(new_phone):
    page = new_phone(f"/evaluate?hand={HAND}")
    page.get_by_text("Seat, bids and score").tap()
    page.get_by_role("radio", name="Third").check()
    page.get_by_role("combobox", name="Partner", exact=True).select_option("nil")
    expect(page.get_by_text("Covering your partner’s nil")).to_be_visible()
    page.get_by_label("Our bags").fill("12")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Give a whole number from 0 to 9.")).to_be_visible()
    expect(page.get_by_label("Their score")).to_be_focused()
    page.get_by_label("Our bags").fill("8")
    page.keyboard.press("Enter")
    page.get_by_text("Other bids").tap()
    expect(page.get_by_role("columnheader", name="Wins game")).to_be_visible()

    page.get_by_text("Players and rules").tap()
    page.get_by_text("Deck", exact=True).first.tap()
    page.get_by_role("radio", name="Joker-Joker-Ace", exact=True).check()
    page.locator("#table").select_option("3")
    expect(page.get_by_text("13 of 17 cards")).to_be_visible()
    expect(get_card_checkbox(page, "big joker")).to_be_visible()
    assert_accessible(page)


def test_no_card_of_a_long_hand_hides_the_corner_of_the_last(new_phone):
    page = new_phone("/evaluate?table=3&hand=AT92.AT853.KT43.QJT4", viewport=SMALL_PHONE)
    expect(page.get_by_text("Other bids")).to_be_visible()
    corners = [item.bounding_box() for item in page.locator(".fan .face").all()]
    assert len(corners) == 17
    for one, next_one in pairwise(corners):
        assert next_one["y"] > one["y"] or next_one["x"] > one["x"] + one["width"] - 1


def test_a_lost_connection_loses_no_card(new_phone):
    page = new_phone(f"/evaluate?hand={HAND[1:]}")
    page.context.set_offline(True)
    get_card_checkbox(page, "ace of spades").tap()
    expect(page.get_by_text("No connection.")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").tap()
    expect(get_heading(page, "Bid 4")).to_be_visible()


def test_it_works_without_script(new_phone):
    page = new_phone(f"/evaluate?hand={HAND[1:]}", java_script_enabled=False)
    get_card_checkbox(page, "ace of spades").check()
    page.get_by_role("button", name="Get a bid").click()
    expect(get_heading(page, "Bid 4")).to_be_visible()


def test_one_tap_enters_the_bid_and_only_that_phone_sees_the_recap(new_phone, db):
    table = StoredGame(db)
    page, other = new_phone(table.score), new_phone(table.score)
    tap_keys(page, 3)
    expect_saved(page)
    open_evaluator(page, table, seat=1)
    expect(page.get_by_role("row", name="Ana & Cy 3 0 0")).to_be_visible()
    page.get_by_label("Type your hand").fill(HAND)
    enter = page.get_by_role("button", name="Enter 4 on the scorepad")
    expect(enter).to_be_visible()
    assert_accessible(page)
    assert "hand" not in page.url
    enter.tap()
    expect(page.locator("#prompt")).to_contain_text("Cy")

    page.go_back()
    expect(page.get_by_text("Tap your high cards")).to_be_visible()
    expect(page.get_by_label("Type your hand")).to_be_empty()
    follow_links(page, "Back to the game")
    enter_hand(page, 3, 2, 3, 5, 3)
    recap = "Hand 1: the coach said 4. Ben bid 4 and took 5, and the team scored +61."
    expect(page.get_by_text(recap)).to_be_visible()
    expect_totals(other, 60, 61)
    expect(other.locator(".recap:visible")).to_have_count(0)


def open_evaluator(page, table, seat=0):
    page.goto(urljoin(page.url, f"/evaluate?game={table.id}&seat={seat}"))


def request_advice(page, table):
    """Type the hand for seat 0, and return the button that enters the bid."""
    open_evaluator(page, table)
    page.get_by_label("Type your hand").fill(HAND)
    expect(page.get_by_text("Other bids")).to_be_visible()
    return page.get_by_role("button", name="on the scorepad")


def test_the_advice_follows_the_bids_and_the_player_through_changes_on_other_phones(new_phone, db):
    table = StoredGame(db)
    page, other = new_phone(table.score), new_phone(table.score)
    enter = request_advice(page, table)
    select_seat(other, "Cy")
    tap_keys(other, "Nil")
    expect(page.get_by_text("Covering your partner’s nil")).to_be_visible()
    swap = edits.build_seat_swap(games.load_game(db, table.id), 0, 2)
    entries.write_entry(db, table.id, entries.Entry("swap", swap))
    enter.tap()
    expect(page.locator("#prompt")).to_be_visible()
    cy, ana = table.hands[0].bids[0]
    assert (cy, ana) in {("nil", 4), ("nil", 5)}
    enter_hand(page, 3, 3, 3, 3, 3)
    expect(page.locator(".recap:visible")).to_contain_text(f"the coach said {ana}. Ana bid {ana}")


def test_a_hand_played_meanwhile_redirects_to_the_game(new_phone, db):
    table = StoredGame(db)
    page, other = new_phone(table.score), new_phone(table.score)
    request_advice(page, table)
    enter_hand(other, 3, 3, 3, 3, 3, 3, 3)
    expect_totals(page, 60, 61)


def test_a_bid_that_cannot_be_sent_keeps_the_cards_and_the_advice(new_phone, db):
    table = StoredGame(db)
    page = new_phone(table.score)
    enter = request_advice(page, table)
    page.context.set_offline(True)
    enter.tap()
    expect(page.get_by_text("No connection.")).to_be_visible()
    page.context.set_offline(False)
    enter.tap()
    expect(page.locator("#prompt")).to_contain_text("Ben")
    assert table.hands[0].bids == ((4, None), None)


def test_changing_the_player_keeps_the_cards(new_phone, db):
    table = StoredGame(db, rules={"bidding": "team"})
    page = new_phone(table.score)
    enter = request_advice(page, table)
    page.get_by_role("radio", name="Cy").check()
    expect(get_heading(page, "Cy’s bid")).to_be_attached()
    page.get_by_label("Your partner’s share").select_option("nil")
    expect(page.get_by_text("Covering your partner’s nil")).to_be_visible()
    enter.tap()
    page.wait_for_url(f"**{table.path}")
    assert table.hands[0].bids[0][0] == "nil"


def test_a_kept_hand_follows_the_selected_player(new_phone, db):
    table = StoredGame(db)
    page = new_phone(table.score)
    request_advice(page, table)
    switch = page.get_by_role("switch", name="Keep this hand")
    with page.expect_response("**/kept-hand"):
        switch.tap()
    expect(switch).to_be_checked()
    with page.expect_response(lambda response: "player=2&" in (response.request.post_data or "")):
        page.get_by_role("radio", name="Cy").check()
    assert [(kept.player, kept.cards) for kept in kept_hands.list_kept_hands(db, table.id)] == [
        (2, HAND)
    ]


def test_no_blind_bid_is_offered_to_a_player_who_has_entered_cards(new_phone, db):
    table = StoredGame(db, rules={"blind_nil": "always"})
    page = new_phone(table.score)
    open_evaluator(page, table)
    expect(get_heading(page, "Look at your cards")).to_be_visible()
    page.get_by_text("Tap your high cards").tap()
    get_card_checkbox(page, "ace of spades").tap()
    expect(page.get_by_text("1 of 13 cards")).to_be_visible()
    open_evaluator(page, table)
    expect(get_card_checkbox(page, "ace of spades")).to_be_visible()
    expect(page.locator(".answer")).to_have_count(0)
