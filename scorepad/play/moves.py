"""Moves in the form that is stored and that the API exchanges."""

from scorepad.spades.cards import DECKS, Card

# A bid (3, "nil", "blind-nil", "blind-6"), LOOK, or a card to play or pass ("AS", "TH", "BJ").
type Move = int | str

LOOK = "look"  # declines a blind bid and turns the hand face up


def encode_card(card: Card) -> str:
    return card.code.replace("10", "T")


_CARDS_BY_MOVE = {encode_card(card): card for deck in DECKS.values() for card in deck.cards}


def decode_card(move: Move) -> Card | None:
    """Return the card that `move` names, or None if it is not a card."""
    return _CARDS_BY_MOVE.get(str(move))


def parse_move(text: str) -> Move:
    """Return the stored form of a submitted move: "3" is the bid 3, and "10H" is "TH"."""
    if text.isascii() and text.isdecimal() and len(text) <= 2:
        return int(text)
    card_move = text.upper().replace("10", "T")
    return card_move if card_move in _CARDS_BY_MOVE else text
