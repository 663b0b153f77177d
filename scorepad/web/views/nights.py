"""Winners stay at the table: the next game, and who is here."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.events import roster, winners_stay
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import normalize_name
from scorepad.storage import games, nights
from scorepad.storage.database import transaction
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors, redirect_to_game
from scorepad.web.forms.event import ArrivalForm
from scorepad.web.presenters.night import get_person_name

blueprint = Blueprint("nights", __name__, url_prefix="/games/<game_id>")

MAX_SUGGESTIONS = 12


@blueprint.post("/rematch")
@require_role(Role.SCORER)
def start_next_game(game_id: str) -> ResponseReturnValue:
    with transaction(get_db()):
        if not games.load_game(get_db(), game_id).sheet.ending:
            return redirect_to_game(game_id, "This game isn’t over: another phone changed it.")
        return redirect_to_game(nights.start_next_game(get_db(), game_id, _get_lineup_choice()))


@blueprint.post("/lineup")
@require_role(Role.SCORER)
def change_lineup(game_id: str) -> ResponseReturnValue:
    try:
        nights.change_lineup(get_db(), game_id, _get_lineup_choice())
    except GameValidationError as error:
        return redirect_to_game(game_id, str(error))
    return redirect_to_game(game_id)


@blueprint.route("/roster", methods=["GET", "POST"])
@require_role(Role.SCORER)
def edit_roster(game_id: str) -> ResponseReturnValue:
    form, record = ArrivalForm(), games.load_game(get_db(), game_id)
    if form.validate_on_submit():
        with catch_form_errors(form, {roster.ROSTER_FIELD: "people"}):
            _apply_roster_action(game_id, form.people.data or "")
            return redirect(url_for("nights.edit_roster", game_id=game_id), 303)
    _, night = nights.load_night(get_db(), game_id)
    known = {normalize_name(name) for name in night.names if name}
    recent = games.list_recent_players(get_db()) if get_role() == Role.ADMIN else []
    return render_template(
        "events/roster.html",
        record=record,
        form=form,
        night=night,
        names=[get_person_name(night, person) for person in range(len(night.names))],
        waiting=winners_stay.list_waiting(night),
        suggestions=[name for name in recent if normalize_name(name) not in known][
            :MAX_SUGGESTIONS
        ],
    )


def _get_lineup_choice() -> nights.LineupChoice:
    return "swap" if "swap" in request.form else "next" if "next" in request.form else "same"


def _apply_roster_action(game_id: str, typed_names: str) -> None:
    for action in request.form.keys() & {"leave", "return"}:
        person = request.form.get(action, -1, type=int)
        nights.set_present(get_db(), game_id, person, action == "return")
    if "rotate" in request.form:
        nights.set_rotation(get_db(), game_id, request.form["rotate"] == "on")
    names = [person.players[0] for person in roster.parse_people(typed_names)]
    nights.add_people(get_db(), game_id, [*names, request.form.get("add")])
