"""Hands that players chose to keep, with the advice that they were given."""

from typing import NamedTuple

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from scorepad.spades.bids import Bid
from scorepad.storage.database import transaction


class KeptHand(NamedTuple):
    hand_id: int
    player: int  # the player's seat before any swap
    cards: str  # as `format_hand` writes them
    advised_bid: Bid
    partner_share: Bid | None  # of a team bid
    expected_points: float  # of the advised bid, with each bag at its share of the penalty


def save_kept_hand(db: Database, game_id: str, kept_hand: KeptHand) -> None:
    """Store `kept_hand`, replacing any for the same hand and player."""
    hand_id, player, cards, *advice = kept_hand
    with transaction(db):
        db.execute(
            "INSERT OR REPLACE INTO kept_hands VALUES (?, ?, ?, ?, ?)",
            [game_id, hand_id, player, cards, to_json(advice).decode()],
        )


def delete_kept_hand(db: Database, game_id: str, hand_id: int, player: int) -> None:
    with transaction(db):
        db.execute(
            "DELETE FROM kept_hands WHERE game_id = ? AND hand_id = ? AND player = ?",
            [game_id, hand_id, player],
        )


def list_kept_hands(db: Database, game_id: str) -> list[KeptHand]:
    """Return all of a game's kept hands. The caller must hide those that are not scored."""
    rows = db.execute(
        """SELECT hand_id, player, cards, advice FROM kept_hands
        WHERE game_id = ? ORDER BY hand_id, player""",
        [game_id],
    )
    return [KeptHand(*columns, *from_json(advice)) for *columns, advice in rows]


def list_game_ids(db: Database, player_id: int, limit: int) -> list[str]:
    """Return the player's latest games in which anyone kept a hand."""
    rows = db.execute(
        """SELECT games.id FROM games JOIN seats ON seats.game = games.number
        WHERE seats.player = ? AND games.id IN (SELECT game_id FROM kept_hands)
        ORDER BY games.started DESC LIMIT ?""",
        [player_id, limit],
    )
    return [game_id for (game_id,) in rows]
