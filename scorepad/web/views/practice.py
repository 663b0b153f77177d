"""The practice table: one person against bots, with no key."""

import time
from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.play.session import Pacing, TableSession
from scorepad.play.table import LEVEL_DESCRIPTIONS
from scorepad.spades.errors import GameValidationError
from scorepad.web.access import Role, require_role
from scorepad.web.forms.table import PracticeForm
from scorepad.web.presenters.table import build_table_page
from scorepad.web.tables import pages, scheduler
from scorepad.web.tables.online import get_pacing
from scorepad.web.tables.practice import USER_SEAT, load_practice, save_practice, start_practice
from scorepad.web.views.learn import render_rules_card

blueprint = Blueprint("practice", __name__, url_prefix="/practice")


@blueprint.get("", endpoint="table")  # the endpoint names the cookie
@require_role(Role.ANONYMOUS)
def show_table() -> ResponseReturnValue:
    session = load_practice()
    if session is None:
        return create_game()
    version = session.table.version
    # Without a script to ask for each bot move in turn, they are all made at once.
    pacing = _get_pacing() if pages.is_swap_request() else Pacing(0, 0, None)
    while action := scheduler.find_due_action(session, pacing):
        if not scheduler.run_action(session, action):
            break
    if session.table.version != version:
        save_practice(session)
    return _render_table(session)


@blueprint.post("")
@require_role(Role.ANONYMOUS)
def submit_move() -> ResponseReturnValue:
    if session := load_practice():
        try:
            if "undo" not in request.form:
                pages.apply_submitted_move(session, USER_SEAT)
            elif request.form["undo"] == _get_undo_token(session):
                session.undo_move(USER_SEAT, time.time())
        except GameValidationError as error:
            return _render_table(session, str(error)), 422
        save_practice(session)
        if pages.is_swap_request():
            return _render_table(session)
    return redirect(url_for(".table"), 303)


@blueprint.route("/new", methods=["GET", "POST"])
@require_role(Role.ANONYMOUS)
def create_game() -> ResponseReturnValue:
    previous = load_practice()
    form = PracticeForm.from_previous(previous.table if previous else None)
    if table := form.build_table():
        # The version continues, so that a page of the previous game cannot move in this one.
        version = previous.table.version if previous else 0
        save_practice(start_practice(replace(table, version=version)))
        return redirect(url_for(".table"), 303)
    page = render_template(
        "play/new_practice.html",
        form=form,
        levels=LEVEL_DESCRIPTIONS,
        can_resume=previous and not previous.is_over,
    )
    return page, 422 if form.errors else 200


@blueprint.get("/hands/<int:hand_number>")
@require_role(Role.ANONYMOUS)
def show_replay(hand_number: int) -> ResponseReturnValue:
    if (session := load_practice()) is None:
        return redirect(url_for(".table"))
    return pages.render_replay(session, hand_number, USER_SEAT)


@blueprint.get("/rules")
@require_role(Role.ANONYMOUS)
def show_rules_card() -> ResponseReturnValue:
    if (session := load_practice()) is None:
        return redirect(url_for("learn.show_rules_card"))
    return render_rules_card(session.table.game)


def _render_table(session: TableSession, error: str | None = None) -> str:
    table = session.table
    # A script gets the score first, and asks for the review with a second request.
    is_review_deferred = pages.is_swap_request() and "review" not in request.args
    has_review = session.hand.phase == "scored" and not is_review_deferred
    return render_template(
        "play/practice.html",
        page=build_table_page(session, USER_SEAT),
        level=table.levels[-1],
        action=session.get_next_action(_get_pacing()),
        now=time.time(),
        hint=pages.compute_requested_hint(session, USER_SEAT),
        error=error,
        undo_token=_get_undo_token(session),
        is_review_deferred=is_review_deferred,
        review=pages.compute_review(session.hand, table.logs[-1], USER_SEAT)
        if has_review
        else None,
    )


def _get_pacing() -> Pacing:
    return get_pacing()._replace(score_display=None)


def _get_undo_token(session: TableSession) -> str | None:
    """Return a value that identifies the move to undo, and that the bots' replies do not change."""
    index = session.get_undo_index(USER_SEAT)
    return None if index is None else f"{session.table.logs[-1].number}-{index}"
