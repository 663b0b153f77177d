"""Features that depend on the browser or on a native library, with no network."""

import json
from io import BytesIO

from playwright.sync_api import expect

from tests.browser.keypad import follow_links
from tests.helpers.factories import PARTNER_SIDES
from tests.helpers.forms import Form

EVEN_HAND = {"bids": [6, 7], "tricks": [6, 7]}


def import_file(page, name, content):
    """Upload a file, which leads to its preview."""
    page.goto("import")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").set_input_files(file)
    page.locator("form button.primary").tap()
    expect(page.get_by_role("heading", name="Ready to import")).to_be_visible()


def confirm_import(page):
    page.locator("button[name=import]").tap()
    page.wait_for_url("**/history")


def save_backup(page):
    page.goto("./")
    with page.expect_download() as download_event:
        follow_links(page, "Save a backup file")
    assert download_event.value.suggested_filename.endswith(".json")
    return download_event.value.path().read_bytes()


def get_phone_export(phone):
    return json.dumps(phone.call_api("GET", "/export.json")[1])


def list_hands(export):
    return [game["hands"] for game in json.loads(export)]


def test_game_moves_between_a_phone_and_a_server(phone, admin_client, api_client):
    def import_on_server(content):
        upload = {"file": (BytesIO(content), "backup.json")}
        preview_url = admin_client.submit("/import", upload).location
        assert Form(admin_client, preview_url).submit(**{"import": ""}).is_accepted

    def get_server_export():
        return api_client.get("/export.json").data

    page, game = phone.page, {"sides": PARTNER_SIDES, "hands": [EVEN_HAND]}
    game_id = phone.call_api("POST", "/api/games", game)[1]["id"]
    hands_path = f"/api/games/{game_id}/hands"
    import_on_server(save_backup(page))

    assert api_client.post(hands_path, json={"number": 2, **EVEN_HAND}).status_code == 201
    import_file(page, "server.json", get_server_export())
    confirm_import(page)
    assert list_hands(get_phone_export(phone)) == [[EVEN_HAND] * 2]

    phone.call_api("POST", hands_path, {"number": 3, **EVEN_HAND})
    import_on_server(save_backup(page))
    assert list_hands(get_server_export()) == [[EVEN_HAND] * 3]

    server_hand = {"bids": [4, 9], "tricks": [4, 9]}
    phone.call_api("POST", hands_path, {"number": 4, **EVEN_HAND})
    api_client.post(hands_path, json={"number": 4, **server_hand})
    import_file(page, "server.json", get_server_export())
    expect(page.get_by_role("radio", name="Keep the one here")).to_have_count(1)
    page.get_by_role("radio", name="Use the file’s").check()
    phone.stop_service_worker()  # the upload outlasts the interpreter
    confirm_import(page)
    assert list_hands(get_phone_export(phone)) == [[EVEN_HAND] * 3 + [server_hand]]


def test_result_is_shared_as_a_picture(phone):
    page, game = phone.page, {"sides": PARTNER_SIDES, "hands": [EVEN_HAND]}
    page.add_init_script("""
      navigator.canShare = () => true;
      navigator.share = async ({ files }) => (window.sharedType = files[0].type);
    """)
    page.goto(f"games/{phone.call_api('POST', '/api/games', game)[1]['id']}/story#share")
    page.get_by_role("button", name="Send").tap()
    assert page.evaluate("sharedType") == "image/png"
    with page.expect_download() as download_event:
        follow_links(page, "Save picture")
    assert download_event.value.path().read_bytes().startswith(b"\x89PNG")
