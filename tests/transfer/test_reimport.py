"""Importing again: new, unchanged, updated, deleted and conflicting games, and undo."""

import json
import time
from dataclasses import replace

import pytest

from scorepad import paths
from scorepad.serialization.game_file import serialize_game
from scorepad.spades.rules import Rules
from scorepad.storage import games, imports, players, renaming
from scorepad.transfer import exporter, importer
from tests.helpers.assertions import raises_error
from tests.helpers.factories import make_game
from tests.helpers.game_strategies import open_memory_database
from tests.storage.recount import assert_statistics_agree
from tests.transfer.helpers import export_text, get_scores, import_content, load_records, parse

HEADER = "Date,Ana bid,Ana won,Ben bid,Ben won,Cy bid,Cy won,Dee bid,Dee won\n"
SHEET = f"""{HEADER}2026-09-04,4,5,3,3,2,2,3,3
2026-09-04,nil,0,5,4,4,5,4,4
2026-09-11,3,3,3,4,3,3,3,3
"""
UNDATED = SHEET.replace("Date,", "Game,").replace("2026-09-", "")
FINALS = "Date,Home,Away,Home,Away\n2026-09-04,Owls,Foxes,512,388\n2026-09-04,Owls,Foxes,90,531\n"
HANDS = [([6, 5], [7, 6]), ([4, 7], [5, 8]), ([3, 8], [3, 10])]


def edit_game(db, record, **changes):
    with db.conn:
        return games.save_game(db, replace(record, game=replace(record.game, **changes)))


def rename_player(db, name, new_name):
    renaming.rename_player(db, players.find_player(db, name).id, new_name)


def undo_latest(db):
    return importer.undo_import(db, imports.list_imports(db, 1)[0].id)


def format_game(*hands):
    game = make_game(*hands, started="2026-09-04T20:00:00-05:00")
    return json.dumps({"id": "phone-game", **serialize_game(game)})


@pytest.mark.parametrize("text", [SHEET, UNDATED])
@pytest.mark.parametrize(
    ("old", "new", "options", "expected"),
    [
        ("", "", {}, ["unchanged", "unchanged"]),
        ("Ana", "ANA", {}, ["unchanged", "unchanged"]),
        ("", "", {"rules": Rules(target=300)}, ["updated", "updated"]),
        ("", "", {"seating": "side-by-side"}, ["updated", "updated"]),
        ("", "", {"seating": "cutthroat"}, ["updated", "updated"]),
        ("Ana", "Anna", {}, ["updated", "updated"]),
        ("nil,0,5,4", "nil,0,4,4", {}, ["updated", "unchanged"]),
        ("4,5,3,3,2,2", "4,4,3,4,2,2", {}, ["updated", "unchanged"]),
        ("11,3,3,3,4", "11,2,3,3,4", {}, ["unchanged", "updated"]),
    ],
)
def test_changed_sheet_updates_its_games(db, text, old, new, options, expected):
    import_content(db, text)
    game_ids = {record.id for record in load_records(db)}
    assert import_content(db, text.replace(old, new), **options) == expected
    assert import_content(db, text.replace(old, new)) == ["unchanged", "unchanged"]
    assert {record.id for record in load_records(db)} == game_ids
    assert_statistics_agree(db)


def test_grown_sheet_adds_hands_and_games(db):
    import_content(db, SHEET)
    grown = f"{SHEET}2026-09-11,4,4,3,3,3,3,3,3\n2026-09-18,4,4,3,3,3,3,3,3\n"
    assert import_content(db, grown, name="scores (1).csv") == ["unchanged", "updated", "new"]
    assert [record.pad.hand_ids for record in load_records(db)] == [(1, 2), (1, 2), (1,)]
    assert import_content(db, SHEET) == ["unchanged", "unchanged"]


def test_corrected_date_moves_the_game(db):
    import_content(db, SHEET)
    assert import_content(db, SHEET.replace("09-11", "10-11")) == ["unchanged", "updated"]
    assert [record.game.started.month for record in load_records(db)] == [9, 10]


def test_corrected_final_score_updates_its_game(db):
    import_content(db, FINALS)
    assert import_content(db, FINALS.replace("90,", "190,")) == ["unchanged", "updated"]
    assert [get_scores(record.sheet) for record in load_records(db)] == [[512, 388], [190, 531]]


