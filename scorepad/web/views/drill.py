"""The bidding drill. Its hand and its statistics are stored in a cookie."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.play.drill import Drill
from scorepad.web.access import Role, require_role
from scorepad.web.presenters.table import build_example_labels
from scorepad.web.signed_cookie import SignedCookie
from scorepad.web.simulation_limiter import acquire_simulation_slot

blueprint = Blueprint("drill", __name__, url_prefix="/learn/drill")
# The endpoint is part of the cookie's name and signature, so it must not change.
cookie = SignedCookie("drill.page")


@blueprint.get("", endpoint="page")
@require_role(Role.ANONYMOUS)
def show_drill() -> ResponseReturnValue:
    drill, result = _load_drill(), None
    if drill.bid is not None:
        with acquire_simulation_slot():
            result = drill.compute_result(drill.bid)
    cookie.save(drill)
    bids = [*drill.context.bids, drill.bid]
    seats = build_example_labels(drill.names, bids)
    return render_template("learn/drill.html", drill=drill, result=result, seats=seats)


@blueprint.post("")
@require_role(Role.ANONYMOUS)
def submit_answer() -> ResponseReturnValue:
    drill, move = _load_drill(), request.form.get("move", "")
    # A page that shows an earlier hand must not answer the current one.
    if request.form.get("state_token") == str(drill.seed):
        if move in ("next", "reset"):
            drill = drill.deal_next_hand(keep_stats=move == "next")
        else:
            bids = {str(bid): bid for bid in drill.context.legal_bids}
            with acquire_simulation_slot():
                drill = drill.submit_bid(bids.get(move, move))
        cookie.save(drill)
    return redirect(url_for(".page"), 303)


def _load_drill() -> Drill:
    return cookie.load(Drill) or Drill()
