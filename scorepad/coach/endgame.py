"""How simulated partners bid and play when the current hand can end the game.

One table holds the win probability for every pair of side states and split of the tricks. A side
state is a contract, a number of nil bids and a number of those that failed. Ducking, here, and
bidding, in `endgame_bids`, derive from it with a coarse model of the tricks, not a simulation.

Side A is the side of seat 0, which bids first, and side B is the other.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import MAX_SURE_TRICKS, BidArrays
from scorepad.coach.engine.bitmasks import FloatArray, IntArray
from scorepad.coach.outcomes import (
    UTILITY_PER_POINT,
    SideOutcome,
    compute_game_outcome,
    score_hands,
)
from scorepad.spades.bids import BLIND_NIL, Bid
from scorepad.spades.ending import is_eliminated

# A side this close to the target or the floor can plausibly get there in one hand.
MAX_HAND_POINTS = 160
# For another player's bid.
ASSUMED_NIL_PROBABILITY = 0.7
ASSUMED_BLIND_NIL_PROBABILITY = 0.35

# A side's tricks are normal, with a mean that is linear in the sides' difference in strength.
# The slope comes from a regression on the engine's own deals.
TRICKS_PER_STRENGTH = 0.53
# Bounds on a side's probability of winning the next trick.
TRICK_PROBABILITY_RANGE = (0.25, 0.75)


def is_endgame(context: BidContext) -> bool:
    """Return whether this hand can end a game between partners."""
    if not (context.standings and context.partners):
        return False
    rules, scores = context.rules, [standing.score for standing in context.standings]
    return (
        max(scores) + MAX_HAND_POINTS >= rules.target
        or (rules.hand_limit is not None and context.hands_played + 1 >= rules.hand_limit)
        or any(
            is_eliminated(rules, score - MAX_HAND_POINTS, (*context.get_sets(side), True))
            for side, score in enumerate(scores)
        )
    )


class EndgameModel:
    """The values of bids and tricks in one hand. `own_bid` matters only if it is blind."""

    def __init__(self, context: BidContext, own_bid: Bid | None = None) -> None:
        self.context, self.size = context, context.trick_count + 1
        has_blind_nil = BLIND_NIL in context.get_all_bids(own_bid)
        self._nil_probability = (
            ASSUMED_BLIND_NIL_PROBABILITY if has_blind_nil else ASSUMED_NIL_PROBABILITY
        )
        self._contracts = np.append(np.tile(np.arange(self.size), 3), [0, 0, 0])
        self._values = self._build_values(own_bid)  # for side A: (A's state, B's state, A's tricks)

    def get_duck_masks(self, bids: BidArrays, taken: IntArray) -> IntArray:
        """Return `PublicState.duck_masks` by seat, for a hand in which `taken` tricks are won."""
        contracts, nil_counts, failed_counts, tricks = (
            array[:2].astype(np.int64) + array[2:]
            for array in (*bids, bids.nil & (taken > 0), taken)
        )
        contracts = np.minimum(contracts, self.size - 1)
        states = np.where(
            nil_counts == 2,
            3 * self.size + failed_counts,
            contracts + self.size * (nil_counts + failed_counts),
        )
        state_count = len(self._contracts)
        indexes = (tricks[0] * self.size + tricks[1]) * state_count**2
        indexes += states[0] * state_count + states[1]
        return np.tile(self._duck_masks.reshape(2, -1).take(indexes, axis=1), (2, 1))

    def _build_values(self, own_bid: Bid | None) -> FloatArray:
        context, size, state_count = self.context, self.size, len(self._contracts)
        nil_counts, failed_counts = (
            np.repeat(counts, [size, size, size, 1, 1, 1]).repeat(size)
            for counts in ([0, 1, 1, 2, 2, 2], [0, 0, 1, 0, 1, 2])
        )
        # A failed nil takes one trick. The states that this makes impossible are never read.
        tricks = np.tile(np.arange(size), state_count)
        first_tricks = np.minimum(failed_counts > 0, tricks)
        first_tricks = np.where((nil_counts == 2) & (failed_counts == 1), tricks, first_tricks)
        contracts = self._contracts.repeat(size)
        bids = BidArrays(
            np.array([0 * contracts, contracts]), np.array([nil_counts > 0, nil_counts > 1])
        )
        taken = np.array([first_tricks, tricks - first_tricks])

        outcomes, all_bids = [], context.get_all_bids(own_bid)
        for side in range(2):
            known_bids = [all_bids[seat] for seat in context.get_side_seats(side)]
            known_bids.sort(key=lambda bid: bid != BLIND_NIL)
            outcome = np.array(score_hands(context, side, bids, taken, known_bids), np.int32)
            outcome = outcome.reshape(-1, state_count, size)
            outcome = outcome[:, :, None] if side == 0 else outcome[:, None, :, ::-1]
            shape = (len(outcome), state_count, state_count, size)
            outcomes.append(SideOutcome(*np.broadcast_to(outcome, shape).reshape(len(outcome), -1)))
        values = compute_game_outcome(context, outcomes).win_probability
        values = values + np.float32(UTILITY_PER_POINT) * (outcomes[0].points - outcomes[1].points)
        values = values.astype(np.float32).reshape(state_count, state_count, size)
        return _swap_sides(values) if context.seat % 2 else values

    @cached_property
    def expected_values(self) -> list[FloatArray]:
        """`_compute_expected_values` for sides A and B."""
        return [self._compute_expected_values(side) for side in range(2)]

    def _compute_expected_values(self, side: int) -> FloatArray:
        """Return `side`'s values, averaged over the results of other players' nil bids.

        Axis 0 is (own nil failed, clean or none; partner's nil count; contract), axis 1 is
        (opponents' nil count; contract), and axis 2 is `side`'s tricks.
        """
        size = self.size

        def mix(clean: FloatArray, failed: FloatArray) -> FloatArray:
            return np.asarray(failed + self._nil_probability * (clean - failed))

        def split(values: FloatArray) -> list[FloatArray]:
            """Return no nil, clean, failed, and two nils with one clean and with one failed."""
            both_clean, one_failed, both_failed = values[3 * size :]
            doubles = (mix(both_clean, one_failed), mix(one_failed, both_failed))
            singles = values[: 3 * size].reshape(3, size, *values.shape[1:])
            return [*singles, *(np.broadcast_to(item, singles[0].shape) for item in doubles)]

        values = _swap_sides(self._values) if side else self._values
        none, clean, failed, clean_pair, failed_pair = split(values.swapaxes(0, 1))
        values = np.concatenate([none, mix(clean, failed), mix(clean_pair, failed_pair)])
        none, clean, failed, clean_pair, failed_pair = split(values.swapaxes(0, 1))
        return np.concatenate([failed, failed_pair, clean, clean_pair, none, mix(clean, failed)])

    @cached_property
    def _duck_masks(self) -> NDArray[np.uint8]:
        """By (side, A's tricks, B's tricks, state pair), from backward induction over the tricks.

        A side wins each trick with a probability that moves it toward its share of the contracts.
        """
        size, trick_count = self.size, self.size - 1
        values = np.ascontiguousarray(self._values.reshape(-1, size).T)
        lead = (self._contracts[:, None] - self._contracts).ravel()
        expected_tricks = (trick_count / 2 + TRICKS_PER_STRENGTH * lead).astype(np.float32)
        # The game is zero-sum, so a trick that hurts one side would also hurt the other.
        ducks = np.zeros((size + MAX_SURE_TRICKS, size + MAX_SURE_TRICKS, len(lead)), np.uint8)
        for played in reversed(range(trick_count)):
            tricks = np.arange(played + 1)
            gains = values[1:] - values[:-1]
            ducks[tricks, played - tricks] = gains < 0
            probability = expected_tricks - tricks[:, None].astype(np.float32)
            probability = np.clip(probability / (trick_count - played), *TRICK_PROBABILITY_RANGE)
            values = values[:-1] + probability * gains
        masks = np.zeros((2, size, size, len(lead)), np.uint8)
        for sure in range(MAX_SURE_TRICKS + 1):
            masks[0] |= ducks[sure : sure + size, :size] * np.uint8(1 << sure)
            masks[1] |= ducks[:size, sure : sure + size] * np.uint8(1 << sure)
        return masks


def _swap_sides(values: FloatArray) -> FloatArray:
    return 1 - values.swapaxes(0, 1)[..., ::-1]