def test_next_nights_sheet_under_the_same_name_overwrites_nothing(db):
    import_content(db, FINALS)
    assert import_content(db, FINALS.replace("09-04", "09-05").replace("388", "401")) == ["new"] * 2


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change the time zone")
def test_change_of_time_zone_changes_nothing(db, monkeypatch):
    try:
        for zone, expected in (("AAA+10", "new"), ("BBB-12", "unchanged")):
            monkeypatch.setenv("TZ", zone)
            time.tzset()
            assert import_content(db, SHEET) == [expected] * 2
    finally:
        monkeypatch.undo()
        time.tzset()


def test_games_imported_before_the_log_existed_are_updated(db):
    import_content(db, SHEET)
    with db.conn:
        db.execute("DELETE FROM imports")
    assert import_content(db, SHEET, rules=Rules(target=300)) == ["updated", "updated"]


def test_game_renamed_before_the_log_existed_is_unchanged(db):
    import_content(db, SHEET)
    rename_player(db, "Ana", "Anna")
    with db.conn:
        db.execute("DELETE FROM imports")
        db.execute("UPDATE games SET arrived_as = x'00'")  # release 0.1.0 hashed other fields
    assert import_content(db, SHEET) == ["unchanged", "unchanged"]


def test_options_are_remembered_for_their_source_only(db):
    options = {"rules": Rules(target=300), "columns": {"Ana bid": "bid:Al", "Ana won": "tricks:Al"}}
    import_content(db, SHEET, **options)
    remembered = parse(db, SHEET, name="renamed.csv").options
    assert (remembered.rules, remembered.columns) == tuple(options.values())
    assert parse(db, SHEET.replace("09-04", "10-02"), name="other.csv").options.rules == Rules()


def test_rename_in_scorepad_is_kept(db):
    import_content(db, SHEET)
    rename_player(db, "Ana", "Anna")
    assert import_content(db, SHEET) == ["unchanged", "unchanged"]
    assert {record.game.players[0] for record in load_records(db)} == {"Anna"}


@pytest.mark.parametrize(
    ("decision", "expected_player", "next_status"),
    [(None, "Anna", "conflict"), ("keep", "Anna", "unchanged"), ("import", "Ana", "unchanged")],
)
def test_change_on_both_sides_waits_for_a_decision(db, decision, expected_player, next_status):
    import_content(db, SHEET)
    rename_player(db, "Ana", "Anna")
    corrected = SHEET.replace("nil,0,5,4", "nil,0,4,4")
    assert import_content(db, corrected, decision) == ["conflict", "unchanged"]
    assert load_records(db)[0].game.players[0] == expected_player
    assert import_content(db, corrected)[0] == next_status


def test_deleted_game_stays_deleted_until_it_is_chosen(db):
    import_content(db, SHEET)
    games.set_deleted(db, load_records(db)[0].id, True)
    assert import_content(db, SHEET, rules=Rules(target=300)) == ["deleted", "updated"]
    assert len(json.loads(export_text(db))) == 1
    import_content(db, SHEET, "import")
    assert len(load_records(db)) == 2
    assert import_content(db, SHEET) == ["updated", "unchanged"]  # to the remembered rules


def test_game_changed_while_an_import_is_prepared_is_not_overwritten(db):
    def decide_after_a_change(game):
        if not (record := load_records(db)[0]).game.stopped:
            edit_game(db, record, stopped="leader")
        return importer.get_default_decision(game)

    import_content(db, SHEET)
    result = importer.import_file(
        db, parse(db, SHEET, rules=Rules(target=300)), decide_after_a_change
    )
    assert [game.status for game in result.planned_games] == ["conflict", "updated"]
    assert load_records(db)[0].game.rules == Rules()


def test_game_file_travels_both_ways(db):
    def send(source, target):
        return import_content(target, exporter.format_game_file(*next(games.iter_games(source))))

    with open_memory_database() as phone:
        games.add_game(phone, make_game(HANDS[0], {"bids": [4, None]}))
        assert send(phone, db) == ["new"]
        edit_game(db, load_records(db)[0], hands=make_game(*HANDS[:2]).hands)
        assert send(phone, db) == ["unchanged"]
        assert send(db, phone) == ["updated"]
        assert export_text(phone) == export_text(db)


