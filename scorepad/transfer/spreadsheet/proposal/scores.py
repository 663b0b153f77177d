"""Whether a sheet with no bids holds hand points, running totals or final scores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorepad.transfer.spreadsheet import cells
from scorepad.transfer.spreadsheet.mapping import (
    NIL_ROLES,
    SCORE_ROLES,
    Column,
)
from scorepad.transfer.spreadsheet.proposal.headings import (
    fill_merged_cells,
    get_roles,
)
from scorepad.transfer.spreadsheet.proposal.samples import Samples, get_values

# Most hands score within this range, up or down, and no game ends below its top.
MIN_HAND_POINTS, MAX_HAND_POINTS = 20, 200
MIN_FIRST_FINAL_SCORE = 250
WINNER_HEADING = re.compile(r"winners?|winning team|won by", re.IGNORECASE)


def settle_score_sheet(columns: Sequence[Column], samples: Samples) -> Iterator[Column]:
    """Yield the columns of a sheet with scores alone, each as hand points, totals or finals."""
    score_roles = ("score", *SCORE_ROLES)
    # Of several score columns per owner, the total is the one that the table played by.
    worded_role = next(r for r in ("final", "total", "score", "points") if r in get_roles(columns))
    indexes = [index for index, column in enumerate(columns) if column.role == worded_role]
    role = _infer_score_role(columns, samples, indexes) if worded_role != "final" else "final"
    for index, column in enumerate(columns):
        if index in indexes:
            yield replace(column, role=role)
        elif column.role in (*score_roles, *NIL_ROLES, "bid", "tricks"):
            yield replace(column, role="ignore")
        elif role == "final" and not column.role and WINNER_HEADING.fullmatch(column.heading):
            yield Column(column.heading, "winner")
        else:
            yield (
                replace(column, role="ignore")
                if (role, column.role) == ("final", "hand")
                else column
            )


def _infer_score_role(columns: Sequence[Column], samples: Samples, indexes: Sequence[int]) -> str:
    """Return the score role that the columns at `indexes` fit best, or "unknown" for a tie."""
    sample_by_role = {c.role: sample for c, sample in zip(columns, samples, strict=True)}
    row_names = [
        s
        for c, s in zip(columns, samples, strict=True)
        if c.role in ("name", "team") and not c.owner
    ]
    row_count = len(samples[0])
    game_labels = fill_merged_cells(sample_by_role.get("game", [""] * row_count))
    hand_labels = sample_by_role.get("hand", [""] * row_count)
    leading_scores: dict[object, int] = {}
    previous_scores: dict[object, int] = {}
    scores, changes = [], []
    for row in range(row_count):
        for index in indexes:
            if (score := cells.match_points(samples[index][row])) is None:
                continue
            owner = (index, game_labels[row], *(names[row] for names in row_names))
            changes.append(
                score - (0 if hand_labels[row] == "1" else previous_scores.get(owner, 0))
            )
            previous_scores[owner] = score
            scores.append(score)
            group = (game_labels[row], hand_labels[row]) if row_names else row
            leading_scores[group] = max(score, leading_scores.get(group, score))

    leaders = list(leading_scores.values())
    has_names = bool(get_roles(columns) & {"name", "team"})
    if leaders and (has_names or "hand" not in sample_by_role):
        labels = [] if row_names else get_values(sample_by_role.get("game", []))
        is_row_per_game = len(set(labels)) == len(leaders) > 1 and "hand" not in sample_by_role
        if (
            leaders[0] >= MIN_FIRST_FINAL_SCORE
            or min(leaders) >= MAX_HAND_POINTS
            or is_row_per_game
        ):
            return "final"

    def count_unlikely(points: Sequence[int]) -> int:
        return sum(
            not MIN_HAND_POINTS <= abs(value) <= MAX_HAND_POINTS for value in points if value
        )

    heading_weight = {"total": 1.5, "points": -1.5}.get(columns[indexes[0]].role, 0)
    evidence = count_unlikely(scores) - count_unlikely(changes) + heading_weight
    if not evidence:
        return "total" if scores == changes else "unknown"
    return "total" if evidence > 0 else "points"
