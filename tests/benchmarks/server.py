"""Median milliseconds on the server for each page, API call and command. It needs Linux."""

import io
import json
import os
import random
import select
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from pathlib import Path

from flask import request

from scorepad.serialization.codec import encode_value
from scorepad.serialization.game_file import serialize_game
from scorepad.spades.cards import DECKS
from scorepad.spades.notation import format_hand
from scorepad.spades.rules import Rules
from scorepad.storage import database, games, initialization
from scorepad.storage.keys import generate_id
from scorepad.web.app import create_app
from tests.benchmarks.event_requests import iter_event_requests
from tests.benchmarks.history_games import (
    FIRST_START_TIME,
    populate_database,
    simulate_game,
    simulate_hand,
)
from tests.helpers.factories import HOUSE_KEY
from tests.helpers.forms import Form
from tests.helpers.server import SCOREPAD_COMMAND, ServerProcess, read_memory_mb
from tests.helpers.tables import get_value, list_legal_moves

# The number of stored games, and of hands in the current game.
SCENARIOS = {
    "empty": (0, 10),
    "500 games": (500, 10),
    "5,000 games": (5000, 10),
    "200 hands": (500, 200),
}
REPEAT_COUNT = 21
MAX_SECONDS = 3
START_COUNT = 5
PAGES = """
    / /new /house /history /history?page=20 /history?player=1&state=finished /history/deleted
    /players /players/1 /import /import/x/progress /export /evaluate /learn /learn/drill
    /practice/new /manifest.json /worker.js {game} {game}/large {game}/sheet {game}/menu
    {game}/invite {game}/players {game}/rules {game}/corrections {game}/hands/1
    {game}/hands/1/penalty {game}/hands/1/takeover {game}/story {game}/card.svg /api{game}
"""


def measure_median_ms(action):
    """Return the median of REPEAT_COUNT runs, or of as many as fit in MAX_SECONDS."""
    times = []
    while len(times) < REPEAT_COUNT and sum(times) < MAX_SECONDS:
        start_time = time.perf_counter()
        action()
        times.append(time.perf_counter() - start_time)
    return 1000 * statistics.median(times)


def simulate_unfinished_game(rng, hands):
    game = simulate_game(rng, FIRST_START_TIME)
    played = tuple(simulate_hand(rng, game, game.players, [0, 0]) for _ in range(hands))
    return replace(game, hands=played, rules=Rules(target=10_000))


def iter_requests(client, record, rng):
    """Yield (name, function returning a response) pairs. Those that add games come last."""
    game, hands = f"/games/{record.id}", len(record.game.hands)
    for page in PAGES.split():
        yield f"GET {page}", lambda page=page: client.get(page.format(game=game), buffered=True)
    yield "a poll, unchanged", lambda: client.get(f"{game}/state?version={record.version}")
    yield "a poll, changed", lambda: client.get(f"{game}/state?version=0")

    bids, numbers = cycle([(None, 3), (3, None)] * 2), count(hands + 1)

    def send_entry():
        seen, value = next(bids)
        change = {"cell": f"{hands + 1}/bids/0/0", "seen": seen, "value": value}
        return client.post(f"{game}/entries", json=[{"id": generate_id(), "changes": [change]}])

    def generate_hand():
        return encode_value(simulate_hand(rng, record.game, record.game.players, [0, 0]))

    def generate_cards():
        return format_hand(rng.sample(DECKS["standard"].cards, 13))

    def submit_form(path, **fields):
        return Form(client, path).submit(fields).response

    def post(path, **data):
        return client.post(path, data=data)

    def alternate(*actions):
        turns = cycle(actions)
        return lambda: next(turns)()

    def submit_move(path, default_move, between_hands):
        page = Form(client, path)
        is_hand_over = f'value="{between_hands}"' in page.response.text
        return page.submit(move=between_hands if is_hand_over else default_move).response

    def play_practice_turn():
        page = client.get("/practice")
        if moves := list_legal_moves(page):
            return post("/practice", move=moves[1 % len(moves)], version=get_value(page, "version"))
        return submit_form("/practice/new")

    def set_stopped(seen, value):
        changes = [{"cell": "stopped", "seen": seen, "value": value}]
        return post(f"{game}/changes", changes=json.dumps(changes))

    yield "a write from the keypad", send_entry
    send_entry()
    yield "PUT a hand", lambda: client.put(f"/api{game}/hands/1", json=generate_hand())
    yield (
        "POST a hand",
        lambda: client.post(f"/api{game}/hands", json={"number": next(numbers), **generate_hand()}),
    )
    advised = {"hand_id": next(numbers), "seat": 1, "bid": 2}
    yield "enter an advised bid", lambda: post(f"{game}/advised-bid", **advised)
    yield (
        "open and save names",
        lambda: submit_form(f"{game}/players", **{"teams-0": generate_id()}),
    )
    yield "open and preview rules", lambda: submit_form(f"{game}/rules", set_penalty="zero")
    yield "open and save a correction", lambda: submit_form(f"{game}/hands/2")
    yield "swap seats", lambda: post(f"{game}/swap/0/2", version=generate_id())
    yield "replace a game's links", lambda: post(f"{game}/invite")
    yield (
        "stop, or play on",
        alternate(lambda: set_stopped(None, "leader"), lambda: set_stopped("leader", None)),
    )
    yield (
        "delete, or bring back",
        alternate(lambda: post(f"{game}/delete"), lambda: post(f"{game}/restore")),
    )
    post(f"{game}/restore")
    yield "the count's page", lambda: client.get(f"/evaluate?hand={generate_cards()}")
    yield "POST /api/advice", lambda: client.post("/api/advice", json={"hand": generate_cards()})
    yield "open and deal a practice game", lambda: submit_form("/practice/new")
    yield "GET /practice", lambda: client.get("/practice")
    yield "open and move in practice", play_practice_turn
    yield "open and answer a drill", lambda: submit_move("/learn/drill", "3", "next")
    yield "GET /export.json", lambda: client.get("/export.json", buffered=True)
    yield "GET /export.csv", lambda: client.get("/export.csv", buffered=True)
    yield "open and rename a regular", lambda: submit_form("/players/2", name=generate_id())
    file = json.dumps(serialize_game(record.game)).encode()
    yield (
        "upload and preview a game",
        lambda: client.post(
            "/import", data={"file": (io.BytesIO(file), "game.json")}, follow_redirects=True
        ),
    )
    yield "POST /api/games", lambda: client.post("/api/games", data=file)
    yield "New game", lambda: post("/games")
    yield from iter_event_requests(client)