def test_game_file_that_changed_on_both_sides_is_a_conflict(db):
    import_content(db, format_game(*HANDS[:2]))
    edit_game(db, load_records(db)[0], hands=make_game(HANDS[0], HANDS[2]).hands)
    assert import_content(db, format_game(*HANDS)) == ["conflict"]
    assert len(load_records(db)[0].game.hands) == 2


def test_older_export_does_not_undo_a_correction(db):
    original, corrected = format_game(*HANDS[:2]), format_game(HANDS[0], HANDS[2])
    statuses = [import_content(db, text)[0] for text in (original, corrected, original)]
    assert statuses == ["new", "updated", "conflict"]


def test_hand_removed_in_scorepad_does_not_come_back_unasked(db):
    import_content(db, format_game(*HANDS[:2]))
    record = load_records(db)[0]
    record = replace(record, pad=replace(record.pad, hand_ids=(1,), removed=(2,)))
    edit_game(db, record, hands=record.game.hands[:1])
    assert import_content(db, format_game(*HANDS)) == ["conflict"]


def test_same_hands_on_another_day_or_twice_in_a_file_are_other_games(db):
    files = [serialize_game(make_game(started=f"2026-01-0{day}T20:00:00Z")) for day in (1, 1, 2)]
    import_content(db, json.dumps(files[:1]))
    assert import_content(db, json.dumps(files)) == ["unchanged", "new", "new"]


def test_repeated_id_is_one_game(db):
    assert import_content(db, f"[{format_game()},{format_game(*HANDS)}]") == ["new", "unchanged"]
    assert len(load_records(db)) == 1


def test_file_with_one_bad_game_adds_none(db):
    with raises_error("wrong-trick-total"):
        import_content(db, f"[{format_game()},{format_game(*HANDS).replace('10]', '9]')}]")
    assert load_records(db) == []


def test_undo_reverses_each_import_with_its_options(db):
    import_content(db, SHEET)
    before = export_text(db)
    import_content(db, f"{SHEET}2026-09-18,4,4,3,3,3,3,3,3\n", rules=Rules(target=100))
    assert undo_latest(db) == (3, 0)
    assert (export_text(db), parse(db, SHEET).options.rules) == (before, Rules())
    assert_statistics_agree(db)
    assert undo_latest(db) == (2, 0)
    assert import_content(db, SHEET) == ["new", "new"]


def test_undo_keeps_a_game_that_was_changed_since(db):
    import_content(db, SHEET)
    changed = edit_game(db, load_records(db)[0], stopped="leader")
    assert undo_latest(db) == (1, 1)
    assert [record.id for record in load_records(db)] == [changed.id]


def test_samples_import_and_say_that_they_are_samples(db):
    import_content(db, (paths.SEEDS_DIRECTORY / "games.json").read_bytes())
    names = {name for record in load_records(db) for name in record.game.players}
    assert (len(names), all(name.startswith("Sample ") for name in names)) == (6, True)


def test_adding_a_date_column_dates_the_stored_game(db):
    import_content(db, "Us bid,Us won,Them bid,Them won\n6,7,6,6\n6,8,6,5\n")
    dated = "Date,Us bid,Us won,Them bid,Them won\n2026-03-01,6,7,6,6\n,6,8,6,5\n"
    assert import_content(db, dated) == ["updated"]
    assert [f"{record.game.started:%F}" for record in load_records(db)] == ["2026-03-01"]


def test_correcting_one_running_total_updates_the_game(db):
    text = "Us total,Them total\n61,60\n223,0\n383,71\n510,131\n"
    import_content(db, text)
    assert import_content(db, text.replace("383", "393")) == ["updated"]


def test_rules_are_remembered_after_a_notes_column_is_added(db):
    import_content(db, "Us bid,Us won,Them bid,Them won\n6,7,6,6\n", rules=Rules(target=300))
    text = "Notes,Us bid,Us won,Them bid,Them won\nclose,6,7,6,6\n"
    assert parse(db, text).options.rules == Rules(target=300)
    assert import_content(db, text) == ["unchanged"]
