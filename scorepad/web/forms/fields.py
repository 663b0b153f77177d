"""Choices and parsers that several forms share: a table's shape, and a bid."""

from collections.abc import Iterable
from typing import NamedTuple

from scorepad.spades.bids import Bid, format_bid
from scorepad.spades.rules import TRICKS_BY_PLAYER_COUNT

PARTNERS = "partners"


class TableShape(NamedTuple):
    player_count: int
    partners: bool

    @property
    def choice(self) -> str:
        """The form value that `parse_shape` converts back to this shape."""
        return PARTNERS if self.partners else str(self.player_count)


def build_shape_choices(partners_label: str, cutthroat_label: str = "{}") -> dict[str, str]:
    """Return labels by form value. `cutthroat_label` is a format string for the player count."""
    cutthroat = {str(count): cutthroat_label.format(count) for count in TRICKS_BY_PLAYER_COUNT}
    return {PARTNERS: partners_label} | cutthroat


def parse_shape(choice: str) -> TableShape:
    return TableShape(4, True) if choice == PARTNERS else TableShape(int(choice), False)


def build_bid_choices(bids: Iterable[Bid], blank_label: str = "–") -> dict[str, str]:
    return {"": blank_label} | {str(bid): format_bid(bid).capitalize() for bid in bids}


def parse_bid(choice: Bid | None) -> Bid | None:
    text = "" if choice is None else str(choice)
    return int(text) if text.isdecimal() else text or None
