"""The evaluator's hand: typed text, or tapped cards and suit lengths."""

from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from scorepad.spades.cards import Deck, Suit
from scorepad.spades.notation import ParsedHand, adapt_deck, fill_hand, format_hand, parse_hand


class HandInput(NamedTuple):
    parsed: ParsedHand
    lengths: dict[Suit, int]  # the selected length keys
    text: str  # for the text box
    is_typed: bool

    @property
    def is_complete(self) -> bool:
        return not self.parsed.count_error

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.lengths)


def read_hand_input(args: MultiDict[str, str], deck: Deck, hand_size: int) -> HandInput:
    """Return the `hand` text if it differs from `shown`, or else the `card` and length fields."""
    text = args.get("hand", "")
    if is_typed := text != args.get("shown", ""):
        parsed = parse_hand(text, deck, hand_size)
        lengths = _list_required_lengths(parsed, deck)
    else:
        parsed = parse_hand(" ".join(args.getlist("card")), deck, hand_size)
        values = {suit: args.get(suit.plural, -1, type=int) for suit in Suit}
        lengths = {suit: length for suit, length in values.items() if 0 <= length <= hand_size}
        filled = fill_hand(parsed.cards, lengths, deck, hand_size)
        parsed = filled._replace(errors=parsed.errors + filled.errors)
    if not (is_typed and parsed.errors):
        text = format_hand(parsed.cards, parsed.unranked) if parsed.cards else ""
    return HandInput(parsed, lengths, text, is_typed)


def _list_required_lengths(parsed: ParsedHand, deck: Deck) -> dict[Suit, int]:
    """Return the length keys that, with the ranked cards, select the same hand as `parsed`."""
    suits = adapt_deck(deck, parsed.cards).group_by_suit(parsed.cards)
    selected = {card.suit for card in parsed.unranked}
    if selected and not parsed.count_error:
        selected = set(Suit) - {Suit.CLUBS}
    elif len(selected) == len(Suit) - 1:  # three lengths would imply the fourth
        selected = set(Suit)
    return {suit: len(suits[suit]) for suit in selected}
