"""Parsing and scoring of a whole file, which needs no database lock."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from scorepad.serialization.codec import FormatError, get_adapter, parse_json
from scorepad.serialization.game_file import parse_game
from scorepad.spades.errors import InputError
from scorepad.spades.game import Game, Standing
from scorepad.storage import games
from scorepad.storage.summary import GameSummary
from scorepad.transfer import archive
from scorepad.transfer.files import ImportFile
from scorepad.transfer.options import ImportOptions
from scorepad.transfer.spreadsheet.reader import SourceGame, build_source_game, read_games

MAX_GAMES = 20_000
MAX_JSON_CONTAINERS = 3_000_000  # each list or object takes about 80 bytes once it is parsed

type ProgressCallback = Callable[[float], None]


class ParsedGame(NamedTuple):
    """A validated and scored game, held as its stored JSON to save memory."""

    prepared: games.PreparedGame
    has_id: bool
    local_start: str | None  # the ISO date and time without a zone, if the file gave a date
    hand_count: int
    standings: tuple[Standing, ...]
    uncounted_hand_count: int  # hands that follow the game's end

    @property
    def id(self) -> str:
        return str(self.prepared.columns["id"])

    @property
    def fingerprint(self) -> bytes:
        return bytes(self.prepared.columns["fingerprint"])

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.prepared.contribution.started, UTC)

    @property
    def finished(self) -> bool:
        return self.prepared.contribution.finished

    @property
    def summary(self) -> GameSummary:
        return get_adapter(GameSummary).validate_json(self.prepared.columns["summary"])

    def decode_game(self) -> Game:
        return get_adapter(Game).validate_json(self.prepared.columns["document"])


class ParsedFile(NamedTuple):
    file: ImportFile
    options: ImportOptions
    games: list[ParsedGame]
    skipped_rows: list[int]  # of a sheet: sums, winners and filled-down formulas
    sections: dict[str, Any]  # of an archive: everything but its games


def parse_file(
    file: ImportFile, options: ImportOptions, on_progress: ProgressCallback = lambda _: None
) -> ParsedFile:
    """Return every game in `file`. Raises FormatError with the location of the error."""
    parsed = ParsedFile(file, options, [], [], {})
    if isinstance(file.content, str):
        source_games = _read_json(file.content, parsed.sections)
    else:
        source_games = read_games(*file.content, options, parsed.skipped_rows)
    for record, has_id, has_date, progress_fraction in source_games:
        _validate_game_count(len(parsed.games) + 1)
        sheet = record.sheet
        parsed.games.append(
            ParsedGame(
                games.prepare_insert(record),
                has_id,
                format_local_start(record.game) if has_date else None,
                len(sheet.lines),
                sheet.standings,
                sum(not line.scores and line.hand.finished for line in sheet.lines),
            )
        )
        on_progress(progress_fraction)
    parsed.skipped_rows.sort()
    return parsed


def format_local_start(game: Game) -> str | None:
    """Return the start as the players' clock showed it, which no change of time zone alters."""
    return game.started.replace(tzinfo=None).isoformat() if game.started else None


def _validate_game_count(count: int) -> None:
    if count > MAX_GAMES:
        message = f"A file holds at most {MAX_GAMES:,} games. Split it in two."
        raise FormatError(message, code="too-many")


def _read_json(text: str, sections: dict[str, Any]) -> Iterator[SourceGame]:
    """Yield the games of a game file, a list of them or an archive, whose rest fills `sections`."""
    if text.count("[") + text.count("{") > MAX_JSON_CONTAINERS:
        message = f"A file holds at most {MAX_JSON_CONTAINERS:,} lists and objects. Split it."
        raise FormatError(message, code="too-large")
    data = parse_json(text)
    if isinstance(data, dict) and "games" in data:
        sections |= archive.parse_sections(data)
        data = data["games"]
    game_files = data if isinstance(data, list) else [data]
    _validate_game_count(len(game_files))
    for index, game_file in enumerate(game_files):
        game_files[index] = None  # release the parsed JSON early
        try:
            game = parse_game(game_file)
            yield build_source_game(game, game_file.get("id"), (index + 1) / len(game_files))
        except InputError as error:
            message = f"Game {index + 1}: {error}"
            raise FormatError(message, code=error.code, field=error.field) from None
