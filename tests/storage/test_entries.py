"""Entries: retries, concurrent clients, undo and corrections."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorepad.serialization.codec import FormatError
from scorepad.spades.errors import GameValidationError
from scorepad.spades.validation import validate_game
from scorepad.storage import corrections, edits, entries, games
from scorepad.storage.cells import get_setup_cells
from scorepad.storage.entries import Change, Entry
from scorepad.storage.keys import generate_id
from tests.helpers.assertions import raises_error
from tests.helpers.factories import make_game
from tests.spades import strategies

EVEN = ([6, 6], [7, 6])
BID = ([[3, 3], [3, 3]], [])
reuses_database = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30
)


class GameWriter:
    def __init__(self, db, game):
        self.db, self.id = db, games.add_game(db, game).id

    @property
    def record(self):
        return games.load_game(self.db, self.id)

    @property
    def hands(self):
        return self.record.game.hands

    def write_changes(self, changes, entry_id=None):
        entry_id = entry_id or generate_id()
        entries.write_entry(self.db, self.id, Entry(entry_id, tuple(changes)))
        return entry_id

    def set_cell(self, cell, value, seen=None, entry_id=None):
        return self.write_changes([Change(cell, seen, value)], entry_id)

    def undo(self, entry_id):
        entries.write_entry(self.db, self.id, Entry(generate_id(), undoes=entry_id))


@pytest.fixture
def create_game(db):
    return lambda *hands, **game: GameWriter(db, make_game(*hands, **game))


def test_retried_entry_is_ignored_even_after_undo(create_game):
    game = create_game()
    game.undo(game.set_cell("1/bids/0/0", 3, entry_id="first"))
    game.set_cell("1/bids/0/0", 3, entry_id="first")
    assert game.hands == ()


def test_players_may_bid_at_the_same_moment(create_game):
    game = create_game()
    game.set_cell("1/bids/1/1", 2)
    game.set_cell("1/bids/0/0", "nil")
    assert game.hands[0].bids == (("nil", None), (None, 2))


def test_two_phones_that_enter_the_same_hand_score_it_once(create_game):
    game = create_game(([6, 6], []))
    for _ in range(2):
        game.write_changes([Change("1/tricks/0", None, 7), Change("1/tricks/1", None, 6)])
    assert game.hands == make_game(EVEN).hands


@pytest.mark.parametrize(
    ("cell", "code"), [("1/bids/0/0", "value-changed"), ("1/bids/0", "duplicate-count")]
)
def test_conflicting_entry_overwrites_nothing(create_game, cell, code):
    game = create_game()
    game.set_cell("1/bids/0/0", 3)
    with raises_error(code):
        game.set_cell(cell, 4)
    assert game.hands[0].bids == ((3, None), None)


@pytest.mark.parametrize("bids", [[7, ["nil", 4]], [7, 4]])
def test_tricks_may_be_per_side_for_one_side_and_per_player_for_the_other(create_game, bids):
    game = create_game((bids, []))
    for cell, count in (("1/tricks/0", 7), ("1/tricks/1/0", 0), ("1/tricks/1/1", 6)):
        game.set_cell(cell, count)
    assert game.hands[0].tricks == (7, (0, 6))


def test_entry_queued_before_a_seat_swap_is_rejected(create_game, db):
    game = create_game()
    queued = Entry("queued", (Change("1/bids/0/0", None, "nil"),), seating=game.record.pad.seating)
    swap = game.write_changes(edits.build_seat_swap(game.record, 0, 2))
    with raises_error("seats-changed"):
        entries.write_entry(db, game.id, queued)
    game.undo(swap)
    assert entries.write_entry(db, game.id, queued).game.hands[0].bids[0] == ("nil", None)


def test_undo_reverses_name_and_seat_changes_in_order(create_game, db):
    game = create_game()
    before = game.record.game
    game.set_cell("1/bids/0/0", 3)
    game.write_changes(edits.build_seat_swap(game.record, 0, 2))
    sides = get_setup_cells(game.record.game)["sides"]
    game.set_cell("sides", [sides[0], {"players": ["Benny", "Dee"]}], seen=sides)
    for entry in entries.list_undoable_entries(db, game.id, 5):
        game.undo(entry.id)
    assert game.record.game == before


def test_undo_reverses_only_the_named_entry(create_game):
    game = create_game()
    entry_id = game.set_cell("1/bids/0/0", 3)
    game.set_cell("1/bids/1/0", 4)
    game.undo(entry_id)
    game.undo(entry_id)
    assert game.hands[0].bids == (None, (4, None))


def test_undo_of_a_since_changed_value_is_rejected(create_game):
    game = create_game()
    entry_id = game.set_cell("1/bids/0/0", 3)
    game.set_cell("1/bids/0/0", 5, seen=3)
    with raises_error("value-changed"):
        game.undo(entry_id)
    assert game.hands[0].bids[0] == (5, None)


def test_entry_for_a_removed_hand_is_rejected(create_game):
    game = create_game(EVEN, BID)
    game.write_changes(edits.build_misdeal(game.record))
    with raises_error("hand-removed"):
        game.set_cell("2/tricks/0/0", 3)
    assert (game.record.upcoming_id, game.record.sheet.upcoming.dealer) == (3, 0)


def test_hand_cannot_skip_ahead(create_game):
    with raises_error("hand-skipped"):
        create_game().set_cell("2/bids/0/0", 3)


@pytest.mark.parametrize(
    ("hands", "setup"),
    [([EVEN, EVEN], {"rules": {"target": 100}}), ([EVEN, BID], {"stopped": "leader"})],
)
def test_entry_after_the_ending_is_rejected(create_game, hands, setup):
    game = create_game(*hands, **setup)
    with raises_error("game-over"):
        game.set_cell(f"{game.record.upcoming_id}/tricks/0/0", 3)


def test_correction_three_hands_later_changes_the_winner_and_can_be_restored(create_game):
    game = create_game(EVEN, EVEN, EVEN, EVEN, rules={"target": 240})
    game.set_cell("1/bids/0", 8, seen=6)
    assert game.record.sheet.winner == 1
    (correction,) = corrections.list_corrections(game.db, game.record, 5)
    game.write_changes(edits.build_restoration(game.record, correction.changes))
    assert game.record.sheet.winner == 0


def test_game_that_has_been_won_cannot_be_stopped(create_game):
    with raises_error("game-over"):
        create_game(EVEN, EVEN, rules={"target": 100}).set_cell("stopped", "no-result")


def test_takeover_survives_the_removal_of_its_hand(create_game):
    game = create_game(
        {"bids": [6, 6], "tricks": [7, 6], "takeovers": [{"seat": 0, "player": "Eli"}]}
    )
    game.write_changes(edits.build_removal(game.record, 1))
    assert game.record.sheet.upcoming.players[0] == "Eli"


@pytest.mark.parametrize(
    ("cell", "value", "error"),
    [
        ("1/bids/0/0", 14, GameValidationError),
        ("1/bids/0/0", True, FormatError),
        ("1/bids/4/0", 3, FormatError),
        ("1/points", 3, FormatError),
    ],
)
def test_invalid_entry_changes_nothing(create_game, cell, value, error):
    game = create_game()
    before = game.record
    with pytest.raises(error):
        game.write_changes([Change("1/bids/1/0", None, 3), Change(cell, None, value)])
    assert game.record == before


@reuses_database
@given(st.data())
def test_corrected_game_equals_one_entered_correctly(db, data):
    correct = data.draw(strategies.games(min_hands=1))
    index = data.draw(st.integers(0, len(correct.hands) - 1))
    hands = (
        *correct.hands[:index],
        data.draw(strategies.hands(correct)),
        *correct.hands[index + 1 :],
    )
    game = GameWriter(db, validate_game(replace(correct, hands=hands)))
    game.write_changes(edits.build_correction(game.record, index + 1, correct.hands[index]))
    assert game.record.sheet == GameWriter(db, correct).record.sheet


@reuses_database
@given(st.data())
def test_undo_restores_the_game_after_any_edit(db, data):
    game = GameWriter(db, data.draw(strategies.games(min_hands=1)))
    before = game.record
    hand_id = data.draw(st.sampled_from(before.pad.hand_ids))
    choices = [
        edits.build_removal(before, hand_id),
        edits.build_correction(before, hand_id, data.draw(strategies.hands(before.game))),
        edits.build_seat_swap(before, 0, 2 if before.game.partners else 1),
    ]
    game.undo(game.write_changes(data.draw(st.sampled_from(choices))))
    assert (game.record.game, game.record.pad) == (before.game, before.pad)
