"""From the first visit to a finished game, with the host stopped."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scorepad import paths
from tests.browser.chromium import assert_accessible
from tests.browser.keypad import expect_totals, follow_links, tap_button, tap_keys
from tests.standalone.phone import READY_TEXT, TIMEOUT_SECONDS, Phone
from tests.standalone.static_host import StaticHost

MAX_FIRST_GAME_BYTES = 10_000_000
CASES_DIRECTORY = paths.ROOT_DIRECTORY.parent / "shared" / "cases"
EVALUATOR_PATH = "evaluate?hand=AK94.Q72.T5.K863"
# The keys of each hand and the totals after it. The deal rotates, so the first bidder alternates.
WHOLE_GAME = (
    (("Nil", 1, 12, 1, 0, 1, 12), ("220", "−20")),
    ((1, 12, 1, "Nil", 1, 12, 0), ("440", "−40")),
    ((3, 3, 3, 3, 4, 3, 3), ("501", "20")),
)


def test_first_visit_can_score_before_the_extras_arrive(playwright, site_directory, tmp_path):
    host = StaticHost(site_directory)
    host.blocked_names = {"extras"}
    phone = Phone(playwright, tmp_path / "profile", host.url)
    page, requested_urls = phone.page, []
    phone.context.on("request", lambda request: requested_urls.append(request.url))
    try:
        page.goto("history")  # the host has only its 404.html for this
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.get_by_role("heading", name="History").wait_for()
        assert sum(host.sent_bytes.values()) <= MAX_FIRST_GAME_BYTES
        page.goto("./")
        expect(page.locator("#offline-status")).to_contain_text("Go online")
        assert_accessible(page)
        tap_button(page, "New game")
        tap_keys(page, 3, 3, 3, 3, 4, 3, 3)
        expect_totals(page, 61, 60)

        assert page.goto(EVALUATOR_PATH).status == 503
        host.blocked_names = set()
        assert page.reload().status == 200
        page.goto("./")
        expect(page.get_by_text("61")).to_be_visible()
        assert [url for url in requested_urls if not url.startswith(host.url)] == []
    finally:
        phone.context.close()
        host.stop()


def test_whole_game_in_chromium(phone):
    page = phone.page
    tap_button(page, "New game")
    expect_totals(page, 0, 0)
    for keys, totals in WHOLE_GAME:
        page.reload()
        tap_keys(page, *keys)
        expect_totals(page, *totals)
    expect(page.locator("body")).to_contain_text("We win")
    page.goto(EVALUATOR_PATH)
    expect(page.locator("main")).to_contain_text("Bid ")
    page.go_back()
    expect_totals(page, 501, 20)

    phone.restart()
    phone.page.goto("./")
    follow_links(phone.page, "History")
    expect(phone.page.locator("main")).to_contain_text("501")


def test_whole_game_in_webkit(site_directory, launch_webkit, tmp_path):
    def wait_for_text(text):
        driver.wait_for_script(f"document.body?.innerText.includes({text!r})", TIMEOUT_SECONDS)

    host, driver = StaticHost(site_directory), launch_webkit(tmp_path / "profile")
    try:
        driver.get(host.url)
        wait_for_text(READY_TEXT)
    finally:
        host.stop()
    driver.click_text("New game")
    driver.wait_for_texts(".figures b", "0", "0")
    for keys, totals in WHOLE_GAME:
        driver.refresh()
        for key in keys:
            driver.click_text(key)
        driver.wait_for_texts(".figures b", *totals)
    wait_for_text("We win")
    driver.get(host.url + EVALUATOR_PATH)
    wait_for_text("Bid ")

    driver.quit()
    driver = launch_webkit(tmp_path / "profile")
    driver.get(f"{host.url}history")
    wait_for_text("501")


def test_outside_scoring_cases_agree(phone):
    if not (case_paths := sorted(CASES_DIRECTORY.glob("*rules.json"))):
        pytest.skip(f"There are no cases in {CASES_DIRECTORY}.")
    for case in (case for path in case_paths for case in json.loads(path.read_bytes())):
        status, game = phone.call_api("POST", "/api/games", case["game"])
        assert status == 201, (case["id"], game)
        actual = game["result"]["sides"][0] | {"winner": game["result"]["winner"]}
        assert {name: actual[name] for name in case["expected"]} == case["expected"], case["id"]


def test_scores_and_advice_equal_the_servers(phone, api_client):
    for game in json.loads(Path(paths.SEEDS_DIRECTORY, "games.json").read_bytes()):
        expected = api_client.post("/api/games", json=game).json["result"]
        assert phone.call_api("POST", "/api/games", game)[1]["result"] == expected
    for hand in ("AK94.Q72.T5.K863", "42.9653.J84.7632", "AKQJT98.A2.K3.A4"):
        expected = api_client.post("/api/advice", json={"hand": hand}).json
        status, actual = phone.call_api("POST", "/api/advice", {"hand": hand})
        assert (status, actual["coach"]["bid"]) == (200, expected["coach"]["bid"])
