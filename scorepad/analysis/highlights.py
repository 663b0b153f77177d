"""A game's highlights: its turning point, and its candidates for the group's records."""

import operator
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from scorepad.spades.game import Game, Standing
from scorepad.spades.sheet import Sheet, SheetLine

type RecordKind = Literal["margin", "comeback", "hand", "length"]  # stored in the database
type TurningPointKind = Literal["overtook", "pulled-away", "ended"]

UNPLAYED_ENDINGS = ("stopped", "final-scores")


class TurningPoint(NamedTuple):
    """The leads are the winner's over the best other side, before and after the hand."""

    line: SheetLine
    kind: TurningPointKind
    lead_before: int
    lead_after: int


class RecordCandidate(NamedTuple):
    kind: RecordKind
    amount: int
    holder: str


def compute_running_scores(game: Game, sheet: Sheet) -> list[tuple[int, ...]]:
    """Return each side's score at the start and after each scored hand."""
    start_scores = tuple((side.start or Standing()).score for side in game.sides)
    return [
        start_scores,
        *[tuple([standing.score for standing in line.standings]) for line in _list_lines(sheet)],
    ]


def find_turning_point(game: Game, sheet: Sheet) -> TurningPoint | None:
    """Return the hand of the last lead change or, if the winner never trailed, its best gain."""
    lines = _list_lines(sheet)
    if sheet.winner is None or not lines:
        return None
    leads = _compute_leads(compute_running_scores(game, sheet), sheet.winner)
    kind: TurningPointKind
    if leads[-1] <= 0:  # won while trailing, by a Boston or by elimination
        kind, number = "ended", len(lines)
    elif min(leads) < 0:
        kind, number = "overtook", 1 + max(index for index, lead in enumerate(leads) if lead <= 0)
    else:
        kind = "pulled-away"
        number = max(range(1, len(leads)), key=lambda number: leads[number] - leads[number - 1])
    return TurningPoint(lines[number - 1], kind, leads[number - 1], leads[number])


def list_record_candidates(game: Game, sheet: Sheet) -> list[RecordCandidate]:
    """Return the game's value for each record. A game that was not played out has none."""
    if not sheet.ending or sheet.winner is None or sheet.ending.reason in UNPLAYED_ENDINGS:
        return []
    lines, running_scores = _list_lines(sheet), compute_running_scores(game, sheet)
    leads = _compute_leads(running_scores, sheet.winner)
    winner_name = game.get_side_name(sheet.winner, lines[-1].players)
    # Each side's score after each hand, minus its score before.
    scores, side_count = list(chain.from_iterable(running_scores)), len(game.sides)
    points = list(map(operator.sub, scores[side_count:], scores, strict=False))
    line_index, best_side = divmod(points.index(best_points := max(points)), side_count)
    best_line = lines[line_index]
    candidates = [
        RecordCandidate("margin", leads[-1], winner_name),
        RecordCandidate("comeback", -min(leads), winner_name),
        RecordCandidate("hand", best_points, game.get_side_name(best_side, best_line.players)),
        RecordCandidate("length", len(lines), winner_name),
    ]
    return [candidate for candidate in candidates if candidate.amount > 0]


def _list_lines(sheet: Sheet) -> list[SheetLine]:
    """Return the lines that changed the score, including a stopped hand's penalties."""
    return [line for line in sheet.lines if line.scores]


def _compute_leads(running_scores: Sequence[tuple[int, ...]], side: int) -> list[int]:
    return [scores[side] - max(scores[:side] + scores[side + 1 :]) for scores in running_scores]
