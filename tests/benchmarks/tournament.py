"""A round robin of 100 teams: 50 tables of 4 phones and a TV, on loopback. It needs Linux.

Each table plays a hand every 30 seconds. Round 1 ends during the run, and the phones follow their
teams into round 2.
"""

import asyncio
import json
import random
import re
import statistics
import tempfile
import time
import zlib
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from scorepad.spades.game import Hand
from scorepad.spades.rules import Rules
from scorepad.storage import database
from scorepad.storage.keys import generate_id
from scorepad.web import event_keys
from scorepad.web.app import create_app
from tests.helpers.events import create_tournament, list_open_matches, load_event, write_hand
from tests.helpers.factories import CsrfClient
from tests.helpers.server import ServerProcess

TABLE_COUNT = 50
PHONES_PER_TABLE = 4
DURATION_SECONDS = 60  # or until every phone is in round 2
POLL_INTERVAL_SECONDS = 0.8
TV_POLL_INTERVAL_SECONDS = 1.5
TAPS = [
    {"bids/0/0": 3},
    {"bids/1/0": 3},
    {"bids/0/1": 4},
    {"bids/1/1": 2},
    {"tricks/0/0": 3},
    {"tricks/1/0": 4},
    {"tricks/0/1": 4, "tricks/1/1": 2},
]
SECONDS_PER_HAND = 30  # about six times as fast as people play
INITIAL_HAND_COUNT = 8  # of Hand((6, 6), (7, 6)), so that the next hand reaches 500


class Client:
    """A minimal HTTP client, so that generating the load uses little CPU."""

    def __init__(self, port, cookie, latencies):
        self.port, self.cookie, self.latencies = port, cookie, latencies
        self.lock, self.writer = asyncio.Lock(), None

    async def send_request(self, kind, request, body="", csrf_token=""):
        async with self.lock:
            if not self.writer:
                self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
            start_time = time.perf_counter()
            self.writer.write(
                f"{request} HTTP/1.1\r\nHost: localhost\r\nCookie: {self.cookie}\r\n"
                f"X-CSRFToken: {csrf_token}\r\nAccept-Encoding: gzip\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
            assert head.split()[1] in ("200", "204"), head
            length = head.partition("content-length: ")[2].split()
            content = await self.reader.readexactly(int(length[0]) if length else 0)
            self.latencies[kind].append(1000 * (time.perf_counter() - start_time))
            if "connection: close" in head:
                self.writer = self.writer.close()
        return zlib.decompress(content, wbits=31).decode() if content else ""


class Phone(Client):
    def __init__(self, port, cookie, latencies, game_id):
        super().__init__(port, cookie, latencies)
        self.state = {"game": game_id, "version": 0}

    def update_state(self, text):
        if text:
            response = json.loads(text)
            assert not response.get("rejection"), response["rejection"]
            self.state = response["gameState"]

    async def poll(self):
        path = f"/games/{self.state['game']}/state?version={self.state['version']}"
        self.update_state(await self.send_request("poll", f"GET {path}"))
        if next_game := self.state["nextGame"]:
            await asyncio.sleep(next_game["delayMs"] / 1000)
            page = await self.send_request("page", f"GET {next_game['page']}")
            self.state = json.loads(re.search(r'id="state">(.*?)</script>', page)[1])

    async def watch(self, rng, is_running):
        await asyncio.sleep(rng.uniform(0, 5))
        while is_running():
            await self.poll()
            await asyncio.sleep(POLL_INTERVAL_SECONDS)

    async def keep_score(self, rng, is_running):
        tap_count = 0
        while is_running():
            await asyncio.sleep(rng.uniform(0.5, 1.5) * SECONDS_PER_HAND / len(TAPS))
            state = self.state
            if not state["version"] or state["html"]["ending"]:
                continue
            changes = [
                {"cell": f"{state['upcomingHandId']}/{cell}", "seen": None, "value": value}
                for cell, value in TAPS[tap_count % len(TAPS)].items()
            ]
            body, tap_count = json.dumps([{"id": generate_id(), "changes": changes}]), tap_count + 1
            request = f"POST /games/{state['game']}/entries"
            self.update_state(await self.send_request("write", request, body, state["csrfToken"]))


async def watch_tv(client, event_id, is_running):
    token = ""
    while is_running():
        if page := await client.send_request("tv", f"GET /events/{event_id}/tv?have={token}"):
            token = re.search(r'data-live="(\d+)"', page)[1]
        await asyncio.sleep(TV_POLL_INTERVAL_SECONDS)


async def generate_load(port, event_id, sessions):
    rng, latencies = random.Random(1), defaultdict(list)
    phones = [Phone(port, cookie, latencies, game_id) for game_id, cookie in sessions]
    deadline = time.monotonic() + DURATION_SECONDS

    def is_running():
        return time.monotonic() < deadline or len(latencies["page"]) < len(phones)

    await asyncio.gather(
        watch_tv(Client(port, sessions[0][1], latencies), event_id, is_running),
        *(phone.watch(rng, is_running) for phone in phones),
        *(phone.keep_score(rng, is_running) for phone in phones[::PHONES_PER_TABLE]),
    )
    return latencies


def scan_table_code(app, event_id, match, side):
    """Return the cookie of a phone that has scanned its table's code and chosen its team."""
    with app.app_context():
        key = event_keys.get_table_key(event_id, match.table)
    client, name = app.test_client(), app.config["SESSION_COOKIE_NAME"]
    client.get(f"/events/{event_id}/tables/{match.table}?key={key}")
    client.submit(f"/games/{match.game}/team", {"side": side})
    return f"{name}={client.get_cookie(name).value}"


def main():
    with tempfile.TemporaryDirectory() as data_directory:
        app = create_app(Path(data_directory))
        app.test_client_class = CsrfClient
        with closing(database.connect_database(Path(data_directory) / database.FILE_NAME)) as db:
            options = {"rules": Rules(), "round_minutes": 40}
            event_id = create_tournament(db, "round-robin", 2 * TABLE_COUNT, **options)
            sessions = []
            for match in list_open_matches(db, event_id):
                for number in range(1, INITIAL_HAND_COUNT + 1):
                    write_hand(db, match.game, Hand((6, 6), (7, 6)), number)
                cookies = (
                    scan_table_code(app, event_id, match, seat % 2)
                    for seat in range(PHONES_PER_TABLE)
                )
                sessions += [(match.game, cookie) for cookie in cookies]
            with ServerProcess(data_directory) as server:
                latencies = asyncio.run(generate_load(server.port, event_id, sessions))
                megabytes = server.read_memory_mb("VmHWM")
            assert load_event(db, event_id).current_round >= 2
    print(
        f"{TABLE_COUNT} tables of {PHONES_PER_TABLE} phones: no error, at most {megabytes:.0f} MB"
    )
    all_latencies = [latency for values in latencies.values() for latency in values]
    for kind, values in (*latencies.items(), ("all", all_latencies)):
        median, p99 = statistics.median(values), statistics.quantiles(values, n=100)[-1]
        print(f"{kind:6} {len(values):6} requests  median {median:5.1f} ms  p99 {p99:5.1f} ms")


if __name__ == "__main__":
    main()
