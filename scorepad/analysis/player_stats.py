"""Per-player counters for a game's hands, which can be summed over many games."""

import operator
import struct
from collections import defaultdict
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from scorepad.spades.bids import BLIND_NIL, get_bid_tricks
from scorepad.spades.game import Game, SideBids, SideTricks, get_values
from scorepad.spades.scoring import ScoreItem
from scorepad.spades.sheet import Sheet


class PlayerStats(NamedTuple):
    """Stored by field position, so new fields go last."""

    # For the player's side, in every hand with bidding.
    hands: int = 0
    contracts: int = 0
    contracts_made: int = 0
    bags: int = 0
    lost_to_bags: int = 0

    nils: int = 0
    nils_made: int = 0
    won_by_nils: int = 0
    lost_to_nils: int = 0
    blind_nils: int = 0
    blind_nils_made: int = 0
    won_by_blind_nils: int = 0
    lost_to_blind_nils: int = 0

    # For individual hands: those with a numeric bid and a trick count for this player alone.
    individual_hands: int = 0
    tricks_bid: int = 0
    tricks_taken: int = 0
    hands_over: int = 0
    hands_short: int = 0
    sets_when_short: int = 0
    lost_to_sets: int = 0

    @property
    def hands_exact(self) -> int:
        return self.individual_hands - self.hands_over - self.hands_short

    def add(self, other: PlayerStats) -> PlayerStats:
        return PlayerStats(*map(operator.add, self, other, strict=True))

    def subtract(self, other: PlayerStats) -> PlayerStats:
        return PlayerStats(*map(operator.sub, self, other, strict=True))


PACKED_STATS = struct.Struct(f"<{len(PlayerStats._fields)}I")


def compute_player_stats(game: Game, sheet: Sheet) -> dict[tuple[int, str | None], PlayerStats]:
    """Return the counters of the scored hands, keyed by seat and player name."""
    lines = [
        line
        for line in sheet.scored_lines
        if not (line.hand.points or game.skips_bidding(line.number))
    ]
    stats_by_player: dict[tuple[int, str | None], PlayerStats] = {}
    side_count, side_size = len(game.sides), len(game.sides[0].players)
    for players, group in groupby(lines, key=operator.attrgetter("players")):
        packed_totals = [0] * side_count
        for line in group:
            bids, tricks = line.hand.bids, line.hand.tricks
            for side, (items, new_bags, _, _) in enumerate(line.scores):
                packed_totals[side] += _pack_hand(
                    items, new_bags, bids[side], tricks[side], side_size
                )
        for side, total in enumerate(packed_totals):
            counters = PACKED_STATS.iter_unpack(
                total.to_bytes(PACKED_STATS.size * side_size, "little")
            )
            for player_index, stats in enumerate(map(PlayerStats._make, counters)):
                seat = player_index * side_count + side
                previous = stats_by_player.get((seat, players[seat]))
                stats_by_player[seat, players[seat]] = previous.add(stats) if previous else stats
    return stats_by_player


@lru_cache(maxsize=4096)  # an import counts the same few thousand results again and again
def _pack_hand(
    items: tuple[ScoreItem, ...], new_bags: int, bids: SideBids, tricks: SideTricks, side_size: int
) -> int:
    """Return a side's PlayerStats for one hand as one integer, with 32 bits per counter.

    No counter is negative, so adding such integers adds every counter at once.
    """
    stats = (
        _count_hand(items, new_bags, bids, tricks, index, side_size) for index in range(side_size)
    )
    return int.from_bytes(b"".join(PACKED_STATS.pack(*counters) for counters in stats), "little")


def _count_hand(
    items: tuple[ScoreItem, ...],
    new_bags: int,
    side_bids: SideBids,
    side_tricks: SideTricks,
    player_index: int,
    side_size: int,
) -> PlayerStats:
    counters: defaultdict[str, int] = defaultdict(int, hands=1, bags=new_bags)
    bids, tricks = get_values(side_bids), get_values(side_tricks)
    is_individual, set_cost = len(bids) == len(tricks) == side_size, None
    for kind, _, points, bidder_index in items:
        if kind == "made":
            counters["contracts"] += 1
            counters["contracts_made"] += 1
        elif kind == "set":
            counters["contracts"] += 1
            set_cost = -points
        elif kind == "bag-penalty" or (kind == "bags" and points < 0):
            counters["lost_to_bags"] -= points
        elif bidder_index == player_index:
            is_individual, is_made = False, kind == "nil-made"
            counter = "blind_nils" if bids[player_index] == BLIND_NIL else "nils"
            counters[counter] += 1
            counters[f"{counter}_made"] += is_made
            counters[f"won_by_{counter}" if is_made else f"lost_to_{counter}"] += abs(points)
    if is_individual:
        bid, taken = get_bid_tricks(bids[player_index]), tricks[player_index] or 0
        counters["individual_hands"] += 1
        counters["tricks_bid"] += bid
        counters["tricks_taken"] += taken
        if taken != bid:
            counters["hands_over" if taken > bid else "hands_short"] += 1
        if taken < bid and set_cost is not None:
            counters["sets_when_short"] += 1
            counters["lost_to_sets"] += set_cost
    return PlayerStats(**counters)
