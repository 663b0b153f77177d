"""What each export holds."""

import csv
import io
import json

from scorepad.spades.rules import Rules
from scorepad.storage import games, imports, nights, presets
from scorepad.transfer import importer
from tests.helpers.factories import make_game
from tests.helpers.game_strategies import open_memory_database
from tests.transfer.helpers import export_text, import_content


def test_csv_opens_in_excel_with_its_accents_and_no_formula(db):
    names = [{"players": ["=1+1", "Søren"], "name": "@home"}, {"players": ["+x", "-y"]}]
    games.add_game(db, make_game(([[3, "blind-nil"], [4, 4]], [[3, 0], 10]), sides=names))
    text = export_text(db, "csv")
    assert text.encode().startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(text))
    assert [row[f"Player {seat}"] for seat in "1234"] == ["'=1+1", "'+x", "Søren", "'-y"]
    assert (row["Team A"], row["Player 3 bid"]) == ("'@home", "blind nil")
    assert (row["Player 2 tricks"], row["Team B tricks"]) == ("", "10")


def test_archive_carries_presets_and_rematches_and_json_stays_a_list_of_games(db):
    first_id = games.add_game(db, make_game(stopped="leader")).id
    second_id = nights.start_next_game(db, first_id)
    presets.save_preset(db, "Ours", Rules(target=300))
    assert [game["id"] for game in json.loads(export_text(db))] == [first_id, second_id]
    with open_memory_database() as other:
        for _ in range(2):
            import_content(other, export_text(db, "archive"))
        assert export_text(other, "archive") == export_text(db, "archive")
        assert nights.find_current_game(other, first_id) == second_id
        importer.undo_import(other, imports.list_imports(other, 1)[0].id)
        assert (presets.load_presets(other), json.loads(export_text(other))) == ({}, [])


def test_imported_preset_does_not_replace_one_of_the_same_name(db):
    presets.save_preset(db, "Ours", Rules(target=300))
    archive = export_text(db, "archive")
    presets.save_preset(db, "Ours", Rules(target=200))
    import_content(db, archive)
    targets = {name: rules.target for name, rules in presets.load_presets(db).items()}
    assert targets == {"Ours": 200, "Ours (imported)": 300}
