import io
import re

import pytest

from scorepad import paths
from scorepad.storage import games, players, renaming
from scorepad.transfer import files, parsing
from scorepad.web import uploads
from tests.helpers.factories import get_page_text, make_game
from tests.transfer.helpers import load_records
from tests.transfer.sheet_writers import write_xlsx

SHEET = (paths.SEEDS_DIRECTORY / "sheet.csv").read_bytes()


def upload_file(client, content, **fields):
    return client.submit("/import", {"file": (io.BytesIO(content), "games.csv"), **fields})


def test_nothing_is_stored_until_the_preview_is_confirmed(admin_client, db, data_directory):
    preview = upload_file(admin_client, SHEET).location
    assert "Sample Ana & Sample Cy Won 504" in get_page_text(admin_client.get(preview))
    assert games.list_newest_games(db, 9) == []
    assert "Added 2 games." in get_page_text(
        admin_client.submit(preview, {"import": ""}, follow_redirects=True)
    )
    assert list((data_directory / "uploads").iterdir()) == []
    assert "imported already" in get_page_text(admin_client.submit(preview, {"import": ""}))
    assert "2 unchanged" in get_page_text(
        admin_client.get(upload_file(admin_client, SHEET).location)
    )


def test_an_ambiguous_date_is_asked_about(admin_client, db):
    preview = upload_file(admin_client, SHEET.replace(b"2026-09-04", b"04/09/2026")).location
    page_text = get_page_text(admin_client.submit(preview, {"import": ""}))
    assert "It is 4 September 2026 It is 9 April 2026" in page_text
    admin_client.submit(preview, {"dates": "day", "import": ""})
    assert [game.started.month for game in games.list_newest_games(db, 9)] == [9, 9]


@pytest.mark.parametrize("answer", [{"accept_totals": "y"}, {"nil_bag_points": "0"}])
def test_totals_that_differ_wait_for_other_rules_or_acceptance(admin_client, db, answer):
    lines = SHEET.replace(b"293,-47", b"293,-48").splitlines()[:4]
    preview = upload_file(admin_client, b"\n".join(lines)).location
    assert "Row 4" in get_page_text(admin_client.submit(preview, {"import": ""}))
    assert games.list_newest_games(db, 9) == []
    admin_client.submit(preview, answer | {"import": ""})
    assert len(games.list_newest_games(db, 9)) == 1


@pytest.mark.parametrize("file_format", ["json", "csv", "archive"])
def test_a_download_is_known_when_it_comes_back(admin_client, db, file_format):
    games.add_game(db, make_game(([6, 5], [7, 6])))
    download = admin_client.get(f"/export.{file_format}")
    assert download.headers["Content-Disposition"].endswith(
        ".csv" if file_format == "csv" else ".json"
    )
    assert "1 unchanged" in get_page_text(
        admin_client.get(upload_file(admin_client, download.data).location)
    )


def test_what_cannot_be_read_is_rejected_beside_the_field(admin_client):
    assert "Choose a file." in admin_client.submit("/import").text
    response = admin_client.get(upload_file(admin_client, b"PK\x03\x04").location)
    assert (response.status_code, 'id="file-error"' in response.text) == (400, True)


def test_a_file_past_the_limit_is_rejected(admin_client):
    response = upload_file(admin_client, bytes(files.MAX_FILE_BYTES + 1))
    assert (response.status_code, "25 MB" in response.text) == (413, True)


def test_an_upload_cannot_name_a_path(admin_client):
    assert upload_file(admin_client, SHEET, upload_id="../house.key").status_code == 404


def test_abandoned_uploads_are_limited(admin_client, data_directory):
    for _ in range(uploads.MAX_UPLOADS + 2):
        upload_file(admin_client, SHEET)
    assert len(list((data_directory / "uploads").iterdir())) == uploads.MAX_UPLOADS


def test_progress_is_reported_while_a_file_is_read(admin_client, db):
    with uploads.track_progress("reading") as on_progress:
        file = files.open_file(db, "games.csv", SHEET)
        parsing.parse_file(file, file.options, on_progress)
        assert admin_client.get("/import/reading/progress").json == {"read": 1.0}
    assert admin_client.get("/import/reading/progress").json == {"read": None}


def test_the_preview_warns_of_games_that_would_not_count_until_the_target_is_right(admin_client):
    preview = upload_file(admin_client, b"Us bid,Us won,Them bid,Them won\n10,10,3,3\n").location
    assert "1 game did not end" in get_page_text(admin_client.get(preview))
    assert "did not end" not in get_page_text(admin_client.submit(preview, {"target": "100"}))


