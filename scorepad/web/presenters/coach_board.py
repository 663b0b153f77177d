"""What the coach adds to the scoreboard: win probabilities, and results to compare with advice."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from scorepad.coach.formatting import format_percent
from scorepad.spades.bids import Bid, format_bid
from scorepad.spades.formatting import format_signed
from scorepad.spades.game import Game
from scorepad.spades.sheet import SheetLine
from scorepad.storage.record import GameRecord


class CoachBoard(NamedTuple):
    win_percentages: list[str]  # by side; empty if not shown
    results: dict[str, str]  # of the last scored hand, by recap key


def build_coach_board(record: GameRecord) -> CoachBoard:
    game, sheet, settings = record.game, record.sheet, record.pad.settings
    probabilities = []
    if settings.chances and not sheet.ending:
        # Imported on demand, so that the scorepad starts without NumPy.
        from scorepad.coach.win_probability import compute_win_probabilities

        probabilities = compute_win_probabilities(
            game.rules, len(game.seats), sheet.standings, len(sheet.scored_lines)
        )
    results = {
        get_recap_key(record, record.get_hand_id(line.number), seat): describe_result(
            game, line, seat
        )
        for line in sheet.scored_lines[-1:]
        if settings.coach and line.hand.bids
        for seat in game.seats
    }
    return CoachBoard(list(map(format_percent, probabilities)), results)


def get_recap_key(record: GameRecord, hand_id: int, seat: int) -> str:
    """Return the key under which a phone stores its advice until the hand is scored."""
    return f"{record.id}/{hand_id}/{get_original_seat(record, seat)}"


def get_original_seat(record: GameRecord, seat: int) -> int:
    """Return the seat that the player at `seat` had before any swap, which identifies them."""
    return apply_seat_swaps(record.pad.seating[::-1], seat)


def apply_seat_swaps(swaps: Sequence[int], seat: int) -> int:
    """Return `seat` after each consecutive pair of `swaps` is exchanged."""
    for first, second in zip(swaps[::2], swaps[1::2], strict=False):
        seat = {first: second, second: first}.get(seat, seat)
    return seat


def describe_result(game: Game, line: SheetLine, seat: int) -> str:
    """Return a sentence with `seat`'s bid and result. Values entered per side are named so."""
    side, player_index = game.locate_seat(seat)
    player, team = game.get_seat_name(seat, line.players), game.get_side_name(side, line.players)
    (bidder, bid), (taker, took) = (
        (player, entry[player_index]) if isinstance(entry, tuple) else (team, entry)
        for entry in (line.hand.bids[side], line.hand.tricks[side])
    )
    subject = "" if taker == bidder else f"{taker} "
    scorer = "for" if taker == team else "and the team scored"
    points = format_signed(line.scores[side].points)
    return (
        f"{bidder} bid {format_bid(cast('Bid', bid))} and {subject}took {took}, {scorer} {points}."
    )
