"""The scorepad works in WebKit."""

import pytest

from scorepad.storage import games
from tests.browser.chromium import Server
from tests.helpers.factories import HOUSE_KEY

TOTALS = ".figures b"

RECORD_WAKE_LOCKS = """
    window.wakeLocks = [];
    const request = WakeLock.prototype.request;
    WakeLock.prototype.request = async function (type) {
        const lock = await request.call(this, type);
        wakeLocks.push(lock);
        return lock;
    };
"""
PAGE_IS_CACHED = "caches.match(location.href, { ignoreVary: true }).then(Boolean)"


@pytest.fixture
def server(app):
    server = Server(app)
    yield server
    server.stop()


def start_game(driver, base_url):
    driver.get(f"{base_url}/?key={HOUSE_KEY}")
    driver.click_text("New game")
    driver.wait_for_texts(TOTALS, "0", "0")


def enter_hand(driver, *keys):
    for key in keys:
        driver.click_text(key)


def test_whole_game_over_plain_http(launch_webkit, server, db):
    # The server is its own proxy, so the LAN host name needs no DNS.
    driver = launch_webkit(proxy_url=server.secure_url)
    start_game(driver, server.url)
    assert driver.execute_script("return [isSecureContext, innerWidth]") == [False, 390]

    # The deal rotates, so the side that bids first alternates.
    enter_hand(driver, "Nil", 1, 12, 1, 0, 1, 12)
    driver.wait_for_texts(TOTALS, "220", "−20")
    driver.refresh()
    enter_hand(driver, 1, 12, 1, "Nil", 1, 12, 0)
    driver.wait_for_texts(TOTALS, "440", "−40")
    enter_hand(driver, 3, 3, 3, 3, 4, 3, 3)
    driver.wait_for_texts(TOTALS, "501", "20")
    driver.wait_for_script("document.body.innerText.includes('We win')")

    assert driver.execute_script("return document.documentElement.scrollWidth") <= 390
    game_id = driver.current_url.rpartition("/")[2]
    assert len(games.load_game(db, game_id).game.hands) == 3


def test_wake_lock_is_acquired_once_after_a_tap(launch_webkit, server):
    driver = launch_webkit()
    start_game(driver, server.secure_url)
    driver.wait_for_script(PAGE_IS_CACHED)
    driver.execute_script(RECORD_WAKE_LOCKS)
    driver.click_text(3)
    driver.wait_for_script("wakeLocks.length")
    enter_hand(driver, 3, 3, 3, 4, 3, 3)
    driver.wait_for_texts(TOTALS, "61", "60")
    assert driver.execute_script("return wakeLocks.map((lock) => lock.released)") == [False]


def test_game_opens_offline_after_a_browser_restart(launch_webkit, server, tmp_path):
    driver = launch_webkit(tmp_path / "profile")
    start_game(driver, server.secure_url)
    driver.wait_for_script(PAGE_IS_CACHED)
    game_url = driver.current_url
    driver.quit()
    server.stop()

    driver = launch_webkit(tmp_path / "profile")
    driver.get(game_url)
    enter_hand(driver, 3, 3, 3, 3, 4, 3, 3)
    server.start()
    driver.wait_for_texts(TOTALS, "61", "60")
