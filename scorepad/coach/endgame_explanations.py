"""Player-facing reasons for a bid in a hand that is likely to end the game."""

from scorepad.coach.bid_context import BidContext
from scorepad.coach.formatting import format_percent
from scorepad.coach.valuation import BidOption
from scorepad.spades.bids import Bid, compute_contract, get_bid_tricks, is_blind_bid, is_nil
from scorepad.spades.formatting import format_points
from scorepad.spades.scoring import score_side

MIN_ENDING_PROBABILITY = 0.3  # below this, and with nobody bidding enough, the end is not mentioned
MIN_COUNTER_NIL_PROBABILITY = 0.35
MIN_PROBABILITY_GAP = 0.04


def explain_deciding_factor(context: BidContext, best: BidOption, rival: BidOption) -> str | None:
    """Return a sentence on how the end of the game separates `best` from `rival`, if it does."""
    if not context.standings:
        return None
    name, rival_name = _name_bid(best.bid).capitalize(), _name_bid(rival.bid)
    extra_losses = rival.immediate_loss_probability - best.immediate_loss_probability
    extra_wins = best.immediate_win_probability - rival.immediate_win_probability
    is_safer = best.success_probability > rival.success_probability
    if (
        rival.counter_nil_probability >= MIN_COUNTER_NIL_PROBABILITY
        and extra_losses >= MIN_PROBABILITY_GAP
        and not is_safer
    ):
        bidder = "The last bidder" if context.seat == context.players - 2 else "An opponent"
        verb = "will" if rival.counter_nil_probability > 0.5 else "may"
        return f"{bidder} {verb} try a nil, which beats {_name_bid(rival.bid, 'a bid of ')}."

    score, rival_score = (_project_score(context, 0, option.bid) for option in (best, rival))
    threat = _project_threat(context)
    required = max(context.rules.target, (threat or 0) + 1)
    if score is not None and rival_score is not None and rival_score < required <= score:
        shortfall = f"{rival_name} stops at {format_points(rival_score)}"
        if threat is not None:
            return f"{name} takes you past their {format_points(threat)}, and {shortfall}."
        if best.immediate_win_probability > best.success_probability / 2:
            return f"{name} wins the game, and {shortfall}."
    if threat is not None and not is_safer and (trick_count := _count_tricks_to_set(context)):
        team_bid = compute_contract([best.bid, context.partner_bid])
        if not is_nil(best.bid) and trick_count - 1 <= team_bid and (score or 0) <= threat:
            return (
                f"They go out unless you set them. That takes {trick_count} tricks, "
                f"and if you get them, {best.bid} does better than {rival_name}."
            )
    if extra_wins < MIN_PROBABILITY_GAP or best.immediate_win_probability < MIN_ENDING_PROBABILITY:
        return None
    if is_safer and not is_nil(best.bid):
        failure_rate = format_percent(1 - rival.success_probability)
        return (
            f"{name} is enough to win the game, "
            f"and {rival_name} would fail in {failure_rate} of deals."
        )
    rate, rival_rate = (format_percent(item.immediate_win_probability, 1) for item in (best, rival))
    return f"{name} wins the game this hand in {rate} of deals, and {rival_name} in {rival_rate}."


def describe_stakes(context: BidContext, best: BidOption) -> str | None:
    """Return a sentence on how this hand can end the game, if that is likely."""
    if not context.standings:
        return None
    score, threat = _project_score(context, 0, best.bid), _project_threat(context)
    if threat is not None:
        subject = "They go" if context.side_count == 2 else "An opponent goes"
        if score is not None and score > threat:
            return f"{subject} out too, but making this bid wins the game."
        if score is None and best.immediate_win_probability >= MIN_ENDING_PROBABILITY:
            return f"{subject} out unless you set them or pass their {format_points(threat)}."
        return f"{subject} out unless you set them."
    if score is not None and score >= context.rules.target:
        if best.immediate_win_probability < 0.8 * best.success_probability:
            return "Making this bid wins the game, unless they pass you."
        return "Making this bid wins the game."
    if best.ending_probability < MIN_ENDING_PROBABILITY:
        return None
    can_win = best.immediate_win_probability > best.immediate_loss_probability
    return "You can win the game this hand." if can_win else "They can go out this hand."


def _count_tricks_to_set(context: BidContext) -> int | None:
    """Return the tricks that set the only other side, or None if it has a nil."""
    bids = [context.get_bid(seat) for seat in context.get_side_seats(1)]
    if context.side_count > 2 or any(map(is_nil, bids)):
        return None
    return context.trick_count - compute_contract(bids) + 1


def _project_threat(context: BidContext) -> int | None:
    """Return the best score that an opponent's bids reach, if it is at least the target."""
    scores = (_project_score(context, side, None) for side in range(1, context.side_count))
    return max((score for score in scores if score and score >= context.rules.target), default=None)


def _project_score(context: BidContext, side: int, own_bid: Bid | None) -> int | None:
    """Return `side`'s score if it makes its bids exactly, or None while one of them is unknown."""
    seats, all_bids = context.get_side_seats(side), context.get_all_bids(own_bid)
    bids = tuple(bid for seat in seats if (bid := all_bids[seat]) is not None)
    if len(bids) < len(seats) and not any(map(is_blind_bid, bids)):
        return None
    standing, tricks = context.standings[side], tuple(map(get_bid_tricks, bids))
    score = score_side(context.rules, bids, tricks, standing.bags, trick_count=context.trick_count)
    return standing.score + score.points


def _name_bid(bid: Bid | None, number_prefix: str = "") -> str:
    return "a nil" if is_nil(bid) else f"{number_prefix}{bid}"
