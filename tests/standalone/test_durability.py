"""No acknowledged hand is lost: to a kill, a second tab, a full store or an upgrade."""

import random
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from scorepad import paths
from tests.browser.keypad import expect_saved, expect_totals, tap_button, tap_keys

KILL_COUNT = 8
NEW_GAME = {"sides": [{"players": [None, None]}] * 2, "rules": {"target": 10_000}}

# Posts hands from `number` on, and logs each acknowledgment. Their points cancel out in pairs.
START_WRITING_SCRIPT = """([gameId, number, count]) => {
  window.writing = (async () => {
    for (const end = number + count; number < end; number += 1) {
      const bids = number % 2 ? [6, 7] : [7, 6], hand = { number, bids, tricks: bids };
      const [status] = await callApi("POST", `/api/games/${gameId}/hands`, hand);
      if (status !== 201) return status;
      console.log(`acknowledged ${number}`);
    }
  })().catch(() => {});
}"""
NEW_MIGRATION = """

@MIGRATIONS(name="test_upgrade")
def rename_first_player(db: Database) -> None:
    db.execute("UPDATE games SET document = replace(document, 'Before', 'Migrated')")
"""


def create_game(phone, game=NEW_GAME):
    return phone.call_api("POST", "/api/games", game)[1]["id"]


def count_hands(phone, game_id):
    return len(phone.call_api("GET", f"/api/games/{game_id}")[1].get("hands", []))


def test_kills_during_writes_lose_no_acknowledged_hand(phone):
    def close_tab():
        previous_page, phone.page = phone.page, phone.context.new_page()
        previous_page.close()

    rng, game_id, hand_count = random.Random(14), create_game(phone), 0
    kills = [
        phone.stop_service_worker,
        phone.kill_and_launch,
        close_tab,
        lambda: phone.page.reload(),
    ]
    for kill in rng.sample(kills, KILL_COUNT, counts=[KILL_COUNT // len(kills)] * len(kills)):
        page, messages = phone.page, []
        page.on("console", lambda message, messages=messages: messages.append(message.text))
        with page.expect_console_message(lambda message: "acknowledged" in message.text):
            page.evaluate(START_WRITING_SCRIPT, [game_id, hand_count + 1, 15])
        page.wait_for_timeout(rng.uniform(0, 150))
        kill()
        phone.page.goto("history")
        acknowledged = max(int(text.split()[1]) for text in messages if "acknowledged" in text)
        hand_count = count_hands(phone, game_id)
        assert hand_count >= acknowledged


def test_two_tabs_write_at_once(phone):
    game_ids = [create_game(phone), create_game(phone)]
    pages = [phone.page, phone.context.new_page()]
    pages[1].goto("./")
    for page, game_id in zip(pages, game_ids, strict=True):
        page.evaluate(START_WRITING_SCRIPT, [game_id, 1, 10])
    assert [page.evaluate("writing") for page in pages] == [None, None]
    phone.kill_and_launch()
    phone.page.goto("./")
    assert [count_hands(phone, game_id) for game_id in game_ids] == [10, 10]


def test_full_store_reports_an_error_and_keeps_the_entry(phone, host):
    def set_quota(**quota):
        origin = f"http://localhost:{host.port}"
        session.send("Storage.overrideQuotaForOrigin", {"origin": origin, **quota})

    game_id = create_game(phone)
    phone.restart()  # Chromium caches its last answer about free space
    page, session = phone.page, phone.context.new_cdp_session(phone.page)
    set_quota(quotaSize=1)
    page.goto(f"games/{game_id}")
    tap_keys(page, 3, 3, 3, 3, 4, 3, 3)
    expect(page.locator("main")).to_contain_text("storage is full")
    assert count_hands(phone, game_id) == 0
    assert phone.call_api("GET", "/export.json")[0] == 200

    page.reload()
    expect(page.locator("main")).to_contain_text("storage is full")
    set_quota()
    expect(page.locator("main")).not_to_contain_text("storage is full")
    expect_saved(page)
    expect_totals(page, 61, 60)
    phone.restart()
    phone.page.goto("./")
    assert count_hands(phone, game_id) == 1


def test_upgrade_is_whole_and_migrates_the_games(phone, host, tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("scorepad", "static", "templates", "seeds"):
        shutil.copytree(paths.ROOT_DIRECTORY / name, checkout / name)
    shutil.copy(paths.ROOT_DIRECTORY / "pyproject.toml", checkout)
    for path, addition in (
        ("scorepad/storage/migrations.py", NEW_MIGRATION),
        ("static/js/site.js", "window.isUpgraded = true;"),
    ):
        with (checkout / path).open("a") as file:
            file.write(addition)
    command = [sys.executable, "-m", "scorepad.cli", "build-standalone", tmp_path / "site"]
    subprocess.run(command, cwd=checkout, check=True)

    page, sides = phone.page, [{"players": ["Before", None]}, {"players": [None, None]}]
    game_id = create_game(phone, {"sides": sides, "hands": [{"bids": [6, 7], "tricks": [6, 7]}]})
    game_page = phone.context.new_page()
    game_page.goto(f"games/{game_id}")

    def install_update():
        """Return the state in which the new service worker's installation ends."""
        return page.evaluate("""async () => {
          const { installing, waiting } = await (await navigator.serviceWorker.ready).update();
          return waiting?.state ?? new Promise((resolve, reject) => {
            installing.addEventListener("statechange", () => resolve(installing.state));
            setTimeout(reject, 300_000);
          });
        }""")

    host.directory, host.blocked_names = tmp_path / "site", {"core-app"}  # half deployed
    host.start()
    assert install_update() == "redundant"
    host.blocked_names = set()
    assert install_update() == "installed"
    assert [path for path in host.sent_bytes if "pyodide-" in path] == []
    host.stop()

    game_page.reload()
    assert game_page.evaluate("window.isUpgraded") is None
    expect(game_page.locator("main")).to_contain_text("Before")
    tap_button(page, "Update")
    phone.restart()  # Chromium may postpone the activation until the tabs are closed
    phone.page.goto(f"games/{game_id}")
    expect(phone.page.locator("main")).to_contain_text("Migrated")
    expect_totals(phone.page, 60, 70)
    assert phone.page.evaluate("window.isUpgraded")
    assert len(phone.page.evaluate("caches.keys()")) == 1
