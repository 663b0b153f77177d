"""Factories for hands and bid contexts."""

from scorepad.coach.bid_context import BidContext
from scorepad.spades.cards import DECKS
from scorepad.spades.game import Standing
from scorepad.spades.notation import parse_hand
from scorepad.spades.rules import Rules


def parse_cards(text, deck="standard"):
    parsed = parse_hand(text, DECKS[deck], 0)
    assert not parsed.errors
    return parsed.cards


def build_context(hand, *bids, scores=(), players=4, partners=None, **rules):
    """Return the context of the next seat to bid. `scores` holds a score and bags for each side."""
    rules = Rules(**rules)
    parsed = parse_hand(hand, DECKS[rules.deck], 0)
    return BidContext(
        parsed.cards,
        unranked=parsed.unranked,
        seat=len(bids),
        bids=bids,
        rules=rules,
        players=players,
        partners=players == 4 if partners is None else partners,
        standings=tuple(Standing(*item) for item in scores),
    )
