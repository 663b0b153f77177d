"""Several phones at one table, over plain http."""

import pytest
from playwright.sync_api import expect

from scorepad.storage import edits, entries, games, nights
from scorepad.storage.entries import Entry
from tests.browser.chromium import assert_accessible
from tests.browser.keypad import (
    StoredGame,
    enter_hand,
    expect_prompt,
    expect_saved,
    expect_totals,
    follow_links,
    go_offline,
    select_seat,
    tap_button,
    tap_keys,
    wait_for_score_table,
    wait_until,
)

HAND = (3, 3, 3, 3, 4, 3, 3)  # the side that bids first takes 7
EVEN = ([6, 6], [7, 6])


@pytest.fixture
def game(db):
    return StoredGame(db)


def test_these_phones_are_not_in_a_secure_context(new_phone, game):
    assert new_phone(game.score).evaluate("isSecureContext") is False


def test_four_players_bid_at_once_and_a_watcher_sees_it(new_phone, game):
    watcher = new_phone(game.watch)
    phones = {name: new_phone(game.score) for name in ("Ana", "Ben", "Cy", "Dee")}
    for name, page in phones.items():
        select_seat(page, name)
    for bid, page in enumerate(reversed(phones.values()), start=1):
        tap_keys(page, bid)
    expect(watcher.locator("#seats button > b")).to_have_text(["4", "2", "3", "1"])
    expect(watcher.get_by_role("button", name="Undo")).to_be_hidden()
    assert_accessible(watcher)


def test_remote_change_keeps_the_selected_seat_and_the_expanded_hand(new_phone, db):
    game = StoredGame(db, EVEN)
    mine, other = new_phone(game.score), new_phone(game.score)
    mine.locator("#hand-1 summary").tap()
    select_seat(mine, "Ana")
    tap_keys(other, 5)
    expect(mine.get_by_role("button", name="Ben bid 5")).to_be_visible()
    expect_prompt(mine, "Ana bids")
    expect(mine.get_by_role("link", name="Correct hand 1")).to_be_visible()


def test_two_phones_that_enter_the_same_hand_score_it_once(new_phone, game):
    first, second = new_phone(game.score), new_phone(game.score)
    go_offline(second)
    tap_keys(second, 9)
    tap_button(second, "Undo")
    for page in (first, second):
        enter_hand(page, *HAND)
    expect_saved(first)
    second.context.set_offline(False)
    expect_saved(second)
    expect_totals(second, 61, 60)
    assert len(game.hands) == 1


@pytest.mark.parametrize(
    ("choice", "totals"), [("Keep the sheet’s", (121, 121)), ("Use this phone’s", (0, 123))]
)
def test_conflict_shows_both_versions_and_applies_the_choice(new_phone, game, choice, totals):
    first, later = new_phone(game.score), new_phone(game.score)
    go_offline(later)
    enter_hand(first, *HAND)
    expect_saved(first)
    enter_hand(later, 3, 3, 3, 3, 2, 4, 3)
    enter_hand(later, *HAND)
    later.context.set_offline(False)
    expect(later.locator("#panel")).to_contain_text("Ana & Cy took4 + 32 + 3")
    assert_accessible(later)
    expect_totals(first, 61, 60)
    tap_button(later, choice)
    expect_totals(first, *totals)


def test_undo_reverses_the_entry_seen_and_not_a_newer_one(new_phone, game):
    mine, other = new_phone(game.score), new_phone(game.score)
    tap_keys(mine, 3)
    expect_prompt(other, "Ben bids")
    go_offline(mine)
    tap_keys(other, 4)
    expect_saved(other)
    tap_button(mine, "Undo")
    mine.context.set_offline(False)
    expect_saved(mine)
    assert game.hands[0].bids == (None, (4, None))


def test_outage_across_two_hands_and_a_closed_tab(new_phone, server, game):
    page = new_phone(game.score)
    wait_for_score_table(page)
    server.stop()
    enter_hand(page, *HAND)
    tap_keys(page, 9)
    tap_button(page, "Undo")
    enter_hand(page, *HAND)
    expect(page.locator("#connection")).to_contain_text("not saved yet: hands 1–2")
    expect_totals(page, 121, 121)
    follow_links(page, "Menu")
    expect(page.locator("#remark")).to_contain_text("wait until the connection is back")

    context = page.context
    page.close()
    server.start()
    page = context.new_page()
    page.goto(game.path)
    expect_saved(page)
    assert len(game.hands) == 2


