"""Input at and past each limit, on a server whose memory is capped. It needs Linux."""

import json
import resource
import tempfile
import time

from tests.helpers.factories import HOUSE_KEY, PARTNER_SIDES
from tests.helpers.server import ServerProcess

CAP_MB = 500
HAND = {"bids": [6, 7], "tricks": [6, 7]}
PENALTY = {"side": 0, "points": -1, "note": "n" * 200}


def build_game_json(**parts):
    return json.dumps({"sides": PARTNER_SIDES, **parts})


def build_upload(text):
    disposition = 'Content-Disposition: form-data; name="file"; filename="games"'
    return f"--part\r\n{disposition}\r\n\r\n{text}\r\n--part--\r\n"


def build_entries(count, cells):
    changes = [{"cell": f"{n + 1}/bids/0", "seen": None, "value": 1} for n in range(cells)]
    return "/games/ID/entries", json.dumps(
        [{"id": f"{n}", "changes": changes} for n in range(count)]
    )


def iter_cases():
    """Yield (name, path, body) tuples."""
    yield "500 hands", "/api/games", build_game_json(hands=[HAND] * 500)
    yield "501 hands", "/api/games", build_game_json(hands=[HAND] * 501)
    yield "25,000 hands", "/api/games", build_game_json(hands=[HAND] * 25_000)
    yield (
        "21 penalties",
        "/api/games",
        build_game_json(hands=[HAND | {"adjustments": [PENALTY] * 21}]),
    )
    yield "100,000 wrong values", "/api/games", build_game_json(hands=[{"bids": [[{}] * 100_000]}])
    yield "80,000 unknown keys", "/api/games", build_game_json(**{f"{n}": 0 for n in range(80_000)})
    yield (
        "a name of 900,000 letters",
        "/api/games",
        build_game_json(sides=[{"players": ["n" * 900_000]}]),
    )
    yield "900,000 levels of nesting", "/api/games", "[" * 900_000
    yield "a request of 2 MB", "/api/games", " " * 2_000_000
    yield "21 entries at once", *build_entries(21, 1)
    yield "an entry of 15,000 cells", *build_entries(1, 15_000)
    yield "a hand of 601 letters", "/api/advice", json.dumps({"hand": "A" * 601})
    yield "advice of 11 KB", "/api/advice", json.dumps({"hand": "A" * 11_000})
    yield "a file of 26 MB", "/import", build_upload("x" * 26_000_000)
    yield "a file of one 24 MB line", "/import", build_upload("x," * 12_000_000)
    yield "a file of 24 MB of empty rows", "/import", build_upload("\n" * 24_000_000)
    yield "a file of 24 MB of nesting", "/import", build_upload("[" * 24_000_000)
    yield (
        "a file of 8 million empty games",
        "/import",
        build_upload("[" + "{}," * 8_000_000 + "{}]"),
    )
    yield (
        "a file of 3 million empty games",
        "/import",
        build_upload("[" + "{}," * 2_999_000 + "{}]"),
    )
    yield (
        "a file of one 20 MB game",
        "/import",
        build_upload(build_game_json(hands=[HAND] * 500_000)),
    )
    yield (
        "a file of 200,000 unknown keys",
        "/import",
        build_upload(build_game_json(**{f"{n}": 0 for n in range(200_000)})),
    )
    yield (
        "a file of 20,001 games",
        "/import",
        build_upload(f"[{','.join([build_game_json()] * 20_001)}]"),
    )


def send_request(server, path, body):
    content_type = "multipart/form-data; boundary=part" if path == "/import" else "application/json"
    connection = server.connect()
    connection.request(
        "POST", path, body, {"Authorization": f"Bearer {HOUSE_KEY}", "Content-Type": content_type}
    )
    response = connection.getresponse()
    content = response.read().decode()
    if response.status == 303:
        return server.connect().send_json("GET", response.getheader("Location"))
    return response.status, content


def classify_response(status, content):
    if status >= 500:
        return "failed"
    refused = status >= 400 or 'class="error"' in content or '"rejection":{' in content
    return "refused" if refused else "accepted"


def main():
    print("| Input | Outcome | ms | Peak MB |\n|---|---|--:|--:|")
    for name, path, body in iter_cases():
        with tempfile.TemporaryDirectory() as directory, ServerProcess(directory) as server:
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (CAP_MB << 20,) * 2)
            game_id = json.loads(send_request(server, "/api/games", build_game_json())[1])["id"]
            start_time = time.perf_counter()
            response = send_request(server, path.replace("ID", game_id), body)
            elapsed_ms = 1000 * (time.perf_counter() - start_time)
            outcome, peak_mb = classify_response(*response), server.read_memory_mb("VmHWM")
            print(f"| {name} | {outcome} | {elapsed_ms:.0f} | {peak_mb:.0f} |")


if __name__ == "__main__":
    main()