def run_command(data_directory, *arguments, output=os.devnull):
    """Run a `scorepad` command and return its peak memory in MB."""
    exit_fd, child_fd = os.pipe()  # reaches end of file when the process exits
    with Path(output).open("wb") as output_file:
        process = subprocess.Popen(
            [*SCOREPAD_COMMAND, *arguments],
            env=os.environ | {"SCOREPAD_DATA": str(data_directory)},
            stdout=output_file,
            stderr=subprocess.DEVNULL,
            pass_fds=[child_fd],
        )
    os.close(child_fd)
    peak = 0
    # The kernel's own figure for a child includes the parent that it was forked from.
    while not select.select([exit_fd], [], [], 0.05)[0]:
        peak = read_memory_mb(process, "VmHWM") or peak
    os.close(exit_fd)
    assert process.wait() == 0, arguments
    return peak


def measure_commands(data_directory):
    copy = data_directory / "copy.db"
    for arguments in (["--help"], ["key"], ["backup", copy], ["restore", copy]):
        yield (
            f"scorepad {arguments[0]}",
            measure_median_ms(partial(run_command, data_directory, *arguments)),
        )
    for file_format in ("json", "csv"):
        file, peaks = data_directory / f"games.{file_format}", []
        export = partial(
            run_command, data_directory, "export", "--format", file_format, output=file
        )
        yield f"scorepad export, {file_format}", measure_median_ms(export)

        def import_into_empty_database(file=file, peaks=peaks):
            peaks.append(run_command(data_directory / generate_id(), "import", file))

        yield f"scorepad import, {file_format}", measure_median_ms(import_into_empty_database)
        yield f"scorepad import, {file_format}: peak MB", max(peaks)

    starts = []
    for _ in range(START_COUNT):
        start_time = time.perf_counter()
        with ServerProcess(data_directory) as server:
            assert server.connect().send_json("GET", "/")[0] == 200
            starts.append((1000 * (time.perf_counter() - start_time), server.read_memory_mb()))
    yield "start to first page", statistics.median(elapsed for elapsed, _ in starts)
    yield "memory when idle, MB", max(memory for _, memory in starts)


def measure_scenario(data_directory, size, hands):
    rng = random.Random(size + hands)
    populate_database(data_directory, size, seed=7)
    with closing(database.connect_database(initialization.init_database(data_directory))) as db:
        record = games.add_game(db, simulate_unfinished_game(rng, hands))
    yield from measure_commands(data_directory)
    app = create_app(data_directory, HOUSE_KEY=HOUSE_KEY)
    untimed = set(app.view_functions) - {"static", "invite.replace_house_key"}
    app.before_request(lambda: untimed.discard(request.endpoint))
    client = app.test_client()
    client.environ_base |= {"HTTP_AUTHORIZATION": f"Bearer {HOUSE_KEY}"}
    for name, action in iter_requests(client, record, rng):
        if name.startswith("open"):  # these read the page that they get
            client.environ_base.pop("HTTP_ACCEPT_ENCODING", None)
        else:
            client.environ_base["HTTP_ACCEPT_ENCODING"] = "gzip"

        def run_action(action=action, name=name):
            assert action().status_code < 400, name

        yield name.replace("{game}", "/games/ID"), measure_median_ms(run_action)
    print("Endpoints not timed:", *sorted(untimed), file=sys.stderr)


def main():
    print("| |", " | ".join(SCENARIOS), "|")
    print("|---|" + "--:|" * len(SCENARIOS))
    with tempfile.TemporaryDirectory() as root:
        columns = [
            measure_scenario(Path(root, generate_id()), *scenario)
            for scenario in SCENARIOS.values()
        ]
        # A row at a time, so that a change in the computer's pace does not favor one database.
        for row in zip(*columns, strict=True):
            cells = (f"{n:.1f}" if n < 100 else f"{n:.0f}" for _, n in row)
            print(f"| {row[0][0]} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
