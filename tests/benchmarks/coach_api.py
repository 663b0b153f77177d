"""The latency of advice through the API on one core, and its effect on scoring under load.

uv run python -m tests.benchmarks.coach_api
"""

import os
import random
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from scorepad.spades.cards import DECKS
from scorepad.spades.notation import format_hand
from scorepad.spades.rules import Rules
from tests.helpers.factories import PARTNER_SIDES
from tests.helpers.server import ServerProcess

REQUEST_COUNT = 200
CLIENT_COUNT = 40
CLIENT_INTERVAL_SECONDS = 0.25  # a quarter of Retry-After
SCORE_RANGES = {"standard play": range(300), "near the target": range(350, 500)}
OTHER_TABLES = {
    "six players, jokers": (6, {"deck": "jokers-deuces"}),
    "two players, 26 cards": (2, {"tricks_per_hand": 26}),
}


def send_request(server, method, path, body=None):
    """Return the status, the response and the milliseconds taken."""
    start_time = time.perf_counter()
    with closing(server.connect()) as connection:
        return *connection.send_json(method, path, body), 1000 * (time.perf_counter() - start_time)


@contextmanager
def serve_on_one_core():
    with tempfile.TemporaryDirectory() as directory, ServerProcess(directory) as server:
        if hasattr(os, "sched_setaffinity"):
            # The server's threads have started by now, and each has an affinity of its own.
            for thread in Path(f"/proc/{server.process.pid}/task").iterdir():
                os.sched_setaffinity(int(thread.name), [max(os.sched_getaffinity(0))])
        yield partial(send_request, server)


def build_request(rng, players=4, rules=None, scores=range(500)):
    """Return a request with a random hand, seat, earlier bids and scores."""
    table = Rules(**rules or {})
    hand = rng.sample(DECKS[table.deck].cards, table.get_trick_count(players))
    return {
        "hand": format_hand(hand),
        "earlier_bids": rng.choices(["nil", 1, 2, 2, 3, 3, 4, 5], k=rng.randrange(players)),
        "standing": [
            {"score": rng.choice(scores), "bags": rng.randrange(10)}
            for _ in range(2 if players == 4 else players)
        ],
        "players": players,
        "rules": rules or {},
    }


def print_timings(name, replies):
    (status,) = {status for status, _, _ in replies}
    times = [milliseconds for _, _, milliseconds in replies]
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name:34} {status}  median {median:5.1f} ms  95% {p95:5.1f} ms  of {len(times)}")


def main():
    rng = random.Random(1)
    with serve_on_one_core() as send:

        def request_advice(*table):
            return send("POST", "/api/advice", build_request(rng, *table))

        print(f"the first advice after starting: {request_advice()[2]:.0f} ms")
        for name, scores in SCORE_RANGES.items():
            replies = [request_advice(4, None, scores) for _ in range(REQUEST_COUNT)]
            print_timings(f"advice, {name}", replies)
        for name, table in OTHER_TABLES.items():
            print_timings(
                f"advice, {name}", [request_advice(*table) for _ in range(REQUEST_COUNT // 10)]
            )
        counts = (f"/evaluate?hand={build_request(rng)['hand']}" for _ in range(REQUEST_COUNT))
        print_timings("the count's page", [send("GET", path) for path in counts])

        def score_hands():
            game = {"sides": PARTNER_SIDES, "rules": {"target": 10_000}}
            path = f"/api/games/{send('POST', '/api/games', game)[1]['id']}/hands"
            for number in range(1, 51):
                time.sleep(0.1)
                yield send("POST", path, {"number": number, "bids": [6, 7], "tricks": [6, 7]})

        print_timings("scoring a hand, alone", list(score_hands()))
        done, replies = threading.Event(), defaultdict(list)

        def request_repeatedly():
            while not done.wait(2 * CLIENT_INTERVAL_SECONDS * rng.random()):
                response = request_advice()
                replies[response[0]].append(response)

        clients = [
            threading.Thread(target=request_repeatedly, daemon=True) for _ in range(CLIENT_COUNT)
        ]
        for client in clients:
            client.start()
        print_timings(f"scoring a hand, {CLIENT_COUNT} asking", list(score_hands()))
        done.set()
        for client in clients:
            client.join()
        for item in replies.values():
            print_timings("the clients' advice", item)


if __name__ == "__main__":
    main()
