"""Game validation, shared by forms, the API and import. It rejects what cannot have happened.

A bid that the rules only forbid is valid, because a correction to hand 2 can change who was behind
in hand 5. The keypad asks for confirmation instead: see `bids.get_bid_violation`.

Each `validate_` function raises GameValidationError. One that returns a value normalizes it.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from scorepad.spades.bids import NIL, Bid, compute_contract, is_blind_bid, is_nil
from scorepad.spades.errors import GameValidationError
from scorepad.spades.formatting import format_count
from scorepad.spades.game import (
    Adjustment,
    Game,
    Hand,
    Side,
    get_values,
    is_complete,
    normalize_name,
)
from scorepad.spades.rules import MAX_HANDS, MAX_POINTS, Rules, validate_rules

MAX_NAME_LENGTH = 40
MAX_NOTE_LENGTH = 200
MAX_ADJUSTMENTS = 20
MAX_START_SCORE = 100_000
MAX_START_BAGS = 1000
VALID_YEARS = range(1900, 3000)

NAMED_BID_PATTERN = re.compile(r"nil|blind-nil|blind-[1-9][0-9]?")


def validate_game(game: Game) -> Game:
    """Return `game` in canonical form: names trimmed, 0 as nil, and empty values omitted."""
    game = validate_setup(game)
    hands = [validate_hand(game, number, hand) for number, hand in enumerate(game.hands, start=1)]
    if hands and hands[-1] == Hand():
        hands.pop()
    game = replace(game, hands=tuple(hands))
    validate_hand_sequence(game)
    return game


def validate_setup(game: Game) -> Game:
    """Return `game` with everything but its hands validated."""
    side_sizes = [len(side.players) for side in game.sides]
    if side_sizes != [2, 2] and not (set(side_sizes) == {1} and 2 <= len(side_sizes) <= 6):
        message = "A game has two sides of two players, or two to six sides of one."
        raise GameValidationError(message, code="invalid-sides", field="sides")
    validate_rules(game.rules, len(game.seats), game.partners)
    if game.started and game.started.year not in VALID_YEARS:
        message = (
            f"The year must be {VALID_YEARS[0]} to {VALID_YEARS[-1]}, not {game.started.year}."
        )
        raise GameValidationError(message, code="out-of-range", field="started")
    _validate_scores(game, game.final_scores, "final_scores")
    _validate_seat(game, game.opening_dealer, "first_dealer")
    for seat in game.bot_seats:
        _validate_seat(game, seat, "bot_seats")
    sides = tuple(_validate_side(game, side) for side in game.sides)
    game = replace(game, sides=sides, first_dealer=game.opening_dealer)
    _validate_unique_names(game.players)
    return game


def validate_hand_sequence(game: Game) -> None:
    """Validate the constraints that span hands."""
    if game.final_scores and game.hands:
        message = "A game has either hands or “final_scores”, not both."
        raise GameValidationError(message, code="mutually-exclusive", field="final_scores")
    players = list(game.players)
    for number, hand in enumerate(game.hands, start=1):
        if number < len(game.hands) and not hand.finished:
            message = (
                f"Hand {number} would be left unfinished, and hand {number + 1} has begun. "
                "Give all its bids and tricks, or remove it."
            )
            raise GameValidationError(message, code="unfinished-hand", field="tricks")
        for takeover in hand.takeovers:
            players[takeover.seat] = takeover.player
        if hand.takeovers:
            _validate_unique_names(players)


def validate_hand(game: Game, number: int, hand: Hand) -> Hand:
    """Return `hand` in canonical form. An error's message starts with the hand's `number`."""
    if number > MAX_HANDS:
        message = f"A game has at most {MAX_HANDS} hands."
        raise GameValidationError(message, code="too-many", field="hands")
    try:
        hand = Hand(
            _validate_bids(game, _validate_entries(game, hand.bids, "bids")),
            _validate_entries(game, hand.tricks, "tricks"),
            hand.dealer,
            tuple([validate_adjustment(game, adjustment) for adjustment in hand.adjustments]),
            tuple([replace(item, player=validate_name(item.player)) for item in hand.takeovers]),
            hand.points,
        )
        _validate_points(game, hand)
        _validate_tricks(game, number, hand)
        if hand.dealer is not None:
            _validate_seat(game, hand.dealer, "dealer")
        for takeover in hand.takeovers:
            _validate_seat(game, takeover.seat, "seat")
        if len({takeover.seat for takeover in hand.takeovers}) < len(hand.takeovers):
            message = "Two players take over the same seat."
            raise GameValidationError(message, code="duplicate-seat", field="seat")
        if len(hand.adjustments) > MAX_ADJUSTMENTS:
            message = f"A hand has at most {MAX_ADJUSTMENTS} penalties."
            raise GameValidationError(message, code="too-many", field="adjustments")
    except GameValidationError as error:
        message = f"Hand {number}: {error}"
        raise GameValidationError(message, code=error.code, field=error.field) from None
    return hand


def validate_adjustment(game: Game, adjustment: Adjustment) -> Adjustment:
    sides = range(len(game.sides))
    if adjustment.side not in sides:
        message = f"A penalty’s “side” must be 0 to {sides[-1]}, got {adjustment.side}."
        raise GameValidationError(message, code="out-of-range", field="side")
    if not (adjustment.points or adjustment.tricks or adjustment.set):
        message = "A penalty needs points, tricks or a set."
        raise GameValidationError(message, code="required", field="amount")
    if abs(adjustment.points) > MAX_POINTS:
        message = f"A penalty is at most {MAX_POINTS} points."
        raise GameValidationError(message, code="out-of-range", field="amount")
    if not 0 <= adjustment.tricks <= game.trick_count:
        message = f"A team gives up from 1 to {game.trick_count} tricks."
        raise GameValidationError(message, code="out-of-range", field="amount")
    is_ambiguous = adjustment.to is None and len(sides) > 2
    is_other_side = adjustment.receiver in sides and adjustment.to != adjustment.side
    if adjustment.tricks and (is_ambiguous or not is_other_side):
        message = "Say which other team the tricks go “to”."
        raise GameValidationError(message, code="required", field="to")
    note = _validate_text(adjustment.note, "A note", MAX_NOTE_LENGTH, "note")
    return replace(adjustment, note=note, to=adjustment.to if adjustment.tricks else None)


def validate_name(name: str | None, field: str = "players") -> str | None:
    """Return `name` with its whitespace normalized, or None if it is blank."""
    return _validate_text(name or "", "A name", MAX_NAME_LENGTH, field) or None


def get_max_start_bags(rules: Rules) -> int:
    return rules.bag_limit - 1 if rules.bag_limit else MAX_START_BAGS


def _validate_text(text: str, label: str, max_length: int, field: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if len(text) > max_length:
        message = f"{label} has at most {max_length} characters: “{text[:max_length]}…”."
        raise GameValidationError(message, code="too-long", field=field)
    if not text.isprintable() and {"Cc", "Cs"} & set(map(unicodedata.category, text)):
        message = f"{label} cannot contain control characters."
        raise GameValidationError(message, code="control-character", field=field)
    return text


def _validate_side(game: Game, side: Side) -> Side:
    if start := side.start:
        max_bags = get_max_start_bags(game.rules)
        if not 0 <= start.bags <= max_bags:
            message = f"A team starts with 0 to {max_bags} bags."
            raise GameValidationError(message, code="out-of-range", field="start")
        if abs(start.score) > MAX_START_SCORE:
            message = f"A starting score is within {MAX_START_SCORE} of zero."
            raise GameValidationError(message, code="out-of-range", field="start")
    players = tuple(map(validate_name, side.players))
    return Side(players, validate_name(side.name, "name"), side.start)


def _validate_unique_names(players: Sequence[str | None]) -> None:
    seen_names = set()
    for name in filter(None, players):
        if normalize_name(name) in seen_names:
            message = f"Two players are named {name}. Call one “{name} B”."
            raise GameValidationError(message, code="duplicate-name", field="players")
        seen_names.add(normalize_name(name))


def _validate_seat(game: Game, seat: int, field: str) -> None:
    if seat not in game.seats:
        message = f"“{field}” must be a seat from 0 to {game.seats[-1]}, got {seat}."
        raise GameValidationError(message, code="out-of-range", field=field)


def _validate_entries(game: Game, entries: tuple[Any, ...], field: str) -> tuple[Any, ...]:
    """Return a hand's per-side bids or tricks in canonical shape."""
    if entries and len(entries) != len(game.sides):
        message = (
            f"“{field}” needs an entry for each of {len(game.sides)} sides, got {len(entries)}."
        )
        raise GameValidationError(message, code="wrong-length", field=field)
    side_size = len(game.sides[0].players)
    normalized = []
    for entry in entries:
        if isinstance(entry, tuple):
            if len(entry) != side_size:
                message = (
                    f"A side’s “{field}” must be one value or a list of "
                    f"{format_count(side_size, 'value')}, got {len(entry)}."
                )
                raise GameValidationError(message, code="wrong-length", field=field)
            if side_size == 1 or entry == (None, None):
                entry = entry[0]
        normalized.append(entry)
    return tuple(normalized) if normalized.count(None) < len(normalized) else ()


