"""Limits concurrent simulations, which anonymous clients can request, so scoring never stalls."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

# Each running or queued simulation occupies one of the server's eight threads.
MAX_SIMULATIONS = 3

_queue_slots = threading.BoundedSemaphore(MAX_SIMULATIONS)
# Simulations share the GIL, so running two at once would only slow every other request.
_simulation_lock = threading.Lock()


@contextmanager
def acquire_simulation_slot() -> Iterator[None]:
    """Acquire the simulation lock; raise TooManyRequests above MAX_SIMULATIONS. Not reentrant."""
    if not _queue_slots.acquire(blocking=False):
        raise TooManyRequests("The coach is busy. Ask again in a moment.", retry_after=1)
    try:
        with _simulation_lock:
            yield
    finally:
        _queue_slots.release()
