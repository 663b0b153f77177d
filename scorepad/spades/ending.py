"""End-of-game conditions and the winner."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from scorepad.spades.rules import Rules
from scorepad.spades.scoring import SideScore


class Ending(NamedTuple):
    winner: int | None
    reason: Literal["target", "boston", "out", "hand-limit", "stopped", "final-scores"]


def find_leader(scores: Sequence[int], eliminated: Collection[int] = ()) -> int | None:
    """Return the highest-scoring side not in `eliminated`, or None for a tie.

    If every side is eliminated, all are compared.
    """
    all_sides = range(len(scores))
    candidates = [side for side in all_sides if side not in eliminated] or all_sides
    best_score = max(scores[side] for side in candidates)
    leader, *tied_sides = (side for side in candidates if scores[side] == best_score)
    return None if tied_sides else leader


def compute_points_to_win(rules: Rules, scores: Sequence[int], side: int) -> int:
    """Return the points that `side` needs to reach the target and lead the current `scores`."""
    best_opponent_score = max(score for other, score in enumerate(scores) if other != side)
    return max(rules.target, best_opponent_score + 1) - scores[side]


def counts_as_set(rules: Rules, score: SideScore) -> bool:
    """Return whether `score` counts toward the `sets_lose` rule."""
    if rules.sets_lose and rules.sets_lose.failed_nil:
        return any(item.kind in ("set", "nil-failed") for item in score.items)
    return score.was_set


def has_elimination(rules: Rules) -> bool:
    """Return whether `is_eliminated` can be true under `rules`."""
    return rules.floor is not None or rules.sets_lose is not None


def is_eliminated(rules: Rules, score: int, set_history: Sequence[bool]) -> bool:
    """Return whether a side has lost. `set_history` has `counts_as_set` for each hand."""
    if rules.floor is not None and score <= rules.floor:
        return True
    if limit := rules.sets_lose:
        if limit.total and sum(set_history) >= limit.total:
            return True
        return sum(set_history[-limit.count :] if limit.in_a_row else set_history) >= limit.count
    return False


def find_ending(
    rules: Rules,
    scores: Sequence[int],
    hands_played: int,
    *,
    eliminated: Collection[int] = (),
    boston_side: int | None = None,
) -> Ending | None:
    """Return the ending after `hands_played` hands, or None if the game continues.

    `boston_side` is the side that took every trick of the last hand, if any.
    """
    if boston_side is not None and rules.boston == "wins":
        return Ending(boston_side, "boston")
    is_at_limit = rules.hand_limit and hands_played >= rules.hand_limit
    if not (eliminated or is_at_limit or max(scores) >= rules.target):
        return None
    if (leader := find_leader(scores, eliminated)) is None:
        return None
    if eliminated:
        return Ending(leader, "out")
    return Ending(leader, "target" if scores[leader] >= rules.target else "hand-limit")
