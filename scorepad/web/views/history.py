"""Past games: listing, deleting, restoring and erasing them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.spades.errors import GameValidationError
from scorepad.storage import erasure, event_progress, games, history, players
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.history import FilterForm, get_page_number

blueprint = Blueprint("history", __name__)

MAX_PLAYER_CHOICES = 100


@blueprint.get("/history")
@require_role(Role.WATCHER)
def list_games() -> ResponseReturnValue:
    form, db, page_number = FilterForm(request.args), get_db(), get_page_number()
    selected_id = request.args.get("player")
    form.set_player_choices(players.list_frequent_players(db, MAX_PLAYER_CHOICES, selected_id))
    game_filter = form.get_filter() if form.validate() else history.GameFilter()
    deleted_id = request.args.get("deleted", "") if get_role() == Role.ADMIN else ""
    html = render_template(
        "history/games.html",
        form=form,
        is_filtered=game_filter != history.GameFilter(),
        page=history.get_page(db, game_filter, page_number),
        page_number=page_number,
        query={field.name: request.args.get(field.name) or None for field in form},
        deleted_game=history.find_deleted_game(db, deleted_id),
        has_deleted_games=history.has_deleted_games(db),
    )
    return html, 400 if form.errors else 200


@blueprint.get("/history/deleted")
def list_deleted_games() -> str:
    page_number = get_page_number()
    page = history.get_page(get_db(), history.GameFilter(deleted=True), page_number)
    return render_template("history/deleted.html", page=page, page_number=page_number)


@blueprint.post("/games/<game_id>/delete")
def delete_game(game_id: str) -> ResponseReturnValue:
    event_progress.set_game_deleted(get_db(), game_id, True)
    return redirect(url_for("history.list_games", deleted=game_id), 303)


@blueprint.post("/games/<game_id>/restore")
def restore_game(game_id: str) -> ResponseReturnValue:
    event_progress.set_game_deleted(get_db(), game_id, False)
    flash("The game is back.")
    return redirect(url_for("recap.show_recap", game_id=game_id), 303)


@blueprint.route("/games/<game_id>/erase", methods=["GET", "POST"])
def erase_game(game_id: str) -> ResponseReturnValue:
    """GET asks for confirmation."""
    if not (game := history.find_deleted_game(get_db(), game_id)):
        raise games.GameNotFoundError(game_id)
    if request.method != "POST":
        return render_template("history/erase.html", game=game)
    try:
        erasure.erase_game(get_db(), game_id)
    except GameValidationError as error:
        return render_template("history/erase.html", game=game, error=error), 409
    flash("The game is erased.")
    return redirect(url_for("history.list_deleted_games"), 303)
