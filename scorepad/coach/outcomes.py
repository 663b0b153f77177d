"""Vectorized scoring: lookup tables filled by the real scorer, and the game state that results."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import BidArrays
from scorepad.coach.engine.bitmasks import BoolArray, FloatArray, IntArray
from scorepad.coach.win_probability import estimate_win_probabilities
from scorepad.spades.bids import BLIND_NIL, NIL, Bid, is_blind_bid, make_blind_bid
from scorepad.spades.ending import counts_as_set, find_ending, is_eliminated
from scorepad.spades.rules import Rules
from scorepad.spades.scoring import score_bags, score_side

# Breaks ties between choices that all win the game or all lose it.
UTILITY_PER_POINT = 1e-5
# A side is set in about one hand in eight. If that would eliminate it, its odds drop by a quarter.
AT_RISK_ODDS_FACTOR = 0.75
TYPICAL_SET_POINTS = 60


class SideOutcome(NamedTuple):
    """One side's result of a hand, with one element per deal."""

    points: IntArray  # including any bag penalty
    new_bags: IntArray
    was_set: IntArray
    is_boston: IntArray
    counts_as_set: IntArray  # toward the `sets_lose` rule
    bags: IntArray  # carried to the next hand


class GameOutcome(NamedTuple):
    """The state of the game after a hand, with one element per deal."""

    is_over: BoolArray
    win_probability: FloatArray  # for the bidder's side; 0 or 1 where `is_over`


def score_hands(
    context: BidContext,
    side: int,
    bids: BidArrays,
    taken: IntArray,
    known_bids: Sequence[Bid | None],
) -> SideOutcome:
    """Return the outcomes of `side`. `bids`, `taken` and `known_bids` have one row per player.

    `known_bids` only identifies blind bids, which the arrays cannot represent.
    """
    rules, trick_count = context.rules, context.trick_count
    table = _build_hand_table(
        rules,
        trick_count,
        len(known_bids),
        known_bids.count(BLIND_NIL),
        any(map(is_blind_bid, known_bids)),
    )
    # The table lists a blind nil before a nil, and a nil before a number.
    first = known_bids.index(BLIND_NIL) if BLIND_NIL in known_bids else 0
    first_nil_tricks = np.where(bids.nil[first], taken[first], (taken * bids.nil).sum(axis=0))
    side_contract = np.minimum(bids.tricks.sum(axis=0), trick_count)
    key = (bids.nil.sum(axis=0), side_contract, first_nil_tricks, taken.sum(axis=0))
    indexes = np.ravel_multi_index(key, table.shape[1:])
    points, new_bags, *flags = table.reshape(len(table), -1).take(indexes, axis=1)
    old_bags = context.standings[side].bags if context.standings else 0
    penalty, bags = _build_bag_table(rules, trick_count, old_bags).take(new_bags, axis=1)
    was_set, is_boston, set_flag = flags
    return SideOutcome(points + penalty, new_bags, was_set, is_boston, set_flag, bags)


def compute_game_outcome(context: BidContext, outcomes: Sequence[SideOutcome]) -> GameOutcome:
    """Return the game state after `outcomes`, one per side. Requires `context.standings`."""
    rules, hands_played = context.rules, context.hands_played + 1
    scores = np.array([outcome.points for outcome in outcomes])
    scores += np.array([[standing.score] for standing in context.standings])
    is_boston = np.array([outcome.is_boston for outcome in outcomes])
    eliminated, is_at_risk = np.stack(
        [_find_eliminated(context, *item) for item in enumerate(outcomes)], axis=1
    )

    def get_result(deal: int) -> tuple[bool, bool]:
        game_ending = find_ending(
            rules,
            scores[:, deal].tolist(),
            hands_played,
            eliminated=[side for side, flag in enumerate(eliminated[:, deal]) if flag],
            boston_side=next((side for side, flag in enumerate(is_boston[:, deal]) if flag), None),
        )
        return game_ending is not None, game_ending is not None and game_ending.winner == 0

    # Deals with equal side ranks and flags have the same game result.
    ranks = (scores[:, None] > scores).sum(axis=0)
    flags = (scores >= rules.target) + 2 * eliminated + 4 * is_boston
    is_over, is_won = _map_distinct_columns(get_result, [*ranks, *flags])
    bags = np.array([outcome.bags for outcome in outcomes])
    next_dealer_side = -context.seat % context.side_count  # this hand's first bidder deals next
    continuation = estimate_win_probabilities(
        rules, context.players, scores, bags, hands_played, next_dealer_side
    )
    if is_at_risk.any():
        continuation = continuation * np.where(is_at_risk, AT_RISK_ODDS_FACTOR, 1)
        continuation /= continuation.sum(axis=0)
    return GameOutcome(is_over, np.where(is_over, is_won, continuation[0]))


