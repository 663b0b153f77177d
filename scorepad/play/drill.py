"""The bidding drill: a random hand, the bids before it, and the cost of the user's bid."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from secrets import randbits
from typing import NamedTuple, Self

from scorepad.coach.bid_context import BidContext
from scorepad.coach.count import HandCount, count_hand
from scorepad.coach.engine.batch import PlayConfig
from scorepad.coach.explanations import explain_bid, explain_count_difference
from scorepad.play.bid_evaluation import BidEvaluation, evaluate_bid
from scorepad.play.bots import choose_count_bid
from scorepad.play.count_steps import CountStep, list_count_steps
from scorepad.play.deal import deal_hands
from scorepad.play.seat_names import list_seat_names
from scorepad.spades.bids import Bid
from scorepad.spades.errors import GameValidationError
from scorepad.spades.rules import STANDARD_RULES

PLAY_CONFIG = PlayConfig.from_rules(STANDARD_RULES)


class DrillResult(NamedTuple):
    evaluation: BidEvaluation
    hand_count: HandCount
    count_steps: list[CountStep]
    explanation: str
    count_difference: str | None


@dataclass(frozen=True)
class DrillStats:
    """Running totals. The field names are stored in the drill cookie."""

    hands: int = 0
    sound: int = 0  # number of bids with zero cost
    cost: int = 0

    def add_result(self, cost: int) -> Self:
        return type(self)(self.hands + 1, self.sound + (not cost), self.cost + cost)


@dataclass(frozen=True)
class Drill:
    """The state of a drill. The field names are stored in the drill cookie."""

    tally: DrillStats = DrillStats()
    seed: int = field(default_factory=lambda: randbits(48))
    bid: Bid | None = None

    @cached_property
    def context(self) -> BidContext:
        """The hand and seat that `seed` selects. The earlier seats bid by the count."""
        hands, seat = deal_hands(PLAY_CONFIG, self.seed), self.seed % PLAY_CONFIG.seat_count
        bids: tuple[Bid, ...] = ()
        for earlier_seat in range(seat):
            bids += (choose_count_bid(BidContext(hands[earlier_seat], earlier_seat, bids)),)
        return BidContext(hands[seat], seat, bids)

    @property
    def names(self) -> list[str]:
        """The seat names in bidding order."""
        return list_seat_names(self.context.seat)

    def compute_result(self, bid: Bid) -> DrillResult:
        context = self.context
        evaluation, count = evaluate_bid(context, bid), count_hand(context.hand)
        return DrillResult(
            evaluation,
            count,
            list_count_steps(count),
            explain_bid(context, evaluation.advice),
            explain_count_difference(context, evaluation.advice, count),
        )

    def deal_next_hand(self, *, keep_stats: bool = True) -> Self:
        return type(self)(self.tally if keep_stats else DrillStats())

    def submit_bid(self, bid: Bid) -> Self:
        """Return the drill with `bid` recorded, or unchanged if this hand already has a bid.

        Raise Impossible if `bid` is not legal.
        """
        if self.bid is not None:
            return self
        if bid not in self.context.legal_bids:
            message = "That bid is not open to you here."
            raise GameValidationError(message, code="illegal-move", field="bid")
        cost = evaluate_bid(self.context, bid).cost
        return replace(self, bid=bid, tally=self.tally.add_result(cost))
