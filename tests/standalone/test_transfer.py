"""Workbooks and game files in the standalone edition, with no network."""

from playwright.sync_api import expect

from scorepad.storage import games
from scorepad.transfer import exporter
from tests.helpers.factories import make_game
from tests.transfer.helpers import import_content
from tests.transfer.sheet_writers import write_csv, write_ods, write_xlsx


def import_file(page, name, content):
    page.goto("./import")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import 1 game").click()


def test_workbooks_and_legacy_text_are_imported(phone):
    for name, write in {
        "Zoë.xlsx": write_xlsx,
        "Søren.ods": write_ods,
        "José.csv": lambda sheets: write_csv(sheets, encoding="mac_roman"),
    }.items():
        team = name.partition(".")[0]
        rows = [[team, f"Not {team}"], [512, 100 * len(name) // 3]]
        import_file(phone.page, name, write({"Scores": rows}))
        expect(phone.page.get_by_text(f"Not {team}")).to_be_visible()


def test_game_file_comes_from_a_server_and_goes_back_with_more_hands(phone, db):
    record = games.add_game(db, make_game(([6, 5], [7, 6])))
    import_file(phone.page, "game.json", exporter.format_game_file(record.id, record.game).encode())
    expect(phone.page.get_by_text("Added 1 game.")).to_be_visible()
    hand = {"number": 2, "bids": [4, 7], "tricks": [5, 8]}
    assert phone.call_api("POST", f"/api/games/{record.id}/hands", hand)[0] == 201
    phone.page.goto(f"./games/{record.id}/menu")
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save as a file").click()
    assert import_content(db, download.value.path().read_bytes()) == ["updated"]
    assert len(games.load_game(db, record.id).game.hands) == 2
