"""Sheets with a row per hand: headings, other rows, seating, totals and errors."""

import csv
import io
import random
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.serialization.codec import FormatError
from scorepad.spades.rules import Rules
from scorepad.spades.validation import validate_game
from scorepad.storage import games
from tests.helpers.assertions import raises_error
from tests.helpers.game_strategies import generate_game, open_memory_database
from tests.transfer.helpers import export_text, read_games
from tests.transfer.sheet_writers import LAYOUTS, build_rows, make_random_games

HEADER = "Ana bid,Ana tricks,Søren bid,Søren tricks,Cy bid,Cy tricks,Zoë bid,Zoë tricks"
HAND = "3,5,4,5,nil,0,2,3"
CLEAN = f"""Game,Date,Hand,{HEADER}
1,2027-01-14,1,{HAND}
1,2027-01-14,2,5,5,2,1,4,4,3,3
2,2027-02-03,1,{HAND}
"""


def test_four_column_pairs_are_partners_facing():
    first, second = read_games(CLEAN)
    assert [side.players for side in first.sides] == [("Ana", "Cy"), ("Søren", "Zoë")]
    assert (first.hands[0].bids, first.hands[0].tricks) == (((3, "nil"), (4, 2)), ((5, 0), (5, 3)))
    assert (len(first.hands), second.started.date()) == (2, date(2027, 2, 3))


EQUIVALENT_SHEETS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "Excel's own separator line": "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "capitals": CLEAN.upper(),
    "small letters": CLEAN.lower(),
    "books": CLEAN.replace("tricks", "books"),
    "won": CLEAN.replace(" tricks", "_Won"),
    "possessives": CLEAN.replace(" bid", "’s bid"),
    "no spaces": CLEAN.replace(" bid", "Bid").replace(" tricks", "Tricks"),
    "N for nil": CLEAN.replace("nil", "N"),
    "0 for nil": CLEAN.replace("nil", "0"),
    "titles": "Friday spades, bids and calls\n\n,,,\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "a row of sums": CLEAN + "Total,,,11,15,10,11,4,4,7,9\nKept by Ana\n",
    "the header again": CLEAN.replace("1,2027-01-14,2", f"Game,Date,Hand,{HEADER}\n1,2027-01-14,2"),
    "merged cells": CLEAN.replace("1,2027-01-14,2", ",,2"),
    "a dash for no tricks": CLEAN.replace("nil,0", "nil,-"),
    "a blank for no tricks": CLEAN.replace("nil,0", "nil,"),
    "a form's timestamps": CLEAN.replace("Date", "Timestamp"),
    "titles for games and dates": f"Game 1 - 14/01/2027\n{HEADER}\n{HAND}\n5,5,2,1,4,4,3,3\n"
    f"Winners: Ana and Cy\n\n03/02/2027\nGame 2\n{HAND}\n",
    "unknown columns": CLEAN.replace("\n", ",Who won,Total bid,Total tricks,Notes\n"),
    "names above": CLEAN.replace(
        f"Game,Date,Hand,{HEADER}", "Game,Date,Hand,Ana,,Søren,,Cy,,Zoë,\n,," + ",Bid,Won" * 4
    ),
    "no Game": "\n".join(line.partition(",")[2] for line in CLEAN.splitlines()),
    "day first": CLEAN.replace("2027-01-14", "14/01/2027").replace("2027-02-03", "03/02/2027"),
    "month first": CLEAN.replace("2027-01-14", "1/14/27").replace("2027-02-03", "2/3/27"),
    "months by name": CLEAN.replace("2027-01-14", "14 Jan 2027").replace("2027-02-03", "3-Feb-27"),
    "Excel's day numbers": CLEAN.replace("2027-01-14", "46401").replace("2027-02-03", "46421"),
}


@pytest.mark.parametrize("variant", EQUIVALENT_SHEETS)
def test_a_sheet_kept_another_way_gives_the_same_games(variant):
    assert read_games(EQUIVALENT_SHEETS[variant]) == read_games(CLEAN)


def test_a_restarted_hand_begins_a_game():
    text = f"Hand,{HEADER}\n1,{HAND}\n2,{HAND}\n1,{HAND}\n"
    assert [len(game.hands) for game in read_games(text)] == [2, 1]