def test_home_page_sends_what_a_closed_tab_left(new_phone, server, game):
    page = new_phone(game.house)
    wait_for_score_table(page)
    server.stop()
    enter_hand(page, *HAND)
    page.goto("about:blank")
    server.start()
    page.goto("/")
    expect(page.locator(".standing b")).to_have_text(["61", "60"])


def test_write_with_a_lost_response_is_applied_once(new_phone, server, db, game):
    page, dropped_urls = new_phone(game.score), []

    def drop_response(route):
        request = route.request
        url = request.url.replace(server.url, server.secure_url)
        route.fetch(url=url, headers=request.all_headers())
        dropped_urls.append(url)
        route.abort()

    page.route("**/entries*", drop_response, times=2)
    enter_hand(page, *HAND)
    expect_saved(page)
    expect_totals(page, 61, 60)
    assert len(entries.list_undoable_entries(db, game.id, 20)) == len(HAND)
    assert len(dropped_urls) == 2


def test_hand_played_after_the_end_is_shown_and_not_dropped(new_phone, db):
    game = StoredGame(db, ([6, 5], [7, 6]), rules={"target": 100})
    page = new_phone(game.score)
    go_offline(page)
    enter_hand(page, *HAND)
    tap_button(page, "Keep scoring")
    enter_hand(page, *HAND)
    page.context.set_offline(False)
    expect(page.locator("#panel")).to_contain_text("The game is over.")
    tap_button(page, "Send it again")
    expect(page.get_by_role("button", name="Discard this phone’s")).to_be_visible()

    follow_links(page, "Menu", "Rules")
    page.get_by_role("group", name="Play to").get_by_label("300").check()
    tap_button(page, "Save")
    tap_button(page, "Use the new rules")
    expect_totals(page, 182, 172)


def test_revoked_phone_is_told_and_keeps_its_entries(new_phone, game):
    guest, host = new_phone(game.score), new_phone(game.house)
    go_offline(guest)
    tap_keys(guest, 3)
    follow_links(host, "Invite")
    tap_button(host, "Replace both links")
    guest.context.set_offline(False)
    expect(guest.locator("#panel")).to_contain_text("link no longer works")
    expect(guest.locator("#panel")).to_contain_text("not saved yet: hand 1")
    expect(guest.locator("#keys")).to_be_hidden()
    expect(guest.get_by_text("Play on")).to_have_count(0)
    guest.goto(host.locator(".link-url").first.text_content())
    expect_prompt(guest, "Ben bids")
    expect_saved(guest)


def test_every_phone_follows_a_rematch(new_phone, db):
    game = StoredGame(db, EVEN, EVEN, rules={"target": 100})
    scorer, large_view = new_phone(game.score), new_phone(game.watch)
    follow_links(large_view, "Menu", "Large view")
    expect_totals(large_view, 122, 120)
    tap_button(scorer, "Next game")
    expect_totals(large_view, 0, 0)
    assert large_view.url == f"{scorer.url}/large"


def test_previous_game_is_reachable_after_a_rematch(new_phone, db):
    page = new_phone(StoredGame(db, EVEN, EVEN, rules={"target": 100}).score)
    tap_button(page, "Next game")
    expect_totals(page, 0, 0)
    page.go_back()
    expect(page.get_by_role("link", name="Go to the next game")).to_be_visible()
    page.wait_for_timeout(300)  # long enough for a bounce
    follow_links(page, "Go to the next game", "Menu", "The game before", "Play on")
    expect(page.get_by_text("To play on, raise the target")).to_be_visible()


def test_blocked_link_notice_clears_on_reconnection(new_phone, game):
    page = new_phone(game.score)
    go_offline(page)
    follow_links(page, "Menu")
    expect(page.locator("#remark")).to_contain_text("has to wait")
    page.context.set_offline(False)
    expect(page.locator("#remark")).to_be_hidden()


def test_rematch_waits_for_what_this_phone_has_not_saved(new_phone, db):
    game = StoredGame(db, ([6, 5], [7, 6]), rules={"target": 100})
    first, later = new_phone(game.score), new_phone(game.score)
    go_offline(later)
    enter_hand(later, 3, 3, 3, 3, 2, 4, 3)
    enter_hand(first, *HAND)
    tap_button(first, "Next game")
    expect_totals(first, 0, 0)
    later.context.set_offline(False)
    tap_button(later, "Keep the sheet’s")
    later.wait_for_url(first.url)


