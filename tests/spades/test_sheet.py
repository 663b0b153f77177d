"""The sheet: running totals, dealers, adjustments and endings."""

from dataclasses import replace

import pytest
from hypothesis import given

from scorepad.spades.ending import compute_points_to_win
from scorepad.spades.game import Standing
from scorepad.spades.rules import STANDARD_RULES
from scorepad.spades.sheet import compute_sheet
from tests.helpers.factories import make_game
from tests.spades.strategies import games

EVEN = ([6, 6], [7, 6])  # 61 to 60
FIRST_IS_SET = ([7, 5], [6, 7])
SECOND_IS_SET = ([5, 7], [7, 6])


def make_sides(*scores, bags=0):
    seats = 2 if len(scores) == 2 else 1
    return [{"players": [None] * seats, "start": {"score": n, "bags": bags}} for n in scores]


def make_sheet(*hands, **game):
    return compute_sheet(make_game(*hands, **game))


def get_totals(sheet):
    return [standing.score for standing in sheet.standings]


def test_bags_are_a_count_of_their_own_and_not_the_last_digit():
    assert make_sheet(([5, 8], [3, 10]), ([3, 8], [5, 8])).standings[0] == Standing(-18, 2)


def test_a_game_from_paper_carries_on_with_its_bags():
    assert make_sheet(([2, 1], [13, 0]), sides=make_sides(29, 0, bags=9)).standings[0] == Standing(
        -140
    )


def test_one_side_counts_by_player_for_its_nil_and_the_other_gives_its_total():
    assert get_totals(make_sheet(([["nil", 4], [4, 4]], [[0, 5], 8]))) == [141, 80]


@pytest.mark.parametrize(
    ("start", "rules", "hands", "ending"),
    [
        pytest.param((438, 0), {}, [EVEN], None, id="499 plays on"),
        pytest.param((439, 0), {}, [EVEN], (0, "target"), id="500 wins"),
        pytest.param((450, 460), {}, [EVEN], (1, "target"), id="both past: the higher wins"),
        pytest.param((459, 460), {}, [EVEN], None, id="520 all plays on"),
        pytest.param((-130, 0), {"floor": -200}, [FIRST_IS_SET], (1, "out"), id="at the floor"),
        pytest.param((0, 0), {"hand_limit": 2}, [EVEN] * 2, (0, "hand-limit"), id="hand limit"),
        pytest.param((0, 1), {"hand_limit": 1}, [EVEN], None, id="a tie at the limit plays on"),
        pytest.param((0, 400), {"boston": "wins"}, [([4, 4], [13, 0])], (0, "boston"), id="boston"),
        pytest.param(
            (900, 0),
            {"sets_lose": {"count": 1}},
            [FIRST_IS_SET],
            (1, "out"),
            id="out, though past the target",
        ),
        pytest.param(
            (0, 0),
            {"sets_lose": {"count": 2, "in_a_row": True}},
            [FIRST_IS_SET, EVEN, FIRST_IS_SET],
            None,
            id="sets apart are not in a row",
        ),
        pytest.param(
            (0, 0),
            {"sets_lose": {"count": 2, "in_a_row": False}},
            [SECOND_IS_SET, EVEN, SECOND_IS_SET],
            (0, "out"),
            id="sets apart still add up",
        ),
        pytest.param(
            (0, 0),
            {"sets_lose": {"count": 1}},
            [([["nil", 4], 8], [[1, 4], 8])],
            None,
            id="a failed nil is not a set",
        ),
        pytest.param(
            (0, 0),
            {"sets_lose": {"count": 1, "failed_nil": True}},
            [([["nil", 4], 8], [[1, 4], 8])],
            (1, "out"),
            id="a failed nil as a set",
        ),
        pytest.param(
            (0, 0),
            {"sets_lose": {"count": 2, "total": 3}},
            [FIRST_IS_SET, EVEN, FIRST_IS_SET, EVEN, FIRST_IS_SET],
            (1, "out"),
            id="three sets in all",
        ),
        pytest.param(
            (0, 0),
            {"boston": "wins"},
            [{"bids": [9, 3], "tricks": [10, 3], "adjustments": [{"side": 1, "tricks": 3}]}],
            None,
            id="moved tricks are no boston",
        ),
        pytest.param(
            (-190, -180),
            {"floor": -200},
            [([8, 8], [7, 6])],
            (1, "out"),
            id="all out: the best of all",
        ),
    ],
)
def test_how_a_game_ends(start, rules, hands, ending):
    assert make_sheet(*hands, sides=make_sides(*start), rules=rules).ending == ending


@pytest.mark.parametrize(("stopped", "winner"), [("leader", 0), ("no-result", None)])
def test_a_game_stopped_when_time_is_up(stopped, winner):
    assert make_sheet(EVEN, stopped=stopped).ending == (winner, "stopped")


