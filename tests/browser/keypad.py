"""Helpers that drive the scorepad page."""

from weakref import WeakKeyDictionary

from playwright.sync_api import expect

from scorepad.storage import games, series
from tests.helpers.factories import HOUSE_KEY, make_game

_last_keys = WeakKeyDictionary()


def get_key(page, label):
    return page.locator("#keys").get_by_role("button", name=str(label), exact=True)


def tap_keys(page, *labels):
    """Tap each key. A repeated key is pressed by keyboard, which is never a double tap."""
    for label in labels:
        if _last_keys.get(page) == label:
            expect(get_key(page, label)).to_be_visible()
            get_key(page, label).press("Enter")
        else:
            get_key(page, label).tap()
        _last_keys[page] = label


def tap_side_key(page, group_name, label):
    """Tap a key in one side's group of keys."""
    group = page.get_by_role("group", name=group_name)
    group.get_by_role("button", name=str(label), exact=True).tap()


def tap_button(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def select_seat(page, name):
    page.locator("#seats").get_by_role("button", name=name).tap()


def skip_result(page):
    page.locator("#next").evaluate("(button) => button.click()")


def enter_hand(page, *labels):
    """Tap the keys of a whole hand, and skip its result."""
    tap_keys(page, *labels)
    skip_result(page)


def follow_links(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.tap()


def expect_totals(page, *totals):
    expected = [str(total).replace("-", "−") for total in totals]
    expect(page.locator(".figures b")).to_have_text(expected)


def expect_prompt(page, text):
    expect(page.locator("#prompt")).to_have_text(text)


def expect_saved(page):
    """Wait until the outbox is empty."""
    wait_until(page, "!Object.keys(localStorage).some((key) => key.startsWith('outbox'))")


def wait_for_score_table(page):
    script = "performance.getEntriesByType('resource').some(({ name }) => /score-table/.test(name))"
    wait_until(page, script)


def go_offline(page):
    wait_for_score_table(page)
    page.context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("No connection")


def wait_until(page, script):
    """Poll `script`. Playwright's wait_for_function uses eval, which the CSP forbids."""
    for _ in range(400):
        if page.evaluate(script):
            return
        page.wait_for_timeout(25)
    raise AssertionError(f"Timed out waiting for: {script}")


class StoredGame:
    """A game in the database, with a URL for each role."""

    def __init__(self, db, *hands, **game):
        self.db, self.id = db, games.add_game(db, make_game(*hands, **game)).id
        keys = series.list_game_keys(db, self.id)[0]
        self.path = f"/games/{self.id}"
        self.house, self.score, self.watch = (
            f"{self.path}?key={key}" for key in (HOUSE_KEY, *keys)
        )

    @property
    def record(self):
        return games.load_game(self.db, self.id)

    @property
    def hands(self):
        return self.record.game.hands
