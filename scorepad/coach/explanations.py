"""Player-facing explanations of bid advice."""

from operator import attrgetter

from scorepad.coach.advice import Advice, BlindAdvice
from scorepad.coach.bid_context import BidContext
from scorepad.coach.count import HUNDREDTHS_PER_TRICK, NIL_MAX_TRUMP_RANK, HandCount
from scorepad.coach.endgame_explanations import describe_stakes, explain_deciding_factor
from scorepad.coach.formatting import format_percent
from scorepad.coach.valuation import BidOption
from scorepad.spades.bids import NIL, Bid, compute_contract, get_bid_tricks, is_nil
from scorepad.spades.cards import Card, Suit
from scorepad.spades.formatting import format_count, format_ordinal

MIN_PENALTY_RISK = 0.1  # the smallest increase in bag penalty probability that is mentioned
MIN_TRICK_GAP = 0.4  # the smallest gap between count and simulation that is mentioned
MIN_DISPLAYED_PROBABILITY = 0.025  # smaller values round to 0%
MIN_UNBID_TRICKS = 4  # more than a table usually leaves unbid
MAX_DISPLAYED_BID_DISTANCE = 2


def find_sure_winner(context: BidContext) -> Card | None:
    """Return the top trump if the hand holds it and cannot pass it, which rules out a nil."""
    top = context.deck.trumps[0]
    return top if top in context.hand and not context.get_pass_count(NIL) else None


def list_nil_dangers(context: BidContext, advice: Advice) -> list[tuple[Card, float]]:
    """Return the cards that break the nil and their probabilities, highest first.

    One unranked card stands for all those of its suit.
    """
    dangers = dict(advice.nil_dangers)
    for first, *others in filter(None, context.deck.group_by_suit(context.unranked).values()):
        dangers[first] += sum(map(dangers.pop, others))
    items = [item for item in dangers.items() if item[1] > MIN_DISPLAYED_PROBABILITY]
    return sorted(items, key=lambda item: -item[1])


def list_displayed_options(advice: Advice) -> list[BidOption]:
    """Return the options for nil, the rival and the numbers near the best number."""
    numbers = [option for option in advice.options if not is_nil(option.bid)]
    middle = get_bid_tricks(max(numbers, key=attrgetter("utility")).bid) if numbers else 0
    return [
        option
        for option in advice.options
        if is_nil(option.bid)
        or option in _list_rivals(advice)
        or abs(get_bid_tricks(option.bid) - middle) <= MAX_DISPLAYED_BID_DISTANCE
    ]


def name_card(context: BidContext, card: Card) -> str:
    """Return "the 9 of hearts", or "a small heart" for an unranked card."""
    return f"a small {card.suit.plural[:-1]}" if card in context.unranked else f"the {card.name}"


def explain_bid(context: BidContext, advice: Advice) -> str:
    """Return what decided the bid, and its success rate. The end of the game comes first."""
    success, rivals = _describe_success(context, advice), _list_rivals(advice)
    if not rivals:
        comparison = "and the rules allow no other bid"
    elif _is_raised_to_board(context, advice):
        comparison = f"but board is {context.rules.least_bid}, so you can bid no less"
    else:
        for rival in rivals:
            if factor := explain_deciding_factor(context, advice.best, rival):
                return f"{factor} {success}."
        comparison = _compare_options(context, advice.best, rivals[0])
    return " ".join(
        filter(None, [describe_stakes(context, advice.best), f"{success}, {comparison}."])
    )


def explain_count_difference(context: BidContext, advice: Advice, count: HandCount) -> str | None:
    """Return why the advice differs from the count's bid, or None if they agree."""
    if count.bid == advice.bid:
        return None
    return f"The count says {count.bid}, {_describe_count_error(context, advice, count)}."


def explain_blind_advice(advice: BlindAdvice) -> str:
    blind, looking = advice
    outcome = (
        "blind nil holds" if is_nil(blind.bid) else f"blind {get_bid_tricks(blind.bid)} is made"
    )
    success = f"A {outcome} in {format_percent(blind.success_probability)} of deals."
    if blind.win_probability is None or looking.win_probability is None:
        return success
    return (
        f"{success} You win the game {format_percent(blind.win_probability, 1)} of the time "
        f"with it, and {format_percent(looking.win_probability, 1)} if you look."
    )


