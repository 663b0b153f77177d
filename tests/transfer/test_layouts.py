"""Layouts that groups keep, each with the scores and partners that it must give."""

import pytest

from scorepad.spades.rules import Rules
from scorepad.spades.sheet import compute_sheet
from tests.helpers.assertions import raises_error
from tests.transfer.helpers import get_scores, parse, read_games

PAIRS = [("Ana", "Cy"), ("Ben", "Dee")]
TEAM_HANDS = "6,7,6,6\nnil+4,0+5,9,8\n"
PLAYER_HANDS = "4,5,3,3,2,2,3,3\nnil,0,5,4,4,5,4,4\n"
PAIRED_HANDS = "4,5,2,2,3,3,3,3\nnil,0,4,5,5,4,4,4\n"
PLAYERS = "Ana bid,Ana tricks,Ben bid,Ben tricks,Cy bid,Cy tricks,Dee bid,Dee tricks\n"
TEAMS = "Us bid,Us tricks,Them bid,Them tricks\n"


def read_scores(text, **options):
    return [get_scores(compute_sheet(game)) for game in read_games(text, **options)]


def repeat(template, *owners):
    return ",".join(template.replace("*", owner) for owner in owners) + "\n"


def nil_sheet(headings, us, them=None):
    """Return two hands by team, with `us` as the second hand's cells under `headings`."""
    blank = "," * headings.count(",")
    header = repeat(f"* bid,* got,{headings}", "Us", "Them")
    return f"{header}6,7,{blank},6,6,{blank}\n{us},{them or f'9,8,{blank}'}\n"


