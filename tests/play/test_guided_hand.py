from random import Random

import pytest

from scorepad.play.guided_hand import play_guided_hand


def list_steps(choose_move):
    steps = [play_guided_hand([])]
    while steps[-1].hint:
        steps.append(play_guided_hand([*steps[-1].moves, choose_move(steps[-1])]))
    return steps


def test_advised_line_explains_each_rule_once_and_makes_the_bid():
    steps = list_steps(lambda step: step.hint.move)
    titles = [note.title for step in steps for note in step.notes]
    assert len(titles) == len(set(titles))
    assert {"Bid", "Follow suit", "Cut", "Lead", "Bags", "The score", "Board"} <= set(titles)
    assert not steps[-1].sheet.lines[0].scores[0].was_set


@pytest.mark.parametrize("seed", range(4))
def test_any_legal_line_reaches_the_score(seed):
    rng = Random(seed)
    steps = list_steps(lambda step: rng.choice(step.hand.legal_moves))
    assert (len(steps), steps[-1].error) == (15, None)


def test_failure_to_follow_suit_is_explained_as_a_renege_and_not_played():
    hand = play_guided_hand([4]).hand
    card = next(card for card in ("AS", "2C") if card not in hand.legal_moves)
    step = play_guided_hand([4, card])
    assert "renege" in step.error
    assert step.moves == [4]