def _list_rivals(advice: Advice) -> list[BidOption]:
    """Return the options to compare the best with: the best for points, then the runner-up."""
    others = sorted(advice.options, key=attrgetter("utility"), reverse=True)[1:2]
    rivals = dict.fromkeys([_find_best_for_points(advice), *others])
    return [option for option in rivals if option is not advice.best]


def _describe_success(context: BidContext, advice: Advice) -> str:
    best, partner_bid = advice.best, context.partner_bid
    frequency = f"in {format_percent(best.success_probability)} of deals"
    if is_nil(best.bid) and is_nil(partner_bid):
        partner_rate = format_percent(best.partner_nil_probability)
        return f"Your nil holds {frequency} and your partner’s, uncovered, in {partner_rate}"
    if is_nil(best.bid):
        return f"Your nil holds {frequency}"
    if not context.partners:
        return f"You make it {frequency}"
    if is_nil(partner_bid):
        return f"Covering your partner’s nil, you make it {frequency}"
    team_bid = "its bid" if partner_bid is None else compute_contract([best.bid, partner_bid])
    return f"Your team makes {team_bid} {frequency}"


def _compare_options(context: BidContext, best: BidOption, rival: BidOption) -> str:
    """Return a clause with the main drawback of `rival`."""
    name = _format_rival_bid(context, best.bid, rival.bid)
    is_safer = best.success_probability > rival.success_probability
    extra_penalties = rival.penalty_probability - best.penalty_probability
    if is_nil(rival.bid) and is_nil(context.partner_bid):
        rate, covered_rate = (
            format_percent(item.partner_nil_probability) for item in (rival, best)
        )
        if rival.partner_nil_probability < best.partner_nil_probability - MIN_PENALTY_RISK:
            return f"and a second nil would cut your partner’s chance from {covered_rate} to {rate}"
    if extra_penalties > MIN_PENALTY_RISK and context.rules.bag_limit and not is_nil(rival.bid):
        return f"and {name} would risk your {format_ordinal(context.rules.bag_limit)} bag"
    if rival.point_utility > best.point_utility:
        if is_safer and not is_nil(best.bid):
            return f"and at this score safety is worth more than the points for {name}"
        return f"and at this score the risk is worth it: {name} wins the game less often"
    if is_nil(best.bid):
        return f"which is worth more than bidding {rival.bid}"
    if is_nil(rival.bid) and (winner := find_sure_winner(context)):
        return f"and the {winner.name} rules out a nil"
    if is_nil(rival.bid) or get_bid_tricks(rival.bid) > get_bid_tricks(best.bid):
        return f"and {name} would fail in {format_percent(1 - rival.success_probability)}"
    if context.bags_are_costly and best.ending_probability < 0.5:
        return f"and {name} would turn a good trick into a bag"
    return f"and {name} would leave points on the table"


def _is_raised_to_board(context: BidContext, advice: Advice) -> bool:
    """Return whether the bid exceeds the expected tricks only to reach the minimum contract."""
    is_last_of_side = context.partner_bid is not None or not context.partners
    on_board = compute_contract([advice.bid, context.partner_bid]) == context.rules.least_bid
    return is_last_of_side and on_board and get_bid_tricks(advice.bid) > max(advice.tricks, 1)


def _describe_count_error(context: BidContext, advice: Advice, count: HandCount) -> str:
    if count.bid not in context.legal_bids:
        return _describe_violation(context, count.bid)
    # The score is the cause unless playing for points would also move the bid this way.
    points_direction = _get_direction(count.bid, _find_best_for_points(advice).bid)
    if points_direction != _get_direction(count.bid, advice.bid):
        return "but it knows neither the score nor the bags"
    if is_nil(count.bid) and is_nil(context.partner_bid):
        return "but it does not know that your partner’s nil needs cover"
    if is_nil(count.bid):
        dangers = list_nil_dangers(context, advice)
        worst = f", most often on {name_card(context, dangers[0][0])}" if dangers else ""
        return f"but that fails in {format_percent(1 - advice.nil_probability)} of deals{worst}"
    if is_nil(advice.bid) and advice.nil_discards:
        return "but it does not know that you can pass cards"
    if is_nil(advice.bid):
        return f"because its rule bars a nil with {_describe_nil_blocker(context, count)}"

    gap = advice.tricks - count.total
    is_higher = get_bid_tricks(advice.bid) > get_bid_tricks(count.bid)
    if cause := _describe_total_bids(context, count.bid, is_higher):
        return cause
    if abs(gap) >= MIN_TRICK_GAP and is_higher == (gap > 0):
        cause = _describe_largest_gap(context, advice, count, is_higher)
        return f"but this hand takes about {advice.tricks:.1f} tricks, not {count.total:g}: {cause}"
    count_option = advice.get_option(count.bid)
    if not is_higher and count_option:
        set_rate = format_percent(1 - count_option.success_probability)
        return f"but it does not weigh a set, which comes in {set_rate} of deals"
    if is_higher and count_option and context.bags_are_costly:
        return f"but it does not weigh bags, and that bid brings about {count_option.bags:.1f}"
    return "but it does not look at the rest of the table"


