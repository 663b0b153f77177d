"""The evaluator's keys, and its comparison of bids."""

from typing import NamedTuple

from scorepad.coach.advice import Advice
from scorepad.coach.explanations import list_displayed_options
from scorepad.coach.formatting import format_percent
from scorepad.coach.valuation import BidOption
from scorepad.spades.cards import Card, Deck, Suit
from scorepad.spades.formatting import format_signed
from scorepad.spades.notation import ParsedHand, list_small_cards


class SuitKeys(NamedTuple):
    high_cards: list[Card]
    small_cards: list[Card]


class OptionTable(NamedTuple):
    options: list[BidOption]
    heading: str  # of the figure that decided
    figures: list[str]


def build_suit_keys(deck: Deck) -> dict[Suit, SuitKeys]:
    """Return each suit's cards, highest first, with the deuces that `deck` omits."""
    keys = {}
    for suit, cards in deck.suits.items():
        small_cards = list_small_cards(deck, suit)[::-1]
        high_cards = [card for card in cards if card not in small_cards]
        small_cards += [card for card in deck.removed if card.suit == suit]
        keys[suit] = SuitKeys(high_cards, small_cards)
    return keys


def choose_requested_suit(parsed: ParsedHand, advice: Advice, previous: str | None) -> Suit | None:
    """Return the suit whose small cards to ask for. The `previous` one stays until it is full."""
    unfinished = (card.suit for card in parsed.unranked if card.suit.plural == previous)
    return next(unfinished, advice.decisive_suit)


def build_option_table(advice: Advice) -> OptionTable:
    """Return the options with the coarsest figure on which the advised bid is ahead."""
    options = list_displayed_options(advice)
    net_points = [format_signed(round(option.point_utility)) for option in options]
    best_index = options.index(advice.best)
    if advice.best.win_probability is None:
        return OptionTable(options, "Net points", net_points)
    figures = [format_percent(option.win_probability or 0, 1) for option in options]
    if figures.count(figures[best_index]) == 1:
        return OptionTable(options, "Wins game", figures)
    if max(option.point_utility for option in options) == advice.best.point_utility:
        figures = [f"{figure}, {net}" for figure, net in zip(figures, net_points, strict=True)]
        return OptionTable(options, "Wins game, net points", figures)
    figures = [f"{min(max(option.utility, 0), 0.999):.1%}" for option in options]
    return OptionTable(options, "Wins game", figures)
