"""Invitation pages: showing and replacing a game's two links and the house key."""

from flask import Blueprint, abort, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from scorepad.storage import games, series
from scorepad.web import access
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.presenters.invite_link import build_invite_link

blueprint = Blueprint("invite", __name__)


@blueprint.get("/games/<game_id>/invite")
@require_role(Role.SCORER)
def show_game_links(game_id: str) -> str:
    record = games.load_game(get_db(), game_id)
    score_link, watch_link = (
        build_invite_link(url_for("game.show_game", game_id=game_id, key=key))
        for key in series.list_game_keys(get_db(), game_id)[0]
    )
    return render_template(
        "invite/game.html", record=record, score_link=score_link, watch_link=watch_link
    )


@blueprint.post("/games/<game_id>/invite")
def replace_game_links(game_id: str) -> ResponseReturnValue:
    series.replace_keys(get_db(), game_id)
    flash("These links are new. The old ones no longer work.")
    return redirect(url_for("invite.show_game_links", game_id=game_id), 303)


@blueprint.get("/house")
def show_house_link() -> str:
    access.reserve_next_house_key()
    link = build_invite_link(url_for("home.show_home", key=access.get_house_key()))
    return render_template(
        "invite/house.html", link=link, is_key_configured=current_app.config["HOUSE_KEY"]
    )


@blueprint.post("/house")
def replace_house_key() -> ResponseReturnValue:
    if current_app.config["HOUSE_KEY"]:
        abort(409, "SCOREPAD_KEY sets the house key. Change it where Scorepad is started.")
    access.rotate_house_key()
    flash("The house key is new. Every other phone needs to scan it again.")
    return redirect(url_for("invite.show_house_link"), 303)