def _find_eliminated(context: BidContext, side: int, outcome: SideOutcome) -> BoolArray:
    """Return where a floor or a limit on sets eliminates `side`, and where one more set would."""
    rules = context.rules
    if rules.floor is None and rules.sets_lose is None:
        return np.zeros((2, len(outcome.points)), bool)

    def get_result(deal: int) -> tuple[bool, bool]:
        score = context.standings[side].score + int(outcome.points[deal])
        sets = (*context.get_sets(side), bool(outcome.counts_as_set[deal]))
        next_state = score - TYPICAL_SET_POINTS, (*sets, True)
        return is_eliminated(rules, score, sets), is_eliminated(rules, *next_state)

    points = (
        outcome.points - outcome.points.min() if rules.floor is not None else 0 * outcome.points
    )
    return _map_distinct_columns(get_result, [points, outcome.counts_as_set])


def _map_distinct_columns(
    function: Callable[[int], tuple[bool, ...]], rows: Sequence[IntArray]
) -> BoolArray:
    """Return `function(column_index)` for every column, with one call per distinct column.

    The elements of `rows` must be small and non-negative.
    """
    codes = np.zeros(len(rows[0]), np.int64)
    for row in rows:
        codes = codes * (row.max() + 1) + row
    # NumPy sorts integers of up to 16 bits by radix, in linear time.
    codes = codes.astype(np.min_scalar_type(codes.max()))
    _, column_indexes, group_indexes = np.unique(codes, return_index=True, return_inverse=True)
    return np.array(list(map(function, column_indexes.tolist()))).T.take(group_indexes, axis=1)


@lru_cache(maxsize=32)  # filling the table takes half as long as a request for advice
def _build_hand_table(
    rules: Rules, trick_count: int, player_count: int, blind_nil_count: int, is_blind: bool
) -> IntArray:
    """Return the first five `SideOutcome` fields, before any bag penalty.

    The indexes are (field, nil count, contract, the first nil bidder's tricks, the side's tricks).
    """
    size, rules = trick_count + 1, replace(rules, bag_limit=None)
    table = np.zeros((5, player_count + 1, size, size, size), np.int64)
    nil_bids = (BLIND_NIL,) * blind_nil_count + (NIL,) * player_count
    for key in _iterate_hand_keys(size, player_count):
        nil_count, contract, nil_tricks, side_tricks = key
        number = make_blind_bid(contract) if is_blind else contract
        bids: tuple[Bid, ...] = (number,)
        tricks: tuple[int, ...] = (side_tricks,)
        if nil_count:
            bids = (*nil_bids[:nil_count], number)[:player_count]
            tricks = (nil_tricks, side_tricks - nil_tricks)[:player_count]
        score = score_side(rules, bids, tricks, 0, trick_count=trick_count)
        flags = score.was_set, score.is_boston, counts_as_set(rules, score)
        table[:, *key] = score.points, score.new_bags, *flags
    return table


def _iterate_hand_keys(size: int, player_count: int) -> Iterator[tuple[int, int, int, int]]:
    for nil_count in range(player_count + 1):
        for contract in range(size if nil_count < player_count else 1):
            for side_tricks in range(size):
                for nil_tricks in range(side_tricks + 1 if nil_count else 1):
                    yield nil_count, contract, nil_tricks, side_tricks


def _build_bag_table(rules: Rules, trick_count: int, old_bags: int) -> IntArray:
    """Return the penalty points and the remaining bags, by the number of new bags."""
    results = (score_bags(rules, old_bags + new_bags) for new_bags in range(trick_count + 1))
    rows = [(sum(item.points for item in penalties), bags) for penalties, bags in results]
    return np.array(rows, np.int64).T
