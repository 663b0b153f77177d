import threading
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest
from werkzeug.exceptions import TooManyRequests

from scorepad.web.simulation_limiter import MAX_SIMULATIONS, acquire_simulation_slot
from tests.helpers.factories import get_page_text

HAND = "AK94.Q72.T5.K863"


@contextmanager
def fill_queue():
    """Submit MAX_SIMULATIONS + 1 tasks. The queue is full once one is rejected."""
    done, running = threading.Event(), []

    def simulate():
        with acquire_simulation_slot():
            running.append(1)
            done.wait()

    with ThreadPoolExecutor(MAX_SIMULATIONS + 1) as pool:
        try:
            futures = [pool.submit(simulate) for _ in range(MAX_SIMULATIONS + 1)]
            (rejected,), _ = wait(futures, timeout=10, return_when=FIRST_COMPLETED)
            assert isinstance(rejected.exception(), TooManyRequests)
            yield
            assert len(running) <= 1
        finally:
            done.set()
    assert len(running) == MAX_SIMULATIONS


def test_above_the_limit_advice_is_rejected_and_the_count_is_still_given(anonymous_client):
    with fill_queue():
        rejected = anonymous_client.post("/api/advice", json={"hand": HAND})
        page = anonymous_client.get(f"/evaluate?hand={HAND}&coach=1")
    assert (rejected.status_code, rejected.headers["Retry-After"]) == (429, "1")
    assert "The count says 4 The coach is busy" in get_page_text(page)
    assert anonymous_client.post("/api/advice", json={"hand": HAND}).status_code == 200


def test_an_exception_releases_the_slot():
    for _ in range(MAX_SIMULATIONS + 1):
        with pytest.raises(KeyError), acquire_simulation_slot():
            raise KeyError
