from scorepad.analysis.highlights import find_turning_point, list_record_candidates
from scorepad.spades.sheet import compute_sheet
from tests.helpers.factories import make_game

WE_GAIN_10 = ([7, 6], [7, 6])
THEY_ARE_SET = ([7, 7], [7, 6])
WE_ARE_SET = ([7, 7], [6, 7])


def make_game_and_sheet(*hands, **options):
    game = make_game(*hands, **{"rules": {"target": 200}} | options)
    return game, compute_sheet(game)


def test_turning_point_is_last_lead_change():
    game, sheet = make_game_and_sheet(WE_GAIN_10, WE_ARE_SET, THEY_ARE_SET, WE_GAIN_10, WE_GAIN_10)
    line, *details = find_turning_point(game, sheet)
    assert (line.number, *details) == (3, "overtook", -130, 10)
    amounts = {kind: amount for kind, amount, _ in list_record_candidates(game, sheet)}
    assert amounts == {"margin": 30, "comeback": 130, "hand": 70, "length": 5}


def test_turning_point_without_lead_change_is_best_gain():
    actual = find_turning_point(*make_game_and_sheet(WE_GAIN_10, THEY_ARE_SET, WE_GAIN_10))
    assert (actual.line.number, actual.kind) == (2, "pulled-away")


def test_turning_point_of_trailing_winner_is_last_hand():
    game, sheet = make_game_and_sheet(WE_ARE_SET, ([1, 1], [13, 0]), rules={"boston": "wins"})
    actual = find_turning_point(game, sheet)
    assert (actual.line.number, actual.kind) == (2, "ended")


def test_unfinished_game_has_no_turning_point():
    assert find_turning_point(*make_game_and_sheet(WE_GAIN_10)) is None


def test_stopped_game_has_no_record_candidates():
    assert list_record_candidates(*make_game_and_sheet(THEY_ARE_SET, stopped="leader")) == []
