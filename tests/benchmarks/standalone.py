"""The standalone edition in Chromium: its download, and its speed from cache with no network.

`python -m tests.benchmarks.standalone [SITE]` uses the build in SITE, or else makes one.
"""

import gzip
import json
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from scorepad.serialization.codec import encode_value
from scorepad.standalone.builder import build_standalone
from tests.benchmarks.history_games import iter_simulated_games
from tests.standalone.phone import READY_TEXT, Phone
from tests.standalone.static_host import BASE_PATH, StaticHost

REPEAT_COUNT = int(os.environ.get("REPEAT_COUNT", "3"))
SLOWDOWNS = (1, 4)
GAME_COUNTS = (1, 500)
TIME_SLICE_SECONDS = 0.004
HANDS = ("AK93.Q72.T5.K863", "43.9653.J84.7632", "AQJ98.A32.K3.A54", "K76.KQ5.9842.J93")
PAGE_PATHS = ("./", "history", "players", "learn", "practice", f"evaluate?hand={HANDS[0]}")
NEW_GAME = {"sides": [{"players": [None, None]}] * 2, "rules": {"target": 10_000}}

# Scripts have run once the document is loaded, so the next frame is the first usable one.
MEASURE_LOAD_SCRIPT = """
window.usableAt = new Promise((resolve) => addEventListener("DOMContentLoaded",
  () => requestAnimationFrame(() => setTimeout(() => resolve(
    [performance.now(), document.querySelectorAll("#keys button").length])))));
"""
MEASURE_CALL_SCRIPT = """async (values) => {
  const start = performance.now(), [status] = await callApi(...values);
  if (status >= 300) throw new Error(`Status ${status}`);
  return performance.now() - start;
}"""


@contextmanager
def slow_down(phone, factor):
    """Let the whole browser run one time slice in `factor`. DevTools cannot throttle a worker."""
    group_id, is_done = phone.get_process_group(), threading.Event()

    def throttle():
        while factor > 1 and not is_done.wait(TIME_SLICE_SECONDS):
            os.killpg(group_id, signal.SIGSTOP)
            time.sleep(TIME_SLICE_SECONDS * (factor - 1))
            os.killpg(group_id, signal.SIGCONT)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()


def measure_first_visit(phone, host):
    def print_download(label):
        files = [
            host.directory / (path.removeprefix(BASE_PATH) or "index.html")
            for path in host.sent_bytes
        ]
        compressed_size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
        size = sum(host.sent_bytes.values())
        print(
            f"{label}: {size / 1e6:.1f} MB ({compressed_size / 1e6:.1f} MB from a gzip host),"
            f" {time.perf_counter() - start_time:.1f} s on loopback"
        )

    host.blocked_names, start_time = {"extras"}, time.perf_counter()
    phone.page.goto("./")
    phone.page.get_by_role("button", name="New game").wait_for()
    print_download("until New game")
    host.blocked_names = set()
    phone.page.reload()
    phone.page.get_by_text(READY_TEXT).wait_for()
    print_download("until ready for offline use")


def measure_load(phone, path, slowdown, is_cold=True):
    """Return the milliseconds until `path` is usable, in a new browser process if `is_cold`."""
    if is_cold:
        time.sleep(1.5)  # as a player would: the start-up pages are stored once writes pause
        phone.restart()
        phone.context.add_init_script(MEASURE_LOAD_SCRIPT)
        time.sleep(1.5)  # the browser's own start is not measured
    with slow_down(phone, slowdown):
        assert phone.page.goto(path, wait_until="commit").ok
        milliseconds, key_count = phone.page.evaluate("usableAt")
    assert key_count or not path.startswith("games/")
    phone.call_api("GET", "/manifest.json")
    return milliseconds


def measure_call(phone, slowdown, path, data):
    with slow_down(phone, slowdown):
        return phone.page.evaluate(MEASURE_CALL_SCRIPT, ["POST", path, data])


def print_row(label, measure):
    medians = [
        statistics.median(measure(slowdown) for _ in range(REPEAT_COUNT)) for slowdown in SLOWDOWNS
    ]
    print(f"  {label:44}", *(f"{median:7.0f} ms" for median in medians), flush=True)


def import_games(phone, game_count):
    games = [encode_value(game) for game in islice(iter_simulated_games(), game_count)]
    file = {"name": "games.json", "mimeType": "text/plain", "buffer": json.dumps(games).encode()}
    phone.page.goto("import")
    start_time = time.perf_counter()
    phone.page.locator("[type=file]").set_input_files(file)
    phone.page.locator("form button.primary").tap()
    phone.page.locator("button[name=import]").tap()
    phone.page.wait_for_url("**/history")
    print(f"\nWith {game_count} games, imported in {time.perf_counter() - start_time:.1f} s")


def measure_offline_use(phone):
    game_id = phone.call_api("POST", "/api/games", NEW_GAME)[1]["id"]
    hand_numbers, hands = iter(range(1, 1000)), iter(HANDS * 100)

    def save_hand(slowdown):
        hand = {"number": next(hand_numbers), "bids": [6, 7], "tricks": [6, 7]}
        return measure_call(phone, slowdown, f"/api/games/{game_id}/hands", hand)

    def get_advice(slowdown):
        return measure_call(phone, slowdown, "/api/advice", {"hand": next(hands)})

    def get_first_advice(slowdown):
        measure_load(phone, "evaluate", 1)
        time.sleep(2)  # less than it takes to enter 13 cards
        return get_advice(slowdown)

    print(f"  {'':44}", *(f"{slowdown:5}× CPU" for slowdown in SLOWDOWNS))
    print_row("save a hand", save_hand)
    for path in (f"games/{game_id}", *PAGE_PATHS):
        label = "game in progress" if game_id in path else path
        print_row(
            f"cold start: {label}", lambda slowdown, path=path: measure_load(phone, path, slowdown)
        )
    print_row(
        "next page: history", lambda slowdown: measure_load(phone, "history", slowdown, False)
    )
    print_row("first advice after a start", get_first_advice)
    print_row("later advice", get_advice)


def main(site_directory=None):
    with tempfile.TemporaryDirectory() as directory_name, sync_playwright() as playwright:
        if not site_directory:
            build_standalone(site_directory := Path(directory_name, "site"))
        host = StaticHost(Path(site_directory))
        phone = Phone(playwright, Path(directory_name, "profile"), host.url)
        measure_first_visit(phone, host)
        host.stop()
        for game_count in GAME_COUNTS:
            import_games(phone, game_count)
            measure_offline_use(phone)
        phone.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
