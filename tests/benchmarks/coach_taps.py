"""The taps that the evaluator needs for a hand, and how often the bid equals the full hand's.

uv run python -m tests.benchmarks.coach_taps --hands 1000
"""

import argparse
import random
import statistics
from dataclasses import replace

from scorepad.coach.advice import compute_advice
from scorepad.coach.bid_context import BidContext
from scorepad.spades.bids import is_nil
from scorepad.spades.cards import DECKS
from scorepad.spades.notation import MAX_SMALL_RANK, fill_hand

DECK = DECKS["standard"]
LENGTH_TAP_COUNT = 3


def enter_hand(context):
    """Return the taps and the final bid of a player who gives every suit that is requested."""
    lengths = {suit: len(cards) for suit, cards in DECK.group_by_suit(context.hand).items()}
    tapped = {card for card in context.hand if card.rank > MAX_SMALL_RANK}
    while True:
        parsed = fill_hand(tapped, lengths, DECK, context.trick_count)
        advice = compute_advice(replace(context, hand=parsed.cards, unranked=parsed.unranked))
        if advice.decisive_suit is None:
            return len(tapped) + LENGTH_TAP_COUNT, advice.bid
        tapped |= {card for card in context.hand if card.suit == advice.decisive_suit}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=1000)
    rng, tap_counts, bid_pairs = random.Random(1), [], []
    for _ in range(parser.parse_args().hands):
        bids = tuple(rng.choices([2, 3, 3, 4], k=rng.randrange(4)))
        context = BidContext(DECK.sort_cards(rng.sample(DECK.cards, 13)), len(bids), bids)
        tap_count, bid = enter_hand(context)
        tap_counts.append(tap_count)
        bid_pairs.append((bid, compute_advice(context).bid))
    margin = 1.96 * statistics.stdev(tap_counts) / len(tap_counts) ** 0.5
    print(f"{statistics.fmean(tap_counts):.2f} ± {margin:.2f} taps")
    print(f"same bid: {statistics.fmean(first == second for first, second in bid_pairs):.1%}")
    same_nil = statistics.fmean(is_nil(first) == is_nil(second) for first, second in bid_pairs)
    print(f"same choice between nil and a number: {same_nil:.1%}")


if __name__ == "__main__":
    main()
