"""Hints for the next move. They use only what the current seat can see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scorepad.coach.advice import compute_advice, compute_blind_advice
from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.policy import explain_card
from scorepad.coach.explanations import explain_bid, explain_blind_advice
from scorepad.coach.formatting import format_percent
from scorepad.play.bot_moves import FALLBACK_LEVEL, choose_bot_move
from scorepad.play.hand_state import HandState
from scorepad.play.lookahead import Lookahead
from scorepad.play.moves import LOOK, Move, decode_card, encode_card
from scorepad.play.observation import Observation
from scorepad.spades.bids import compute_contract, format_bid, is_nil
from scorepad.spades.cards import Card

CONFIRMATION_SAMPLE_COUNT = 1000
MIN_HINT_GAIN = 4  # points that a card must gain to replace the policy's card


class Hint(NamedTuple):
    advice: str
    reason: str
    move: Move


class Improvement(NamedTuple):
    card: Card
    gain: int  # expected points, relative to the other sides
    reason: str


def compute_hint(hand: HandState, names: Sequence[str]) -> Hint:
    """Return the hint for the current seat. `names` is by seat."""
    seat, phase = hand.current_seat, hand.phase
    assert seat is not None, "a scored hand has no moves"
    if phase == "play":
        return _compute_card_hint(hand, [names[seat] for seat in hand.seat_order])
    if phase == "pass":
        return _compute_pass_hint(hand, is_nil(hand.bids[seat]))
    context = hand.build_context(seat)
    if phase == "blind":
        return _compute_blind_hint(replace(context, hand=()))
    if not context.legal_bids:
        bid = choose_bot_move(hand, FALLBACK_LEVEL)
        return Hint(f"Bid {format_bid(bid)}.", "Your partner’s bid leaves you little choice.", bid)
    advice = compute_advice(context)
    return Hint(f"Bid {format_bid(advice.bid)}.", explain_bid(context, advice), advice.bid)


def find_improvement(
    card: Card, observation: Observation, names: Sequence[str], min_gain: float
) -> Improvement | None:
    """Return a card that gains at least `min_gain` points over `card`, or None.

    The maximum over many cards is biased upward, so the gain is confirmed on a second sample.
    `names` is by position.
    """
    first = Lookahead(observation)
    if _compute_gain(first, card) < min_gain:
        return None
    second = Lookahead(observation, CONFIRMATION_SAMPLE_COUNT, (card, first.best_card))
    if (gain := _compute_gain(second, card)) < min_gain:
        return None
    _, effect = max(_describe_effects(second, card, names))
    is_policy_card = second.best_card == observation.policy_card
    rule = f"{explain_card(observation.view)} " if is_policy_card else ""
    return Improvement(second.best_card, round(gain), f"{rule}{effect} with the {card.name}.")


def _compute_blind_hint(context: BidContext) -> Hint:
    advice = compute_blind_advice(context, with_team_bids=True)
    assert advice is not None, "the phase implies a legal blind bid"
    if advice.is_recommended and (bid := advice.blind.bid):
        return Hint(f"Bid {format_bid(bid)}.", explain_blind_advice(advice), bid)
    return Hint("Look at your cards.", explain_blind_advice(advice), LOOK)


def _compute_pass_hint(hand: HandState, is_nil_bidder: bool) -> Hint:
    move = choose_bot_move(hand, FALLBACK_LEVEL)
    card = decode_card(move)
    assert card is not None
    reason = "It is the most dangerous to your nil." if is_nil_bidder else "A low card is safest."
    return Hint(f"Pass the {card.name}.", reason, move)


def _compute_card_hint(hand: HandState, names: Sequence[str]) -> Hint:
    """Return the policy's card, whose reason is a reusable rule, unless another is much better."""
    observation = hand.observe()
    card, reason = observation.policy_card, explain_card(observation.view)
    if not hand.is_unbid and (better := find_improvement(card, observation, names, MIN_HINT_GAIN)):
        card, _, reason = better
    return Hint(f"Play the {card.name}.", reason, encode_card(card))


def _compute_gain(lookahead: Lookahead, card: Card) -> float:
    options = lookahead.options
    return options[lookahead.best_card].point_utility - options[card].point_utility


def _describe_effects(
    lookahead: Lookahead, worse_card: Card, names: Sequence[str]
) -> Iterator[tuple[float, str]]:
    """Yield (approximate points, description) for each outcome that the best card changes."""
    context = lookahead.context
    for side in range(context.side_count):
        seats, sign = context.get_side_seats(side), 1 if side == 0 else -1
        side_contract = compute_contract(context.bids[seat] for seat in seats)
        for seat in seats:
            options = lookahead.evaluate_options(seat)
            best, worse = options[lookahead.best_card], options[worse_card]
            owner = "your" if seat == context.seat else f"{names[seat]}’s"
            if is_nil(best.bid):
                points, outcome = context.rules.nil_points or 0, f"{owner} nil holds"
            else:
                owner = ("your" if side == 0 else "their") if context.partners else owner
                points, outcome = 10 * side_contract, f"{owner} bid is made"
            best_percent, worse_percent = (
                format_percent(option.success_probability, step=1) for option in (best, worse)
            )
            yield (
                sign * 2 * points * (best.success_probability - worse.success_probability),
                f"Then {outcome} in {best_percent} of deals, against {worse_percent}",
            )
        subject = "you" if side == 0 else "they" if context.partners else names[seats[0]]
        yield (
            sign * (worse.bags - best.bags) * context.bag_cost,
            f"Then {subject} can expect {best.bags:.1f} bags, against {worse.bags:.1f}",
        )
