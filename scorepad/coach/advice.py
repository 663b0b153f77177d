"""Bid advice: the best bid for a hand, and whether to bid blind before seeing it."""

from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, cast

import numpy as np

from scorepad.coach.bid_context import BidContext, validate_context, validate_table
from scorepad.coach.engine.bitmasks import (
    SUIT_MASKS,
    Masks,
    count_cards,
    decode_cards,
    encode_cards,
    get_card_bits,
)
from scorepad.coach.engine.passing import choose_nil_discards
from scorepad.coach.simulation import (
    DEFAULT_DEAL_COUNT,
    Simulation,
    simulate_blind_hand,
    simulate_hand,
)
from scorepad.coach.small_cards import find_decisive_suit
from scorepad.coach.valuation import BidEvaluator, BidOption
from scorepad.spades.bids import BLIND_NIL, NIL, Bid, get_bid_tricks, is_nil
from scorepad.spades.cards import Card, Suit

# Bids further than this from the expected tricks are not evaluated.
MAX_BID_DISTANCE = 4
BLIND_DEAL_COUNT = 1500
BLIND_TEAM_BID_COUNT = 3  # the lowest legal ones are evaluated


class Advice(NamedTuple):
    """A suit's unranked cards share their total in `card_wins` and `nil_dangers` equally."""

    best: BidOption
    options: tuple[BidOption, ...]  # the evaluated bids: nil, then the numbers in order
    tricks: float  # the mean, when playing to win tricks
    trick_probabilities: tuple[float, ...]  # of taking 0, 1, 2 and so on
    card_wins: dict[Card, float]  # the fraction of deals in which each card won a trick
    nil_probability: float
    nil_dangers: dict[Card, float]  # the fraction of deals in which each card broke the nil
    nil_discards: tuple[Card, ...]  # the cards to pass to the partner after bidding nil
    decisive_suit: Suit | None  # a suit whose unranked cards could change the bid
    deal_count: int

    @property
    def bid(self) -> Bid:
        return cast("Bid", self.best.bid)

    def get_option(self, bid: Bid) -> BidOption | None:
        return next((option for option in self.options if option.bid == bid), None)


class BlindAdvice(NamedTuple):
    blind: BidOption  # the best blind bid
    looking: BidOption

    @property
    def is_recommended(self) -> bool:
        return self.blind.utility > self.looking.utility


def compute_advice(context: BidContext, deal_count: int = DEFAULT_DEAL_COUNT) -> Advice:
    """Return advice that maximizes win probability, or points if `context` has no standings."""
    validate_context(context)
    return rank_bids(context, simulate_hand(context, deal_count))


def rank_bids(context: BidContext, simulation: Simulation) -> Advice:
    """Return advice from `simulation`, which must have been run for `context`."""
    taken = simulation.max_tricks.taken[context.seat]
    tricks = float(taken.mean())
    bids = _list_evaluable_bids(context, simulation, tricks)
    options = BidEvaluator(context).evaluate_bids(bids, list(map(simulation.get_result, bids)))
    hand = np.array([encode_cards(context.hand, context.deck)], np.int64)
    pass_count = 0 if is_nil(context.partner_bid) else context.get_pass_count(NIL)
    return Advice(
        best=max(options, key=attrgetter("utility")),
        options=tuple(options),
        tricks=tricks,
        trick_probabilities=tuple((np.bincount(taken.astype(np.intp)) / len(taken)).tolist()),
        card_wins=_compute_card_frequencies(context, simulation, simulation.max_tricks.winners),
        nil_probability=float(np.mean(simulation.nil.taken[context.seat] == 0)),
        nil_dangers=_compute_card_frequencies(context, simulation, simulation.nil.first_winner),
        nil_discards=decode_cards(choose_nil_discards(hand, pass_count)[0], context.deck),
        decisive_suit=find_decisive_suit(context, simulation, options),
        deal_count=len(simulation.own_hands),
    )


def compute_blind_advice(
    context: BidContext, deal_count: int = BLIND_DEAL_COUNT, *, with_team_bids: bool = False
) -> BlindAdvice | None:
    """Return advice on bidding blind, or None if the rules forbid it. Ignores `context.hand`.

    `with_team_bids` also considers bids such as blind 6.
    """
    validate_table(context)
    team_bids = [bid for bid in context.legal_blind_bids if bid != BLIND_NIL and with_team_bids]
    bids: list[Bid | None] = [BLIND_NIL] if BLIND_NIL in context.legal_blind_bids else []
    if not (bids := [*bids, *team_bids[:BLIND_TEAM_BID_COUNT]]):
        return None
    context, bids = replace(context, hand=(), unranked=frozenset()), [None, *bids]
    results = simulate_blind_hand(context, bids, deal_count)
    looking, *options = map(BidEvaluator(context).evaluate_bid, bids, results, strict=True)
    return BlindAdvice(max(options, key=attrgetter("utility")), looking)


def _list_evaluable_bids(context: BidContext, simulation: Simulation, tricks: float) -> list[Bid]:
    legal_bids = context.legal_bids
    if simulation.is_endgame:
        return [bid for bid in legal_bids if is_nil(bid) or bid in simulation.by_bid]
    distances = {bid: abs(get_bid_tricks(bid) - tricks) for bid in legal_bids if not is_nil(bid)}
    max_distance = min(distances.values(), default=0) + MAX_BID_DISTANCE
    return [bid for bid in legal_bids if distances.get(bid, 0) <= max_distance]


def _compute_card_frequencies(
    context: BidContext, simulation: Simulation, cards: Masks
) -> dict[Card, float]:
    """Return how often each card of the hand occurs in `cards`."""
    ranked = encode_cards(set(context.hand) - context.unranked, context.deck)
    unranked_cards = cards & simulation.own_hands[: len(cards)] & ~ranked
    card_bits, unranked_by_suit = (
        get_card_bits(context.deck),
        context.deck.group_by_suit(context.unranked),
    )

    def compute_frequency(card: Card) -> float:
        if card not in context.unranked:
            return int(np.count_nonzero(cards & card_bits[card])) / len(cards)
        total = count_cards(unranked_cards & SUIT_MASKS[card.suit]).mean()
        return float(total) / len(unranked_by_suit[card.suit])

    return {card: compute_frequency(card) for card in context.hand}