# The same game, 202 to −30, with Ana and Cy as partners.
NAMED_LAYOUTS = {
    "bids, then tricks": repeat("* bid", "Ana", "Ben", "Cy", "Dee")[:-1]
    + ",Ana won,Ben won,Cy won,Dee won\n4,3,2,3,5,3,2,3\n0,5,4,4,0,4,5,4\n",
    "roles above names": ",Bids,,,,Books,,,\nHand,Ana,Ben,Cy,Dee,Ana,Ben,Cy,Dee\n"
    "1,4,3,2,3,5,3,2,3\n2,0,5,4,4,0,4,5,4\n",
    "one cell under a name": "Ana,Ben,Cy,Dee\n4/5,3/3,2/2,3/3\nN/0,5/4,4/5,4/4\n",
    "one cell in brackets": "Ana bid,Ben bid,Cy bid,Dee bid\n"
    "4 (5),3 (3),2 (2),3 (3)\nnil (0),5 (4),4 (5),4 (4)\n",
    "tricks before the bid": repeat("* made/bid", "Ana", "Ben", "Cy", "Dee")
    + "5/4,3/3,2/2,3/3\n0/nil,4/5,5/4,4/4\n",
    "repeated headings": repeat("Player,Bid,Tricks", *"1234")
    + "Ana,4,5,Ben,3,3,Cy,2,2,Dee,3,3\nAna,0,0,Ben,5,4,Cy,4,5,Dee,4,4\n",
    "numbered headings": repeat("Player *,Bid *,Tricks *", *"1234")
    + "Ana,4,5,Ben,3,3,Cy,2,2,Dee,3,3\nAna,0,0,Ben,5,4,Cy,4,5,Dee,4,4\n",
    "team before the name": repeat("* bid,* won", "Us Ana", "Us Cy", "Them Ben", "Them Dee")
    + PAIRED_HANDS,
    "team after the name": repeat(
        "* bid,* won", "Ana (Owls)", "Cy (Owls)", "Ben (Foxes)", "Dee (Foxes)"
    )
    + PAIRED_HANDS,
    "a nil column each": repeat("* bid,* nil?,* won", "Ana", "Ben", "Cy", "Dee")
    + "4,N,5,3,N,3,2,N,2,3,N,3\n,Y,0,5,N,4,4,N,5,4,N,4\n",
    "names beside team bids": repeat("* Player 1,* Player 2,* Bid,* Tricks", "Team 1", "Team 2")
    + "Ana,Cy,6,7,Ben,Dee,6,6\nAna,Cy,nil+4,0+5,Ben,Dee,9,8\n",
    "numbered names beside bare bids": "Player 1,Player 2,Bid,Tricks,Player 3,Player 4,Bid,Tricks\n"
    "Ana,Cy,6,7,Ben,Dee,6,6\n,,nil+4,0+5,,,9,8\n",
    "four names, then team bids": f"Player 1,Player 2,Player 3,Player 4,{TEAMS}"
    "Ana,Ben,Cy,Dee,6,7,6,6\nAna,Ben,Cy,Dee,nil+4,0+5,9,8\n",
    "a row per player": "Hand,Team,Player,Bid,Books\n1,A,Ana,4,5\n1,A,Cy,2,2\n1,B,Ben,3,3\n"
    "1,B,Dee,3,3\n2,B,Ben,5,4\n2,A,Cy,4,5\n2,B,Dee,4,4\n2,A,Ana,nil,0\n",
    "a row per player, facing": "Round,Name,Bid,Won\n1,Ana,4,5\n,Ben,3,3\n,Cy,2,2\n,Dee,3,3\n"
    "2,Ana,0,0\n,Ben,5,4\n,Cy,4,5\n,Dee,4,4\n3,Ana,,\n,Ben,,\n,Cy,,\n,Dee,,\n",
    "a row per player with the partner": "Hand,Player,Partner,Bid,Books\n1,Ana,Cy,4,5\n"
    "1,Cy,Ana,2,2\n1,Ben,Dee,3,3\n1,Dee,Ben,3,3\n2,Ana,,nil,0\n2,Cy,,4,5\n2,Ben,,5,4\n2,Dee,,4,4\n",
    "a team's name before each name": repeat(
        "* bid,* won", "Owls Ana", "Owls Cy", "Foxes Ben", "Foxes Dee"
    ).replace("Owls Cy", "Owls Cy")
    + PAIRED_HANDS,
    "names over bids, beside the team's": "Ana,Cy,Team bid,Books,Ben,Dee,Team bid,Books\n"
    "4,2,6,7,3,3,6,6\nnil,4,4,0+5,5,4,9,8\n",
    "errors filled down": PLAYERS + PLAYER_HANDS + ",,,,,,,#VALUE!\n,Ana and Cy win!\n",
    "a row per team": "Hand,Team,Bid,Got\n1,Ana & Cy,6,7\n1,Ben & Dee,6,6\n"
    "2,Ana & Cy,nil+4,0+5\n2,Ben & Dee,9,8\n",
    "a row per team with its players": "Hand,Team,Player 1,Player 2,Bid,Got\n1,Owls,Ana,Cy,6,7\n"
    "1,Foxes,Ben,Dee,6,6\n2,Owls,Ana,Cy,nil+4,0+5\n2,Foxes,Ben,Dee,9,8\n",
    "points": "Hand,Ana & Cy points,Ben & Dee points\n1,61,60\n2,141,-90\n3,0,0\nTotal,202,-30\n",
    "totals under names": "Ana & Cy,Ben & Dee\n0,0\n61,60\n202,-30\n202,-30\n",
    "each player's total": "Hand,Ana,Cy,Ben,Dee\n1,61,61,60,60\n2,202,202,-30,-30\n",
    "bids and totals, no tricks": repeat("* bid,* total", "Ana & Cy", "Ben & Dee")
    + "6,61,6,60\nnil+4,202,9,-30\n",
    "a row per team's points": "Round,Team,Points\n1,Ana & Cy,61\n1,Ben & Dee,60\n"
    "2,Ana & Cy,141\n2,Ben & Dee,-90\n",
    "zeros filled down": PLAYERS + PLAYER_HANDS + "0,0,0,0,0,0,0,13\n",
    "a winner": PLAYERS + PLAYER_HANDS + "Winner: Ana and Cy,,,,,,,\nTotal,5,8,7,6,7,7,7\n",
}


