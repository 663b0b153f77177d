"""Coordinates for the running-score chart in templates/history/chart.html."""

from itertools import count
from math import ceil, floor
from typing import NamedTuple

from scorepad.analysis.highlights import compute_running_scores
from scorepad.storage.record import GameRecord

WIDTH, HEIGHT = 340, 210
LEFT, RIGHT, TOP, BOTTOM = 40, 330, 12, 186
MAX_GRID_LINES = 7
MARKED_ITEM_KINDS = ("set", "nil-made", "nil-failed", "bag-penalty")
MARK_SIZE = 11
MAX_HANDS_MARKED = 60  # above this, the marks hide the lines


class Mark(NamedTuple):
    x: int
    y: int
    side: int
    kind: str


class Chart(NamedTuple):
    xs: list[int]  # of the start, and of each hand
    lines: list[str]  # each side's polyline, as an SVG `points` attribute
    score_ticks: list[tuple[int, int]]  # (y, score)
    hand_ticks: list[tuple[int, int]]  # (x, hand)
    marks: list[Mark]
    width: int = WIDTH
    height: int = HEIGHT
    top: int = TOP
    bottom: int = BOTTOM


def build_chart(record: GameRecord) -> Chart | None:
    scores = compute_running_scores(record.game, record.sheet)
    hand_count = len(scores) - 1
    if not hand_count:
        return None
    minimum, maximum = min(0, *map(min, scores)), max(10, *map(max, scores))
    step = _choose_tick_step(maximum - minimum)
    minimum, maximum = floor(minimum / step) * step, ceil(maximum / step) * step

    def scale_y(score: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (score - minimum) / (maximum - minimum))

    xs = [round(LEFT + (RIGHT - LEFT) * hand / hand_count) for hand in range(hand_count + 1)]
    lines = [
        " ".join(f"{x},{scale_y(score)}" for x, score in zip(xs, side, strict=True))
        for side in zip(*scores, strict=True)
    ]
    marks = [
        # Marks of one hand are offset so that they do not overlap.
        Mark(xs[line.number] - MARK_SIZE * index, scale_y(line.standings[side].score), side, kind)
        for line in (record.sheet.scored_lines if hand_count <= MAX_HANDS_MARKED else [])
        for side, score in enumerate(line.scores)
        for index, kind in enumerate(
            item.kind for item in score.items if item.kind in MARKED_ITEM_KINDS
        )
    ]
    hand_step = _choose_tick_step(hand_count / 2)
    return Chart(
        xs,
        lines,
        [(scale_y(score), score) for score in range(minimum, maximum + 1, step)],
        [(xs[hand], hand) for hand in range(hand_step, hand_count + 1, hand_step)],
        marks,
    )


def _choose_tick_step(span: float) -> int:
    """Return the smallest of 1, 2, 5, 10, 20, ... that divides `span` into MAX_GRID_LINES parts."""
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if span / step <= MAX_GRID_LINES)
