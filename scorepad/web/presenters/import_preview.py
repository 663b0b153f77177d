"""What an import's preview shows of the mapping and the games."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from scorepad.spades.sheet import compute_sheet
from scorepad.storage import games
from scorepad.storage.summary import GameSummary, summarize_game
from scorepad.transfer import descriptions
from scorepad.transfer.files import ImportFile
from scorepad.transfer.options import ImportOptions
from scorepad.transfer.parsing import ParsedGame
from scorepad.transfer.planning import ImportStatus, PlannedGame, build_replacement
from scorepad.transfer.spreadsheet.mapping import Column
from scorepad.transfer.spreadsheet.tables import get_column_letter

GAMES_PER_PAGE = 20
SAMPLE_HAND_COUNT = 3
SAMPLE_VALUE_COUNT = 3
MAX_SAMPLE_VALUE_LENGTH = 20
LISTED_STATUSES: tuple[ImportStatus, ...] = ("conflict", "updated", "deleted", "new")


class ColumnView(NamedTuple):
    letter: str
    column: Column
    sample_values: list[str]


class SampleCell(NamedTuple):
    entry: str
    total: int


class GameView(NamedTuple):
    """`stored_summary` and `differences` are set for a game that would replace another copy."""

    planned: PlannedGame
    stored_summary: GameSummary | None = None
    differences: Sequence[tuple[str, str, str]] = ()


class GamePage(NamedTuple):
    games: list[GameView]
    number: int
    has_next: bool
    counts: Counter[ImportStatus]


def list_columns(file: ImportFile, options: ImportOptions) -> list[ColumnView]:
    rows = [] if isinstance(file.content, str) else file.content.header.sample_rows
    views = []
    for index, column in enumerate(file.get_columns(options)):
        values = [row[index] for row in rows if index < len(row) and row[index]]
        samples = [value[:MAX_SAMPLE_VALUE_LENGTH] for value in values[:SAMPLE_VALUE_COUNT]]
        views.append(ColumnView(get_column_letter(index), column, samples))
    return views


def list_sample_hands(parsed: ParsedGame) -> list[list[SampleCell]]:
    """Return each side's entry and running total for the first scored hands of `parsed`."""
    return [
        [
            SampleCell(descriptions.format_side_entry(line.hand, side), standing.score)
            for side, standing in enumerate(line.standings)
        ]
        for line in compute_sheet(parsed.decode_game()).scored_lines[:SAMPLE_HAND_COUNT]
    ]


def build_game_page(db: Database, planned_games: Sequence[PlannedGame], number: int) -> GamePage:
    """Return page `number` of the games that need a decision, those at most risk first."""
    listed = [game for status in LISTED_STATUSES for game in planned_games if game.status == status]
    number = max(1, min(number, -(-len(listed) // GAMES_PER_PAGE)))
    views = []
    for game in listed[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE]:
        if not game.stored or game.stored.deleted:
            views.append(GameView(game))
            continue
        record = games.load_game(db, game.stored.id, include_deleted=True)
        theirs = build_replacement(game.parsed, record.game)
        differences = descriptions.list_differences(record.game, theirs)
        views.append(GameView(game, summarize_game(record), differences))
    counts = Counter(game.status for game in planned_games)
    return GamePage(views, number, len(listed) > number * GAMES_PER_PAGE, counts)