def _validate_bids(game: Game, entries: tuple[Any, ...]) -> tuple[Any, ...]:
    normalized, trick_count = [], game.trick_count
    for side, entry in enumerate(entries):
        bids = tuple([_validate_bid(game, bid) for bid in get_values(entry)])
        if (contract := compute_contract(bids)) > trick_count:
            message = (
                f"{game.get_side_name(side)} bid {contract}, "
                f"but the deal has {game.trick_count} tricks."
            )
            raise GameValidationError(message, code="contract-too-high", field="bids")
        if len(bids) == 2 and any(map(is_blind_bid, bids)):
            message = "A blind bid is the whole team’s: give it as one value."
            raise GameValidationError(message, code="blind-bid-per-player", field="bids")
        if len(bids) == 1 and game.partners and is_nil(bids[0]):
            message = f"Say which player of {game.get_side_name(side)} bid nil."
            raise GameValidationError(message, code="nil-per-side", field="bids")
        normalized.append(bids if len(bids) == 2 else bids[0])
    return tuple(normalized)


def _validate_bid(game: Game, bid: Bid | None) -> Bid | None:
    if bid is None:
        return None
    if isinstance(bid, str) and bid.isdecimal() and len(bid) <= 2:
        message = f'A bid has a number in quotes, "{bid}". Write numbers without quotes.'
        raise GameValidationError(message, code="quoted-number", field="bids")
    if not (NAMED_BID_PATTERN.fullmatch(bid) if isinstance(bid, str) else 0 <= bid < 100):
        message = (
            f"“{str(bid)[:20]}” is not a bid. "
            f"Give 1 to {game.trick_count}, “nil”, “blind-nil” or a blind bid such as “blind-6”."
        )
        raise GameValidationError(message, code="invalid-bid", field="bids")
    return NIL if bid == 0 and game.rules.nil_points is not None else bid


