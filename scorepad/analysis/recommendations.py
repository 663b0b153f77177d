"""Recommendations for the habits that have cost a player the most points."""

from collections.abc import Iterator
from typing import NamedTuple

from scorepad.analysis.player_stats import PlayerStats

# About three games. A smaller sample reflects the cards more than the player.
MIN_HANDS = 30
MIN_NILS = 4
MAX_RECOMMENDATIONS = 2

# Every player is sometimes set, and sound bids leave some overtricks. A habit exceeds these.
OVERTRICKS_PER_HAND_THRESHOLD = 0.5
SET_RATE_THRESHOLD = 0.15


class Recommendation(NamedTuple):
    cost: int  # in points
    habit: str
    evidence: str
    advice: str


def list_recommendations(stats: PlayerStats) -> list[Recommendation]:
    """Return up to MAX_RECOMMENDATIONS, costliest first; none below MIN_HANDS hands."""
    if stats.hands < MIN_HANDS:
        return []
    candidates = [
        *_review_bidding(stats),
        *_review_nils("nil", stats.nils, stats.nils_made, stats.won_by_nils, stats.lost_to_nils),
        *_review_nils(
            "blind nil",
            stats.blind_nils,
            stats.blind_nils_made,
            stats.won_by_blind_nils,
            stats.lost_to_blind_nils,
        ),
    ]
    costly = (candidate for candidate in candidates if candidate.cost)
    return sorted(costly, reverse=True)[:MAX_RECOMMENDATIONS]


def _review_bidding(stats: PlayerStats) -> Iterator[Recommendation]:
    hand_count = stats.individual_hands
    if hand_count < MIN_HANDS:
        return
    surplus = (stats.tricks_taken - stats.tricks_bid) / hand_count
    # The two recommendations contradict each other, so at most one is given.
    if surplus >= OVERTRICKS_PER_HAND_THRESHOLD:
        yield Recommendation(
            stats.lost_to_bags,
            "Bidding too low",
            f"You take {surplus:.1f} more than you bid, over {hand_count:,} hands. "
            f"Bags have cost your team {stats.lost_to_bags:,} points.",
            "Between two bids, take the higher. Once your bid is made, throw off winners.",
        )
    elif stats.sets_when_short / hand_count >= SET_RATE_THRESHOLD:
        yield Recommendation(
            stats.lost_to_sets,
            "Falling short",
            f"In {stats.sets_when_short:,} of {hand_count:,} hands you took fewer than you bid and "
            f"your team was set. That has cost {stats.lost_to_sets:,} points.",
            "Between two bids, take the lower. Kings and queens in long suits get trumped.",
        )


def _review_nils(
    kind: str, bid_count: int, made_count: int, points_won: int, points_lost: int
) -> Iterator[Recommendation]:
    if bid_count >= MIN_NILS and points_lost >= points_won:
        yield Recommendation(
            points_lost,
            f"{kind.capitalize()}s that fail",
            f"You have made {made_count:,} of {bid_count:,} {kind}s. "
            f"The failures cost {points_lost:,} points, against {points_won:,} won.",
            "Bid nil with low cards to duck with in every suit, and no high spade."
            if kind == "nil"
            else "Keep blind nil for a game that is otherwise lost.",
        )
