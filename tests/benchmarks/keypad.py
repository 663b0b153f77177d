"""The time from a hand's last tap to its totals, and what the scorepad's two caches save."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from scorepad.storage import database, initialization
from scorepad.web.app import create_app
from scorepad.web.presenters.score_table import build_score_table
from tests.browser.chromium import LAN_HOST, PHONE, launch_chromium
from tests.browser.keypad import (
    StoredGame,
    expect_saved,
    get_key,
    go_offline,
    skip_result,
    tap_keys,
    wait_for_score_table,
)
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.server import ServerProcess

HAND_COUNT = 20
PAST_HANDS = [([6, 7], [6, 7]), ([7, 6], [7, 6])]

# The time until the totals in the DOM change: from the touch, and from the click's dispatch.
START_TIMER = """() => {
  let startTimes;
  const recordStart = (event) => (startTimes = [event.timeStamp, performance.now()]);
  addEventListener("click", recordStart, { capture: true, once: true });
  window.latency = new Promise((resolve) => new MutationObserver(
    () => resolve(startTimes.map((time) => performance.now() - time)),
  ).observe(document.getElementById("board"), { childList: true }));
}"""


def measure_last_taps(page, is_offline):
    """Yield the two latencies of each hand's last tap, in milliseconds."""
    wait_for_score_table(page)
    if is_offline:
        go_offline(page)
    for _ in range(HAND_COUNT):
        tap_keys(page, 4, 3, 2, 3, 4, 3)
        if not is_offline:
            expect_saved(page)
        page.evaluate(START_TIMER)
        get_key(page, 2).tap()
        yield page.evaluate("latency")
        skip_result(page)


def measure_request(client, url, prepare=lambda: None):
    """Return the median CPU time of a GET request, in milliseconds."""
    durations = []
    for _ in range(15):
        prepare()
        start_time = time.process_time()
        assert client.get(url).status_code == 200
        durations.append(1000 * (time.process_time() - start_time))
    return statistics.median(durations)


def print_cache_savings(data_directory, game):
    app = create_app(data_directory, HOUSE_KEY=HOUSE_KEY)
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {HOUSE_KEY}"
    state_url = f"{game.path}/state"
    table_url = client.get(state_url).json["gameState"]["urls"]["scoreTable"]
    row_cache = app.jinja_env.globals["call_cached"]
    for name, url, cache in (
        ("state, sheet rows", state_url, row_cache),
        ("score table", table_url, build_score_table),
    ):
        uncached = measure_request(client, url, cache.cache_clear)
        print(f"{name}: {measure_request(client, url):.1f} ms, uncached {uncached:.1f} ms")


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        with closing(database.connect_database(initialization.init_database(Path(name)))) as db:
            cases = {
                (hand_count, is_offline): StoredGame(
                    db, *PAST_HANDS * (hand_count // 2), rules={"target": 10_000}
                )
                for hand_count in (0, 100)
                for is_offline in (False, True)
            }
        print_cache_savings(Path(name), cases[100, False])
        with ServerProcess(name) as server:
            browser, base_url = launch_chromium(playwright), f"http://{LAN_HOST}:{server.port}"
            for (hand_count, is_offline), game in cases.items():
                with browser.new_page(base_url=base_url, viewport=PHONE, has_touch=True) as page:
                    page.goto(game.score)
                    latencies, script_times = zip(*measure_last_taps(page, is_offline), strict=True)
                print(
                    f"after {hand_count} hands, {'offline' if is_offline else 'online'}: "
                    f"median {statistics.median(latencies):.1f} ms, max {max(latencies):.1f} ms; "
                    f"from dispatch: median {statistics.median(script_times):.1f} ms"
                )


if __name__ == "__main__":
    main()
