import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from scorepad import paths
from scorepad.cli import main
from scorepad.storage import players, renaming

SHEET = str(paths.SEEDS_DIRECTORY / "sheet.csv")
TEAMS = "Date,Us bid,Us won,Them bid,Them won,Us total\n04/01/2027,6,7,5,6,60\n"


def run_cli(*arguments, stdin=None):
    return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def get_stored_games():
    return json.loads(run_cli("export").stdout)


def test_import_prints_a_line_a_game_and_twice_adds_nothing():
    assert run_cli("import", SHEET).stdout.splitlines() == [
        "2026-09-04  Sample Ana & Sample Cy 504 (4 bags), Sample Søren & Sample Zoë 84 (4 bags)",
        "2026-09-25  Sample Ana & Sample Cy 190 (0 bags), Sample Søren & Sample Zoë 162 (2 bags)"
        "  unfinished",
    ]
    assert "0 added, 2 already there" in run_cli("import", SHEET).stderr
    assert len(get_stored_games()) == 2


def test_a_dry_run_stores_nothing():
    assert "2 to add" in run_cli("import", "--dry-run", SHEET).stderr
    assert get_stored_games() == []


def test_an_export_round_trips_into_another_database(monkeypatch, tmp_path):
    run_cli("import", SHEET)
    games, sheet = get_stored_games(), run_cli("export", "--format", "csv").stdout_bytes
    monkeypatch.setenv("SCOREPAD_DATA", str(tmp_path / "other"))
    run_cli("import", "-", stdin=sheet)
    assert get_stored_games() == games


def test_each_question_names_the_flag_that_answers_it():
    assert "--day-first or --month-first" in run_cli("import", "-", stdin=TEAMS).stderr
    assert "--accept-totals" in run_cli("import", "-", "--day-first", stdin=TEAMS).stderr
    rules = ("--rules", "short game", "--rule", "overtrick_points=0", "--rule", "nil_tricks=help")
    assert run_cli("import", "-", "--day-first", *rules, stdin=TEAMS).stdout.startswith(
        "2027-01-04"
    )
    assert {"target": 250, "nil_tricks": "help"}.items() <= get_stored_games()[0]["rules"].items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rule", "targt=300"], "Did you mean “target”?"),
        (["--rule", "target=3"], "must be from 50"),
        (["--rules", "ours"], "No rules are named “ours”"),
        (["--map", "Z=bid"], "--map"),
        (["--map", "A=wager"], "is not a role"),
        (["missing.csv"], "No such file"),
    ],
)
def test_invalid_arguments_print_an_error(arguments, message):
    result = run_cli("import", *arguments, SHEET)
    assert (result.exit_code > 0, message in result.stderr, get_stored_games()) == (True, True, [])


def test_printed_mapping_is_accepted_as_flags():
    printed = run_cli("import", "--dry-run", SHEET)
    assignments = re.findall(r"^  ([A-Z]=.*?) +“", printed.stderr, re.MULTILINE)
    assert assignments[2:4] == ["C=hand", "D=bid:Sample Ana"]
    header, _, rows = Path(SHEET).read_text(encoding="utf-8").partition("\n")
    flags = [f"--map={assignment}" for assignment in assignments]
    unnamed = re.sub("[^,]+", "Spalte", header) + "\n" + rows
    assert run_cli("import", "-", *flags, stdin=unnamed).stdout == printed.stdout


def test_options_are_remembered_unless_fresh():
    run_cli("import", SHEET, "--rule", "target=1000")
    assert "2 already there" in run_cli("import", SHEET).stderr
    assert "2 updated" in run_cli("import", SHEET, "--fresh").stderr


def test_skip_and_undo():
    assert "1 added" in run_cli("import", SHEET, "--skip", "1").stderr
    assert len(get_stored_games()) == 1
    assert (run_cli("undo-import").exit_code, get_stored_games()) == (0, [])
    assert run_cli("undo-import").exit_code == 1


def test_conflict_prints_both_copies_and_waits_for_a_flag(db):
    run_cli("import", SHEET)
    renaming.rename_player(db, players.find_player(db, "Sample Ana").id, "Anna")
    report = run_cli("import", SHEET, "--rule", "target=1000").stderr
    assert all(text in report for text in ("2 changed in both", "Anna &", "Sample Ana &"))
    assert "2 updated" in run_cli("import", SHEET, "--on-conflict", "overwrite").stderr
