"""In Chromium, at phone size, over plain http: each page's size and latency."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from scorepad.storage import database, initialization
from tests.benchmarks.history_games import populate_database
from tests.browser.chromium import LAN_HOST, PHONE, launch_chromium
from tests.browser.keypad import StoredGame, enter_hand, expect_saved, tap_button, tap_keys
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.server import ServerProcess

REPEAT_COUNT = 5
SLOW_NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 93_750,
}
SLOW_CPU = 4
HAND = (3, 3, 3, 3, 4, 3, 3)

# Scripts have run by the time that the document is loaded, so the next frame is the usable one.
RECORD_USABLE_SCRIPT = """
window.usable = new Promise((done) => addEventListener("DOMContentLoaded",
  () => requestAnimationFrame(() => setTimeout(() => done(performance.now())))));
"""
RECORD_TAP_SCRIPT = """() => {
  const note = (event) => (window.tapped = performance.timeOrigin + event.timeStamp);
  addEventListener("click", note, true);
  const totals = () => document.querySelector(".totals").textContent, before = totals();
  window.scored = new Promise((done) => new MutationObserver(
    () => totals() !== before && done(performance.timeOrigin + performance.now()),
  ).observe(document.getElementById("board"), { childList: true }));
}"""


def measure_first_load(context, path):
    """Return kilobytes over the wire and milliseconds until usable, with nothing cached."""
    page = context.new_page()
    page.add_init_script(RECORD_USABLE_SCRIPT)
    cdp_session, sizes = context.new_cdp_session(page), []
    cdp_session.send("Network.enable")
    cdp_session.send("Network.clearBrowserCache")
    cdp_session.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    cdp_session.send("Emulation.setCPUThrottlingRate", {"rate": SLOW_CPU})
    cdp_session.on(
        "Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"])
    )
    assert page.goto(path).ok
    usable = page.evaluate("usable")
    page.wait_for_timeout(600)
    page.close()
    return sum(sizes) / 1000, usable


def measure_last_taps(context, path):
    """Yield the ms from each hand's last tap to the new score, on this phone and on another."""
    scorer, other = context.new_page(), context.browser.new_context().new_page()
    scorer.goto(path)
    other.goto(f"{scorer.url}?key={HOUSE_KEY}")
    enter_hand(scorer, *HAND)
    for hand in range(4 * REPEAT_COUNT):
        tap_keys(scorer, *HAND[:-1])
        expect_saved(scorer)
        expect(other.locator("#status")).to_contain_text(f"Hand {hand + 2}")
        for page in (scorer, other):
            page.evaluate(RECORD_TAP_SCRIPT)
        time.sleep(hand * 0.04)  # so that taps fall all over the other phone's polling cycle
        tap_keys(scorer, HAND[-1])
        scored = [page.evaluate("scored") for page in (scorer, other)]
        yield [timestamp - scorer.evaluate("tapped") for timestamp in scored]
        tap_button(scorer, "Next hand")


def main():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        game_id = populate_database(Path(name), 500)[-1]
        with closing(database.connect_database(initialization.init_database(Path(name)))) as db:
            long_game = StoredGame(
                db, *[([6, 7], [6, 7]), ([7, 6], [7, 6])] * 50, rules={"target": 10_000}
            )
            new_game = StoredGame(db, rules={"target": 10_000})
        pages = {
            "home": "/",
            "names and rules": "/new",
            "scorepad, new": new_game.path,
            "scorepad, 100 hands": long_game.path,
            "evaluator": "/evaluate",
            "evaluator, with a hand": "/evaluate?hand=AK94.Q72.T5.K863",
            "history": "/history",
            "recap": f"/games/{game_id}/story",
            "player": "/players/1",
            "leaderboard": "/players",
            "learn": "/learn",
            "practice": "/practice",
        }
        with ServerProcess(name) as server:
            origin = f"http://{LAN_HOST}:{server.port}"
            context = launch_chromium(playwright).new_context(
                base_url=origin, viewport=PHONE, has_touch=True
            )
            context.new_page().goto(f"/?key={HOUSE_KEY}")
            for label, path in pages.items():
                sizes, times = zip(
                    *(measure_first_load(context, path) for _ in range(REPEAT_COUNT)), strict=True
                )
                print(
                    f"{label:26} {max(sizes):5.1f} KB  usable in {statistics.median(times):4.0f} ms"
                )
            local_times, remote_times = zip(*measure_last_taps(context, new_game.path), strict=True)
    for label, times in (("new score", local_times), ("score on another phone", remote_times)):
        print(f"tap to {label}: median {statistics.median(times):.0f} ms, max {max(times):.0f} ms")


if __name__ == "__main__":
    main()
