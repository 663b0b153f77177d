"""One side's score for one hand: the standard rules, and then a row for each house rule."""

import pytest

from scorepad.spades.rules import STANDARD_RULES, BlindBid, Rules, TenBid
from scorepad.spades.scoring import score_side


def compute_score(bids, tricks, bags=0, rules=STANDARD_RULES):
    return score_side(rules, bids, tricks, bags, trick_count=13)


@pytest.mark.parametrize(
    ("bids", "tricks", "bags", "points", "bags_after"),
    [
        pytest.param((3, 4), (3, 4), 0, 70, 0, id="a made contract is 10 a trick bid"),
        pytest.param((4,), (6,), 0, 42, 2, id="an overtrick is 1 and a bag"),
        pytest.param((3, 4), (1, 6), 0, 70, 0, id="partners' tricks are pooled"),
        pytest.param((3, 4), (3, 3), 4, -70, 4, id="a set costs 10 a trick bid"),
        pytest.param(("nil", 4), (0, 5), 0, 141, 1, id="a nil is 100"),
        pytest.param(("nil", 4), (0, 3), 0, 60, 0, id="a nil holds though partner is set"),
        pytest.param(("nil", 4), (2, 3), 0, -138, 2, id="a failed nil's tricks never help"),
        pytest.param(("nil", "nil"), (0, 0), 0, 200, 0, id="two nils kept"),
        pytest.param(("nil", "nil"), (0, 2), 0, 2, 2, id="two nils are scored one by one"),
        pytest.param(("blind-nil", 4), (0, 4), 0, 240, 0, id="a blind nil is 200"),
        pytest.param(("blind-nil", 4), (1, 4), 0, -159, 1, id="and costs 200"),
        pytest.param((3, 4), (4, 4), 9, -29, 0, id="the tenth bag costs 100"),
        pytest.param((3, 4), (5, 5), 9, -27, 2, id="bags past ten carry over"),
        pytest.param((1, 1), (7, 6), 9, -169, 0, id="twenty bags cost twice"),
    ],
)
def test_standard_rules(bids, tricks, bags, points, bags_after):
    score = compute_score(bids, tricks, bags)
    assert (score.points, score.bags) == (points, bags_after)


@pytest.mark.parametrize(
    ("rule", "bids", "tricks", "points", "bags"),
    [
        ({"nil_points": 50}, ("nil", 4), (0, 4), 90, 0),
        ({"nil_points": None}, (0, 4), (1, 3), 40, 0),
        ({"blind_nil_points": 100}, ("blind-nil", 4), (0, 4), 140, 0),
        ({"nil_tricks": "help"}, ("nil", 4), (1, 3), -60, 0),
        ({"nil_tricks": "ignored"}, ("nil", 4), (2, 4), -60, 0),
        ({"nil_bag_points": 0}, ("nil", 4), (2, 4), -60, 2),
        ({"double_nil": "together"}, ("nil", "nil"), (0, 0), 200, 0),
        ({"double_nil": "together"}, ("nil", "nil"), (0, 2), -200, 0),
        ({"set_penalty": "zero"}, (7,), (5,), 0, 0),
        ({"set_penalty": "short"}, (7,), (5,), -20, 0),
        ({"overtrick_points": 0}, (4,), (6,), 40, 2),
        ({"overtrick_points": -10}, (4,), (6,), 20, 2),
        ({"bag_limit": 5, "bag_penalty": 50}, (4,), (10,), -4, 1),
        ({"bag_limit": 5, "bag_penalty": 50, "bag_reset": True}, (1,), (13,), -28, 0),
        ({"bag_limit": None}, (1,), (13,), 22, 12),
        ({"ten_bid": TenBid()}, (10,), (11,), 201, 1),
        ({"ten_bid": TenBid()}, (5, 5), (5, 4), -100, 0),
        ({"ten_bid": TenBid()}, (6,), (10,), 64, 4),
        ({"blind_bid": BlindBid()}, ("blind-6",), (7,), 121, 1),
        ({"blind_bid": BlindBid(), "set_penalty": "zero"}, ("blind-6",), (5,), -60, 0),
        ({"blind_bid": BlindBid(), "ten_bid": TenBid(made=300)}, ("blind-10",), (10,), 200, 0),
        ({"boston": 200}, (9,), (13,), 294, 4),
        ({"first_hand_bids_itself": True}, (), (7,), 70, 0),
    ],
    ids=str,
)
def test_house_rules(rule, bids, tricks, points, bags):
    score = compute_score(bids, tricks, rules=Rules(**rule))
    assert (score.points, score.bags) == (points, bags)


def test_the_items_tell_where_each_point_came_from():
    assert [(item.label, item.points) for item in compute_score((2,), (13,), bags=9).items] == [
        ("bid 2, made", 20),
        ("11 bags", 11),
        ("tenth bag", -100),
        ("tenth bag", -100),
    ]
