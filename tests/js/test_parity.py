"""The keypad's JavaScript agrees with the Python rules on random games."""

import gzip
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Hand, Standing, fill_last_trick_count
from scorepad.spades.rules import PRESETS
from scorepad.spades.sheet import compute_sheet
from scorepad.spades.validation import get_max_start_bags, validate_game
from scorepad.storage import entries, games
from scorepad.storage.cells import format_cell_path, get_hand_cells
from scorepad.storage.entries import Change, Entry
from scorepad.storage.keys import generate_id
from scorepad.web.presenters.score_table import TableKey, build_score_table, format_bag_warning
from tests.helpers.factories import make_game
from tests.spades import strategies

reuses_fixtures = settings(suppress_health_check=list(HealthCheck))


@pytest.fixture(scope="module")
def call_keypad(node_path):
    """Return a function that calls a command of bridge.js."""
    arguments = [node_path, Path(__file__).with_name("bridge.js")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(arguments, encoding="utf-8", **pipes) as process:

        def call_command(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call_command


def get_state(client, game_id):
    return client.get(f"/games/{game_id}/state").json["gameState"]


def score_on_phone(call_keypad, client, db, game, saved_count):
    """Return the phone's result for the hands after `saved_count`, which are in its outbox."""
    first_unsaved = Hand(adjustments=game.hands[saved_count].adjustments)
    record = games.add_game(db, replace(game, hands=(*game.hands[:saved_count], first_unsaved)))
    state = get_state(client, record.id)
    urls = filter(None, (state["urls"]["scoreTable"], state["urls"]["adjustedScoreTable"]))
    changes = [
        {"cell": cell, "seen": None, "value": value}
        for hand_id, hand in list(enumerate(game.hands, start=1))[saved_count:]
        for cell, value in get_hand_cells(hand_id, replace(hand, adjustments=())).items()
    ]
    return call_keypad("scoreHands", state, changes, {url: client.get(url).json for url in urls})


def assert_matches_scorer(result, game, saved_count):
    sheet = compute_sheet(game)
    expected = [
        [
            (
                standing.score,
                standing.bags,
                format_bag_warning(game.rules, standing.bags),
                sorted((list(item[1:]) for item in score.items), key=str),
            )
            for score, standing in zip(line.scores, line.standings, strict=True)
        ]
        for line in sheet.scored_lines[saved_count:]
    ]
    actual = [
        [(s["score"], s["bags"], s["warning"], sorted(s["items"], key=str)) for s in scores]
        for scores in result["lines"]
    ]
    assert expected
    assert actual[: len(expected)] == expected
    assert result["winner"] == sheet.winner


@reuses_fixtures
@given(data=st.data())
def test_phone_totals_equal_the_scorers(call_keypad, api_client, db, data):
    game = data.draw(strategies.games(min_hands=1))
    max_bags = get_max_start_bags(game.rules)
    starts = st.builds(Standing, st.integers(-150, 450), st.integers(0, max_bags))
    game = replace(game, sides=tuple(replace(side, start=data.draw(starts)) for side in game.sides))
    saved_count = data.draw(st.integers(0, len(compute_sheet(game).scored_lines) - 1))
    # An offline phone cannot add adjustments to later hands.
    later_hands = (replace(hand, adjustments=()) for hand in game.hands[saved_count + 1 :])
    game = validate_game(replace(game, hands=(*game.hands[: saved_count + 1], *later_hands)))
    hand = game.hands[saved_count]

    result = score_on_phone(call_keypad, api_client, db, game, saved_count)
    if len(game.sides) > 2 and any(a.tricks > hand.tricks[a.side] for a in hand.adjustments):
        assert result is None  # the phone waits for the server
    else:
        assert_matches_scorer(result, game, saved_count)


SET, MADE, FAILED_NIL = ([8, 4], [7, 6]), ([6, 4], [7, 6]), ([["nil", 4], 4], [[1, 6], 6])
BOSTON = ([6, 4], [13, 0])


@pytest.mark.parametrize(
    ("rules", "hands", "winner"),
    [
        ({"sets_lose": {}}, [SET, SET], 1),
        ({"sets_lose": {}}, [SET, MADE, SET], None),
        ({"sets_lose": {"in_a_row": False}}, [SET, MADE, SET], 1),
        ({"sets_lose": {"total": 3}}, [SET, MADE, SET, MADE, SET], 1),
        ({"sets_lose": {"failed_nil": True}}, [SET, FAILED_NIL], 1),
        ({"floor": -160}, [SET, SET], 1),
        ({"hand_limit": 2}, [([6, 6], [7, 6]), ([6, 6], [6, 7])], None),
        ({"hand_limit": 2}, [MADE, MADE], 0),
        ({"boston": "wins"}, [SET, BOSTON], 0),
        ({"bag_limit": 3, "bag_reset": True}, [MADE, BOSTON], None),
        ({"first_hand_bids_itself": True, "target": 70}, [([], [7, 6])], 0),
    ],
)
def test_phone_predicts_each_ending(call_keypad, api_client, db, rules, hands, winner):
    game = make_game(*hands, rules=rules)
    for saved_count in range(len(hands)):
        result = score_on_phone(call_keypad, api_client, db, game, saved_count)
        assert result["winner"] == winner
        assert_matches_scorer(result, game, saved_count)


@settings(reuses_fixtures, max_examples=25)
@given(game=strategies.tables(), by_side=st.booleans(), data=st.data())
def test_keys_last_count_and_undo_label_match(call_keypad, api_client, db, game, by_side, data):
    record = games.add_game(db, game)
    setting = Change("by_side", record.pad.settings.by_side, by_side)
    record = entries.write_entry(db, record.id, Entry(generate_id(), (setting,)))
    state = get_state(api_client, record.id)
    while not record.sheet.scored_lines:
        keys = call_keypad("listNextKeys", state)
        for key in keys:
            key["changes"] = tuple(Change(**change) for change in key["changes"])
            try:
                entries.apply_changes(record, key["changes"])
            except GameValidationError:
                assert key["isDisabled"]
            else:
                assert not key["isDisabled"]
        key = data.draw(st.sampled_from([key for key in keys if not key["isDisabled"]]))
        tapped, _ = entries.apply_changes(record, key["changes"][:1])
        record = entries.write_entry(db, record.id, Entry(generate_id(), key["changes"]))
        if len(key["changes"]) > 1 and not by_side:
            assert record.hands[1] == fill_last_trick_count(tapped.hands[1], game.trick_count)
        state = get_state(api_client, record.id)
        assert state["undoEntries"][-1]["label"] == key["undoLabel"]


@pytest.mark.parametrize("segments", [[7, "adjustments"], [7, "bids", 0], [12, "tricks", 1, 0]])
def test_cell_paths_match(call_keypad, segments):
    assert call_keypad("roundTripCellPath", segments) == [format_cell_path(*segments), segments]


@pytest.mark.parametrize("preset", PRESETS)
def test_score_table_is_small(preset):
    table = build_score_table(TableKey.from_game(replace(make_game(), rules=PRESETS[preset])))
    assert len(gzip.compress(table, 6)) < 3000
