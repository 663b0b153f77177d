"""The import command's output: a line per game on stdout, and the rest on stderr."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import click
from sqlite_utils import Database

from scorepad.spades.formatting import format_count
from scorepad.spades.rules import summarize_rules
from scorepad.storage.games import load_game
from scorepad.transfer import descriptions
from scorepad.transfer.files import ImportFile
from scorepad.transfer.importer import Decision
from scorepad.transfer.options import ImportOptions
from scorepad.transfer.parsing import ParsedFile
from scorepad.transfer.planning import ImportStatus, PlannedGame, build_replacement
from scorepad.transfer.spreadsheet.errors import quote_text
from scorepad.transfer.spreadsheet.tables import get_column_letter

OUTCOMES: dict[tuple[ImportStatus, Decision], str] = {
    ("new", "import"): "",
    ("deleted", "import"): "was deleted",
    ("deleted", "skip"): "stays deleted",
    ("updated", "import"): "updated",
    ("unchanged", "skip"): "already there",
    ("conflict", "import"): "updated",
    ("conflict", "keep"): "kept as in Scorepad",
    ("conflict", "skip"): "changed in both",
}
HINTS_BY_OUTCOME = {
    "stays deleted": "Add --restore-deleted to bring deleted games back.",
    "changed in both": "For games changed in both, add --on-conflict keep or overwrite.",
}

print_note = partial(click.echo, err=True)


def print_mapping(file: ImportFile, options: ImportOptions) -> None:
    """Print each column in the form that --map takes, and the other options in effect."""
    if not (columns := file.get_columns(options)):
        return
    print_note(f"{file.name} is read as:")
    assignments = [
        f"{get_column_letter(i)}={column.assignment}" for i, column in enumerate(columns)
    ]
    width = max(map(len, assignments))
    for assignment, column in zip(assignments, columns, strict=True):
        printable = "".join(filter(str.isprintable, assignment))
        print_note(f"  {printable:<{width}}  {quote_text(column.heading)}")
    other_sheets = [quote_text(name) for name in file.sheet_names if name != options.sheet]
    notes = {
        "Sheet": options.sheet and quote_text(options.sheet),
        "Other sheets": ", ".join(other_sheets),
        "Encoding": options.encoding,
        "Rules": summarize_rules(options.rules),
        "Seating": options.seating,
        "Dates": options.date_order and f"{options.date_order} first",
        "Year": options.year,
        "Totals": options.accept_totals and "Scorepad’s, where the sheet’s differ",
    }
    for label, value in notes.items():
        if value:
            print_note(f"  {label}: {value}")


def print_result(
    db: Database,
    parsed_file: ParsedFile,
    planned_games: Sequence[PlannedGame],
    decide: Callable[[PlannedGame], Decision],
    dry_run: bool,
) -> None:
    outcomes = [OUTCOMES.get((game.status, decide(game)), "skipped") for game in planned_games]
    if planned_games:
        click.echo("\n".join(map(_format_game_line, planned_games, outcomes, strict=True)))
    for game, outcome in zip(planned_games, outcomes, strict=True):
        if outcome == "changed in both" and game.stored:
            ours = load_game(db, game.stored.id, include_deleted=True).game
            theirs = build_replacement(game.parsed, ours)
            for part, our_text, their_text in descriptions.list_differences(ours, theirs):
                print_note(f"Game {game.number}, {part}. Scorepad: {our_text}. File: {their_text}.")
    if parsed_file.skipped_rows:
        print_note(
            f"Rows with no hand: {descriptions.format_row_ranges(parsed_file.skipped_rows)}."
        )
    if parsed_file.sections:
        print_note(f"It also has {descriptions.describe_sections(parsed_file)}.")
    counts = Counter(outcomes)
    added_count = counts.pop("", 0) + counts.pop("was deleted", 0)
    parts = [
        f"{added_count:,} {'to add' if dry_run else 'added'}",
        f"{counts.pop('already there', 0):,} already there",
        *(f"{count:,} {outcome}" for outcome, count in counts.items()),
    ]
    hints = (hint for outcome, hint in HINTS_BY_OUTCOME.items() if outcome in counts)
    print_note(" ".join([f"{parsed_file.file.name}: {', '.join(parts)}.", *hints]))


def _format_game_line(game: PlannedGame, outcome: str) -> str:
    parsed, summary = game.parsed, game.parsed.summary
    late_count = parsed.uncounted_hand_count
    sides = zip(summary.names, parsed.standings, strict=True)
    parts = [
        f"{parsed.started.astimezone():%Y-%m-%d}" if parsed.local_start else "no date",
        ", ".join(
            f"{name} {side.score} ({format_count(side.bags, 'bag')})" for name, side in sides
        ),
        "" if parsed.finished else "unfinished",
        f"{format_count(late_count, 'hand')} after the end" if late_count else "",
        outcome,
    ]
    return "  ".join(filter(None, parts))
