"""When each seat of an online table last made a request. Kept in memory: a poll writes nothing."""

import time

AWAY_SECONDS = 6
MAX_ENTRIES = 10_000


class Presence:
    def __init__(self) -> None:
        self.started_at = time.time()
        self._seen_at: dict[tuple[str, int], float] = {}

    def record_request(self, game_id: str, seat: int) -> bool:
        """Return whether this is the seat's first request, or its first after being away."""
        if len(self._seen_at) >= MAX_ENTRIES:
            self.started_at, self._seen_at = time.time(), {}
        has_returned = (game_id, seat) not in self._seen_at or self.is_away(game_id, seat)
        self._seen_at[game_id, seat] = time.time()
        return has_returned

    def is_away(self, game_id: str, seat: int) -> bool:
        return time.time() - self._seen_at.get((game_id, seat), self.started_at) > AWAY_SECONDS
