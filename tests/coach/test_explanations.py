import re

import pytest

from scorepad.coach.advice import compute_advice
from scorepad.coach.count import count_hand
from scorepad.coach.explanations import explain_bid, explain_count_difference
from scorepad.coach.formatting import format_percent
from tests.coach.hands import build_context

AVERAGE_HAND = "AK94.Q72.T5.K863"


@pytest.mark.parametrize(
    ("probability", "expected"),
    [(0.82, "80%"), (0.83, "85%"), (0.99, "over 95%"), (0.01, "under 5%"), (1, "100%"), (0, "0%")],
)
def test_probabilities_are_rounded_but_never_to_a_certainty(probability, expected):
    assert format_percent(probability) == expected


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (build_context("T3.AJ853.KJ6.A65", 4, 3), r"Your team makes \d in .*% of deals, and"),
        (build_context("J764.T.AJ8.JT842", "nil", 3), "Covering your partner’s nil"),
        (build_context("52.8532.J642.T43"), "Your nil holds in .* worth more than bidding 1"),
        (build_context("AK94.Q72.T5.K", players=5), "You make it in"),
        (build_context(AVERAGE_HAND, bidding="mirror"), "the rules allow no other bid"),
        (build_context(AVERAGE_HAND, bidding="whiz"), "the ace of spades rules out a nil"),
        (build_context("A965.K98.A32.432", 1, 3), "Your team makes 4 .* and a bid of 4 would fail"),
        (
            build_context("52.8532.J642.T43", 1, 3, least_bid=4),
            "board is 4, so you can bid no less",
        ),
        (
            build_context("KQ6.A62.J85.A932", 2, scores=[(261, 8), (286, 2)]),
            "would risk your tenth bag",
        ),
        (build_context("63.965.KQ93.A974", 2, scores=[(311, 6), (484, 6)]), "the risk is worth it"),
        (
            build_context(AVERAGE_HAND, 3, 3, 3, scores=[(470, 0), (300, 0)]),
            "win the game|wins the game",
        ),
        (build_context("52.8532.J642.T43", "nil", 4), "and your partner’s, uncovered, in"),
        (build_context("K52.AJ32.Q642.T4", "nil", 4), "Covering your partner’s nil"),
    ],
)
def test_the_reason_names_what_decided_the_bid(context, expected):
    assert re.search(expected, explain_bid(context, compute_advice(context)))


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (build_context("32.K6432.5432.32"), "its rule bars a nil with the king of hearts"),
        (build_context("98.QJT9.QJT.QJT9"), "says nil, but that fails in .* most often on the"),
        (build_context("J764.T.AJ8.JT842", "nil", 3), "tricks that your partner ducks"),
        (build_context("A632.QJ72.Q7.KT2", 4, 2, 4), "does not weigh a set"),
        (build_context("AKQJ943.AK2.A5.A"), "does not weigh a set"),
        (build_context("A9432.872.T5.863", bidding="mirror"), "in Mirror you bid your number"),
        (build_context("AKQ2.A72.A5.K863", bidding="whiz"), "in Whiz you bid nil or your number"),
        (
            build_context(AVERAGE_HAND, 3, 3, bidding="suicide"),
            "in Suicide one partner must bid nil",
        ),
        (build_context("52.8532.J642.T43", 1, 3, least_bid=4), "says nil, but board is 4"),
        (build_context("AKQJ94.AK2.A5.K8", 8, 2), "with your partner’s 8 that is more than the 13"),
        (build_context(AVERAGE_HAND, 8, 2), "the others have bid 10 already"),
        (build_context(AVERAGE_HAND, 1, 1, 1), "the others have bid only 3 of the 13"),
        (
            build_context(AVERAGE_HAND, 3, 3, 3, scores=[(300, 0), (490, 0)]),
            "neither the score nor the bags",
        ),
        (build_context("432.8532.642.543"), "bars a nil with 3 spades"),
    ],
)
def test_a_difference_from_the_count_is_explained(context, expected):
    count = count_hand(context.hand, context.rules)
    assert re.search(expected, explain_count_difference(context, compute_advice(context), count))


def test_a_count_that_agrees_needs_no_explanation():
    context = build_context("52.8532.J642.T43")
    assert (
        explain_count_difference(context, compute_advice(context), count_hand(context.hand)) is None
    )
