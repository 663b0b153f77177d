"""Links for other devices: an event's TV link and table codes, and the read-only group link."""

from functools import partial

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from scorepad.events import tournament
from scorepad.storage import events, games, keys, series
from scorepad.web import event_keys
from scorepad.web.db import get_data_directory, get_db
from scorepad.web.presenters.invite_link import build_invite_link

blueprint = Blueprint("shared_links", __name__)


@blueprint.get("/events/<event_id>/links")
def show_event_links(event_id: str) -> str:
    record = events.load_event(get_db(), event_id)
    table_count = tournament.count_tables(record.event) if record.event.is_tournament else 0
    table_links = [
        build_invite_link(
            url_for(
                "tournaments.show_table",
                event_id=event_id,
                table=table,
                key=event_keys.get_table_key(event_id, table),
            )
        )
        for table in range(1, table_count + 1)
    ]
    watch_key = event_keys.get_watch_key(event_id)
    tv_link = build_invite_link(url_for("events.show_tv_page", event_id=event_id, key=watch_key))
    return render_template(
        "events/links.html", record=record, table_links=table_links, tv_link=tv_link
    )


@blueprint.post("/events/<event_id>/links")
def replace_event_links(event_id: str) -> ResponseReturnValue:
    game_ids = (match.game for match in events.load_event(get_db(), event_id).event.matches)
    if game_id := next(filter(partial(games.has_game, get_db()), filter(None, game_ids)), None):
        series.replace_keys(get_db(), game_id)
    flash("These links are new. The old ones no longer work.")
    return redirect(url_for("shared_links.show_event_links", event_id=event_id), 303)


@blueprint.get("/group")
def show_group_link() -> str:
    data_directory = get_data_directory()
    key = keys.find_group_key(data_directory) or keys.replace_group_key(data_directory)
    link = build_invite_link(url_for("history.list_games", key=key))
    return render_template("history/group_link.html", link=link)


@blueprint.post("/group")
def replace_group_link() -> ResponseReturnValue:
    keys.replace_group_key(get_data_directory())
    flash("This link is new. The old one no longer works.")
    return redirect(url_for("shared_links.show_group_link"), 303)
