"""Samples the cards that the bidder cannot see, conditioned on the bids already made."""

from dataclasses import replace

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.bid_model import (
    compute_bid_likelihood,
    compute_endgame_likelihood,
    is_bid_informative,
    resample_indices,
)
from scorepad.coach.endgame import EndgameModel
from scorepad.coach.engine.batch import PlayConfig
from scorepad.coach.engine.bitmasks import Masks, encode_cards, get_card_bits
from scorepad.spades.bids import is_nil
from scorepad.spades.notation import list_small_cards

CANDIDATES_PER_DEAL = 3


def build_play_config(context: BidContext) -> PlayConfig:
    config = PlayConfig.from_rules(context.rules, context.players, partners=context.partners)
    return replace(config, deck=context.deck)


def sample_deals(
    context: BidContext, config: PlayConfig, deal_count: int, endgame: EndgameModel | None = None
) -> Masks:
    """Return `deal_count` deals, with shape (seat, deal). Equal contexts give equal deals.

    Seats are dealt in sequence, and the pool is resampled by each bid before the next seat is
    dealt. Weighting whole deals would leave few distinct ones after three informative bids.
    """
    informative_bids = {
        seat: context.get_bid(seat)
        for seat in range(config.seat_count)
        if is_bid_informative(context, seat)
    }
    pool_size = deal_count * (CANDIDATES_PER_DEAL if informative_bids else 1)
    dealt = np.zeros((config.seat_count, pool_size), np.int64)
    dealt[context.seat] = _sample_own_hands(context, pool_size)
    deck = np.array(list(get_card_bits(config.deck).values()), np.int64)
    is_unseen = deck & dealt[context.seat, :, None] == 0
    stock = np.broadcast_to(deck, is_unseen.shape)[is_unseen].reshape(pool_size, -1)
    # The seed ignores small cards, so that adding their ranks changes the deals very little.
    rng = np.random.default_rng(_get_seed(context))
    is_shuffled = False

    # Condition on the rarest bid first, while the pool is most diverse.
    seats = sorted(
        range(config.seat_count), key=lambda seat: not is_nil(informative_bids.get(seat))
    )
    for seat in seats:
        if seat == context.seat and context.hand:
            continue
        if not is_shuffled:
            stock, is_shuffled = rng.permuted(stock, axis=1), True
        hands, stock = np.hsplit(stock, [config.trick_count])
        dealt[seat] = hands.sum(axis=1)
        if (bid := informative_bids.get(seat)) is None:
            continue
        if endgame and context.rules.bidding == "each":
            likelihood = compute_endgame_likelihood(endgame, config, dealt[seat], seat)
        else:
            likelihood = compute_bid_likelihood(context.rules, config, dealt[seat], bid)
        indexes = resample_indices(likelihood, rng)
        dealt, stock, is_shuffled = dealt[:, indexes], stock[indexes], False
    return np.array(dealt[:, :: pool_size // deal_count], order="C")


def _get_seed(context: BidContext) -> list[int]:
    deck = context.deck
    small_cards = {card for suit in deck.suits for card in list_small_cards(deck, suit)}
    lengths = map(len, deck.group_by_suit(context.hand).values())
    return [encode_cards(set(context.hand) - small_cards, deck), *lengths]


def _sample_own_hands(context: BidContext, deal_count: int) -> Masks:
    """Return the bidder's hand in each deal, with a random small card for each unranked one."""
    deck, rng = context.deck, np.random.default_rng(0)
    ranked = set(context.hand) - context.unranked
    hands = np.full(deal_count, encode_cards(ranked, deck), np.int64)
    for suit, cards in deck.group_by_suit(context.unranked).items():
        if cards:
            free_cards = [card for card in list_small_cards(deck, suit) if card not in ranked]
            bits = np.array([get_card_bits(deck)[card] for card in free_cards], np.int64)
            hands += rng.permuted(np.tile(bits, (deal_count, 1)), axis=1)[:, : len(cards)].sum(
                axis=1
            )
    return hands