def test_entries_for_a_deleted_game_wait_to_be_discarded(new_phone, db, game):
    page = new_phone(game.house)
    go_offline(page)
    tap_keys(page, 3)
    games.set_deleted(db, game.id, True)
    page.context.set_offline(False)
    expect(page.locator("#panel")).to_contain_text("This game was deleted")
    page.goto("/")
    tap_button(page, "Discard them")
    expect_saved(page)


def test_in_a_secure_context_the_last_game_opens_with_no_server(new_phone, server, game):
    page = new_phone(game.score, base_url=server.secure_url)
    enter_hand(page, *HAND)
    expect_totals(page, 61, 60)
    expect_saved(page)
    wait_until(page, "caches.match(location.href, { ignoreVary: true }).then(Boolean)")
    server.stop()
    page.goto("/")
    expect_totals(page, 61, 60)
    enter_hand(page, *HAND)
    expect_totals(page, 121, 121)
    server.start()
    expect_saved(page)


@pytest.mark.parametrize(
    ("first_played", "expected"), [("This phone’s", [1, 2, 3]), ("The sheet’s", [3, 1, 2])]
)
def test_offline_hands_and_another_phones_hand_are_all_kept(
    new_phone, game, first_played, expected
):
    offline, online = new_phone(game.score), new_phone(game.score)
    go_offline(offline)
    for bid in (1, 2):
        enter_hand(offline, *[bid] * 4, 4, 3, 3)
    enter_hand(online, *HAND)
    expect_saved(online)
    offline.context.set_offline(False)
    tap_button(offline, "Keep both")
    tap_button(offline, first_played)
    expect_saved(offline)
    assert [hand.bids for hand in game.hands] == [((bid, bid),) * 2 for bid in expected]


def test_redeal_scored_offline_survives_a_misdeal(new_phone, db):
    game = StoredGame(db, ([[5, None], None], []))
    page = new_phone(game.score)
    go_offline(page)
    tap_button(page, "Ana bid 5")
    enter_hand(page, *HAND)
    enter_hand(page, 2, 2, 2, 2, 4, 3, 3)
    entries.write_entry(db, game.id, Entry("misdeal", edits.build_misdeal(game.record)))
    page.context.set_offline(False)
    tap_button(page, "Keep it")
    expect_saved(page)
    assert [hand.bids for hand in game.hands] == [((3, 3), (3, 3)), ((2, 2), (2, 2))]


def test_bid_entered_on_two_phones_in_a_row_counts_once(new_phone, game):
    first, second = new_phone(game.score), new_phone(game.score)
    second.evaluate(
        """() => new MutationObserver((_, observer) => {
          observer.disconnect();
          setTimeout(() => document.querySelectorAll("#keys button")[3].click(), 500);
        }).observe(document.getElementById("prompt"), { childList: true })"""
    )
    tap_keys(first, 3)
    expect(second.locator("#remark")).to_contain_text("Already entered: Ana bid 3")
    expect_prompt(second, "Ben bids")
    tap_keys(second, 3)
    expect_saved(second)
    assert game.hands[0].bids == ((3, None), (3, None))


@pytest.mark.parametrize("is_large_view", [False, True])
def test_digit_does_nothing_on_a_page_without_keys(new_phone, game, is_large_view):
    page = new_phone(game.score.replace("?", "/large?") if is_large_view else game.watch)
    expect(page.locator("#seats")).to_be_visible()
    page.keyboard.type("3n")
    expect(page.locator("#seats button > b")).to_have_text(["–"] * 4)
    expect_saved(page)
    assert game.hands == ()


@pytest.mark.parametrize("suffix", ["", "/large"])
def test_page_that_missed_two_rematches_opens_the_current_game(new_phone, db, suffix):
    game = StoredGame(db, EVEN, EVEN, rules={"target": 100})
    page = new_phone(game.watch.replace("?", f"{suffix}?"))
    page.context.set_offline(True)
    second_id = nights.start_next_game(db, game.id)
    entries.write_entry(db, second_id, Entry("stop", (entries.Change("stopped", None, "leader"),)))
    third_id = nights.start_next_game(db, second_id)
    page.context.set_offline(False)
    page.wait_for_url(f"**/{third_id}{suffix}")
