"""A tournament's actions: a phone joins its team, and the organizer runs the event."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.events.roster import format_team
from scorepad.storage import events, games, tournaments
from scorepad.web import access, event_keys
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors, redirect_to_game
from scorepad.web.forms.event import PaperResultForm, TeamForm
from scorepad.web.presenters.event_page import build_match_card

blueprint = Blueprint("tournaments", __name__)


@blueprint.get("/events/<event_id>/tables/<int:table>")
@require_role(Role.SCORER)
def show_table(event_id: str, table: int) -> ResponseReturnValue:
    """Open the table's latest game, after asking which team a new phone belongs to."""
    record, results = events.load_event(get_db(), event_id), events.load_results(get_db(), event_id)
    match = next((match for match in reversed(record.event.matches) if match.table == table), None)
    if not match or not match.game or record.finished or match.game not in results:
        return _redirect_to_event(event_id)
    if event_keys.get_followed_team(event_id) in match.entrants:
        return redirect_to_game(match.game)
    return render_template("events/table.html", record=record, event=record.event, match=match)


@blueprint.post("/games/<game_id>/team")
@require_role(Role.SCORER)
def follow_team(game_id: str) -> ResponseReturnValue:
    """Give this phone the key of one of the game's teams, and open that team's latest game."""
    record, side = events.find_game_event(get_db(), game_id), _get_side()
    match = record.event.find_match(game_id) if record and record.event.is_tournament else None
    if not record or not match or side is None:
        abort(404, "This game has no such team in a tournament.")
    team = match.entrants[side]
    access.remember_key(event_keys.get_team_key(record.id, team))
    event_keys.follow_team(record.id, team)
    return redirect_to_game(record.event.find_team_game(team) or game_id)


@blueprint.route("/events/<event_id>/results/<game_id>", methods=["GET", "POST"])
def edit_result(event_id: str, game_id: str) -> ResponseReturnValue:
    db, form = get_db(), PaperResultForm()
    record = events.load_event(db, event_id)
    if not record.event.is_tournament or not (match := record.event.find_match(game_id)):
        raise games.GameNotFoundError(game_id)
    if "side" in request.form:
        tournaments.award_match(db, event_id, game_id, _get_side())
        return _redirect_to_event(event_id)
    if form.validate_on_submit():
        with catch_form_errors(form, {"scores": "second_score", "final_scores": "second_score"}):
            tournaments.enter_final_scores(db, event_id, game_id, form.get_scores())
            return _redirect_to_event(event_id)
    card = build_match_card(record.event, match, events.load_results(db, event_id))
    return render_template("events/result.html", record=record, form=form, match=match, card=card)


@blueprint.post("/events/<event_id>/disputes/<game_id>")
def resolve_dispute(event_id: str, game_id: str) -> ResponseReturnValue:
    tournaments.resolve_dispute(get_db(), event_id, game_id, accept="accept" in request.form)
    return _redirect_to_event(event_id)


@blueprint.route("/events/<event_id>/teams", methods=["GET", "POST"])
def edit_teams(event_id: str) -> ResponseReturnValue:
    form, record = TeamForm(), events.load_event(get_db(), event_id)
    if not record.event.is_tournament:
        raise events.EventNotFoundError(event_id)
    renamed_team = request.form.get("rename", type=int)
    if form.validate_on_submit():
        with catch_form_errors(form):
            if action := next(iter(request.form.keys() & {"withdraw", "readmit"}), None):
                team = request.form.get(action, -1, type=int)
                tournaments.set_team_active(get_db(), event_id, team, action == "readmit")
            elif renamed_team is not None:
                tournaments.rename_team(get_db(), event_id, renamed_team, form.get_team())
            else:
                tournaments.add_team(get_db(), event_id, form.get_team())
            return redirect(url_for("tournaments.edit_teams", event_id=event_id), 303)
    return render_template(
        "events/teams.html",
        record=record,
        event=record.event,
        form=form,
        renamed_team=renamed_team,
        team_lines=list(map(format_team, record.event.entrants)),
    )


@blueprint.post("/events/<event_id>/clock")
def extend_clock(event_id: str) -> ResponseReturnValue:
    tournaments.extend_clock(get_db(), event_id)
    return _redirect_to_event(event_id)


@blueprint.post("/events/<event_id>/end")
def end_tournament(event_id: str) -> ResponseReturnValue:
    tournaments.set_ended(get_db(), event_id, "resume" not in request.form)
    return _redirect_to_event(event_id)


def _get_side() -> int | None:
    return {"0": 0, "1": 1}.get(request.form.get("side", ""))


def _redirect_to_event(event_id: str) -> ResponseReturnValue:
    return redirect(url_for("events.show_event", event_id=event_id), 303)
