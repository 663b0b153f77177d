"""The exchange of cards between a nil bidder and the partner before play."""

import numpy as np

from scorepad.coach.engine.bitmasks import (
    SPADES_MASK,
    Masks,
    count_cards,
    drop_lowest_per_suit,
    fill_suits,
    mask_where,
    select_highest,
    select_lowest,
    select_nonempty_mask,
)

FIVE_OR_LOWER_MASK = np.int64((1 << 4 * 4) - 1)
EIGHT_OR_LOWER_MASK = np.int64((1 << 4 * 7) - 1)
TEN_OR_LOWER_MASK = np.int64((1 << 4 * 9) - 1)
MAX_SAFE_SPADE_COUNT = 3


def choose_nil_discards(hand: Masks, card_count: int) -> Masks:
    """Return the `card_count` cards of each hand that are most likely to break a nil."""
    kept = hand
    for _ in range(card_count):
        spades, side_cards = kept & SPADES_MASK, kept & ~SPADES_MASK
        high_cards = side_cards & ~EIGHT_OR_LOWER_MASK
        low_cards = side_cards & FIVE_OR_LOWER_MASK
        long_suits = fill_suits(drop_lowest_per_suit(drop_lowest_per_suit(side_cards)))
        candidates = mask_where(spades, count_cards(spades) > MAX_SAFE_SPADE_COUNT)
        for fallback in (
            spades & ~TEN_OR_LOWER_MASK,
            high_cards & ~TEN_OR_LOWER_MASK & ~long_suits,
            high_cards & ~fill_suits(low_cards),
            spades & ~EIGHT_OR_LOWER_MASK,
            high_cards & ~fill_suits(drop_lowest_per_suit(side_cards & EIGHT_OR_LOWER_MASK)),
            spades,
            kept,
        ):
            candidates = select_nonempty_mask(candidates, fallback)
        kept = kept ^ select_highest(candidates)
    return hand ^ kept


def choose_partner_discards(hand: Masks, card_count: int) -> Masks:
    """Return the `card_count` lowest side-suit cards of each hand, preferring different suits."""
    kept = hand
    for _ in range(card_count):
        side_cards = kept & ~SPADES_MASK
        candidates = side_cards & FIVE_OR_LOWER_MASK & ~fill_suits(hand ^ kept)
        candidates = select_nonempty_mask(select_nonempty_mask(candidates, side_cards), kept)
        kept = kept ^ select_lowest(candidates)
    return hand ^ kept


def exchange_cards(dealt: Masks, seat: int, partner: int, card_count: int) -> Masks:
    """Return the cards that change hands when `seat` bids nil. XOR them into both hands."""
    discards = choose_nil_discards(dealt[seat], card_count)
    return discards | choose_partner_discards(dealt[partner], card_count)
