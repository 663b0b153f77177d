"""Runs a table's due bot moves, timeouts and deals within a request."""

import time

from werkzeug.exceptions import TooManyRequests

from scorepad.play.bot_moves import FALLBACK_LEVEL
from scorepad.play.bots import BOTS
from scorepad.play.session import Pacing, ScheduledAction, TableSession
from scorepad.web.simulation_limiter import acquire_simulation_slot

MAX_SIMULATION_WAIT_SECONDS = 3  # after this, a bot that got no slot moves without simulating


def find_due_action(session: TableSession, pacing: Pacing) -> ScheduledAction | None:
    action, now = session.get_next_action(pacing), time.time()
    has_clock_gone_back = now < session.table.turn_started_at
    return action if action and (action.due_at <= now or has_clock_gone_back) else None


def run_action(session: TableSession, action: ScheduledAction) -> bool:
    """Run `action`. Return False, with nothing changed, if it must wait for a simulation slot."""
    if BOTS[action.level].needs_simulation:
        try:
            with acquire_simulation_slot():
                session.run_action(action, time.time())
            return True
        except TooManyRequests:
            if time.time() < action.due_at + MAX_SIMULATION_WAIT_SECONDS:
                return False
            action = action._replace(level=FALLBACK_LEVEL)
    session.run_action(action, time.time())
    return True
