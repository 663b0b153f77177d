import re

import pytest
from playwright.sync_api import expect

from scorepad.play import drill
from scorepad.play.bid_evaluation import evaluate_bid
from tests.browser.chromium import assert_accessible


@pytest.fixture(autouse=True)
def seed_deals(monkeypatch):
    monkeypatch.setattr(drill, "randbits", lambda size: 7)


def click_button(scope, name):
    scope.get_by_role("button", name=name, exact=True).press("Enter")


def open_topic(page, name):
    page.locator("summary", has_text=name).click()


def test_guided_hand_is_played_to_its_score(new_phone):
    page = new_phone("/learn")
    assert_accessible(page)
    hand = page.locator("#guided-hand")
    hand.locator(".bid-keys .primary").press("Enter")
    hand.get_by_role("button", name="ace of spades").click(force=True)
    expect(hand.get_by_role("alert")).to_contain_text("renege")
    for card_count in range(13, 0, -1):
        expect(hand.locator(".hand button")).to_have_count(card_count)
        hand.locator(".raised").press("Enter")
    expect(hand).to_contain_text("The score.")
    assert_accessible(page)


def test_anchor_opens_its_topic(new_phone):
    expect(new_phone("/learn#bags").locator("#bags")).to_be_in_viewport()


def test_each_exercise_kind_gives_feedback(new_phone):
    page = new_phone("/learn#tricks")
    open_topic(page, "Playing with a partner")
    for name, incorrect, correct, explanation in (
        ("trumped", "ace of hearts", "3 of spades", "spades are trumps"),
        ("partners-ace", "4 of spades", "2 of clubs", "trumps your partner’s ace"),
    ):
        exercise = page.locator(f"#{name}")
        click_button(exercise, incorrect)
        expect(exercise).to_contain_text(re.compile(f"Not quite.*{explanation}"))
        click_button(exercise, correct)
        expect(exercise).to_contain_text("Right.")

    exercise = page.locator("#follow-suit")
    for card in ("ace of spades", "king of hearts", "8 of hearts", "3 of hearts"):
        exercise.get_by_role("checkbox", name=card).check()
    click_button(exercise, "Check")
    expect(exercise).to_contain_text("Not quite. Hearts were led")
    assert_accessible(page)
    exercise.get_by_role("checkbox", name="ace of spades").uncheck()
    click_button(exercise, "Check")
    expect(exercise.get_by_text("Right. You may play any")).to_be_focused()


def test_count_and_sample_game_advance_by_step(new_phone):
    page = new_phone("/learn#bidding")
    open_topic(page, "Scoring")
    for step in range(6):
        click_button(page, "Count on" if step else "Start counting")
        expect(page.locator("#counted tbody tr")).to_have_count(step + 1)
    expect(page.locator("#counted")).to_contain_text("bid 4")
    for item in ("bid 7, set", "nil, made", "tenth bag", "reach the target and win"):
        click_button(page, "Next hand")
        expect(page.locator("#sample")).to_contain_text(item)


def test_drill_reports_cost_and_keeps_stats(new_phone):
    page = new_phone("/learn/drill")
    assert_accessible(page)
    click_button(page, "9")
    expect(page.locator(":focus")).to_contain_text("Bidding 9 costs about")
    assert_accessible(page)
    click_button(page, "Next hand")
    click_button(page, str(evaluate_bid(drill.Drill().context, 1).advice.bid).capitalize())
    expect(page.get_by_text("Just what the coach bids.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("1 of 2")).to_be_visible()
