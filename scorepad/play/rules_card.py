"""A table's rules as short sentences, for a printed card."""

from collections.abc import Iterator
from typing import NamedTuple

from scorepad.spades.cards import DECKS, Card
from scorepad.spades.formatting import format_count, format_points
from scorepad.spades.rules import Rules


class RulesCard(NamedTuple):
    top_trumps: tuple[Card, ...]  # down to the king of spades
    sections: dict[str, list[str]]


def build_rules_card(rules: Rules, player_count: int = 4, partners: bool = True) -> RulesCard:
    deck = DECKS[rules.deck]
    sections = {
        "Play": list(_describe_play(rules, player_count, partners)),
        "Bidding": list(_describe_bidding(rules, partners)),
        "Scoring": list(_describe_scoring(rules)),
        "Nil": list(_describe_nil(rules, partners)),
        "Winning": list(_describe_ending(rules)),
    }
    return RulesCard(deck.trumps[: len(deck.promoted) + 2], sections)


def _describe_play(rules: Rules, player_count: int, partners: bool) -> Iterator[str]:
    shape = "Two teams, partners across" if partners else f"Cutthroat for {player_count}"
    yield f"{shape}. Deal {format_count(rules.get_trick_count(player_count), 'card')} each."
    if removed := DECKS[rules.deck].removed:
        yield f"Take out the {' and the '.join(card.name for card in removed)}."
    yield "The dealer’s left bids first and leads first. Follow suit if you can."
    yield "Lead no spade until one has been played, unless you hold nothing else."


def _describe_bidding(rules: Rules, partners: bool) -> Iterator[str]:
    yield {
        "each": "Each player bids once" + (", and partners add their bids." if partners else "."),
        "team": "Each team makes one bid.",
        "suicide": "Suicide: one partner must bid nil.",
        "whiz": "Whiz: bid nil or your number of spades.",
        "mirror": "Mirror: bid your number of spades.",
    }[rules.bidding]
    if rules.least_bid:
        yield f"Board is {rules.least_bid}: bid at least that, unless every bid is nil."
    if rules.first_hand_bids_itself:
        yield "The first hand bids itself: 10 a trick, with no bags."
    if blind := rules.blind_bid:
        yield (
            f"From {rules.blind_behind} behind you may bid {blind.least} or more blind: "
            f"{blind.made} a trick made, {format_points(blind.set)} set."
        )


def _describe_scoring(rules: Rules) -> Iterator[str]:
    set_cost = {"bid": "lose 10 a trick bid", "zero": "score 0", "short": "lose 10 a trick short"}
    yield f"Make your bid and score 10 a trick bid. Fall short and {set_cost[rules.set_penalty]}."
    if ten := rules.ten_bid:
        yield f"A bid of 10 or more scores {ten.made} made and {format_points(ten.set)} set."
    yield f"Each extra trick is a bag, worth {format_points(rules.overtrick_points)}."
    if rules.bag_limit:
        reset = ", and the count goes back to 0" if rules.bag_reset else ""
        yield f"Reaching {format_count(rules.bag_limit, 'bag')} costs {rules.bag_penalty}{reset}."
    if rules.boston:
        reward = "wins the game" if rules.boston == "wins" else f"adds {rules.boston}"
        yield f"A Boston, taking every trick, {reward}."


def _describe_nil(rules: Rules, partners: bool) -> Iterator[str]:
    if rules.nil_points is None:
        yield "There is no nil: 0 is a plain bid."
        return
    yield f"Nil wins or loses {rules.nil_points}."
    yield {
        "bags": "A failed nil’s tricks are bags" + ("." if rules.nil_bag_points else ", worth 0."),
        "help": "A failed nil’s tricks count toward the partner’s bid.",
        "ignored": "A failed nil’s tricks count for nothing.",
    }[rules.nil_tricks]
    if partners and rules.double_nil == "together":
        yield "Two nils on a team are won or lost together."
    has_blind_nil = rules.blind_nil != "never" and rules.bidding != "mirror"
    if has_blind_nil:
        when = (
            "at any score" if rules.blind_nil == "always" else f"from {rules.blind_behind} behind"
        )
        yield f"Blind nil, {when}, wins or loses {rules.blind_nil_points}."
    else:
        yield "There is no blind nil."
    if partners and (passed := rules.nil_pass):
        for bid, count in (("nil", passed.nil), ("blind nil", passed.blind_nil * has_blind_nil)):
            if count:
                yield f"After a {bid}, partners exchange {format_count(count, 'card')}."


def _describe_ending(rules: Rules) -> Iterator[str]:
    yield f"The first to {rules.target} wins. A tie plays on."
    if rules.hand_limit:
        yield f"After {format_count(rules.hand_limit, 'hand')}, the leader wins."
    if rules.floor is not None:
        yield f"You lose at {format_points(rules.floor)}."
    if sets := rules.sets_lose:
        total = f", or {sets.total} in all" if sets.total else ""
        order = "in a row" if sets.in_a_row else "in all"
        yield f"You lose on {format_count(sets.count, 'set')} {order}{total}."
        yield f"A failed nil is {'a' if sets.failed_nil else 'not a'} set."
