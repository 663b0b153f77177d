"""One side's score for one hand. The total is derived from the items, so the two always agree."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from scorepad.spades.bids import BLIND_NIL, Bid, compute_contract, format_bid, is_blind_bid, is_nil
from scorepad.spades.formatting import format_count, format_ordinal
from scorepad.spades.rules import Rules

type ItemKind = Literal[
    "made", "set", "nil-made", "nil-failed", "bags", "bag-penalty", "bonus", "ruling", "points"
]


class ScoreItem(NamedTuple):
    kind: ItemKind
    label: str
    points: int
    player_index: int | None = None  # of the nil bidder, within the side


class SideScore(NamedTuple):
    items: tuple[ScoreItem, ...]
    new_bags: int
    bags: int  # carried to the next hand
    is_boston: bool

    @property
    def points(self) -> int:
        return sum([item.points for item in self.items])

    @property
    def was_set(self) -> bool:
        return any(item.kind == "set" for item in self.items)


def score_side(
    rules: Rules,
    bids: tuple[Bid, ...],
    tricks: tuple[int, ...],
    bags: int,
    *,
    trick_count: int,
    moved_tricks: int = 0,
    is_forced_set: bool = False,
) -> SideScore:
    """Return the score of a side that starts the hand with `bags`.

    `bids` and `tricks` have one value per player, or one for the side if it has no nil. `bids` is
    empty for a hand without bidding. `trick_count` is the number of tricks in the hand, and
    `moved_tricks` the net number that penalties moved to this side. With `is_forced_set`, the
    penalty for a renege, no trick counts toward the contract. Nils and a Boston are judged on
    `tricks` as played.
    """
    taken = sum(tricks) + moved_tricks
    if bids:
        items, new_bags = _score_bids(rules, bids, tricks, taken, is_forced_set)
    elif is_forced_set:
        items, new_bags = (ScoreItem("set", "set", 0),), 0
    else:
        items, new_bags = (ScoreItem("made", f"took {taken}", 10 * taken),), 0

    is_boston = sum(tricks) == trick_count
    if is_boston and isinstance(rules.boston, int):
        items += (ScoreItem("bonus", "Boston", rules.boston),)
    penalties, remaining_bags = score_bags(rules, bags + new_bags)
    return SideScore(items + penalties, new_bags, remaining_bags, is_boston)


def score_bags(rules: Rules, bags: int) -> tuple[tuple[ScoreItem, ...], int]:
    """Return the penalties for a side that has reached `bags`, and the bags that it keeps."""
    if not rules.bag_limit or bags < rules.bag_limit:
        return (), bags
    penalty_count, remaining_bags = (1, 0) if rules.bag_reset else divmod(bags, rules.bag_limit)
    label = f"{format_ordinal(rules.bag_limit)} bag"
    return (ScoreItem("bag-penalty", label, -rules.bag_penalty),) * penalty_count, remaining_bags


@lru_cache(maxsize=4096)  # imports and simulations score the same bids and tricks many times
def _score_bids(
    rules: Rules, bids: tuple[Bid, ...], tricks: tuple[int, ...], taken: int, is_forced_set: bool
) -> tuple[tuple[ScoreItem, ...], int]:
    """Return the items for the contract, nils and overtricks, and the number of new bags."""
    allows_nil = rules.nil_points is not None
    nils = {index: bid for index, bid in enumerate(bids) if is_nil(bid) and allows_nil}
    is_joint_nil = len(nils) == 2 and rules.double_nil == "together"
    items = list(_score_nils(rules, nils, tricks, is_joint_nil))
    if is_joint_nil:
        return tuple(items), 0

    # A penalty removes the contract's tricks first, and then those of a failed nil.
    nil_tricks = min(taken, sum(tricks[index] for index in nils))
    contract_tricks = taken if rules.nil_tricks == "help" else taken - nil_tricks
    if is_forced_set:
        contract_tricks = 0
    nil_bags = nil_tricks if rules.nil_tricks == "bags" else 0
    overtricks = max(0, contract_tricks - compute_contract(bids))

    if compute_contract(bids):
        items.insert(0, _score_contract(rules, bids, contract_tricks))
    if overtricks:
        points = overtricks * rules.overtrick_points
        items.append(ScoreItem("bags", format_count(overtricks, "bag"), points))
    if nil_bags:
        points = nil_bags * rules.overtrick_points * rules.nil_bag_points
        items.append(ScoreItem("bags", f"{format_count(nil_bags, 'bag')} from nil", points))
    return tuple(items), overtricks + nil_bags


def _score_contract(rules: Rules, bids: tuple[Bid, ...], taken: int) -> ScoreItem:
    contract = compute_contract(bids)
    label = f"bid {contract}"
    if rules.blind_bid and is_blind_bid(bids[0]):
        label = f"blind {contract}"
        made_points, set_points = contract * rules.blind_bid.made, contract * rules.blind_bid.set
    elif rules.ten_bid and contract >= 10:
        made_points, set_points = rules.ten_bid.made, rules.ten_bid.set
    else:
        charged_tricks = {"bid": contract, "zero": 0, "short": contract - taken}[rules.set_penalty]
        made_points, set_points = 10 * contract, -10 * charged_tricks
    if taken >= contract:
        return ScoreItem("made", f"{label}, made", made_points)
    return ScoreItem("set", f"{label}, set", set_points)


def _score_nils(
    rules: Rules, nils: dict[int, Bid], tricks: tuple[int, ...], is_joint_nil: bool
) -> Iterator[ScoreItem]:
    for player_index, bid in nils.items():
        label = format_bid(bid)
        points = rules.blind_nil_points if bid == BLIND_NIL else rules.nil_points or 0
        if tricks[player_index]:
            yield ScoreItem("nil-failed", f"{label}, failed", -points, player_index)
        elif is_joint_nil and any(tricks):
            yield ScoreItem("nil-failed", f"{label}, failed with partner’s", -points, player_index)
        else:
            yield ScoreItem("nil-made", f"{label}, made", points, player_index)
