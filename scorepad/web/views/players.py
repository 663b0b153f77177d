"""The leaderboard, and each player's page."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorepad.analysis import recommendations
from scorepad.analysis.seasons import parse_season
from scorepad.spades.errors import GameValidationError
from scorepad.storage import players, ratings, renaming, stats_queries
from scorepad.storage.players import Player
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.errors import render_error
from scorepad.web.forms.editing import catch_form_errors
from scorepad.web.forms.history import NameForm, get_page_number
from scorepad.web.presenters.kept_hands import list_player_reviews

blueprint = Blueprint("players", __name__, url_prefix="/players")

PAGE_SIZE = 30
MAX_PAIRS = 5
MAX_MATCHUPS = 20
MAX_NAME_SUGGESTIONS = 100
PLAYER_RULE = "/<int(max=1000000000):player_id>"


@blueprint.errorhandler(players.PlayerNotFoundError)
def _handle_missing_player(_: Exception) -> ResponseReturnValue:
    return render_error(
        404, "There is no such player. They may have been merged with another.", "not-found"
    )


@blueprint.get("")
@require_role(Role.WATCHER)
def show_leaderboard() -> str:
    db, offset = get_db(), (get_page_number() - 1) * PAGE_SIZE
    season = parse_season(request.args.get("season", ""))
    leaderboard = stats_queries.get_leaderboard(db, season)
    return render_template(
        "history/leaderboard.html",
        leaderboard=leaderboard[offset : offset + PAGE_SIZE],
        has_next=len(leaderboard) > offset + PAGE_SIZE,
        page_number=get_page_number(),
        offset=offset,
        season=season,
        seasons=stats_queries.list_seasons(db),
        pairs=stats_queries.list_best_pairs(db, MAX_PAIRS),
        records=stats_queries.list_records(db),
        streak_leaders=stats_queries.list_streak_leaders(db, MAX_PAIRS),
        min_ranked_games=stats_queries.MIN_RANKED_GAMES,
        min_pair_games=stats_queries.MIN_RANKED_PAIR_GAMES,
    )


@blueprint.get(PLAYER_RULE)
@require_role(Role.WATCHER)
def show_player(player_id: int) -> str:
    player = players.load_player(get_db(), player_id)
    return _render_player(player, NameForm(name=player.name))


@blueprint.post(PLAYER_RULE)
def rename_player(player_id: int) -> ResponseReturnValue:
    player, form = players.load_player(get_db(), player_id), NameForm()
    name = form.name.data or ""
    other = players.find_player(get_db(), name)
    if other and other.id != player.id and request.form.get("merge") != str(other.id):
        return _render_player(player, form, merge_target=other)
    with catch_form_errors(form):
        renamed = renaming.rename_player(get_db(), player.id, name)
        flash(f"{player.name} is now {renamed.name} in every game.")
        return redirect(url_for("players.show_player", player_id=renamed.id), 303)
    return _render_player(player, form)


@blueprint.post(f"{PLAYER_RULE}/merges/<int(max=1000000000):merge_id>/undo")
def undo_merge(player_id: int, merge_id: int) -> ResponseReturnValue:
    try:
        name = renaming.undo_merge(get_db(), player_id, merge_id)
    except GameValidationError as error:
        flash(f"Nothing was changed. {error}")
        name = None
    if restored := players.find_player(get_db(), name) if name else None:
        flash(f"{restored.name} is a separate player again.")
        player_id = restored.id
    return redirect(url_for("players.show_player", player_id=player_id), 303)


def _render_player(player: Player, form: NameForm, merge_target: Player | None = None) -> str:
    db = get_db()
    frequent_players = players.list_frequent_players(db, MAX_NAME_SUGGESTIONS)
    return render_template(
        "history/player.html",
        player=player,
        rating=ratings.get_ratings(db).get(player.id),
        recommendations=recommendations.list_recommendations(player.stats),
        min_hands=recommendations.MIN_HANDS,
        kept_hand_reviews=list_player_reviews(db, player),
        windows=stats_queries.list_result_windows(db, player.id),
        partners=stats_queries.list_matchups(db, player.id, MAX_MATCHUPS, partners=True),
        opponents=stats_queries.list_matchups(db, player.id, MAX_MATCHUPS, partners=False),
        other_players=[other for other in frequent_players if other.id != player.id],
        merges=renaming.list_merges(db, player.id),
        form=form,
        merge_target=merge_target,
    )
