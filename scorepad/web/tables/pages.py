"""The request handling that the practice table and online tables share."""

import time
from functools import lru_cache

from flask import abort, render_template, request
from werkzeug.exceptions import TooManyRequests

from scorepad.play.deal import Hands
from scorepad.play.hand_state import HandState
from scorepad.play.hints import Hint, compute_hint
from scorepad.play.moves import parse_move
from scorepad.play.review import Review, review_hand
from scorepad.play.session import TableSession
from scorepad.play.table import HandLog
from scorepad.spades.game import Game
from scorepad.web.presenters.replay import build_replay
from scorepad.web.presenters.table import list_player_names
from scorepad.web.simulation_limiter import acquire_simulation_slot


def is_swap_request() -> bool:
    """Return whether a script sent the request, and will swap the response into its page."""
    return "X-Swap" in request.headers


def apply_submitted_move(session: TableSession, seat: int) -> None:
    """Apply the form's `move` or `ready`. One from a stale page is ignored.

    Raises GameValidationError for a move that is not legal.
    """
    form, table = request.form, session.table
    if "ready" in form:
        if form["ready"] == str(table.logs[-1].number):
            session.mark_ready(seat, time.time())
    elif form.get("version") == str(table.version):
        session.make_move(seat, parse_move(form.get("move", "")), time.time())


def compute_requested_hint(session: TableSession, seat: int | None) -> Hint | None:
    """Return the hint that the query asks for, if the table allows it. Raises TooManyRequests."""
    is_allowed = session.table.allows_hints and seat is not None and seat == session.current_seat
    if "hint" not in request.args or not is_allowed:
        return None
    with acquire_simulation_slot():
        return compute_hint(session.hand, list_player_names(session.table.game, seat))


def compute_review(hand: HandState, log: HandLog, seat: int) -> Review | None:
    """Return the review of `seat` in a finished hand, or None if no simulation slot is free."""
    try:
        return _review_hand(hand.game, hand.dealt, log, seat)
    except TooManyRequests:
        return None


def render_replay(
    session: TableSession, hand_number: int, viewer: int | None, **url_values: str
) -> str:
    """Render the query's `trick` of a finished hand, with the review of the query's `seat`."""
    table = session.table
    logs = {table.earlier_hand_count + log.number: log for log in session.finished_logs}
    if hand_number not in logs:
        abort(404, "That hand is not finished, or its cards are no longer kept.")
    seat = request.args.get("seat", viewer or 0, int) % len(table.levels)
    hand = session.load_hand(logs[hand_number])
    return render_template(
        "play/replay.html",
        replay=build_replay(hand, viewer, request.args.get("trick", 1, int)),
        review=compute_review(hand, logs[hand_number], seat),
        reviewed_seat=seat,
        hand_number=hand_number,
        hand_numbers=list(logs),
        url_values=url_values,
    )


@lru_cache(maxsize=64)  # a review takes 100 times as long as the replay step that shows it
def _review_hand(game: Game, dealt: Hands, log: HandLog, seat: int) -> Review:
    hand, names = HandState(game, dealt, log.moves), list_player_names(game, None)
    return review_hand(hand, seat, names, log.automatic, acquire_simulation_slot)
