"""Events: starting one, and its live page, TV page, recap and picture."""

from datetime import date
from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.events import tournament
from scorepad.events.highlights import find_highlights
from scorepad.spades.game import Game
from scorepad.spades.rules import STANDARD_RULES
from scorepad.spades.seating import build_sides
from scorepad.storage import event_progress, events, games
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors, redirect_to_game
from scorepad.web.forms.event import ERROR_FIELD_NAMES, EventForm
from scorepad.web.forms.history import get_page_number
from scorepad.web.forms.presets import get_saved_presets, handle_preset_action
from scorepad.web.presenters import event_page

blueprint = Blueprint("events", __name__, url_prefix="/events")

PAGE_SIZE = 20
MAX_RECENT_PLAYERS = 24


@blueprint.get("")
@require_role(Role.WATCHER)
def list_events() -> str:
    page_number = get_page_number()
    records = events.list_events(get_db(), PAGE_SIZE + 1, (page_number - 1) * PAGE_SIZE)
    pages = [
        (record, event_page.build_event_page(record, events.load_results(get_db(), record.id)))
        for record in records[:PAGE_SIZE]
    ]
    return render_template(
        "events/list.html", pages=pages, page_number=page_number, has_next=len(records) > PAGE_SIZE
    )


@blueprint.route("/new", methods=["GET", "POST"])
def create_event() -> ResponseReturnValue:
    form, db = EventForm(), get_db()
    if not form.is_submitted():
        latest = games.load_latest_game(db)
        form.fill_rules(latest.game.rules if latest and latest.game.partners else STANDARD_RULES)
    elif form.validate():
        with catch_form_errors(form, ERROR_FIELD_NAMES):
            if not handle_preset_action(form, Game(build_sides([None] * 4, partners=True))):
                return _redirect_to_new_event(event_progress.create_event(db, form.get_event()))
    return render_template(
        "events/new.html",
        form=form,
        saved_presets=get_saved_presets(),
        recent_players=games.list_recent_players(db)[:MAX_RECENT_PLAYERS],
    )


@blueprint.get("/<event_id>")
@require_role(Role.WATCHER)
def show_event(event_id: str) -> ResponseReturnValue:
    return _render_live_page("events/page.html", event_id)


@blueprint.get("/<event_id>/tv")
@require_role(Role.WATCHER)
def show_tv_page(event_id: str) -> ResponseReturnValue:
    return _render_live_page("events/tv.html", event_id)


@blueprint.get("/<event_id>/recap")
@require_role(Role.WATCHER)
def show_recap(event_id: str) -> str:
    return render_template("events/recap.html", **_build_recap_context(event_id))


@blueprint.get("/<event_id>/card.svg")
@require_role(Role.WATCHER)
def get_result_image(event_id: str) -> Response:
    """Return the picture. `?date=` is the start date in the viewer's time zone; else it is UTC."""
    context = _build_recap_context(event_id)
    start_date = request.args.get("date", context["started"], type=date.fromisoformat)
    svg = render_template("events/card.svg", start_date=start_date, **context)
    return Response(svg, mimetype="image/svg+xml")


def _redirect_to_new_event(event_id: str) -> ResponseReturnValue:
    """Redirect to a tournament's page, or straight to the first game of winners stay."""
    event = events.load_event(get_db(), event_id).event
    if not event.is_tournament and (game_id := event.matches[0].game):
        return redirect_to_game(game_id)
    return redirect(url_for("events.show_event", event_id=event_id), 303)


def _render_live_page(template: str, event_id: str) -> ResponseReturnValue:
    """Return the page, or 204 if the query's `have` is the current state token."""
    state_token = events.get_state_token(get_db(), event_id)
    record = events.load_event(get_db(), event_id)
    if request.args.get("have") == state_token:
        return "", 204
    event, results = record.event, events.load_results(get_db(), event_id)
    round_number = min(max(request.args.get("round", 0, type=int), 0), event.current_round)
    return render_template(
        template,
        record=record,
        event=event,
        page=event_page.build_event_page(record, results, round_number),
        round_number=round_number or event.current_round,
        disputes=[
            (match, event_page.build_match_card(event, match, results))
            for match in tournament.list_disputes(event, results)
        ],
        is_organizer=get_role() == Role.ADMIN,
        state_token=state_token,
    )


def _build_recap_context(event_id: str) -> dict[str, Any]:
    record, results = events.load_event(get_db(), event_id), events.load_results(get_db(), event_id)
    page = event_page.build_event_page(record, results)
    game_records = (games.load_game(get_db(), game_id) for game_id in page.game_ids)
    return {
        "record": record,
        "page": page,
        "started": results[page.game_ids[0]].started if page.game_ids else record.started,
        "highlights": find_highlights((game.id, game.game, game.sheet) for game in game_records),
    }