def test_a_header_with_other_names_begins_a_game():
    text = f"{HEADER}\n{HAND}\n{HEADER.replace('Ana', 'Eli')}\n{HAND}\n"
    assert [game.players[0] for game in read_games(text)] == ["Ana", "Eli"]


def test_two_column_pairs_are_teams_and_invent_no_players():
    (game,) = read_games("Aces bid,Aces won,Ana & Cy bid,Ana & Cy won\n6,7,5,6\nnil+4,0+5,7,8\n")
    assert [(side.name, side.players) for side in game.sides] == [
        ("Aces", (None, None)),
        (None, ("Ana", "Cy")),
    ]
    assert [hand.bids for hand in game.hands] == [(6, 5), (("nil", 4), 7)]


def test_three_column_pairs_are_cutthroat():
    (game,) = read_games("A bid,A tricks,B bid,B tricks,C bid,C tricks\n5,6,5,5,5,6\n")
    assert [side.players for side in game.sides] == [("A",), ("B",), ("C",)]


def test_those_who_sat_out_are_left_out():
    (game,) = read_games(f"Eli bid,Eli tricks,{HEADER}\n,,{HAND}\n")
    assert game.players == ("Ana", "Søren", "Cy", "Zoë")


def test_the_user_or_the_sheet_may_say_who_the_partners_are():
    assert len(read_games(CLEAN, seating="cutthroat")[0].sides) == 4
    assert read_games(CLEAN, seating="side-by-side")[0].sides[0].players == ("Ana", "Søren")
    assert read_games(f"{HEADER},Zoë & Ana total\n{HAND},53\n")[0].sides[0].players == (
        "Ana",
        "Zoë",
    )


def test_a_title_begins_a_game_unless_the_hands_count_on():
    assert len(read_games(f"Notes,{HEADER}\n,{HAND}\nGame 2\n,{HAND}\n")) == 2
    assert len(read_games(f"Date,{HEADER}\n2027-01-14,{HAND}\nGame 2\n,{HAND}\n")) == 2
    assert len(read_games(f"Hand,{HEADER}\n1,{HAND}\nGame 1 after supper\n2,{HAND}\n")) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"Aces,,,,Kings\n{HEADER}\n{HAND}\n",
        f"Us,,,,Them\nAna,,Søren,,Cy,,Zoë\n{'Bid,Won,' * 4}\n{HAND}\n",
        f"{HEADER.replace('Cy bid', 'Team bid,Cy bid')},Team bid\n3,5,4,5,7,nil,0,2,3,2\n",
        "Ana bid,Søren bid,Us books,Cy bid,Zoë bid,Them books\n3,4,10,nil,2,0+3\n",
    ],
)
def test_players_laid_out_team_by_team_are_partners(text):
    (game,) = read_games(text)
    assert [side.players for side in game.sides] == [("Ana", "Søren"), ("Cy", "Zoë")]
    assert game.hands[0].bids == ((3, 4), ("nil", 2))


def test_tricks_kept_by_team_stay_the_teams():
    text = "Ana bid,Ben bid,Cy bid,Dee bid,Us won,Them won\n3,4,3,2,7,{}\n3,4,3,2,7,6\n"
    assert read_games(text.format(6))[0].hands[0].tricks == (7, 6)
    with raises_error("empty-cell", "Them won"):
        read_games(text.format(""))


def test_bids_and_tricks_that_were_valid_apart_are_validated_together():
    text = "Us bid,Us won,Them bid,Them won\nnil+4,0+5,7,8\n4,5,7,8\nnil+4,5,7,8\n"
    with raises_error("nil-needs-player-tricks"):
        read_games(text)


def test_four_who_each_have_a_score_of_their_own_play_cutthroat():
    header = f"{HEADER},Ana score,Søren score,Cy score,Zoë score"
    assert len(read_games(f"{header}\n{HAND},32,41,100,21\n")[0].sides) == 4
    assert len(read_games(f"{header}\n{HAND},132,62,132,62\n")[0].sides) == 2


def test_numbered_seats_are_nobody_until_a_column_names_them():
    seats = ",".join(f"Player {seat} bid,Player {seat} tricks" for seat in "2134")
    (game,) = read_games(f"Player 1,{seats}\nAna,{HAND}\nEli,{HAND}\n")
    assert (game.players, game.hands[0].bids[0]) == (("Ana", None, None, None), (4, "nil"))
    assert game.hands[1].takeovers[0].player == "Eli"