def _describe_violation(context: BidContext, bid: Bid) -> str:
    rules, partner = context.rules, context.partner_bid
    if compute_contract([bid, partner]) > context.trick_count:
        return (
            f"but with your partner’s {partner} that is more than the {context.trick_count} tricks"
        )
    if rules.bidding == "mirror":
        return "but in Mirror you bid your number of spades"
    if rules.bidding == "suicide" and not (is_nil(bid) or is_nil(partner) or partner is None):
        return "but in Suicide one partner must bid nil"
    if context.get_violation(bid):
        return f"but board is {rules.least_bid}"
    return "but in Whiz you bid nil or your number of spades"


def _get_direction(start: Bid, end: Bid | None) -> str:
    """Return the direction from bid `start` to bid `end`."""
    if is_nil(start) != is_nil(end):
        return "to or from nil"
    step = get_bid_tricks(end) - get_bid_tricks(start)
    return "up" if step > 0 else "down" if step < 0 else "nowhere"


def _describe_nil_blocker(context: BidContext, count: HandCount) -> str:
    """Return the first nil blocker's name, or the spade count if the blocker is a low spade."""
    card, deck = count.nil_blockers[0], context.deck
    if card in deck.trumps and card not in deck.promoted and card.rank <= NIL_MAX_TRUMP_RANK:
        return format_count(len(deck.group_by_suit(context.hand)[Suit.SPADES]), "spade")
    return f"the {card.name}"


def _describe_total_bids(context: BidContext, bid: Bid, is_higher: bool) -> str | None:
    """Return a clause about the other players' total bid, if it explains the difference."""
    others = [context.get_bid(seat) for seat in range(context.players) if seat != context.seat]
    claimed, tricks = compute_contract(others), context.trick_count
    spare = tricks - claimed - get_bid_tricks(bid)
    if not is_higher and claimed and spare < others.count(None):
        return f"but the others have bid {claimed} already, and there are only {tricks} tricks"
    if is_higher and spare >= MIN_UNBID_TRICKS and all(isinstance(item, int) for item in others):
        return f"but the others have bid only {claimed} of the {tricks} tricks, so more fall to you"
    return None


def _describe_largest_gap(
    context: BidContext, advice: Advice, count: HandCount, is_higher: bool
) -> str:
    """Return a clause about the suit with the largest count error. Shape counts as spades."""
    if is_higher and is_nil(context.partner_bid):
        return "you win the tricks that your partner ducks"
    gaps = {
        suit: sum(advice.card_wins[card] - count.cards[card].tricks for card in cards)
        for suit, cards in context.deck.group_by_suit(context.hand).items()
    }
    gaps[Suit.SPADES] -= (
        sum(count_item.hundredths for count_item in count.shape) / HUNDREDTHS_PER_TRICK
    )
    suit = (max if is_higher else min)(gaps, key=gaps.__getitem__)
    return f"your {suit.plural} win {'more' if is_higher else 'less'} than it allows"


def _find_best_for_points(advice: Advice) -> BidOption:
    return max(advice.options, key=attrgetter("point_utility"))


def _format_rival_bid(context: BidContext, best: Bid | None, rival: Bid | None) -> str:
    """Return `rival` as text, as “a bid of N” if N could be read as the side's contract."""
    if rival == NIL:
        return "a nil"
    return (
        f"a bid of {rival}"
        if rival == compute_contract([best, context.partner_bid])
        else str(rival)
    )
