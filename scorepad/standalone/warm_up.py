"""Sample requests that import every module and fill every cache that the app uses.

The builder runs them to find the modules that the first pages need. A browser runs them once for
each release, before it takes the interpreter's snapshot.
"""

import gc
import json
import re
import shutil
from collections.abc import Iterator
from typing import Any

from scorepad.standalone.bridge import Bridge

SAMPLE_HAND = {"bids": [[3, 3], ["nil", 4]], "tricks": [[4, 3], [0, 6]]}
SAMPLE_GAME = {
    "sides": [{"players": ["A", "C"]}, {"players": ["B", "D"]}],
    "hands": [SAMPLE_HAND],
}
SAMPLE_ENTRY = {"id": "sample", "changes": [{"cell": "by_side", "seen": False, "value": True}]}
SAMPLE_CARDS = ("AK94.Q72.T5.K863", "42.9653.J84.7632")
CSRF_TOKEN_PATTERN = re.compile(rb'name="csrf_token" value="([^"]+)"')


def warm_up(bridge: Bridge) -> Iterator[None]:
    """Yield after each step, so that the caller can serve requests in between.

    The data directory must be a scratch one: it is deleted, and `bridge` is left closed.
    Raise RuntimeError for a response with a 5xx status.
    """
    token_match = CSRF_TOKEN_PATTERN.search(_send(bridge, "GET", ""))
    if not token_match:
        raise RuntimeError("The home page has no csrf_token field.")
    headers = [("Referer", bridge.base_url), ("X-CSRFToken", token_match[1].decode())]

    def post_json(path: str, data: Any) -> bytes:
        json_headers = [*headers, ("Content-Type", "application/json")]
        return _send(bridge, "POST", path, json_headers, json.dumps(data).encode())

    _send(bridge, "POST", "games", headers)
    yield
    game_id = json.loads(post_json("api/games", SAMPLE_GAME))["id"]
    post_json(f"api/games/{game_id}/hands", {"number": 2, **SAMPLE_HAND})
    post_json(f"games/{game_id}/entries", [SAMPLE_ENTRY])
    page_paths = [
        rule.rule.replace("<game_id>", game_id).removeprefix("/")
        for rule in bridge.app.url_map.iter_rules()
        if "GET" in (rule.methods or ()) and rule.arguments <= {"game_id"}
    ]
    for path in (*page_paths, *(f"evaluate?hand={cards}" for cards in SAMPLE_CARDS)):
        yield
        _send(bridge, "GET", path)
    for template_name in bridge.app.jinja_env.list_templates():
        yield
        bridge.app.jinja_env.get_template(template_name)
    bridge.close()
    shutil.rmtree(bridge.data_directory)
    gc.collect()
    gc.freeze()


def _send(bridge: Bridge, method: str, path: str, *arguments: Any) -> bytes:
    """Return the response's body, which is empty if the request needs the extras."""
    response = bridge.handle_request(method, bridge.base_url + path, *arguments)
    if response and response.status >= 500:
        raise RuntimeError(f"{method} /{path} returned status {response.status}.")
    return response.body if response else b""
