"""Seat assignment: building sides, swapping seats and setting up a rematch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scorepad.spades.game import Game, Hand, Side
from scorepad.spades.sheet import compute_sheet


def count_sides(player_count: int, partners: bool) -> int:
    return 2 if partners else player_count


def build_sides(players: Sequence[str | None], partners: bool) -> tuple[Side, ...]:
    """Return the sides for `players`, who are listed in seat order."""
    side_count = count_sides(len(players), partners)
    return tuple(Side(tuple(players[side::side_count])) for side in range(side_count))


def build_rematch(game: Game) -> Game:
    """Return a new game with the players and rules of `game`, and its next dealer."""
    sheet = compute_sheet(game)
    last_line = (sheet.scored_lines or [sheet.upcoming])[-1]
    players = sheet.upcoming.players
    side_pairs = zip(build_sides(players, game.partners), game.sides, strict=True)
    sides = tuple(replace(side, name=previous.name) for side, previous in side_pairs)
    return Game(sides, first_dealer=game.get_next_seat(last_line.dealer), rules=game.rules)


def swap_seats(game: Game, first_seat: int, second_seat: int) -> Game:
    """Return `game` with two partners or cutthroat players swapped.

    Each player keeps their bids and tricks, and each hand keeps its dealer.
    """
    swapped_side, _ = game.locate_seat(first_seat)

    def map_seat(seat: int) -> int:
        return {first_seat: second_seat, second_seat: first_seat}.get(seat, seat)

    def map_side(side: int) -> int:
        return side if game.partners else map_seat(side)

    def swap_entries(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return per-side `entries` swapped. Each is one value, or a tuple of one per player."""
        reordered = (entries[map_side(side)] for side in range(len(entries)))
        return tuple(
            entry[::-1] if isinstance(entry, tuple) and side == swapped_side else entry
            for side, entry in enumerate(reordered)
        )

    def swap_hand(hand: Hand, dealer: int, default_dealer: int) -> Hand:
        adjustments = tuple(
            replace(
                adjustment,
                side=map_side(adjustment.side),
                to=None if adjustment.to is None else map_side(adjustment.to),
            )
            for adjustment in hand.adjustments
        )
        return Hand(
            swap_entries(hand.bids),
            swap_entries(hand.tricks),
            None if dealer == default_dealer else dealer,
            adjustments,
            tuple(replace(takeover, seat=map_seat(takeover.seat)) for takeover in hand.takeovers),
            swap_entries(hand.points),
        )

    first_dealer = map_seat(game.opening_dealer)
    dealers = [map_seat(line.dealer) for line in compute_sheet(game).lines]
    default_dealers = [first_dealer, *map(game.get_next_seat, dealers)]
    side_players = swap_entries(tuple(side.players for side in game.sides))
    return replace(
        game,
        sides=tuple(
            replace(game.sides[map_side(side)], players=players)
            for side, players in enumerate(side_players)
        ),
        first_dealer=first_dealer,
        hands=tuple(map(swap_hand, game.hands, dealers, default_dealers, strict=False)),
        final_scores=swap_entries(game.final_scores),
    )
