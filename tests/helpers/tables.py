"""Helpers for tests of the practice table and online tables."""

import re

from scorepad.spades.cards import DECKS

CARD_NAMES = {card.name for deck in DECKS.values() for card in deck.cards}


def list_legal_moves(page):
    return re.findall(r'name="move" value="([\w-]+)"(?: class="primary")?>', page.text)


def get_value(page, name):
    """Return the value of the first input or button called `name`, or None."""
    match = re.search(rf'name="{name}" value="([^"]*)"', page.text)
    return match and match[1]


def find_card_names(page):
    return {name for name in CARD_NAMES if name in page.text}
