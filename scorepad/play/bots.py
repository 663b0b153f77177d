"""The four bot levels, and the bot that moves for a person.

A bot bids from a `BidContext` and plays from an `Observation`. Neither holds a hidden card.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scorepad.coach.advice import compute_advice, compute_blind_advice
from scorepad.coach.bid_context import BidContext
from scorepad.coach.count import HUNDREDTHS_PER_TRICK, count_hand
from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    Masks,
    count_cards,
    get_card_bits,
    mask_where,
    select_highest,
    select_lowest,
    select_nonempty_mask,
)
from scorepad.coach.engine.policy import choose_card
from scorepad.play.lookahead import RobustLookahead, group_equivalent_cards
from scorepad.play.observation import Observation
from scorepad.play.quick_bid import choose_quick_bid
from scorepad.spades.bids import BLIND_NIL, NIL, Bid, is_nil
from scorepad.spades.cards import KING, Suit

COUNT_PLAYER_COUNT = 4  # the table size that the count is calibrated for
CUTTHROAT_BID_MARGIN = HUNDREDTHS_PER_TRICK // 2  # at other sizes the count is less accurate
EASY_MISTAKE_RATE, CASUAL_MISTAKE_RATE = 0.3, 0.15  # probability of a random legal card
EXPERT_SAMPLE_COUNT = 500
MAX_ROLLOUT_COUNT = 4000  # bounds the time of a move with many distinct cards
# The coach maximizes the win probability, which in a lost game favors any gamble.
MIN_BLIND_NIL_PROBABILITY = 0.4


class Bot(NamedTuple):
    choose_seen_bid: Callable[[BidContext], Bid]
    choose_cards: Callable[[Observation], Masks]  # one card for each deal of the batch
    should_bid_blind: Callable[[BidContext], bool] = lambda context: False
    needs_simulation: bool = False

    def choose_bid(self, context: BidContext) -> Bid:
        """Return blind nil, decided without `context.hand`, or else the bid for that hand."""
        if self.should_bid_blind(replace(context, hand=())):
            return BLIND_NIL
        return self.choose_seen_bid(context)


def choose_count_bid(context: BidContext) -> Bid:
    """Return the count's bid. Nil needs four or more players: with fewer it fails too often."""
    count = count_hand(context.hand, context.rules, context.players)
    if is_nil(count.bid) and context.players >= COUNT_PLAYER_COUNT:
        return NIL
    return _find_nearest_bid(context, count.hundredths)


def _choose_count_bid_without_nil(context: BidContext) -> Bid:
    count = count_hand(context.hand, context.rules, context.players)
    return _find_nearest_bid(context, count.hundredths)


def _choose_high_card_bid(context: BidContext) -> Bid:
    """Return one trick for each ace and king, plus one with more than three spades."""
    spades = context.deck.group_by_suit(context.hand)[Suit.SPADES]
    honor_count = sum(card.rank >= KING for card in context.hand)
    return _find_nearest_bid(context, HUNDREDTHS_PER_TRICK * (honor_count + (len(spades) > 3)))


def _find_nearest_bid(context: BidContext, hundredths: int) -> Bid:
    """Return the legal number nearest to `hundredths`, adjusted for table size, halves up."""
    if context.players != COUNT_PLAYER_COUNT:
        total = HUNDREDTHS_PER_TRICK * context.trick_count
        hundredths += total // context.players - total // COUNT_PLAYER_COUNT - CUTTHROAT_BID_MARGIN
    numbers = [bid for bid in context.legal_bids if isinstance(bid, int)]
    return min(
        reversed(numbers), key=lambda bid: abs(bid * HUNDREDTHS_PER_TRICK - hundredths), default=NIL
    )


def _is_blind_nil_recommended(context: BidContext) -> bool:
    advice = compute_blind_advice(context)
    if advice is None or not advice.is_recommended:
        return False
    return advice.blind.success_probability >= MIN_BLIND_NIL_PROBABILITY


def _choose_policy_cards(observation: Observation) -> Masks:
    return choose_card(observation.view)


def _choose_greedy_cards(observation: Observation) -> Masks:
    """Return the highest card that takes the lead, even from a partner, or else the lowest."""
    view = observation.view
    winners = view.legal & view.trick.beaters if view.trick else view.legal
    winners = mask_where(winners, ~view.public.clean_nil[view.turn])
    discards = select_nonempty_mask(view.legal & ~SPADES_MASK, view.legal)
    cards = select_nonempty_mask(select_highest(winners), select_lowest(discards))
    return _add_mistakes(observation, cards, EASY_MISTAKE_RATE)


def _choose_cards_ignoring_bags(observation: Observation) -> Masks:
    view = observation.view
    public = view.public._replace(avoids_bags=np.zeros_like(view.public.avoids_bags))
    cards = choose_card(replace(view, public=public))
    return _add_mistakes(observation, cards, CASUAL_MISTAKE_RATE)


def _add_mistakes(observation: Observation, cards: Masks, mistake_rate: float) -> Masks:
    """Return `cards`, each replaced by a random legal card with probability `mistake_rate`."""
    legal, rng = observation.view.legal, observation.create_rng()
    skip_counts = rng.integers(count_cards(legal))
    for index in range(skip_counts.max()):
        legal = legal ^ mask_where(select_lowest(legal), skip_counts > index)
    mistakes = mask_where(select_lowest(legal), rng.random(len(cards)) < mistake_rate)
    return select_nonempty_mask(mistakes, cards)


def _choose_cards_by_lookahead(observation: Observation) -> Masks:
    def choose_one(single: Observation) -> int:
        first, *others = dict.fromkeys(group_equivalent_cards(single).values())
        sample_count = min(EXPERT_SAMPLE_COUNT, MAX_ROLLOUT_COUNT // (len(others) + 1))
        card = RobustLookahead(single, sample_count).best_card if others else first
        return get_card_bits(single.batch.config.deck)[card]

    indexes = range(len(observation.contexts))
    return np.array([choose_one(observation.select(index)) for index in indexes], np.int64)


BOTS = {
    "easy": Bot(_choose_high_card_bid, _choose_greedy_cards),
    "casual": Bot(_choose_count_bid_without_nil, _choose_cards_ignoring_bags),
    # Not offered at a table. It moves for a person, who expects the count's bid.
    "count": Bot(choose_count_bid, _choose_policy_cards),
    "skilled": Bot(choose_quick_bid, _choose_policy_cards),
    "expert": Bot(
        lambda context: compute_advice(context).bid,
        _choose_cards_by_lookahead,
        _is_blind_nil_recommended,
        needs_simulation=True,
    ),
}
