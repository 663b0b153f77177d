"""The home page, and starting a game."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import HiddenField

from scorepad.spades import seating
from scorepad.spades.game import Game
from scorepad.spades.validation import validate_game
from scorepad.storage import events, games, keys
from scorepad.storage.database import transaction
from scorepad.storage.record import GameRecord
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors, redirect_to_game
from scorepad.web.forms.presets import get_saved_presets, handle_preset_action, save_trick_word
from scorepad.web.forms.rules import RulesForm
from scorepad.web.forms.seating import ERROR_FIELD_NAMES, SeatingForm

blueprint = Blueprint("home", __name__)

MAX_UNFINISHED_SHOWN = 4


class NewGameForm(SeatingForm, RulesForm):
    game_id = HiddenField(default=keys.generate_id)


@blueprint.get("/")
def show_home() -> str:
    last_record = games.load_latest_game(get_db())
    return render_template(
        "home.html",
        default_game=_build_default_game(last_record, same_players=False),
        last_record=last_record,
        unfinished=games.list_unfinished_games(get_db(), MAX_UNFINISHED_SHOWN + 1),
        running_events=events.list_running_events(get_db(), MAX_UNFINISHED_SHOWN),
        max_unfinished=MAX_UNFINISHED_SHOWN,
        game_id=keys.generate_id(),
    )


@blueprint.post("/games")
def start_default_game() -> ResponseReturnValue:
    last_record = games.load_latest_game(get_db())
    return _start_game(
        _build_default_game(last_record, same_players="same_players" in request.form), last_record
    )


@blueprint.route("/new", methods=["GET", "POST"])
def create_game() -> ResponseReturnValue:
    form, last_record = NewGameForm(), games.load_latest_game(get_db())
    if not form.is_submitted():
        default_game = _build_default_game(last_record, same_players=False)
        form.fill_seating(default_game)
        form.fill_rules(default_game.rules)
    elif form.validate():
        save_trick_word(form)
        with catch_form_errors(form, ERROR_FIELD_NAMES):
            if not handle_preset_action(form, form.get_game()):
                return _start_game(replace(form.get_game(), rules=form.get_rules()), last_record)
    return render_template(
        "game_settings/new.html",
        form=form,
        saved_presets=get_saved_presets(),
        recent_players=games.list_recent_players(get_db()),
    )


def _build_default_game(last_record: GameRecord | None, same_players: bool) -> Game:
    """Return a game with the shape and rules of `last_record`, or the defaults."""
    if not last_record:
        return Game(seating.build_sides([None] * 4, partners=True))
    if same_players:
        return seating.build_rematch(last_record.game)
    empty_seats = [None] * len(last_record.game.seats)
    return Game(
        seating.build_sides(empty_seats, last_record.game.partners), rules=last_record.game.rules
    )


def _start_game(game: Game, last_record: GameRecord | None) -> ResponseReturnValue:
    """Store `game` under the form's game_id, so that a resubmission creates no second game."""
    game, game_id = validate_game(game), request.form.get("game_id", "")
    is_same_bidding = last_record and last_record.game.rules.bidding == game.rules.bidding
    with transaction(get_db()):
        with suppress(games.GameNotFoundError):
            if _is_unchanged(games.load_game(get_db(), game_id).game, game):
                return redirect_to_game(game_id)
        if not keys.is_valid_id(game_id) or games.has_game(get_db(), game_id):
            game_id = keys.generate_id()
        games.add_game(
            get_db(),
            game,
            last_record.pad.settings if last_record and is_same_bidding else None,
            game_id=game_id,
        )
    return redirect_to_game(game_id)


def _is_unchanged(stored: Game, requested: Game) -> bool:
    return replace(stored, started=None, first_dealer=requested.first_dealer) == requested
