"""SIGKILL during writes. Clients resend whatever was not acknowledged."""

import http.client
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from scorepad.storage import games
from tests.helpers.factories import make_game
from tests.helpers.server import ServerProcess

KILL_COUNT = 6
CLIENT_COUNT = 4
MAX_HANDS_PER_RUN = 80


class Client:
    def __init__(self, db):
        self.game_id = games.add_game(
            db, make_game(rules={"target": 10_000, "overtrick_points": -100})
        ).id
        self.acknowledged = 0

    @staticmethod
    def get_tricks(number):
        return (number % 14, 13 - number % 14)

    def send_next_hand(self, connection):
        number = self.acknowledged + 1
        cells = {"bids/0": 1, "bids/1": 1}
        cells |= {f"tricks/{side}": count for side, count in enumerate(self.get_tricks(number))}
        changes = [{"cell": f"{number}/{c}", "seen": None, "value": v} for c, v in cells.items()]
        entry = {"id": f"hand-{number}", "changes": changes}
        _, response = connection.send_json("POST", f"/games/{self.game_id}/entries", [entry])
        assert response["taken"] == 1
        self.acknowledged = number

    def send_until_disconnected(self, connection):
        with suppress(OSError, http.client.HTTPException):
            for _ in range(MAX_HANDS_PER_RUN):
                self.send_next_hand(connection)


def test_no_acknowledged_hand_is_lost_or_doubled(db, data_directory):
    rng, clients = random.Random(4), [Client(db) for _ in range(CLIENT_COUNT)]
    db.close()
    for _ in range(KILL_COUNT):
        with ServerProcess(data_directory) as server, ThreadPoolExecutor(CLIENT_COUNT) as pool:
            connection = server.connect()
            for client in clients:
                hands = connection.send_json("GET", f"/api/games/{client.game_id}")[1]["hands"]
                # The hand in flight may have been stored without a response.
                assert len(hands) - client.acknowledged in (0, 1)
                client.send_next_hand(connection)
                hands = connection.send_json("GET", f"/api/games/{client.game_id}")[1]["hands"]
                expected = [client.get_tricks(n) for n in range(1, client.acknowledged + 1)]
                assert [tuple(hand["tricks"]) for hand in hands] == expected
            futures = [
                pool.submit(client.send_until_disconnected, server.connect()) for client in clients
            ]
            time.sleep(rng.uniform(0.05, 0.3))
            server.process.kill()
            for future in futures:
                future.result()