@pytest.mark.parametrize("layout", NAMED_LAYOUTS)
def test_layout_gives_the_scores_and_partners(layout):
    (game,) = read_games(NAMED_LAYOUTS[layout])
    assert [side.players for side in game.sides] == PAIRS
    assert (get_scores(compute_sheet(game)), len(game.hands)) == ([202, -30], 2)


@pytest.mark.parametrize(
    "header",
    [
        repeat("* bid,* won", "T1P1", "T1P2", "T2P1", "T2P2"),
        repeat("*_bid,*_won", "team1_player1", "team1_player2", "team2_player1", "team2_player2"),
        repeat("* bid,* won", "Owls player A", "Owls player B", "Foxes player A", "Foxes player B"),
        repeat("* bid,* won", "A1", "A2", "B1", "B2"),
        repeat("* bid 1,* won 1,* bid 2,* won 2", "Team 1", "Team 2"),
        repeat("* bid,* won", "North", "South", "East", "West"),
        "Owls,,,,Foxes,,,\nPlayer 1,,Player 2,,Player 1,,Player 2,\n" + repeat("Bid,Won", *"1234"),
    ],
)
def test_team_in_the_heading_pairs_the_players(header):
    assert read_scores(header + PAIRED_HANDS) == [[202, -30]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (nil_sheet("* nil,* nil got", "4,5,yes,0"), [202, -30]),
        (nil_sheet("* nil,* nil tricks", "4,5,x,"), [202, -30]),
        (nil_sheet("* nil,* nil made", "4,5,1,yes"), [202, -30]),
        (nil_sheet("* nil", "4,5,made"), [202, -30]),
        (nil_sheet("* nil bonus", "4,5,100"), [202, -30]),
        (nil_sheet("* nil", "4,5,0"), [202, -30]),
        (nil_sheet("* nil tricks", "4,5,0"), [202, -30]),
        (nil_sheet("* blind nil,* nil got", "4,5,TRUE,0"), [302, -30]),
        (nil_sheet("* nil,* blind,* nil got", "4,5,y,y,0"), [302, -30]),
        # The team's tricks with the nil's 2, and without them.
        (nil_sheet("* nil,* nil got", "4,5,yes,2"), [-77, -30]),
        (nil_sheet("* nil,* nil got", "4,3,yes,2"), [-77, -30]),
        (nil_sheet("* nil", "4,3,failed"), [-77, -30]),
    ],
)
def test_nil_columns_are_scored(text, expected):
    assert read_scores(text) == [expected]


@pytest.mark.parametrize("cell", ["yes", "failed"])
def test_nil_without_its_tricks_is_not_guessed(cell):
    with raises_error("invalid-nil", "Us nil"):
        read_games(nil_sheet("* nil", f"4,5,{cell}"))


def test_nil_column_may_name_the_bidder():
    text = nil_sheet("* nil,* nil got", "4,5,Cy,0").replace("Us", "Ana & Cy")
    assert read_games(text)[0].hands[1].bids[0] == (4, "nil")


def test_blind_column_with_a_number_is_a_blind_bid():
    assert read_games(nil_sheet("* blind", "6,5,yes"))[0].hands[1].bids[0] == "blind-6"


def test_board_is_the_tables_least_bid():
    text = f"{TEAMS}board,5,7,8\n"
    assert read_games(text)[0].hands[0].bids == (4, 7)
    assert read_games(text, rules=Rules(least_bid=3))[0].hands[0].bids == (3, 7)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Home,Away,Home,Away\n2026-09-14,Owls,Foxes,512,388\n2026-09-14,Larks,Moles,-45,531\n",
        "Team 1,Score,Team 2,Score\nOwls,512,Foxes,388\nLarks,-45,Moles,531\nOwls,,Larks,\n",
        "Round,Home team,Away team,Home score,Away score,Winner\n"
        "1,Owls,Foxes,512,388,Owls\n1,Larks,Moles,-45,531,Moles\n",
        "Team A,Team B,Score A,Score B\nOwls,Foxes,512,388\nLarks,Moles,-45,531\n",
        "Team,Team,Result\nOwls,Foxes,512-388\nLarks,Moles,-45 - 531\n",
        "Team,Team,Result\nOwls,Foxes,512 to 388\nLarks,Moles,-45 to 531\n",
        "Week,Owls,Foxes,Larks,Moles\n1,512,388,,\n1,,,-45,531\nWins,1,0,0,1\n",
        "Game,Team,Score\n1,Owls,512\n1,Foxes,388\n2,Larks,-45\n2,Moles,531\n",
        "Round,Team,Opponent,Points for,Points against\n"
        "Semi,Owls,Foxes,512,388\nFinal,Larks,Moles,-45,531\n",
        "Week,Owls,Foxes,Larks,Moles\n1,512,388,,\n1,,,-45,531\n",
    ],
)
def test_final_scores_are_a_game_each(text):
    assert [(game.sides[0].name, game.final_scores) for game in read_games(text)] == [
        ("Owls", (512, 388)),
        ("Larks", (-45, 531)),
    ]


