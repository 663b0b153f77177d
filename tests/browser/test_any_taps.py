"""The server accepts every key that the keypad offers."""

import pytest

from tests.browser.keypad import StoredGame, expect_saved

TAP_AT_RANDOM = """async ([seed, taps]) => {
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const listEnabled = (selector) =>
    [...document.querySelectorAll(selector)].filter((key) => key.offsetParent && !key.disabled);
  const kinds = ["#seats button", "#tool", "#undo", ...Array(7).fill("#keys button, #next")];
  for (let tap = 0; tap < taps; tap++) {
    if (document.getElementById("prompt").textContent.trim() === "Not saved") return;
    const dialog = document.querySelector("dialog[open]");
    const keys = listEnabled(dialog ? "dialog button" : kinds[random(kinds.length)]);
    keys[random(1 + random(keys.length))]?.click();
    await new Promise((resolve) => setTimeout(resolve, dialog ? 40 : 5));
  }
}"""


@pytest.mark.parametrize(
    "setup",
    [
        {"rules": {"blind_nil": "always"}},
        {"rules": {"bidding": "team", "blind_bid": {}, "blind_behind": 0, "least_bid": 4}},
        {"rules": {"nil_points": None, "first_hand_bids_itself": True, "tricks_per_hand": 5}},
        {"rules": {"blind_bid": {}}, "sides": [{"players": [None]}] * 3},
    ],
    ids=["standard", "team bids", "no nil", "cutthroat"],
)
def test_random_taps_are_never_rejected(new_phone, db, setup):
    game = StoredGame(db, **setup | {"rules": setup["rules"] | {"target": 10_000}})
    page = new_phone(game.score)
    page.evaluate(TAP_AT_RANDOM, [11, 200])
    expect_saved(page)
    assert len(game.hands) > 3
