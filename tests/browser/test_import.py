"""Importing a sheet on a phone."""

from playwright.sync_api import expect

from scorepad.transfer.files import MAX_FILE_BYTES
from tests.browser.chromium import SMALL_PHONE, assert_accessible
from tests.helpers.factories import HOUSE_KEY

SHEET = b"""Game,Date,Us bid,Us won,Them bid,Them won,Renege
1,04/09/2026,6,7,6,6,30
2,04/09/2026,6,7,6,6,
"""


def assert_usable(phone):
    phone.set_viewport_size(SMALL_PHONE)
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(phone)


def test_sheet_is_mapped_imported_in_part_and_undone(new_phone, tmp_path):
    phone = new_phone(f"/import?key={HOUSE_KEY}")
    file_input = phone.locator("[type=file]")
    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(MAX_FILE_BYTES + 1)
    file_input.set_input_files(large.name)
    assert "25 MB" in file_input.evaluate("input => input.validationMessage")

    file_input.set_input_files({"name": "ours.csv", "mimeType": "text/csv", "buffer": SHEET})
    phone.get_by_role("button", name="Preview").click()
    phone.get_by_label("What column G holds").select_option("penalty")
    phone.get_by_label("Whose column G is").fill("Them")
    phone.get_by_role("button", name="Preview").click()
    phone.get_by_role("button", name="It is 4 September 2026").click()
    expect(phone.get_by_role("region", name="The first hands")).to_contain_text("30")
    assert_usable(phone)

    phone.get_by_role("checkbox").last.uncheck()
    phone.get_by_role("button", name="Import 1 game").dblclick()
    expect(phone.get_by_role("status")).to_have_text("Added 1 game.")
    phone.get_by_role("link", name="Import").click()
    phone.get_by_text("ours.csv").click()
    assert_usable(phone)
    phone.get_by_role("button", name="Undo").click()
    expect(phone.get_by_role("status")).to_have_text("Undid the import of 1 game.")
