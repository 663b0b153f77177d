"""Text about an import that the command and the preview share."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from scorepad.spades.bids import format_bid
from scorepad.spades.formatting import format_count, format_signed
from scorepad.spades.game import Game, Hand, get_values
from scorepad.spades.rules import summarize_rules
from scorepad.transfer import archive
from scorepad.transfer.importer import UndoResult
from scorepad.transfer.parsing import ParsedFile

MAX_ROW_RANGES = 8
MAX_DIFFERENCES = 6


def describe_sections(parsed_file: ParsedFile) -> str:
    """Return what an archive holds besides games, such as "2 presets, 1 event"."""
    counts = ((len(items), archive.SECTIONS[name]) for name, items in parsed_file.sections.items())
    return ", ".join(format_count(count, section.noun) for count, section in counts)


def describe_undo(result: UndoResult) -> str:
    text = f"Undid the import of {format_count(result.undone_count, 'game')}."
    return f"{text} Kept {result.kept_count} that changed since." if result.kept_count else text


def format_row_ranges(numbers: Sequence[int]) -> str:
    """Return ascending row `numbers` as "4–6, 9", shortened after MAX_ROW_RANGES ranges."""
    groups = groupby(enumerate(numbers), key=lambda item: item[1] - item[0])
    runs = [[number for _, number in run] for _, run in islice(groups, MAX_ROW_RANGES)]
    text = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    remaining_count = len(numbers) - sum(map(len, runs))
    return f"{text} and {remaining_count:,} more" if remaining_count else text


def format_side_entry(hand: Hand, side: int) -> str:
    """Return a side's part of `hand`, such as "bid nil + 4, took 0 + 5"."""
    if hand.points:
        return format_signed(hand.points[side])
    return ", ".join(
        f"{verb} "
        + " + ".join("?" if n is None else format_bid(n) for n in get_values(entries[side]))
        for verb, entries in (("bid", hand.bids), ("took", hand.tricks))
        if entries
    )


def list_differences(ours: Game, theirs: Game) -> list[tuple[str, str, str]]:
    """Return the first parts in which two copies differ, as (part, our text, their text)."""
    our_parts, their_parts = dict(_iter_parts(ours)), dict(_iter_parts(theirs))
    differences = [
        (part, our_parts.get(part, "none"), their_parts.get(part, "none"))
        for part in our_parts | their_parts
        if our_parts.get(part) != their_parts.get(part)
    ]
    if any(part == "Teams" for part, _, _ in differences):
        differences = [difference for difference in differences if difference[0] != "Seats"]
    return differences[:MAX_DIFFERENCES]


def _iter_parts(game: Game) -> Iterator[tuple[str, str]]:
    sides = range(len(game.sides))
    yield "Date", f"{game.started:%Y-%m-%d %H:%M}"
    yield "Teams", " vs ".join(map(game.get_side_name, sides))
    yield "Seats", ", ".join(map(game.get_seat_name, game.seats))
    yield "Rules", summarize_rules(game.rules)
    yield "First dealer", f"Seat {game.opening_dealer + 1}"
    if starts := [f"{s.start.score} ({s.start.bags} bags)" for s in game.sides if s.start]:
        yield "Starting score", " vs ".join(starts)
    if game.stopped:
        yield "Ended early", "leader wins" if game.stopped == "leader" else "no winner"
    if game.final_scores:
        yield "Final score", " vs ".join(map(str, game.final_scores))
    for number, hand in enumerate(game.hands, start=1):
        notes = [
            *(
                f"penalty {a.note} {a.points or ''} {a.tricks or ''} {'set' * a.set}"
                for a in hand.adjustments
            ),
            *(f"{takeover.player or 'someone'} sits in" for takeover in hand.takeovers),
            *([] if hand.dealer is None else [f"seat {hand.dealer + 1} deals"]),
        ]
        entries = " vs ".join(format_side_entry(hand, side) for side in sides)
        yield f"Hand {number}", " ".join("; ".join([entries, *notes]).split())