def test_points_end_at_an_unlabeled_sum():
    assert read_scores("Us points,Them points\n61,60\n141,-90\n202,-30\n") == [[202, -30]]


def test_score_that_fits_points_and_totals_equally_is_asked_about():
    text = "Hand,Us,Them\n1,61,60\n2,121,130\n"
    with raises_error("unknown-column", "Us"):
        read_games(text)
    assert read_scores(text, columns={"B": "total:Us", "C": "total:Them"}) == [[121, 130]]
    assert read_scores(text, columns={"B": "points:Us", "C": "points:Them"}) == [[182, 190]]


@pytest.mark.parametrize(
    "heading",
    ["Penalty", "Us renege", "Us extra", "Nil", "Them nil failed", "Deduction", "Extra pts"],
)
def test_column_that_may_affect_the_score_stops_the_import(heading):
    text = f"{heading},{TEAMS},6,7,6,6\n30,6,7,6,6\n"
    with raises_error("unknown-column", heading):
        read_games(text)
    assert read_scores(text, columns={"A": "ignore"}) == [[122, 120]]
    assert read_scores(text, columns={heading: "penalty:Us"}) == [[92, 120]]
    assert read_scores(text.replace("30,", "0,")) == [[122, 120]]


def test_any_headings_are_read_through_a_mapping():
    columns = {"A": "bid:Ana", "B": "tricks:Ana", "C": "bid:Ben", "D": "tricks:Ben"}
    text = f"Ansage,Stiche,Ansage,Stiche\n{TEAM_HANDS}"
    with raises_error("incomplete-mapping"):
        read_games(text)
    assert read_scores(text, columns=columns) == [[202, -30]]


def test_left_out_rows_and_columns_are_reported(db):
    parsed = parse(db, f"Notes,Us bags,{TEAMS}fun,1,6,7,6,6\n,1,,,,13\nWinner,Us\n")
    columns = parsed.file.get_columns(parsed.options)
    assert [column.heading for column in columns if column.role == "ignore"] == ["Notes", "Us bags"]
    assert parsed.skipped_rows == [3, 4]


def test_bid_that_a_spreadsheet_turned_into_a_date_is_named():
    with pytest.raises(ValueError, match="is a date, not a bid"):
        read_games("Us bid/got,Them bid/got\n7-Jun,6-Jun\n0/0,13/13\n")


@pytest.mark.parametrize(
    ("columns", "labels", "hand_counts"),
    [
        ("Date,Game", ["2026-09-04,1", "2026-09-04,1", "2026-09-11,1", "2026-09-11,2"], [2, 1, 1]),
        ("Date,Game", ["2026-09-04,1", "2026-09-04,2", "2026-09-11,2"], [1, 2]),
        ("Night,Game", ["1,1", "1,1", "2,1"], [2, 1]),
        ("Date,Hand", ["2026-09-04,1", "2026-09-05,2", "2026-09-05,1"], [2, 1]),
        ("Date,Hand", ["2026-09-04,1", "2026-09-11,2"], [1, 1]),
        ("Date", ["2026-09-04 23:55", "2026-09-05 00:05", "2026-09-05 21:00"], [2, 1]),
        ("Date", ["2026-09-04 21:00", "2026-09-05 21:00"], [1, 1]),
        ("Date,Time", ["2026-09-04,11:55 PM", "2026-09-05,12:05 AM"], [2]),
        ("Date,Game", ["2026-09-04 23:55,1", "2026-09-05 00:05,1"], [2]),
    ],
)
def test_rows_are_split_into_games(columns, labels, hand_counts):
    text = f"{columns},{TEAMS}" + "".join(f"{label},6,7,6,6\n" for label in labels)
    assert [len(game.hands) for game in read_games(text)] == hand_counts