def test_the_sheets_own_rules_come_before_the_users():
    text = f"Rules,{HEADER}\nshort game,{HAND}\n"
    assert read_games(text, rules=Rules(target=300))[0].rules.target == 250


FAILED_NIL = f"{HEADER},Us score,Them score\n{HAND},132,62\n4,3,3,4,nil,1,4,5,{{}},134\n"


def test_totals_that_disagree_stop_the_import_until_other_rules_or_acceptance():
    text = FAILED_NIL.format(72)
    with raises_error("totals-mismatch", "Us score"):
        read_games(text)
    assert read_games(text, rules=Rules(nil_tricks="help"))
    assert read_games(text, accept_totals=True)


@pytest.mark.parametrize("total", ["-7", "−7", "-7.00", "(139)", ""])
def test_totals_may_be_running_or_for_each_hand_or_left_out(total):
    assert len(read_games(FAILED_NIL.format(total))[0].hands) == 2


@pytest.mark.parametrize(
    ("old", "new", "code", "row_number", "heading"),
    [
        ("5,5,2,1", "5,5,x,1", "invalid-cell", 3, "Søren bid"),
        ("5,5,2,1", "5,5,2,1.5", "invalid-cell", 3, "Søren tricks"),
        ("5,5,2,1", "5,5,2,0", "wrong-trick-total", 3, "Ana tricks"),
        ("5,5,2,1", "13,5,2,1", "contract-too-high", 3, "Ana bid"),
        ("14,1,3,5", "14,1,3,", "empty-cell", 2, "Ana tricks"),
        ("2027-02-03", "2027-02-30", "invalid-date", 4, "Date"),
        ("14,1,", "14,3,", "inconsistent-numbering", 3, "Hand"),
        ("1,2027-01-14,2", "7,2027-01-14,2", "inconsistent-numbering", 3, "Game"),
        ("4,4,3,3", '4,4,3,3,"oops', "invalid-csv", 3, ""),
        ("Zoë tricks", "Zoë trcks", "unknown-column", 1, "Zoë trcks"),
        ("Zoë tricks", "Notes", "incomplete-mapping", 1, "Zoë bid"),
        ("Zoë", "ana", "duplicate-column", 1, "ana bid"),
    ],
)
def test_error_names_the_row_and_the_column(old, new, code, row_number, heading):
    with raises_error(code, heading) as caught:
        read_games(CLEAN.replace(old, new))
    assert caught.value.row_number == row_number


def assert_parsed_or_rejected(text):
    with suppress(FormatError):
        parsed = read_games(text)
        assert [validate_game(game) for game in parsed] == parsed


def build_export():
    rng = random.Random(5)
    with open_memory_database() as db:
        for _ in range(3):
            games.add_game(db, generate_game(rng))
        return export_text(db, "csv")[1:]


SHEETS = [
    list(csv.reader(io.StringIO(text))) for text in (CLEAN, FAILED_NIL.format(-7), build_export())
] + [
    [list(map(str, row)) for row in build_rows(layout, make_random_games(random.Random(2)))[:9]]
    for layout in LAYOUTS
]
EDGE_CASE_CELLS = [
    *("", "0", "1", "99", "nil", "nil+4", "1+", "b6", "6/7", "yes", "{}", "[]", "Ana", "Us bid"),
    *("Player", "Team", "Score", "Nil", "Total", "cutthroat", "partners for 3", "cutthroat for 6"),
    *("9999-12-31", "1/1/1 1:1+99", "UTC+9900", "1e999"),
]


@given(st.text() | st.text(',;\t\n\r"0123 bid').map(lambda rows: f"{HEADER}\n{rows}"))
def test_any_text_is_parsed_or_rejected(text):
    assert_parsed_or_rejected(text)


@given(
    st.sampled_from(SHEETS),
    st.lists(st.text(max_size=12), max_size=3),
    st.randoms(use_true_random=True),
)
def test_a_sheet_with_any_text_in_any_cell_is_parsed_or_rejected(sheet, texts, rng):
    rows = [list(row) for row in sheet]
    for text in [*texts, *rng.sample(EDGE_CASE_CELLS, rng.randint(0, 2))]:
        row = rng.choice(rows)
        row[rng.randrange(len(row))] = text
    csv.writer(buffer := io.StringIO()).writerows(rows)
    assert_parsed_or_rejected(buffer.getvalue())
