"""Workbooks, encodings and files that are not what they should be."""

import io
import json
import tracemalloc
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.serialization.codec import FormatError
from scorepad.serialization.game_file import serialize_game
from scorepad.spades.sheet import compute_sheet
from scorepad.transfer import files
from tests.helpers.assertions import raises_error
from tests.helpers.factories import make_game
from tests.transfer.helpers import get_scores, import_content, parse, read_games
from tests.transfer.sheet_writers import write_ods, write_xlsx

HEADER = ["Date", "Us bid", "Us tricks", "Us nil", "Us nil got", "Them bid", "Them tricks"]
DAY = datetime(2027, 1, 4)  # noqa: DTZ001
ROWS = [HEADER, [DAY, 6, 7.0, False, None, 6, 6], [DAY, 4, 5, True, 0, 9, 8]]
SHEETS = {
    "Read me": [["Our scores", "kept by Ana"]],
    "Standings": [["Date", "Us", "Them"], [DAY, 512, 388]],
    "Hands": ROWS,
}
ACCENTED_NAMES = "José Zoë Søren Björn Müller François Iñigo Seán Åsa Émile María D’Andre"
GAME_JSON = json.dumps(serialize_game(make_game()), indent=2)


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_ods])
def test_workbook_opens_at_its_hands_unless_a_sheet_is_named(db, write_workbook):
    content = write_workbook(SHEETS)
    (game,) = read_games(content)
    assert (get_scores(compute_sheet(game)), game.started.date()) == ([202, -30], DAY.date())
    assert parse(db, content).file.sheet_names == list(SHEETS)
    assert read_games(content, sheet="standings")[0].final_scores == (512, 388)
    with raises_error("unknown-sheet"):
        read_games(content, sheet="Other")


def test_chosen_sheet_is_remembered(db):
    import_content(db, write_xlsx(SHEETS), sheet="Standings")
    assert parse(db, write_xlsx(SHEETS)).options.sheet == "Standings"


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_ods])
def test_rows_and_columns_are_numbered_as_in_the_workbook(write_workbook):
    rows = [[], [], *([None, None, *row] for row in ROWS)]
    assert read_games(write_workbook({"S": rows}), columns={"C": "ignore"})[0].started.year >= 2026
    rows[4][3] = "x"
    with raises_error("invalid-cell", "Us bid") as caught:
        read_games(write_workbook({"S": rows}))
    assert caught.value.row_number == 5


def test_formula_error_is_not_a_blank():
    with raises_error("invalid-cell", "Them tricks"):
        read_games(write_xlsx({"S": [HEADER, [DAY, 6, 13, None, None, 6, "#REF!"]]}))


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_ods])
def test_stray_cell_far_from_the_data_is_rejected_before_it_exhausts_memory(write_workbook):
    with raises_error("too-large"):
        read_games(write_workbook({"S": ROWS}, stray_cell="XFD1048576"))


def test_numbers_file_and_damaged_workbook_are_rejected():
    with zipfile.ZipFile(numbers := io.BytesIO(), "w") as archive:
        archive.writestr("Index/Document.iwa", "")
    for content in (numbers.getvalue(), write_xlsx(SHEETS)[:900], b"\xd0\xcf\x11\xe0" + bytes(600)):
        with raises_error("invalid-workbook"):
            read_games(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
@pytest.mark.parametrize("name", ACCENTED_NAMES.split())
def test_encoding_keeps_the_accents(encoding, name):
    text = f"{name} bid,{name} won,Ben bid,Ben won\n6,7,6,6\n"
    assert files.decode_text(text.encode(encoding))[0] == text


def test_requested_encoding_applies_only_to_text_that_is_not_unicode():
    assert files.decode_text("Žofia".encode("cp1252"), "cp1252") == ("Žofia", "cp1252")
    assert files.decode_text("Žofia".encode(), "mac_roman") == ("Žofia", None)


@given(st.text(st.characters(categories=["L", "So"]), min_size=1, max_size=12))
def test_utf_8_is_never_taken_for_another_encoding(name):
    text = f"{name} bid,{name} won,Ben bid,Ben won\n6,7,6,6\n"
    assert files.decode_text(text.encode())[0] == text


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty-file"),
        (b"[1]", "wrong-type"),
        (b"[" * 5000, "invalid-json"),
        (b'{"id": "../x", "sides": [{"players": ["A"]}, {"players": ["B"]}]}', "invalid-id"),
        (b'{"games": [], "trophies": []}', "unknown-key"),
        (b"Dear diary", "no-header"),
        (f"```json\n{GAME_JSON}\n```", "text-before-json"),
        (f"// from Ana's phone\n[{GAME_JSON}]", "text-before-json"),
        (f"/* from Ana's phone */ {GAME_JSON}", "text-before-json"),
        (GAME_JSON.replace('"format": 1', '"format": "1"'), "quoted-number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_invalid_file_is_rejected(content, code):
    with raises_error(code):
        read_games(content)


@pytest.mark.parametrize(
    ("template", "part", "count", "code"),
    [
        ("*", "x", files.MAX_FILE_BYTES + 1, "too-large"),
        ("*", "x,", 50_001, "too-large"),
        ("*", ",\n", 2**20 + 1, "too-large"),
        ("[*0]", "{},", 20_001, "too-many"),
        ("[*0]", "[],", 3_000_001, "too-large"),
        ('{"sides": "*"}', "x", 3_000_000, "too-large"),
    ],
)
def test_file_past_a_limit_is_rejected(template, part, count, code):
    with raises_error(code):
        read_games(template.replace("*", part * count))


def test_long_list_of_errors_takes_little_memory(db):
    text = json.dumps({"sides": [], "hands": [{"bids": [[{}] * 5000]}]})
    with raises_error("wrong-type"):
        parse(db, text)
    tracemalloc.start()
    with suppress(FormatError):
        parse(db, text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 * len(text)


@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_rejected(content):
    with suppress(FormatError):
        assert isinstance(read_games(content), list)