def test_winner_row_ends_a_game():
    assert len(read_games(f"{TEAMS}{TEAM_HANDS}Winner,Us\n{TEAM_HANDS}")) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Us,Them\n161,60\n323,0\n483,71\n550,131\n50,71\n120,131\n", [[550, 131], [120, 131]]),
        ("Us points,Them points\n" + "170,60\n" * 3 + ",\n50,71\n", [[510, 180], [50, 71]]),
        (TEAMS + "10,10,3,3\n" * 5 + "\n6,7,6,6\n", [[500, 150], [61, 60]]),
        (TEAMS + "10,10,3,3\n" * 2 + "\n6,7,6,6\n", [[261, 120]]),
        ("Us total,Them total\n161,60\n323,0\n190,71\n250,131\n", [[250, 131]]),
    ],
)
def test_blank_row_or_restarted_totals_start_a_game_only_after_a_win(text, expected):
    assert read_scores(text) == expected


def test_last_result_with_an_unreadable_score_is_not_dropped_as_a_header():
    text = "Date,Winner,Loser,Score\n2026-03-01,Owls,Foxes,512-340\n2026-03-08,Foxes,Owls,forfeit\n"
    with raises_error("invalid-cell", "Score"):
        read_games(text)


def test_numbered_winners_and_losers_are_players():
    text = "Winner 1,Winner 2,Loser 1,Loser 2,Winner score,Loser score\nAna,Cy,Ben,Dee,512,340\n"
    assert [side.players for side in read_games(text)[0].sides] == PAIRS


def test_winner_without_the_highest_score_stops_the_import():
    text = "Team A,Team B,Score A,Score B,Winner\nAna & Cy,Ben & Dee,340,280,Dee and Ben\n"
    with raises_error("winner-mismatch", "Winner"):
        read_games(text)
    assert read_scores(text, columns={"Winner": "ignore"}) == [[340, 280]]


def test_column_that_sometimes_names_a_team_stops_the_import():
    with raises_error("unknown-column", "10 for 200"):
        read_games(f"10 for 200,{TEAMS},6,7,6,6\nUs,10,10,4,3\n")


def test_pair_that_became_a_date_under_a_team_is_an_invalid_cell():
    with raises_error("invalid-cell", "Us"):
        read_games("Hand,Us,Them\n1,7-Jun,6-Jun\n2,8-Jun,5-Jun\n")


@pytest.mark.parametrize(
    "text",
    ["Loser,Winner,Score\nFoxes,Owls,512-340\n", "Winner,Loser,Score\nOwls,Foxes,340-512\n"],
)
def test_score_pair_never_gives_the_win_to_the_loser(text):
    with raises_error("winner-mismatch", "Score"):
        read_games(text)
    assert read_games(text, columns={"A": "name:Team 1", "B": "name:Team 2"})


@pytest.mark.parametrize("heading", ["Us penalty", "Us bag penalty", "Us nil bonus"])
def test_extra_points_beside_hand_points_stop_the_import(heading):
    text = f"Hand,Us points,{heading},Them points\n1,60,,60\n2,40,100,-60\n"
    with raises_error("unknown-column", heading):
        read_games(text)
    assert read_scores(text, columns={heading: "penalty:Us"}) == [[0, 0]]


def test_winning_and_losing_columns_are_two_teams():
    text = "Winning team,Losing team,Winning score,Losing score\nOwls,Foxes,512,388\n"
    (game,) = read_games(text)
    assert (game.sides[0].name, game.final_scores) == ("Owls", (512, 388))
