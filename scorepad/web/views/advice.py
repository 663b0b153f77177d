"""Advice on a hand as JSON. It needs no key, and reads and writes no stored data."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, request

from scorepad.coach import explanations
from scorepad.coach.advice import compute_advice
from scorepad.coach.bid_context import BidContext, validate_context, validate_table
from scorepad.coach.count import HandCount, count_hand, is_count_applicable
from scorepad.coach.formatting import round_points
from scorepad.serialization.codec import decode_value, parse_json
from scorepad.spades.bids import NIL, Bid
from scorepad.spades.cards import Card
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Standing
from scorepad.spades.model import StrictModel
from scorepad.spades.notation import format_hand, parse_hand
from scorepad.spades.rules import STANDARD_RULES, Rules
from scorepad.web.access import Role, require_role
from scorepad.web.simulation_limiter import acquire_simulation_slot

MAX_BODY_BYTES = 10_000

blueprint = Blueprint("advice", __name__)


@dataclass(frozen=True)
class AdviceRequest(StrictModel):
    hand: str
    earlier_bids: tuple[Bid | None, ...] = ()
    standing: tuple[Standing, ...] = ()
    rules: Rules = STANDARD_RULES
    players: int = 4
    partners: bool | None = None  # four play as partners by default
    hands_played: int = 0


@blueprint.post("/api/advice")
@require_role(Role.ANONYMOUS, csrf=False, max_bytes=MAX_BODY_BYTES)
def get_advice() -> dict[str, Any]:
    context = _build_context(decode_value(AdviceRequest, parse_json(request.get_data())))
    count = count_hand(context.hand, context.rules, context.players)
    return {
        "hand": format_hand(context.hand, context.unranked),
        "count": {
            "total": count.total,
            "bid": count.bid,
            "made_for_this_game": is_count_applicable(context.rules, context.players),
            "cards": _key_by_code(
                context, [(card, item.tricks) for card, item in count.cards.items()]
            ),
            "shape": [{"reason": item.reason, "tricks": item.tricks} for item in count.shape],
        },
        "coach": _build_coach_reply(context, count),
    }


def _build_context(body: AdviceRequest) -> BidContext:
    zero = 0 if body.rules.nil_points is None else NIL
    table = BidContext(
        seat=len(body.earlier_bids),
        bids=tuple(zero if bid == 0 else bid for bid in body.earlier_bids),
        rules=body.rules,
        players=body.players,
        partners=body.players == 4 if body.partners is None else body.partners,
        standings=body.standing,
        hands_played=body.hands_played,
    )
    validate_table(table)
    parsed = parse_hand(body.hand, table.deck, table.trick_count)
    if parsed.all_errors:
        raise GameValidationError(" ".join(parsed.all_errors), code="invalid-hand", field="hand")
    context = replace(table, hand=parsed.cards, unranked=parsed.unranked)
    validate_context(context)
    return context


def _build_coach_reply(context: BidContext, count: HandCount) -> dict[str, Any]:
    with acquire_simulation_slot():
        advice = compute_advice(context)
    return {
        "bid": advice.bid,
        "needs_small_cards": advice.decisive_suit is not None,
        "tricks": round(advice.tricks, 1),
        "nil_chance": round(advice.nil_probability, 2),
        "reason": explanations.explain_bid(context, advice),
        "against_the_count": explanations.explain_count_difference(context, advice, count),
        "card_wins": _key_by_code(context, advice.card_wins.items()),
        "nil_dangers": _key_by_code(context, explanations.list_nil_dangers(context, advice)),
        "nil_pass": [_get_code(context, card) for card in advice.nil_discards],
        "trick_chances": [round(probability, 2) for probability in advice.trick_probabilities],
        "options": [
            {
                "bid": option.bid,
                "made": round(option.success_probability, 2),
                "bags": round(option.bags, 1),
                "points": round_points(option.points),
                "net_points": round(option.point_utility),
                "win_chance": option.win_probability and round(option.win_probability, 2),
            }
            for option in advice.options
        ],
        "deals": advice.deal_count,
    }


def _key_by_code(context: BidContext, items: Iterable[tuple[Card, float]]) -> dict[str, float]:
    """Return the rounded values by card code. A suit's unranked cards share one summed value."""
    totals: dict[str, float] = defaultdict(float)
    for card, value in items:
        totals[_get_code(context, card)] += value
    return {code: round(total, 2) for code, total in totals.items()}


def _get_code(context: BidContext, card: Card) -> str:
    return f"x{card.suit.name[0]}" if card in context.unranked else card.code
