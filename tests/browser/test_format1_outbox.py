"""A phone's unsent entries from release 0.1.0 are delivered after an upgrade."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.helpers.factories import HOUSE_KEY
from tests.test_format1 import EXPECTED, FIXTURES


@pytest.fixture(autouse=True)
def install_database(data_directory):
    data_directory.mkdir()
    shutil.copy(FIXTURES / "scorepad.db", data_directory)


@pytest.mark.parametrize("path", ["/games/outbox", "/"])
def test_released_outbox_is_delivered(new_phone, api_client, path):
    page = new_phone(f"/learn?key={HOUSE_KEY}")
    stored = json.loads((FIXTURES / "local_storage.json").read_bytes())
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    with page.expect_response("**/games/outbox/entries*"):
        page.goto(path, wait_until="commit")
    assert api_client.get("/api/games/outbox").json["hands"] == EXPECTED["outbox_hands"]


def test_released_outbox_is_shown_before_it_is_delivered(new_phone):
    page = new_phone(f"/learn?key={HOUSE_KEY}")
    stored = json.loads((FIXTURES / "local_storage.json").read_bytes())
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    page.route("**/entries*", lambda route: route.abort())
    page.goto("/games/outbox")
    expect(page.locator("#unsaved em")).to_have_text(["Not saved yet"])
    expect(page.get_by_role("button", name="Sample Cy bid 3")).to_be_visible()
