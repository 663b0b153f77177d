"""A game's recap page, and its result as an SVG image."""

from datetime import date
from typing import Any

from flask import Blueprint, Response, render_template, request

from scorepad.analysis.highlights import find_turning_point
from scorepad.analysis.player_stats import compute_player_stats
from scorepad.storage import games, players
from scorepad.storage.record import GameRecord
from scorepad.storage.summary import summarize_game
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.presenters import result
from scorepad.web.presenters.chart import MARKED_ITEM_KINDS, build_chart
from scorepad.web.presenters.kept_hands import list_game_reviews

blueprint = Blueprint("recap", __name__, url_prefix="/games/<game_id>")


@blueprint.get("/story")
@require_role(Role.WATCHER)
def show_recap(game_id: str) -> str:
    record = games.load_game(get_db(), game_id)
    player_stats = compute_player_stats(record.game, record.sheet)
    linked_names = [name for _, name in player_stats if name and get_role()]
    turning_point = find_turning_point(record.game, record.sheet)
    return render_template(
        "history/recap.html",
        player_stats=player_stats,
        player_pages={name: players.find_player(get_db(), name) for name in linked_names},
        marked_kinds=MARKED_ITEM_KINDS,
        kept_hand_reviews=list_game_reviews(get_db(), record),
        turning_point=turning_point,
        turning_point_text=turning_point and result.describe_turning_point(record, turning_point),
        **_build_result_context(record),
    )


@blueprint.get("/card.svg")
@require_role(Role.WATCHER)
def get_result_image(game_id: str) -> Response:
    """Return the picture. `?date=` is the start date in the viewer's time zone; else it is UTC."""
    record = games.load_game(get_db(), game_id)
    start_date = request.args.get("date", type=date.fromisoformat) or record.game.started
    svg = render_template(
        "history/card.svg", start_date=start_date, **_build_result_context(record)
    )
    return Response(svg, mimetype="image/svg+xml")


def _build_result_context(record: GameRecord) -> dict[str, Any]:
    return {
        "record": record,
        "summary": summarize_game(record),
        "headline": result.format_headline(record),
        "ranked_sides": sorted(range(len(record.game.sides)), key=record.sheet.get_rank),
        "chart": build_chart(record),
    }
