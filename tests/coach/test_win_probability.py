import pytest

from scorepad.coach.win_probability import compute_win_probabilities
from scorepad.spades.game import Standing
from scorepad.spades.rules import Rules


def get_probability(*standings, played=4, **rules):
    return compute_win_probabilities(
        Rules(**rules),
        4 if len(standings) == 2 else len(standings),
        [Standing(*item) for item in standings],
        played,
    )[0]


@pytest.mark.parametrize("sides", range(2, 7))
def test_tied_sides_have_equal_probabilities(sides):
    assert get_probability(*[(200, 3)] * sides) == pytest.approx(1 / sides)


def test_a_lead_matters_more_the_nearer_the_end():
    assert 0.5 < get_probability((100, 0), (0, 0)) < get_probability((450, 0), (350, 0)) < 1
    assert get_probability((100, 0), (0, 0)) < get_probability((100, 0), (0, 0), hand_limit=5)


def test_bags_near_the_limit_count_against_a_side_only_where_they_cost():
    assert get_probability((400, 9), (400, 0)) < 0.4
    assert get_probability((400, 9), (400, 0), bag_limit=None) == 0.5
