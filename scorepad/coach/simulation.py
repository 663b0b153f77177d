"""Monte Carlo simulation of one hand under several scenarios, all on the same sampled deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.bid_model import UNDERBID_TRICKS, complete_bids
from scorepad.coach.cutthroat_endgame import adjust_bids
from scorepad.coach.deal_sampling import build_play_config, sample_deals
from scorepad.coach.endgame import EndgameModel, is_endgame
from scorepad.coach.endgame_bids import compute_bid_values
from scorepad.coach.engine.batch import BidArrays, DealBatch
from scorepad.coach.engine.bitmasks import IntArray, Masks, mask_where, select_nonempty_mask
from scorepad.coach.engine.passing import exchange_cards
from scorepad.coach.engine.policy import choose_card
from scorepad.coach.hand_model import HandEstimate, estimate_hands
from scorepad.spades.bids import NIL, Bid

DEFAULT_DEAL_COUNT = 500
SIMULATED_BID_COUNT = 3
ENDGAME_BID_COUNT = 4
# A nil with lower estimated log odds is played on a quarter of the deals.
MIN_PLAUSIBLE_NIL_LOG_ODDS = -3.0


@dataclass(frozen=True, eq=False)
class ScenarioResult:
    """The outcome of one scenario. Arrays have shape (seat, deal) or (deal,)."""

    bids: BidArrays
    taken: IntArray
    winners: Masks  # the bidder's cards that won a trick
    first_winner: Masks  # the first of them, which is the one that breaks a nil


class Simulation(NamedTuple):
    max_tricks: ScenarioResult  # no seat avoids bags
    nil: ScenarioResult
    by_bid: dict[int, ScenarioResult]  # the likeliest bids, lowest first, with bags avoided
    own_hands: Masks  # they differ only in the ranks of unranked cards
    own_estimate: HandEstimate
    is_endgame: bool  # the other players react to the bid, so no result serves another bid

    def get_result(self, bid: Bid) -> ScenarioResult:
        """Return the result of the lowest scenario that plays for at least `bid` tricks."""
        if isinstance(bid, str):
            return self.nil
        results = (result for target_bid, result in self.by_bid.items() if target_bid >= bid)
        return next(results, self.max_tricks)


class Scenario(NamedTuple):
    bid: Bid | None  # None lets the bid model choose for the bidder
    deal_count: int
    avoids_bags: bool


class _Simulator:
    def __init__(self, context: BidContext, deal_count: int) -> None:
        self.context, self.config = context, build_play_config(context)
        self.endgame = EndgameModel(context) if is_endgame(context) else None
        self.dealt = sample_deals(context, self.config, deal_count, self.endgame)
        self.estimate = estimate_hands(self.config, self.dealt)
        self.avoids_bags = context.bags_are_costly or self.endgame is not None

    def play(
        self, scenarios: Sequence[Scenario], endgame: EndgameModel | None
    ) -> list[ScenarioResult]:
        """Return each scenario's result. One batch holds all, since a step has a high fixed cost.

        If a scenario's bid is blind or None, it must be the only one.
        """
        context, config = self.context, self.config
        deal_counts = [scenario.deal_count for scenario in scenarios]
        indexes = np.concatenate([np.arange(deal_count) for deal_count in deal_counts])
        dealt = self.dealt.take(indexes, axis=1)
        estimate = HandEstimate(*(array.take(indexes, axis=1) for array in self.estimate))
        known_bids = [context.get_all_bids(scenario.bid) for scenario in scenarios]
        bids = BidArrays.concatenate(
            list(map(BidArrays.from_bids, known_bids, deal_counts, strict=True))
        )
        complete_bids(context.rules, config, dealt, estimate, bids, known_bids[0], endgame)
        avoids_bags = np.repeat([scenario.avoids_bags for scenario in scenarios], deal_counts)
        if context.standings and not context.partners:
            avoids_bags = avoids_bags & ~adjust_bids(context, estimate, bids, known_bids[0])
        self._pass_cards(dealt, bids, known_bids[0])

        batch = DealBatch.start(
            config,
            dealt,
            bids,
            avoids_bags=avoids_bags,
            duck_rule=endgame.get_duck_masks if endgame else None,
        )
        hand = dealt[context.seat]
        first_winner = np.zeros_like(hand)
        while batch.tricks_left:
            for _ in range(config.seat_count):
                batch.play_card(choose_card(batch.observe()))
            first_winner = select_nonempty_mask(first_winner, batch.winners & hand)
        arrays = (*bids, batch.taken, batch.winners & hand, first_winner)
        parts = (np.split(array, np.cumsum(deal_counts)[:-1], axis=-1) for array in arrays)
        return [
            ScenarioResult(BidArrays(tricks, nil), *results)
            for tricks, nil, *results in zip(*parts, strict=True)
        ]

    def _pass_cards(self, dealt: Masks, bids: BidArrays, known_bids: Sequence[Bid | None]) -> None:
        """Exchange cards in `dealt`, in place. Partners who both bid nil exchange none."""
        for seat, bid in enumerate(known_bids):
            partner, card_count = self.config.get_partner(seat), self.context.get_pass_count(bid)
            if partner is not None and card_count:
                cards = exchange_cards(dealt, seat, partner, card_count)
                dealt[[seat, partner]] ^= mask_where(cards, bids.nil[seat] & ~bids.nil[partner])


def simulate_hand(context: BidContext, deal_count: int = DEFAULT_DEAL_COUNT) -> Simulation:
    simulator = _Simulator(context, deal_count)
    endgame, avoids_bags = simulator.endgame, simulator.avoids_bags
    own_estimate = HandEstimate(*(array[context.seat] for array in simulator.estimate))
    likeliest_bid, *other_bids = _choose_numeric_bids(context, own_estimate, endgame) or [1]
    target_bids = sorted({likeliest_bid, *other_bids} & {*context.legal_bids})
    is_nil_plausible = own_estimate.nil_log_odds.max() > MIN_PLAUSIBLE_NIL_LOG_ODDS
    scenarios = [
        Scenario(likeliest_bid, deal_count // 2 if endgame else deal_count, avoids_bags=False),
        Scenario(NIL, deal_count if is_nil_plausible else deal_count // 4, avoids_bags),
        *(Scenario(bid, deal_count, avoids_bags) for bid in target_bids),
    ]
    max_tricks, nil, *results = simulator.play(scenarios, endgame)
    by_bid = dict(zip(target_bids, results, strict=True))
    own_hands = simulator.dealt[context.seat]
    return Simulation(max_tricks, nil, by_bid, own_hands, own_estimate, endgame is not None)


def simulate_blind_hand(
    context: BidContext, bids: Sequence[Bid | None], deal_count: int
) -> list[ScenarioResult]:
    """Return a result for each blind bid, with the bidder's cards sampled too.

    A bid of None means looking at the cards first.
    """
    simulator, results = _Simulator(context, deal_count), []
    for bid in bids:
        endgame = simulator.endgame and EndgameModel(context, bid)
        results += simulator.play([Scenario(bid, deal_count, simulator.avoids_bags)], endgame)
    return results


def _choose_numeric_bids(
    context: BidContext, estimate: HandEstimate, endgame: EndgameModel | None
) -> list[int]:
    """Return the legal numbers to simulate, starting with the one that fits the hand best."""
    mean_estimate = HandEstimate(*(array.mean(keepdims=True) for array in estimate))
    expected = float(mean_estimate.tricks[0]) - UNDERBID_TRICKS
    numbers = [bid for bid in context.legal_bids if isinstance(bid, int)]
    numbers.sort(key=lambda bid: abs(bid - expected))
    if not endgame:
        return numbers[:SIMULATED_BID_COUNT]
    known_bids = context.get_all_bids(None)
    known_seats = [seat for seat, bid in enumerate(known_bids) if bid is not None]
    values = compute_bid_values(
        endgame, context.seat, BidArrays.from_bids(known_bids), known_seats, mean_estimate
    )
    alternatives = sorted(numbers[1:], key=lambda bid: -values[bid, 0])
    return (numbers[:1] + alternatives)[:ENDGAME_BID_COUNT]
