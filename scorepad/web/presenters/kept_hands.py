"""Kept hands for a game's recap and a player's page. Only scored hands are ever returned."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.coach.departures import compute_departure_gain, find_own_bid
from scorepad.spades.bids import Bid
from scorepad.spades.cards import DECKS, Card
from scorepad.spades.game import normalize_name
from scorepad.spades.notation import parse_hand
from scorepad.storage import games, kept_hands
from scorepad.storage.players import Player
from scorepad.storage.record import GameRecord
from scorepad.web.presenters.cards import SmallCard, get_displayed_card
from scorepad.web.presenters.coach_board import apply_seat_swaps, describe_result

MAX_PLAYER_GAMES = 50


class KeptHandReview(NamedTuple):
    game_id: str
    hand_number: int
    player_name: str | None
    cards: list[Card | SmallCard]
    advised_bid: Bid
    bid: Bid | None  # None if the player's part of a team bid is unknown
    result: str
    gain: int  # the net points of `bid` minus those of `advised_bid`

    @property
    def is_departure(self) -> bool:
        return self.bid not in (None, self.advised_bid)


def list_game_reviews(db: Database, record: GameRecord) -> list[KeptHandReview]:
    return list(_iterate_reviews(db, record))


def list_player_reviews(db: Database, player: Player) -> list[KeptHandReview]:
    """Return the player's kept hands in their last MAX_PLAYER_GAMES games that have any."""
    return [
        review
        for game_id in kept_hands.list_game_ids(db, player.id, MAX_PLAYER_GAMES)
        for review in _iterate_reviews(db, games.load_game(db, game_id))
        if normalize_name(review.player_name or "") == normalize_name(player.name)
    ]


def _iterate_reviews(db: Database, record: GameRecord) -> Iterator[KeptHandReview]:
    game = record.game
    lines = {record.get_hand_id(line.number): line for line in record.sheet.scored_lines}
    for kept in kept_hands.list_kept_hands(db, record.id):
        if not (line := lines.get(kept.hand_id)) or not line.hand.bids:
            continue
        seat = apply_seat_swaps(record.pad.seating, kept.player)
        parsed = parse_hand(kept.cards, DECKS[game.rules.deck], game.trick_count)
        bid, gain = find_own_bid(game, line, seat, kept.partner_share), 0
        if bid is not None:
            gain = compute_departure_gain(
                game, line, seat, bid, kept.advised_bid, kept.expected_points
            )
        yield KeptHandReview(
            record.id,
            line.number,
            line.players[seat],
            [get_displayed_card(card, parsed.unranked) for card in parsed.cards],
            kept.advised_bid,
            bid,
            describe_result(game, line, seat),
            gain,
        )
