"""A game's result in words, for the recap and for the text and picture that players share."""

from collections.abc import Iterator

from scorepad.analysis.highlights import TurningPoint
from scorepad.spades.formatting import format_count, format_points
from scorepad.spades.game import Game
from scorepad.spades.sheet import SheetLine
from scorepad.storage.record import GameRecord
from scorepad.web.wording import format_subject

ITEM_PHRASES = {
    "set": "got set",
    "nil-made": "made a nil",
    "nil-failed": "missed a nil",
    "bag-penalty": "bagged out",
}


def format_headline(record: GameRecord) -> str:
    sheet = record.sheet
    if sheet.winner is not None:
        return f"{_get_subject(record.game, sheet.winner, sheet.upcoming)} won"
    if not sheet.ending:
        return "Still in play"
    return "No result" if record.game.stopped == "no-result" else "A tie"


def describe_ending(record: GameRecord) -> str:
    """Return a sentence that says why the game ended or, for a game in play, how far it is."""
    game, sheet = record.game, record.sheet
    hand_count = len(sheet.scored_lines)
    hands = format_count(hand_count, "hand")
    match sheet.ending and sheet.ending.reason:
        case "target":
            return f"Reached {game.rules.target} in {hands}."
        case "boston":
            return f"Ran a Boston in hand {hand_count}."
        case "out":
            return " ".join(
                _describe_elimination(record, side) for side in sorted(sheet.eliminated)
            )
        case "hand-limit":
            return f"Ahead at the limit, after {hands}."
        case "stopped":
            return f"Ended early, after {hands}."
        case "final-scores":
            return "Only the final score was kept."
    return f"After {hands}, playing to {game.rules.target}."


def describe_turning_point(record: GameRecord, turning_point: TurningPoint) -> str:
    """Return the key hand's effect on the lead, and its sets, nils and bag penalties."""
    line, kind, lead_before, lead_after = turning_point
    assert record.sheet.winner is not None, "only a game with a winner has a turning point"
    winner = _get_subject(record.game, record.sheet.winner, record.sheet.upcoming)
    if kind == "overtook":
        start = f"{-lead_before} behind" if lead_before else "a tie"
        effect = f"Hand {line.number} turned it. {winner} went from {start} to {lead_after} ahead."
    elif kind == "pulled-away":
        effect = f"{winner} never trailed, and gained the most in hand {line.number}."
    else:
        effect = f"Hand {line.number} ended it. {winner} won without the lead."
    return " ".join([effect, *_describe_items(record.game, line)])


def _describe_items(game: Game, line: SheetLine) -> Iterator[str]:
    for side, score in enumerate(line.scores):
        for item in dict.fromkeys(score.items):
            if phrase := ITEM_PHRASES.get(item.kind):
                if item.player_index is None:
                    name = _get_subject(game, side, line)
                else:
                    name = game.get_seat_name(game.get_seats(side)[item.player_index], line.players)
                yield f"{name} {phrase}."


def _describe_elimination(record: GameRecord, side: int) -> str:
    name, floor = _get_subject(record.game, side, record.sheet.upcoming), record.game.rules.floor
    if floor is not None and record.sheet.standings[side].score <= floor:
        return f"{name} fell to {format_points(floor)}."
    return f"{name} lost on sets."


def _get_subject(game: Game, side: int, line: SheetLine) -> str:
    return format_subject(game.get_side_name(side, line.players))
