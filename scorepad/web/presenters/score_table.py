"""The scorer's results as a lookup table, from which a phone totals hands without the server.

static/js/keypad/scores.js reads it. A row is one side's result for its bids and trick counts. Rows
are stored by column, in an order that compresses to under 3 KB.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product, zip_longest
from typing import Any, NamedTuple

from pydantic_core import to_json

from scorepad.spades.bids import Bid, is_blind_bid, is_nil, list_bids
from scorepad.spades.ending import counts_as_set
from scorepad.spades.formatting import format_count, format_points
from scorepad.spades.game import Adjustment, Game, Hand
from scorepad.spades.rules import Rules
from scorepad.spades.scoring import ScoreItem, score_bags, score_side
from scorepad.spades.sheet import resolve_adjustments
from scorepad.web.wording import get_trick_word

BAG_WARNING_DISTANCE = 3


class TableKey(NamedTuple):
    """Everything that a table depends on. A hand with `adjustments` has a table of its own."""

    rules: Rules
    trick_count: int
    side_count: int
    partners: bool
    adjustments: tuple[Adjustment, ...]
    trick_word: str

    @classmethod
    def from_game(cls, game: Game, adjustments: tuple[Adjustment, ...] = ()) -> TableKey:
        shape = game.trick_count, len(game.sides), game.partners
        # Only the labels of adjustments have the word.
        return cls(game.rules, *shape, adjustments, get_trick_word() if adjustments else "trick")

    def compute_hash(self, salt: str) -> str:
        return hashlib.blake2b(repr((self, salt)).encode(), digest_size=8).hexdigest()


class Row(NamedTuple):
    new_bags: int
    is_set: bool
    wins_game: bool
    items: tuple[ScoreItem, ...]


@lru_cache(maxsize=16)  # a table takes thousands of scorer calls, and every phone requests it
def build_score_table(key: TableKey) -> bytes:
    """Return the table as JSON.

    `items` is a list of [label, points, player index], in which index 0 stands for no item.
    `sides` has the columns for each bid key, once if all sides score alike. `bags` is indexed by
    bag count. The table applies only if each side took at least its `minTricks`.
    """
    item_indexes: dict[ScoreItem | None, int] = {None: 0}

    def index_items(items: tuple[ScoreItem, ...]) -> list[int]:
        return [item_indexes.setdefault(item, len(item_indexes)) for item in items]

    def build_columns(rows: list[Row]) -> dict[str, Any]:
        return {
            "newBags": [row.new_bags for row in rows],
            "isSet": [int(row.is_set) for row in rows],
            "winsGame": [int(row.wins_game) for row in rows],
            "items": list(zip_longest(*(index_items(row.items) for row in rows), fillvalue=0)),
        }

    sides = [
        {
            "+".join(map(str, bids)): build_columns(list(_iter_rows(key, side, bids)))
            for bids in _list_side_bids(key)
        }
        for side in range(key.side_count if key.adjustments else 1)
    ]
    bags = []
    for bag_count in range(key.rules.bag_limit + key.trick_count if key.rules.bag_limit else 0):
        penalties, remaining = score_bags(key.rules, bag_count)
        bags.append([index_items(penalties), remaining, format_bag_warning(key.rules, remaining)])
    items = [item and encode_item(item, key.trick_word) for item in item_indexes]
    return to_json({"items": items, "sides": sides, "bags": bags, "minTricks": _get_minimums(key)})


def encode_item(item: ScoreItem, trick_word: str) -> tuple[str, int, int | None]:
    return format_item_label(item, trick_word), item.points, item.player_index


def format_item_label(item: ScoreItem, trick_word: str) -> str:
    """Return the label with `trick_word` in the scorer's own text, and not in a player's note."""
    if item.kind != "ruling" or item.points:
        return item.label
    note, separator, effect = item.label.rpartition(", ")
    return note + separator + effect.replace("trick", trick_word)


def format_bag_warning(rules: Rules, bags: int) -> str:
    """Return a warning such as "2 bags from −100", or "" if the penalty is not near."""
    if not (bags and rules.bag_limit and rules.bag_limit - bags <= BAG_WARNING_DISTANCE):
        return ""
    return f"{format_count(rules.bag_limit - bags, 'bag')} from {format_points(-rules.bag_penalty)}"


def _list_side_bids(key: TableKey) -> list[tuple[Bid, ...]]:
    """Return each distinct set of a side's bids: nils first, and two numbers as their sum."""
    bids = list_bids(key.rules, key.trick_count)
    if not key.partners:
        return [(), *((bid,) for bid in bids)]
    player_bids = [bid for bid in bids if not is_blind_bid(bid)]
    return [
        (),
        *((bid,) for bid in bids if not is_nil(bid)),
        *((nil, partner_bid) for partner_bid in player_bids for nil in filter(is_nil, bids)),
    ]


def _iter_rows(key: TableKey, side: int, bids: tuple[Bid, ...]) -> Iterator[Row]:
    """Yield a row for each possible trick count of each bid. The first count varies fastest."""
    rules = replace(key.rules, bag_limit=None)  # the `bags` table has the penalties
    hand, minimums = Hand(adjustments=key.adjustments), _get_minimums(key)
    is_forced_set = any(item.set and item.side == side for item in key.adjustments)
    for reversed_tricks in product(range(key.trick_count + 1), repeat=len(bids) or 1):
        tricks = reversed_tricks[::-1]
        if (remainder := key.trick_count - sum(tricks)) < 0:
            continue
        all_tricks: list[tuple[int, ...]] = [
            (remainder if key.side_count == 2 else minimum,) for minimum in minimums
        ]
        all_tricks[side] = tricks
        moved_tricks, adjustment_items = resolve_adjustments(hand, all_tricks)
        score = score_side(
            rules,
            bids,
            tricks,
            0,
            trick_count=key.trick_count,
            moved_tricks=moved_tricks[side],
            is_forced_set=is_forced_set,
        )
        wins_game = score.is_boston and rules.boston == "wins"
        items = (*score.items, *adjustment_items[side])
        yield Row(score.new_bags, counts_as_set(rules, score), wins_game, items)


def _get_minimums(key: TableKey) -> list[int]:
    """Return the tricks that each side must take for the other sides' rows to be exact.

    With three or more sides, a side's own count does not determine what an offender can give up.
    """
    return [
        sum(item.tricks for item in key.adjustments if item.side == side and key.side_count > 2)
        for side in range(key.side_count)
    ]
