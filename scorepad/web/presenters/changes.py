"""Descriptions of changes to a game, for display to players."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scorepad.serialization.codec import decode_value
from scorepad.spades.bids import format_bid
from scorepad.spades.formatting import format_count, format_points
from scorepad.spades.game import Adjustment, Game, Side, Takeover
from scorepad.spades.rules import Rules, format_rule_value, iter_rules
from scorepad.spades.sheet import SheetLine
from scorepad.storage.cells import CellPath, parse_cell_path
from scorepad.storage.entries import Change
from scorepad.storage.record import GameRecord
from scorepad.web.wording import format_subject, get_trick_word

STOPPED_LABELS = {
    None: "playing",
    "leader": "ended, the leader wins",
    "no-result": "ended, no result",
}
SETUP_LABELS = {"sides": "Players", "stopped": "The game", "final_scores": "Final scores"}
DETAIL_LABELS = {
    "adjustments": ", penalties",
    "takeovers": ", seats",
    "dealer": ", dealer",
    "points": ", points",
}

type Players = Sequence[str | None]  # by seat, in one hand


class ChangeDescription(NamedTuple):
    label: str
    before: str
    after: str


def describe_changes(record: GameRecord, changes: Sequence[Change]) -> list[ChangeDescription]:
    """Return a description of each value that differs."""
    return [
        description
        for change in changes
        for description in _describe_change(record, change)
        if description.before != description.after
    ]


def summarize_changes(record: GameRecord, changes: Sequence[Change]) -> str:
    """Return the Undo label of an entry. `formatUndoLabel` is the JavaScript counterpart."""
    if any(parse_cell_path(change.cell).field == "removed" for change in changes):
        return "the removal of a hand"
    descriptions = describe_changes(record, changes[:1])
    return next((f"{label}: {after}" for label, _, after in descriptions), "a change")


def describe_adjustment(game: Game, adjustment: Adjustment, players: Players) -> str:
    """Return a sentence in the past tense, whose verbs fit a player, a pair and "We" alike."""
    effects = []
    if adjustment.points:
        verb = "gained" if adjustment.points > 0 else "lost"
        effects.append(f"{verb} {format_count(abs(adjustment.points), 'point')}")
    if adjustment.tricks:
        receiver = game.get_side_name(adjustment.receiver, players)
        effects.append(f"gave {format_count(adjustment.tricks, get_trick_word())} to {receiver}")
    if adjustment.set:
        effects.append("got set")
    note = f" ({adjustment.note})" if adjustment.note else ""
    subject = format_subject(game.get_side_name(adjustment.side, players))
    return f"{subject} {' and '.join(effects)}{note}"


def describe_takeover(takeover: Takeover) -> str:
    return f"{takeover.player or 'Someone'} takes seat {takeover.seat + 1}"


def _describe_change(record: GameRecord, change: Change) -> list[ChangeDescription]:
    if change.cell == "seating":
        return []  # the same entry changes `sides`, which describes the swap
    values = change.seen, change.value
    if change.cell == "rules":
        old_rules, new_rules = (iter_rules(decode_value(Rules, rules)) for rules in values)
        return [
            ChangeDescription(
                spec.label, format_rule_value(spec, old), format_rule_value(spec, new)
            )
            for (_, spec, old), (_, _, new) in zip(old_rules, new_rules, strict=True)
        ]
    path = parse_cell_path(change.cell)
    line = None if path.hand_id is None else record.get_line(path.hand_id)
    players = line.players if line else ()
    before, after = (_format_value(record.game, players, path.field, value) for value in values)
    return [ChangeDescription(_format_label(record.game, players, line, path), before, after)]


def _format_label(game: Game, players: Players, line: SheetLine | None, path: CellPath) -> str:
    hand_id, field, side, player_index = path
    if hand_id is None:
        return SETUP_LABELS.get(field, field.replace("_", " ").title())
    hand_label = f"Hand {line.number}" if line else "A hand removed or misdealt"
    if side is None:
        return hand_label + DETAIL_LABELS.get(field, "")
    if player_index is None:
        name = format_subject(game.get_side_name(side, players))
    else:
        name = game.get_seat_name(game.get_seats(side)[player_index], players)
    return f"{hand_label}, {name} {'bid' if field == 'bids' else 'took'}"


def _format_value(game: Game, players: Players, field: str, value: Any) -> str:
    match field:
        case "stopped":
            return STOPPED_LABELS[value]
        case "removed":
            return "removed" if value else "on the sheet"
        case _ if value is None:
            return "none"
        case "dealer" | "first_dealer":
            return game.get_seat_name(value, players)
        case "points" | "final_scores":
            return " to ".join(map(format_points, value))
        case "sides":
            return " against ".join(_format_side(decode_value(Side, data)) for data in value)
        case "adjustments":
            adjustments = (decode_value(Adjustment, data) for data in value)
            return "; ".join(describe_adjustment(game, item, players) for item in adjustments)
        case "takeovers":
            return "; ".join(describe_takeover(decode_value(Takeover, data)) for data in value)
    return format_bid(value)


def _format_side(side: Side) -> str:
    text = " & ".join(name or "unnamed" for name in side.players)
    if start := side.start:
        text += f" from {format_points(start.score)} and {format_count(start.bags, 'bag')}"
    return f"{side.name} ({text})" if side.name else text
