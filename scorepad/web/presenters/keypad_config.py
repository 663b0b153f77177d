"""The keypad config: a game's seats, bids and limits as data, for static/js/keypad/."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from scorepad.spades import bids
from scorepad.spades.ending import counts_as_set, is_eliminated
from scorepad.spades.rules import Rules
from scorepad.spades.sheet import SheetLine
from scorepad.storage.record import GameRecord
from scorepad.web.wording import format_subject

MAX_PAST_HANDS = 6  # the range of Undo while offline
MAX_FUTURE_HANDS = 30  # the hands that can be entered while offline

BIDDING_REMINDERS = {
    "suicide": "Suicide: one partner bids nil",
    "whiz": "Whiz: bid nil or your number of spades",
    "mirror": "Mirror: bid your number of spades",
}


def build_keypad_config(record: GameRecord) -> dict[str, Any]:
    game, rules, sheet = record.game, record.game.rules, record.sheet
    players = sheet.upcoming.players
    scores = [standing.score for standing in sheet.standings]
    side_names = [game.get_side_name(side, players) for side in range(len(game.sides))]
    all_bids = tuple(bids.list_bids(rules, game.trick_count))
    return {
        "trickCount": game.trick_count,
        "bidsBySide": rules.bidding == "team",
        "reminder": BIDDING_REMINDERS.get(rules.bidding),
        "seats": [
            {"name": game.get_seat_name(seat, players), "playerIndex": game.locate_seat(seat)[1]}
            for seat in game.seats
        ],
        "sides": [
            {
                "name": name,
                "subject": format_subject(name),
                "seats": list(game.get_seats(side)),
                "violations": _build_violations(
                    rules, all_bids, bids.compute_deficit(scores, side)
                ),
            }
            for side, name in enumerate(side_names)
        ],
        "seating": record.pad.seating,
        "biddingOrders": [game.get_bidding_order(dealer) for dealer in game.seats],
        "bids": [
            {
                "value": bid,
                "label": bids.format_bid(bid).capitalize(),
                "tricks": bids.get_bid_tricks(bid),
                "splitsSide": bids.is_nil(bid),
                "isSideBid": bids.is_blind_bid(bid),
                "reminder": _get_pass_reminder(rules, bid),
            }
            for bid in all_bids
        ],
        "limits": {
            "target": rules.target,
            "floor": rules.floor,
            "hands": rules.hand_limit,
            "sets": [
                {"count": count, "isStreak": is_streak}
                for count, is_streak in _list_set_limits(rules)
            ],
        },
        "hands": _build_hands(record),
    }


def _build_hands(record: GameRecord) -> list[dict[str, Any]]:
    """Return the recent, current and future hands, after the last one that has only points."""
    game, sheet = record.game, record.sheet
    past_hands = list(zip(record.pad.hand_ids, sheet.lines, strict=True))[-MAX_PAST_HANDS:]
    hands = [(hand_id, line.number, line.dealer) for hand_id, line in past_hands]
    for hand_id in islice(record.iter_next_hand_ids(), MAX_FUTURE_HANDS):
        number, dealer = hands[-1][1:] if hands else (0, game.opening_dealer - 1)
        hands.append((hand_id, number + 1, game.get_next_seat(dealer)))
    last_skipped = max((line.number for _, line in past_hands if line.hand.points), default=0)
    scored_lines = sheet.scored_lines
    last_countable = len(scored_lines) + (not sheet.ending)
    return [
        {
            "id": hand_id,
            "number": number,
            "dealer": dealer,
            "hasBids": not game.skips_bidding(number),
            "start": _build_standings(record, scored_lines[: number - 1])
            if number <= last_countable
            else None,
        }
        for hand_id, number, dealer in hands
        if number > last_skipped
    ]


def _build_standings(record: GameRecord, lines: list[SheetLine]) -> list[dict[str, Any]]:
    """Return each side's standing after `lines`, with a counter for each set limit."""
    rules = record.game.rules
    set_limits = _list_set_limits(rules)
    standings = []
    for side, side_setup in enumerate(record.game.sides):
        standing = lines[-1].standings[side] if lines else side_setup.start
        set_counts, set_history, is_out = [0] * len(set_limits), [], False
        for line in lines if set_limits or rules.floor is not None else ():
            set_history.append(is_set := counts_as_set(rules, line.scores[side]))
            is_out = is_out or is_eliminated(rules, line.standings[side].score, set_history)
            set_counts = [
                0 if is_streak and not is_set else count + is_set
                for count, (_, is_streak) in zip(set_counts, set_limits, strict=True)
            ]
        score, bags = (standing.score, standing.bags) if standing else (0, 0)
        standings.append({"score": score, "bags": bags, "setCounts": set_counts, "isOut": is_out})
    return standings


def _list_set_limits(rules: Rules) -> list[tuple[int, bool]]:
    """Return each number of sets that eliminates a side, and whether they must be consecutive."""
    if not (limit := rules.sets_lose):
        return []
    return [(limit.count, limit.in_a_row), *([(limit.total, False)] if limit.total else [])]


def _get_pass_reminder(rules: Rules, bid: bids.Bid) -> str | None:
    if not (rules.nil_pass and bids.is_nil(bid)):
        return None
    count = rules.nil_pass.nil if bid == bids.NIL else rules.nil_pass.blind_nil
    return f"{bids.format_bid(bid).capitalize()}: pass {count} with your partner" if count else None


@lru_cache(maxsize=128)  # otherwise a third of the state, which every phone fetches after each tap
def _build_violations(
    rules: Rules, all_bids: tuple[bids.Bid, ...], deficit: int
) -> Mapping[str, Mapping[str, str]]:
    """Return why each bid is forbidden: as a side's "first" or "only" bid, or by partner's bid."""
    partner_bids: dict[str, bids.Bid | None] = {"first": None, "only": None}
    partner_bids |= {str(bid): bid for bid in all_bids if not bids.is_blind_bid(bid)}
    return {
        position: {
            str(bid): violation
            for bid in all_bids
            if (
                violation := bids.get_bid_violation(
                    rules,
                    bid,
                    partner_bid=partner_bid,
                    is_last_bid=position != "first",
                    deficit=deficit,
                )
            )
        }
        for position, partner_bid in partner_bids.items()
    }