def list_game_controls(response):
    return list(dict.fromkeys(re.findall(r'name="(game-[^"]+)"', response.text)))


def test_column_without_a_role_is_mapped_in_the_preview_and_remembered(admin_client, db):
    sheet = b"Us bid,Us won,Them bid,Them won,Renege\n6,7,6,6,30\n"
    preview = upload_file(admin_client, sheet).location
    assert "needs-role" in admin_client.submit(preview, {"import": ""}).text
    admin_client.submit(preview, {"role-4": "penalty", "owner-4": "Them", "import": ""})
    assert games.list_newest_games(db, 9)[0].summary.scores == (61, 30)
    page_text = get_page_text(admin_client.get(upload_file(admin_client, sheet).location))
    assert "1 unchanged" in page_text


def test_workbook_offers_its_sheets(admin_client, db):
    sheets = {
        year: [["Us", "Them"], [512, score]] for year, score in (("2026", 100), ("2027", 300))
    }
    preview = upload_file(admin_client, write_xlsx(sheets)).location
    assert f'href="{preview}?sheet=2027"' in admin_client.get(preview).text
    admin_client.submit(f"{preview}?sheet=2027", {"import": ""})
    assert [game.summary.scores for game in games.list_newest_games(db, 9)] == [(512, 300)]


def test_game_skipped_on_one_page_stays_skipped_on_the_next(admin_client, db):
    sheet = "Us,Them\n" + "".join(f"{500 + number},100\n" for number in range(25))
    preview = upload_file(admin_client, sheet.encode()).location
    first_control = list_game_controls(admin_client.get(preview))[0]
    second_page = admin_client.submit(preview, {first_control: "skip", "page": "2"})
    earlier = re.search(r'name="earlier_decisions"[^>]* value="([^"]*)"', second_page.text)[1]
    last_control = list_game_controls(second_page)[-1]
    admin_client.submit(preview, {"earlier_decisions": earlier, last_control: "skip", "import": ""})
    assert [record.game.final_scores[0] for record in load_records(db)] == list(range(501, 524))


def test_conflict_shows_both_copies_and_a_choice_holds_only_for_them(admin_client, db):
    admin_client.submit(upload_file(admin_client, SHEET).location, {"import": ""})
    renaming.rename_player(db, players.find_player(db, "Sample Ana").id, "Anna")
    changed = SHEET.replace(b"2,4,4,4,4,blind nil,0,4,5,190,162", b"2,4,4,4,4,nil,0,4,5,90,162")
    preview = upload_file(admin_client, changed).location
    response = admin_client.get(preview)
    assert "bid 4 + blind nil" in get_page_text(response)
    assert "bid 4 + nil" in get_page_text(response)
    renaming.rename_player(db, players.find_player(db, "Anna").id, "Annie")
    admin_client.submit(preview, {list_game_controls(response)[0]: "import", "import": ""})
    assert load_records(db)[1].game.players[0] == "Annie"

    preview = upload_file(admin_client, changed).location
    (control,) = list_game_controls(admin_client.get(preview))
    admin_client.submit(preview, {control: "import", "import": ""})
    assert load_records(db)[1].sheet.standings[0].score == 90


def test_all_conflicts_are_settled_at_once(admin_client, db):
    admin_client.submit(upload_file(admin_client, SHEET).location, {"import": ""})
    renaming.rename_player(db, players.find_player(db, "Sample Ana").id, "Anna")
    preview = upload_file(admin_client, SHEET).location
    response = admin_client.submit(
        preview, {"target": "300", "accept_totals": "y", "all_conflicts": "import"}
    )
    assert "Import 2 games" in get_page_text(response)


def test_import_is_undone_from_the_import_page(admin_client, db):
    admin_client.submit(upload_file(admin_client, SHEET).location, {"import": ""})
    import_id = re.search(r'name="undo" value="([^"]*)"', admin_client.get("/import").text)[1]
    for _ in range(2):
        assert admin_client.submit("/import", {"undo": import_id}).status_code == 303
    assert load_records(db) == []


def test_game_file_is_known_when_it_comes_back(admin_client, db):
    download = admin_client.get(f"/games/{games.add_game(db, make_game()).id}/game.json")
    preview = upload_file(admin_client, download.data).location
    assert "1 unchanged" in get_page_text(admin_client.get(preview))
