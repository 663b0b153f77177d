"""A phone that holds a hand whose previous hand was lost in a restore."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from scorepad.cli import main
from tests.browser.keypad import StoredGame, enter_hand, expect_saved, tap_button, tap_keys

EVEN = ([6, 6], [7, 6])
HAND = (3, 3, 3, 3, 4, 3, 3)


@pytest.mark.parametrize("use_other_phone", [False, True])
def test_held_hand_is_sent_after_the_missing_hand(new_phone, db, tmp_path, use_other_phone):
    game, backup_path = StoredGame(db, EVEN, EVEN), str(tmp_path / "copy.db")
    CliRunner().invoke(main, ["backup", backup_path])
    page = new_phone(game.score)
    enter_hand(page, *HAND)
    expect_saved(page)
    page.context.set_offline(True)
    enter_hand(page, 2, 2, 2, 2, 4, 3, 3)
    CliRunner().invoke(main, ["restore", backup_path])
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_contain_text("Enter hand 3 first")
    scorer = new_phone(game.score) if use_other_phone else page
    tap_keys(scorer, 9)
    tap_button(scorer, "Undo")
    tap_keys(scorer, *HAND)
    expect_saved(page)
    assert [hand.bids for hand in game.hands[2:]] == [((3, 3), (3, 3)), ((2, 2), (2, 2))]
