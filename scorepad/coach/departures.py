"""What a bid that departed from the advice gained or cost, once the hand is scored."""

from dataclasses import replace

from scorepad.coach.bid_context import compute_bag_cost
from scorepad.spades.bids import Bid, get_bid_tricks, is_nil
from scorepad.spades.game import Game, get_values
from scorepad.spades.scoring import score_side
from scorepad.spades.sheet import SheetLine


def find_own_bid(game: Game, line: SheetLine, seat: int, partner_share: Bid | None) -> Bid | None:
    """Return `seat`'s bid, or None if its part of a team bid is unknown."""
    side, player_index = game.locate_seat(seat)
    entry = line.hand.bids[side]
    if isinstance(entry, tuple):
        return entry[player_index]
    if not game.partners:
        return entry
    if isinstance(entry, int) and isinstance(partner_share, int) and entry > partner_share:
        return entry - partner_share
    return None


def compute_departure_gain(
    game: Game, line: SheetLine, seat: int, bid: Bid, advised_bid: Bid, expected_points: float
) -> int:
    """Return the net points of `bid` minus those of `advised_bid`.

    Between two numbers, the same tricks are scored again. A nil would have been played another
    way, so if either bid is one, the advised bid counts at its `expected_points`.
    """
    if bid == advised_bid:
        return 0
    side, player_index = game.locate_seat(seat)
    bids = [value for value in get_values(line.hand.bids[side]) if value is not None]
    tricks = tuple(value or 0 for value in get_values(line.hand.tricks[side]))

    def compute_net_points() -> float:
        rules = replace(game.rules, bag_limit=None)
        score = score_side(rules, tuple(bids), tricks, 0, trick_count=game.trick_count)
        return score.points - compute_bag_cost(game.rules) * score.new_bags

    actual_points = compute_net_points()
    if is_nil(bid) or is_nil(advised_bid):
        return round(actual_points - expected_points)
    change = get_bid_tricks(advised_bid) - get_bid_tricks(bid)
    index = player_index if len(bids) > 1 else 0
    bids[index] = get_bid_tricks(bids[index]) + change
    return round(actual_points - compute_net_points())
