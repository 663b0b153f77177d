"""Streaming export of all games, oldest first."""

from collections.abc import Callable, Iterator

from pydantic_core import to_json
from sqlite_utils import Database

from scorepad.serialization.codec import encode_value
from scorepad.serialization.game_file import FORMAT_VERSION, serialize_game
from scorepad.spades.game import Game
from scorepad.storage import games
from scorepad.transfer import archive
from scorepad.transfer.spreadsheet.writer import write_csv


def export_json(db: Database) -> Iterator[str]:
    """Yield a JSON array of game files with their ids, one per line."""
    yield "["
    for index, (game_id, game) in enumerate(games.iter_games(db)):
        yield f"{',' if index else ''}\n{format_game_file(game_id, game)}"
    yield "\n]\n"


def export_archive(db: Database) -> Iterator[str]:
    """Yield a JSON object with the games and each section of the archive."""
    yield f'{{"format": {FORMAT_VERSION},\n'
    for name, section in archive.SECTIONS.items():
        items = [encode_value(item, include_defaults=True) for item in section.export(db)]
        yield f'"{name}": {to_json(items).decode()},\n'
    yield '"games": '
    yield from export_json(db)
    yield "}\n"


def format_game_file(game_id: str, game: Game) -> str:
    """Return the game file with its id, by which another Scorepad knows the game again."""
    return to_json({"id": game_id, **serialize_game(game)}).decode()


def export_csv(db: Database) -> Iterator[str]:
    return write_csv(games.iter_games(db))


EXPORTERS: dict[str, Callable[[Database], Iterator[str]]] = {
    "json": export_json,
    "csv": export_csv,
    "archive": export_archive,
}
