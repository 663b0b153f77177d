"""Shortcuts through the import pipeline."""

from dataclasses import replace

from scorepad.storage import games
from scorepad.transfer import exporter, files, importer, parsing
from tests.helpers.game_strategies import open_memory_database


def parse(db, content, name="scores.csv", sheet=None, **options):
    content = content.encode() if isinstance(content, str) else content
    file = files.open_file(db, name, content, sheet)
    return parsing.parse_file(file, replace(file.options, **options))


def read_games(content, **options):
    """Return the games in `content`, as an empty database would import them."""
    with open_memory_database() as db:
        return [game.decode_game() for game in parse(db, content, **options).games]


def import_content(db, content, decision=None, **options):
    """Import `content` and return each game's status. `decision` replaces every default."""
    decide = (lambda _: decision) if decision else importer.get_default_decision
    result = importer.import_file(db, parse(db, content, **options), decide)
    return [game.status for game in result.planned_games]


def export_text(db, file_format="json"):
    return "".join(exporter.EXPORTERS[file_format](db))


def load_records(db):
    """Return the games that are not deleted, oldest first."""
    return [games.load_game(db, game.id) for game in reversed(games.list_newest_games(db, 999))]


def get_scores(sheet):
    return [standing.score for standing in sheet.standings]