def test_penalty_in_unfinished_hand_counts_once_game_is_stopped():
    unfinished = {"bids": [6, None], "adjustments": [{"side": 0, "points": -50}]}
    assert get_totals(make_sheet(EVEN, unfinished)) == [61, 60]
    sheet = make_sheet(EVEN, unfinished, stopped="leader")
    assert (get_totals(sheet), sheet.winner, len(sheet.scored_lines)) == ([11, 60], 1, 1)


def test_points_only_hand_adds_points_and_keeps_bags():
    sheet = make_sheet(EVEN, {"points": [141, -30]}, rules={"target": 200})
    assert (sheet.standings, sheet.winner) == ((Standing(202, 1), Standing(30, 0)), 0)


@pytest.mark.parametrize(("scores", "winner"), [([-45, 231], 1), ([300, 300], None)])
def test_final_scores_end_game(scores, winner):
    sheet = make_sheet(final_scores=scores)
    assert (get_totals(sheet), sheet.ending) == (scores, (winner, "final-scores"))


def test_hands_after_the_end_are_kept_and_not_counted():
    sheet = make_sheet(EVEN, EVEN, EVEN, rules={"target": 100})
    assert (len(sheet.lines), len(sheet.scored_lines), get_totals(sheet)) == (3, 2, [122, 120])


def test_cutthroat_ranks_its_players_and_equal_scores_share_a_rank():
    sheet = make_sheet(([5, 5, "nil"], [5, 5, 7]), sides=make_sides(0, 0, 0))
    assert get_totals(sheet) == [50, 50, -93]
    assert [sheet.get_rank(side) for side in range(3)] == [1, 1, 3]


def test_the_deal_passes_left_and_a_corrected_dealer_changes_no_earlier_hand():
    hand_two = {"bids": [6, 6], "tricks": [7, 6], "dealer": 2}
    sheet = make_sheet(EVEN, hand_two, EVEN, first_dealer=3)
    assert [line.dealer for line in (*sheet.lines, sheet.upcoming)] == [3, 2, 3, 0]


def test_a_player_who_takes_over_has_the_seat_from_that_hand_on():
    sheet = make_sheet(EVEN, {"takeovers": [{"seat": 1, "player": "Eli"}]})
    assert [line.players[1] for line in sheet.lines] == ["Ben", "Eli"]


@pytest.mark.parametrize(
    ("bids", "tricks", "adjustment", "points"),
    [
        pytest.param([6, 6], [7, 6], {"points": -30}, [31, 60], id="points"),
        pytest.param([6, 6], [7, 6], {"tricks": 3}, [-60, 63], id="tricks move before scoring"),
        pytest.param([6, 6], [7, 6], {"set": True}, [-60, 60], id="a set has no overtricks"),
        pytest.param([["nil", 6], 6], [[0, 7], 6], {"set": True}, [40, 60], id="a set keeps a nil"),
        pytest.param([2, 9], [2, 11], {"tricks": 3}, [-20, 94], id="at most those taken"),
        pytest.param(
            [4, ["nil", 6]], [7, [0, 6]], {"tricks": 3}, [40, 163], id="a nil is judged as sheet"
        ),
    ],
)
def test_a_renege(bids, tricks, adjustment, points):
    hand = {"bids": bids, "tricks": tricks, "adjustments": [{"side": 0, **adjustment}]}
    assert get_totals(make_sheet(hand)) == points


def test_to_win_a_side_needs_the_target_and_the_lead():
    assert [compute_points_to_win(STANDARD_RULES, [440, 380], side) for side in (0, 1)] == [60, 120]
    assert compute_points_to_win(STANDARD_RULES, [520, 520], 0) == 1


@given(games())
def test_the_items_add_up_to_the_total(game):
    sheet = compute_sheet(game)
    for side, standing in enumerate(sheet.standings):
        items = [item for line in sheet.scored_lines for item in line.scores[side].items]
        assert sum(item.points for item in items) == standing.score


@given(games())
def test_bags_stay_under_the_limit_and_each_is_accounted_for(game):
    limit, sheet = game.rules.bag_limit, compute_sheet(game)
    for side, standing in enumerate(sheet.standings):
        scores = [line.scores[side] for line in sheet.scored_lines]
        penalties = sum(item.kind == "bag-penalty" for score in scores for item in score.items)
        cleared = sum(score.new_bags for score in scores) - standing.bags
        charged = penalties * (limit or 0)
        assert cleared >= charged if game.rules.bag_reset else cleared == charged
        assert all(0 <= score.bags < (limit or 1000) for score in scores)


@given(games(min_hands=1))
def test_a_later_hand_never_changes_an_earlier_line(game):
    assert (
        compute_sheet(replace(game, hands=game.hands[:-1])).lines == compute_sheet(game).lines[:-1]
    )
