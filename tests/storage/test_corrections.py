from dataclasses import replace

import pytest

from scorepad.spades import seating
from scorepad.spades.game import Adjustment, Side, Takeover
from scorepad.storage import corrections, edits, entries, games
from scorepad.storage.cells import get_setup_cells
from scorepad.storage.keys import generate_id
from tests.helpers.factories import make_game

PARTNERS_GAME = make_game({"bids": [[3, 2], [4, 1]], "tricks": [[5, 2], [4, 2]], "dealer": 0})
CUTTHROAT_GAME = make_game(
    {
        "bids": [6, 5, 4],
        "tricks": [7, 6, 4],
        "dealer": 0,
        "adjustments": [{"side": 0, "points": 5}],
    },
    sides=[{"players": [name]} for name in ("Ana", "Ben", "Cy")],
)


def write_changes(db, record, changes):
    return entries.write_entry(db, record.id, entries.Entry(generate_id(), changes))


@pytest.mark.parametrize(
    ("game", "bids", "swaps"),
    [
        (PARTNERS_GAME, ((5, 2), (4, 2)), [(0, 2)]),
        (PARTNERS_GAME, (6, (4, 2)), [(0, 2), (1, 3), (0, 2)]),
        (CUTTHROAT_GAME, (7, 5, 4), [(0, 1), (1, 2)]),
    ],
)
def test_a_correction_is_restored_to_the_same_players_after_seat_swaps(db, game, bids, swaps):
    record = games.add_game(db, game)
    hand = replace(
        game.hands[0],
        bids=bids,
        dealer=1,
        adjustments=(Adjustment(1, points=-50),),
        takeovers=(Takeover(0, "Eli"),),
    )
    renamed = replace(game, sides=(Side(game.sides[0].players, "Aces"), *game.sides[1:]))
    renaming = entries.diff_cells(get_setup_cells(game), get_setup_cells(renamed))
    record = write_changes(db, record, edits.build_correction(record, 1, hand) + renaming)
    expected = games.add_game(db, game).game
    for seats in swaps:
        record = write_changes(db, record, edits.build_seat_swap(record, *seats))
        expected = seating.swap_seats(expected, *seats)

    (correction,) = corrections.list_corrections(db, record, 5)
    restored = write_changes(db, record, edits.build_restoration(record, correction.changes))
    assert (restored.game.sides, restored.sheet.lines) == (
        expected.sides,
        replace(restored, game=expected).sheet.lines,
    )


def test_an_undo_and_an_undone_swap_do_not_affect_the_list(db):
    record = games.add_game(db, PARTNERS_GAME)
    changes = (entries.Change("1/bids/0/0", 3, 4),)
    record = write_changes(db, record, changes)
    tap = (entries.Change("2/bids/0/0", None, 3),)
    for entry_id, undone in (("tap", tap), ("swap", edits.build_seat_swap(record, 0, 2))):
        entries.write_entry(db, record.id, entries.Entry(entry_id, undone))
        record = entries.write_entry(db, record.id, entries.Entry(generate_id(), undoes=entry_id))
    assert [found.changes for found in corrections.list_corrections(db, record, 5)] == [changes]
