"""Applies a bot to a hand: chooses the move for any phase and any house rules."""

from dataclasses import replace

import numpy as np

from scorepad.coach.engine.bitmasks import decode_cards, encode_cards
from scorepad.coach.engine.passing import choose_nil_discards, choose_partner_discards
from scorepad.play.bots import BOTS
from scorepad.play.hand_state import HandState
from scorepad.play.moves import LOOK, Move, encode_card
from scorepad.spades.bids import BLIND_NIL, get_bid_tricks, is_nil

# Moves for a person who is out of time or away, and wherever a simulation cannot be used.
FALLBACK_LEVEL = "count"


def choose_bot_move(hand: HandState, level: str) -> Move:
    """Return one of `hand.legal_moves`, chosen from what the current seat can see."""
    seat, phase, moves, bot = hand.current_seat, hand.phase, hand.legal_moves, BOTS[level]
    assert seat is not None, "a scored hand has no moves"
    if len(moves) == 1:
        return moves[0]
    if phase == "pass":
        choose = choose_nil_discards if is_nil(hand.bids[seat]) else choose_partner_discards
        cards = np.array([encode_cards(hand.get_unplayed_cards(seat), hand.config.deck)], np.int64)
        return encode_card(*decode_cards(choose(cards, 1)[0], hand.config.deck))
    if phase == "play":
        if hand.is_unbid and bot.needs_simulation:  # the search evaluates bids
            bot = BOTS[FALLBACK_LEVEL]
        return encode_card(*hand.deal.decode_mask(bot.choose_cards(hand.observe())))
    context = hand.build_context(seat)
    if phase == "blind":
        is_blind = BLIND_NIL in moves and bot.should_bid_blind(replace(context, hand=()))
        return BLIND_NIL if is_blind else LOOK
    bid = (bot if context.legal_bids else BOTS[FALLBACK_LEVEL]).choose_seen_bid(context)
    return min(
        moves,
        key=lambda move: (
            is_nil(move) != is_nil(bid),
            abs(get_bid_tricks(move) - get_bid_tricks(bid)),
        ),
    )
