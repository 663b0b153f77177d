"""The app as the standalone edition configures and calls it, here without Pyodide."""

import html
import json
import re
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from scorepad import paths
from scorepad.standalone.app import SERVER_ONLY_MODULES, list_routes
from scorepad.standalone.bridge import Bridge
from scorepad.standalone.cookie_jar import CookieJar
from scorepad.standalone.warm_up import CSRF_TOKEN_PATTERN, SAMPLE_GAME

BASE_URL = "https://example.test/my%20cards/scorepad/"
URL_PATTERN = re.compile(r'(?:href|action|src)="([^"#]+)')

# Prints the paths that need the extras, in a process where NumPy is deferred.
LIST_DEFERRED_PATHS_SCRIPT = """
import json, sys
from scorepad.standalone.deferred import set_deferred_modules
set_deferred_modules(["numpy"])
from scorepad.standalone.bridge import Bridge
base_url, data_directory, routes, paths = json.load(sys.stdin)
bridge = Bridge(base_url, data_directory, routes)
print(json.dumps([path for path in paths if not bridge.handle_request("GET", base_url + path)]))
"""


@pytest.fixture
def routes(app):
    return list_routes(app)


@pytest.fixture
def bridge(data_directory, routes, compiled_templates):
    bridge = Bridge(BASE_URL, str(data_directory), routes)
    bridge.app.jinja_env.bytecode_cache = compiled_templates
    return bridge


def get_csrf_token(bridge):
    return CSRF_TOKEN_PATTERN.search(bridge.handle_request("GET", BASE_URL).body)[1].decode()


def post_game(bridge, token, referrer=BASE_URL):
    headers = {"Referer": referrer, "X-CSRFToken": token, "Content-Type": "application/json"}
    body = json.dumps(SAMPLE_GAME).encode()
    return bridge.handle_request("POST", f"{BASE_URL}api/games", headers.items(), body)


@pytest.fixture
def game_id(bridge):
    return json.loads(post_game(bridge, get_csrf_token(bridge)).body)["id"]


def test_every_link_stays_below_the_base_path_and_needs_no_key_or_server(bridge, game_id):
    pending_urls, visited_shapes = [BASE_URL], set()
    while pending_urls:
        url = pending_urls.pop()
        assert url.startswith(BASE_URL)
        shape = re.sub(r"=[^&]*|\d+", "", url)
        if shape in visited_shapes or "/static/" in url or url.endswith("licenses.txt"):
            continue
        visited_shapes.add(shape)
        status, headers, body = bridge.handle_request("GET", url)
        assert status in (200, 302, 303, 405), url
        links = [value for name, value in headers if name == "Location"]
        links += map(html.unescape, URL_PATTERN.findall(body.decode()))
        pending_urls += [urljoin(url, link) for link in links if not link.startswith("data:")]
    assert len(visited_shapes) > 20


def test_scripts_have_no_root_urls(routes):
    segments = "|".join({re.split(r"[/.]", route["rule"])[1] for route in routes} - {""})
    root_url_pattern = re.compile(rf"""(?:fetch\(|[Rr]equest\w*\(|href = )["'`]/({segments})\b""")
    scripts = (paths.ROOT_DIRECTORY / "static").rglob("*.js")
    scripts = [path for path in scripts if path.name != "login.js"]  # only a server has a login
    assert [path.name for path in scripts if root_url_pattern.search(path.read_text("utf-8"))] == []


def test_server_only_pages_name_the_server_edition(bridge, routes, game_id):
    server_only_rules = [item["rule"] for item in routes if item["module"] in SERVER_ONLY_MODULES]
    server_only_rules = [
        rule for rule in server_only_rules if "<" not in rule.replace("<game_id>", "")
    ]
    assert server_only_rules
    for rule in server_only_rules:
        response = bridge.handle_request("GET", BASE_URL + rule[1:].replace("<game_id>", game_id))
        assert response.status in (404, 405)
        assert response.status == 405 or b"server edition" in response.body


def test_another_site_cannot_post(bridge):
    token = get_csrf_token(bridge)
    assert post_game(bridge, "").status == 400
    assert post_game(bridge, token, referrer="https://other.test/").status == 400
    assert post_game(bridge, token).status == 201


def test_session_outlasts_the_interpreter(bridge, data_directory, routes):
    token = get_csrf_token(bridge)
    bridge.close()
    assert post_game(Bridge(BASE_URL, str(data_directory), routes), token).status == 201


def test_scoring_and_history_do_not_wait_for_numpy(data_directory, routes, game_id):
    game_paths = [f"games/{game_id}{suffix}" for suffix in ("", "/state", "/menu")]
    request_paths = [
        "",
        "new",
        *game_paths,
        "history",
        "export.json",
        "evaluate?hand=AKQ2.432.432.432",
    ]
    output = subprocess.check_output(
        [sys.executable, "-c", LIST_DEFERRED_PATHS_SCRIPT],
        input=json.dumps([BASE_URL, str(data_directory), routes, request_paths]),
        text=True,
    )
    assert json.loads(output) == request_paths[-1:]


def test_startup_pages_are_home_and_the_game_in_progress(bridge, game_id):
    urls = [url for url, _ in bridge.render_startup_pages()]
    assert urls == [BASE_URL, f"{BASE_URL}games/{game_id}"]


def test_page_that_sets_a_cookie_is_not_a_startup_page(bridge):
    assert bridge.render_startup_pages() == []


def test_error_from_the_worker_is_rendered_by_the_app(bridge, game_id):
    url = f"{BASE_URL}games/{game_id}/entries"
    page = bridge.render_error(url, [], 507, "Store is full.")
    assert (page.status, b"<html" in page.body, b"Store is full." in page.body) == (507, True, True)
    response = bridge.render_error(url, [("Accept", "application/json")], 507, "Store is full.")
    assert json.loads(response.body)["error"] == "Store is full."


def test_cookie_jar_matches_paths_and_deletes(tmp_path):
    jar = CookieJar(tmp_path / "cookies.json")
    jar.update(["a=1; Path=/app", 'b="x\\054y"; Path=/app/drill; HttpOnly', "c=3; Path=/app/"])
    assert jar.get_header("/app/drill") == 'b="x\\054y"; c=3; a=1'
    assert jar.get_header("/app/drills") == "c=3; a=1"
    jar.update(["a=; Max-Age=0; Path=/app"])
    assert CookieJar(tmp_path / "cookies.json").get_header("/app/") == "c=3"