def _validate_points(game: Game, hand: Hand) -> None:
    if not hand.points:
        return
    _validate_scores(game, hand.points, "points")
    if hand.bids or hand.tricks or any(item.tricks or item.set for item in hand.adjustments):
        message = "It has only points, so it can have no bids, no tricks and no penalty in them."
        raise GameValidationError(message, code="mutually-exclusive", field="points")


def _validate_scores(game: Game, scores: tuple[int, ...], field: str) -> None:
    if scores and len(scores) != len(game.sides):
        message = (
            f"“{field}” needs a number for each of {len(game.sides)} sides, got {len(scores)}."
        )
        raise GameValidationError(message, code="wrong-length", field=field)
    if any(abs(score) > MAX_START_SCORE for score in scores):
        message = f"“{field}” must be within {MAX_START_SCORE} of zero."
        raise GameValidationError(message, code="out-of-range", field=field)


def _validate_tricks(game: Game, number: int, hand: Hand) -> None:
    if not hand.tricks:
        return
    counts = [count for entry in hand.tricks for count in get_values(entry) if count is not None]
    trick_count = game.trick_count
    if min(counts) < 0 or max(counts) > trick_count:
        message = f"A count of tricks is from 0 to {game.trick_count}."
        raise GameValidationError(message, code="out-of-range", field="tricks")
    remainder = trick_count - sum(counts)
    if remainder < 0 or (remainder and hand.finished):
        message = (
            f"The tricks add up to {sum(counts)}, not {game.trick_count}: "
            f"{format_count(abs(remainder), 'trick')} {'missing' if remainder > 0 else 'too many'}."
        )
        raise GameValidationError(message, code="wrong-trick-total", field="tricks")
    if game.skips_bidding(number):
        return
    if hand.finished and not is_complete(hand.bids):
        message = "It has tricks, but not all its bids."
        raise GameValidationError(message, code="missing-bids", field="bids")
    if game.partners and game.rules.nil_points is not None:
        for side, (bids, tricks) in enumerate(zip(hand.bids, hand.tricks, strict=False)):
            if isinstance(tricks, int) and any(map(is_nil, get_values(bids))):
                message = (
                    f"With a nil, give the tricks of each player of {game.get_side_name(side)}."
                )
                raise GameValidationError(message, code="nil-needs-player-tricks", field="tricks")
