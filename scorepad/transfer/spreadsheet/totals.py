"""Validation of a sheet's own scores. A mismatch means different rules or an arithmetic error."""

from collections.abc import Iterator, Sequence

from scorepad.spades.formatting import format_points
from scorepad.spades.game import Game
from scorepad.spades.sheet import Sheet, SheetLine
from scorepad.transfer.spreadsheet.cells import BLANK_VALUES, match_points
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.mapping import SCORE_ROLES, Owner
from scorepad.transfer.spreadsheet.rows import Row
from scorepad.transfer.spreadsheet.sides import Sides


def validate_totals(rows: Sequence[Row], sides: Sides, sheet: Sheet) -> None:
    """Raise SheetError for the first row whose score differs from `sheet`."""
    lines = sheet.lines if not sheet.lines or sheet.lines[-1].hand.finished else sheet.lines[:-1]
    mismatches = [
        (*mismatch, column, side_index)
        for side_index, side in enumerate(sides)
        for owner in side.owners
        for column in owner.get_columns(*SCORE_ROLES)
        if (mismatch := _find_mismatch([row.cells[column] for row in rows], lines, side_index))
    ]
    if not mismatches:
        return
    index, expected, column, side_index = min(mismatches)
    row, line = rows[index], lines[index]
    explanation = "by these rules the game was already over"
    if line.scores:
        items = line.scores[side_index].items
        explanation = "; ".join(f"{item.label}: {format_points(item.points)}" for item in items)
    raise row.build_error(
        "totals-mismatch",
        f"the sheet has {quote_text(row.cells[column])}, "
        f"but Scorepad gets {format_points(expected)} ({explanation}).",
        column,
    )


def validate_winner(row: Row, sides: Sides, game: Game, sheet: Sheet) -> None:
    """Raise SheetError if a side that `row` calls the winner does not have the highest score.

    That side is named in the `winner` column, or its owner is "Winner".
    """
    winner_text = row.get_general_cell("winner")
    for side_index, side in enumerate(sides):
        if side_index == sheet.winner:
            continue
        name = game.get_side_name(side_index)
        message = f"{quote_text(name)} won without the highest score. Correct the row, or "
        if winner_text and Owner(name).members == Owner(winner_text).members:
            message += "leave the column out to go by the scores."
            raise row.build_error("winner-mismatch", message, row.layout.general_columns["winner"])
        for owner in side.teams:
            if owner.label.lower() == "winner" and (columns := owner.get_columns("final")):
                message += "say whose column each is, such as “Team 1”, to go by the scores."
                raise row.build_error("winner-mismatch", message, *columns)


def _find_mismatch(
    texts: Sequence[str], lines: Sequence[SheetLine], side: int
) -> tuple[int, int] | None:
    """Return the index and expected value of the first mismatch in a column, or None.

    Headings such as "Score" do not tell running totals from hand points or from the final score,
    so the column is read in the way that matches for longest.
    """
    if not any(texts) or not lines:
        return None

    totals = [line.standings[side].score for line in lines]
    if texts == list(map(str, totals)):
        return None

    def iter_readings() -> Iterator[list[int]]:
        yield totals
        yield [line.scores[side].points if line.scores else 0 for line in lines]
        yield totals[-1:] * len(lines)

    mismatches = []
    for reading in iter_readings():
        for index, (text, expected) in enumerate(zip(texts, reading, strict=False)):
            if match_points(text) != expected and text not in BLANK_VALUES:
                mismatches.append((index, expected))
                break
        else:
            return None
    return max(mismatches, key=lambda mismatch: mismatch[0])
