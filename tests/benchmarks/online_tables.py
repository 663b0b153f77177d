"""20 online tables of three people and a bot, beside one table that keeps score.

    uv run python -m tests.benchmarks.online_tables --level expert

Each phone requests what the page's script would, on loopback. A move takes 1 to 3 seconds.
"""

import argparse
import asyncio
import gzip
import html
import json
import random
import re
import statistics
import tempfile
import time
from collections import defaultdict
from types import SimpleNamespace
from urllib.parse import urlencode

from scorepad.play.bots import BOTS
from scorepad.storage.cells import format_cell_path
from scorepad.storage.keys import generate_id
from tests.helpers.factories import HOUSE_KEY, PARTNER_SIDES
from tests.helpers.server import ServerProcess
from tests.helpers.tables import get_value, list_legal_moves

MIN_POLL_SECONDS = 0.1
WARM_UP_SECONDS = 10  # not measured: the server compiles each template on its first use
TAP_SECONDS = 0.2  # far more often than people tap, to give the percentile enough samples


class Connection:
    """A minimal HTTP client, so that the load generator takes little CPU from the server."""

    def __init__(self, port, key, durations):
        self.port, self.key, self.durations, self.writer = port, key, durations, None

    async def send_request(self, kind, method, path, body="", content_type="application/json"):
        """Return the response's text. Raise AssertionError for an error status."""
        if self.writer is None:
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        start = time.perf_counter()
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.key}\r\n"
            f"Accept-Encoding: gzip\r\nX-Swap: 1\r\nContent-Type: {content_type}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        length = re.search(r"content-length: (\d+)", head)
        content = await self.reader.readexactly(int(length[1]) if length else 0)
        self.durations[kind].append(time.perf_counter() - start)
        assert head.split()[1] in ("200", "201", "204"), head
        if "connection: close" in head:
            self.writer.close()
            self.writer = None
        return (gzip.decompress(content) if "content-encoding" in head else content).decode()

    async def post_json(self, kind, path, body):
        return json.loads(await self.send_request(kind, "POST", path, json.dumps(body)))


def get_attribute(text, name):
    match = re.search(rf'data-{name}="([^"]+)"', text)
    return match and html.unescape(match[1])


async def run_phone(connection, path, move_times, rng):
    """`move_times` holds the time at which each of the table's moves by a person was sent."""
    await asyncio.sleep(rng.uniform(0, 3))
    text, version = await connection.send_request("page", "GET", path), 0
    while True:
        page, now = SimpleNamespace(text=text), time.perf_counter()
        previous_version, version = version, int(get_value(page, "version"))
        for sent_at, sender in filter(None, map(move_times.get, range(previous_version, version))):
            if previous_version and sender is not connection:
                connection.durations["move shown"].append(now - sent_at)
        if moves := list_legal_moves(page):
            fields = {"move": "3" if "3" in moves else moves[0], "version": version}
        else:
            fields = {"ready": get_value(page, "ready")} if get_value(page, "ready") else None
        move_at = now + rng.uniform(1, 3) if fields else float("inf")
        due_at = now + float(get_attribute(text, "due-ms") or "inf") / 1000
        interval, url = (
            int(get_attribute(text, "interval-ms")) / 1000,
            get_attribute(text, "poll-url"),
        )
        text = ""
        while not text:
            now = time.perf_counter()
            delay = max(min(interval, due_at - now), MIN_POLL_SECONDS)
            await asyncio.sleep(min(delay, move_at - now))
            if now + delay < move_at:
                text = await connection.send_request("poll", "GET", url)
                continue
            if moves:
                move_times[version] = time.perf_counter(), connection
            form_type = "application/x-www-form-urlencoded"
            text = await connection.send_request("move", "POST", path, urlencode(fields), form_type)


async def run_scorer(connection, rng):
    game = await connection.post_json("setup", "/api/games", {"sides": PARTNER_SIDES})
    seen, cell = None, format_cell_path(1, "bids", 0, 0)
    while True:
        await asyncio.sleep(rng.uniform(0, 2 * TAP_SECONDS))
        value = 4 if seen == 3 else 3
        entry = {"id": generate_id(), "changes": [{"cell": cell, "seen": seen, "value": value}]}
        await connection.post_json("scorer", f"/games/{game['id']}/entries", [entry])
        seen = value


async def run_load(port, args):
    rng, durations = random.Random(1), defaultdict(list)
    admin = Connection(port, HOUSE_KEY, durations)
    clients = [run_scorer(admin, rng)]
    for _ in range(args.tables):
        body = {"seats": ["human", "human", "human", args.level], "rules": {"target": 10_000}}
        table, move_times = await admin.post_json("setup", "/api/tables", body), {}
        clients += [
            run_phone(Connection(port, key, durations), f"/tables/{table['id']}", move_times, rng)
            for key in filter(None, table["seat_keys"])
        ]
    tasks = list(map(asyncio.create_task, clients))
    await asyncio.sleep(WARM_UP_SECONDS)
    for values in durations.values():
        values.clear()
    failed, _ = await asyncio.wait(tasks, timeout=args.seconds, return_when=asyncio.FIRST_EXCEPTION)
    for task in failed:
        task.result()
    return durations


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--level", choices=BOTS, default="skilled")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, ServerProcess(directory) as server:
        durations = asyncio.run(run_load(server.port, args))
    print(f"{args.tables} tables with one {args.level} bot each: no error")
    for kind in ("scorer", "poll", "move", "move shown"):
        values = [1000 * seconds for seconds in durations[kind]]
        median, p99 = statistics.median(values), statistics.quantiles(values, n=100)[-1]
        print(f"{kind:10} {len(values):6} times  median {median:6.1f} ms  p99 {p99:6.1f} ms")


if __name__ == "__main__":
    main()
