"""The review of a hand that was read from a photo.

The evaluator's `scan` parameter has one reading for each card, separated by spaces. A reading is
the card and its alternatives, as in `TH-TD-QH`. A suffix gives it a row of options: `:?` while it
is uncertain, then `:TD` for the player's choice, or `:none`.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scorepad.spades.cards import DECKS, Card, Deck
from scorepad.spades.notation import RANK_LETTERS, ParsedHand

MAX_READING_COUNT = 54
MAX_OPTION_COUNT = 4
UNCERTAIN = "?"
REMOVED = "none"

CODES = {
    card: card.code if card.is_joker else RANK_LETTERS[card.rank] + card.suit.name[0]
    for deck in DECKS.values()
    for card in deck.cards
}
CARDS_BY_CODE = {code: card for card, code in CODES.items()}


class Reading(NamedTuple):
    options: tuple[Card, ...]
    status: str = ""

    @property
    def card(self) -> Card | None:
        """The option in effect."""
        return self.options[0] if self.status in ("", UNCERTAIN) else CARDS_BY_CODE.get(self.status)


class Key(NamedTuple):
    """A button, with the values that it gives the evaluator's `hand` and `scan` fields."""

    card: Card | None  # None removes the row's card
    hand: str
    scan: str
    is_selected: bool = False
    is_disabled: bool = False


class ScanReview(NamedTuple):
    card_keys: dict[Card, Key]  # for the ranked cards; each shows that card's row
    uncertain: list[Card]
    rows: list[list[Key]]

    @property
    def codes(self) -> dict[str, list[str]]:
        """The hand in the shape of the reply of /api/recognize, for merging with another photo."""
        groups: dict[str, Iterable[Card]] = {"cards": self.card_keys, "uncertain": self.uncertain}
        return {name: [CODES[card] for card in cards] for name, cards in groups.items()}


def build_scan_review(text: str, hand: ParsedHand, deck: Deck) -> ScanReview | None:
    """Return None if `text` has no valid reading or `hand` has no cards."""
    if not (hand.cards and (readings := _parse_readings(text))):
        return None
    ranked = [card for card in hand.cards if card not in hand.unranked]
    unranked_codes = [f"x{card.suit.name[0]}" for card in hand.cards if card in hand.unranked]
    jokers = [card for card in deck.cards if card.is_joker]

    def build_key(card: Card | None, cards: Iterable[Card], new_readings: list[Reading]) -> Key:
        hand_text = " ".join([*(CODES[item] for item in cards), *unranked_codes])
        return Key(card, hand_text, _format_readings(new_readings))

    def build_card_key(card: Card) -> Key:
        reading = next((item for item in readings if item.card == card), Reading((card,)))
        if reading.status:
            return build_key(card, ranked, readings)
        others = [item for item in readings if item is not reading]
        return build_key(card, ranked, [*others, reading._replace(status=UNCERTAIN)])

    def build_row(reading: Reading) -> list[Key]:
        other_cards = [card for card in ranked if card != reading.card]
        keys = []
        for option in dict.fromkeys([*reading.options, *jokers, None]):
            chosen = reading._replace(status=CODES[option] if option else REMOVED)
            cards = [*other_cards, option] if option else other_cards
            key = build_key(
                option, cards, [chosen if item is reading else item for item in readings]
            )
            keys.append(
                key._replace(is_selected=chosen == reading, is_disabled=option in other_cards)
            )
        return keys

    # A row stays after a choice, so that the keys do not move and the choice can be changed.
    open_readings = [item for item in readings if item.status and item.card in (*ranked, None)]
    return ScanReview(
        card_keys={card: build_card_key(card) for card in ranked},
        uncertain=[item.options[0] for item in open_readings if item.status == UNCERTAIN],
        rows=[build_row(item) for item in open_readings],
    )


def _parse_readings(text: str) -> list[Reading]:
    readings = []
    for token in text.split()[:MAX_READING_COUNT]:
        option_text, _, status = token.partition(":")
        codes = option_text.split("-")[:MAX_OPTION_COUNT]
        is_valid_status = status in ("", UNCERTAIN, REMOVED) or status in CARDS_BY_CODE
        if is_valid_status and all(code in CARDS_BY_CODE for code in codes):
            readings.append(Reading(tuple(CARDS_BY_CODE[code] for code in codes), status))
    return readings


def _format_readings(readings: Sequence[Reading]) -> str:
    return " ".join(
        "-".join(CODES[card] for card in options) + (status and f":{status}")
        for options, status in readings
    )
