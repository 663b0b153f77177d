"""A game's menu and settings pages: players, rules and the list of corrections."""

from dataclasses import replace

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from scorepad.serialization.codec import decode_value, parse_json
from scorepad.spades.errors import GameValidationError
from scorepad.spades.validation import validate_setup
from scorepad.storage import corrections, edits, entries, games, series
from scorepad.storage.cells import get_setup_cells
from scorepad.storage.database import transaction
from scorepad.storage.keys import generate_id
from scorepad.storage.record import GameRecord
from scorepad.web.access import Role, get_role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import EditForm, catch_form_errors, redirect_to_game
from scorepad.web.forms.game_rules import GameRulesForm
from scorepad.web.forms.presets import get_saved_presets, handle_preset_action, save_trick_word
from scorepad.web.forms.seating import ERROR_FIELD_NAMES, SeatingForm
from scorepad.web.presenters import changes

blueprint = Blueprint("game_settings", __name__, url_prefix="/games/<game_id>")

MAX_CORRECTIONS = 20
MAX_LINES_PER_CORRECTION = 10


class PlayersForm(SeatingForm, EditForm):
    def edits_cell(self, cell: str) -> bool:
        return cell in ("sides", "first_dealer")


@blueprint.get("/menu")
@require_role(Role.WATCHER)
def show_menu(game_id: str) -> str:
    record = games.load_game(get_db(), game_id)
    misdeal = edits.build_misdeal(record) if record.sheet.upcoming.hand.bids else None
    previous_id = series.find_previous_game(get_db(), game_id)
    return render_template(
        "game_settings/menu.html",
        record=record,
        misdeal=misdeal,
        previous_id=previous_id,
        has_corrections=bool(corrections.list_corrections(get_db(), record, 1)),
    )


@blueprint.post("/changes")
@require_role(Role.SCORER)
def apply_changes(game_id: str) -> ResponseReturnValue:
    """Apply the changes that a button submits: stop, misdeal, remove a hand or restore a value."""
    entry = decode_value(
        entries.Entry, {"id": generate_id(), "changes": parse_json(request.form["changes"])}
    )
    try:
        entries.write_entry(get_db(), game_id, entry)
    except (entries.ConflictError, GameValidationError) as error:
        return redirect_to_game(game_id, f"Nothing was changed. {error}")
    return redirect_to_game(game_id)


@blueprint.route("/players", methods=["GET", "POST"])
@require_role(Role.SCORER)
def edit_players(game_id: str) -> ResponseReturnValue:
    record, form = games.load_game(get_db(), game_id), PlayersForm()
    if not form.is_submitted():
        form.fill_seating(record.game)
        form.set_seen_cells(get_setup_cells(record.game))
    elif form.validate():
        with catch_form_errors(form, ERROR_FIELD_NAMES):
            setup = validate_setup(replace(form.get_game(), rules=record.game.rules))
            if form.write_cells(record, get_setup_cells(setup)):
                return redirect_to_game(game_id)
    recent_players = games.list_recent_players(get_db()) if get_role() == Role.ADMIN else []
    return render_template(
        "game_settings/players.html",
        record=record,
        form=form,
        recent_players=recent_players,
        dealer_changes=_build_dealer_changes(record),
    )


@blueprint.post("/swap/<int:first_seat>/<int:second_seat>")
@require_role(Role.SCORER)
def swap_seats(game_id: str, first_seat: int, second_seat: int) -> ResponseReturnValue:
    with transaction(get_db()):
        record = games.load_game(get_db(), game_id)
        game = record.game
        if max(first_seat, second_seat) not in game.seats or (
            game.partners and abs(first_seat - second_seat) != 2
        ):
            abort(404, "Only partners, or two cutthroat players, can swap seats.")
        # The id has the displayed version, so that a resubmission does not reverse the swap.
        entry_id = f"swap-{first_seat}-{second_seat}-{request.form.get('version')}"
        entries.write_entry(
            get_db(),
            game_id,
            entries.Entry(entry_id, edits.build_seat_swap(record, first_seat, second_seat)),
        )
    return redirect_to_game(game_id)


@blueprint.route("/rules", methods=["GET", "POST"])
@require_role(Role.SCORER)
def edit_rules(game_id: str) -> ResponseReturnValue:
    record, form, preview = games.load_game(get_db(), game_id), GameRulesForm(), None
    if not form.is_submitted():
        form.fill_game(record)
    elif form.validate():
        save_trick_word(form)
        with catch_form_errors(form):
            if not handle_preset_action(form, record.game):
                new_cells = form.get_cells(record)
                preview = form.preview_changes(record, new_cells)
                if not preview and form.write_cells(record, new_cells):
                    return redirect_to_game(game_id)
    return render_template(
        "game_settings/rules.html",
        record=record,
        form=form,
        preview=preview,
        saved_presets=get_saved_presets(),
    )


@blueprint.get("/corrections")
@require_role(Role.SCORER)
def list_corrections(game_id: str) -> str:
    record = games.load_game(get_db(), game_id)
    described_corrections = [
        (
            correction.created,
            changes.describe_changes(record, correction.changes),
            edits.build_restoration(record, correction.changes),
        )
        for correction in corrections.list_corrections(get_db(), record, MAX_CORRECTIONS)
    ]
    return render_template(
        "game_settings/corrections.html",
        record=record,
        corrections=described_corrections,
        max_lines=MAX_LINES_PER_CORRECTION,
    )


def _build_dealer_changes(record: GameRecord) -> dict[int, tuple[entries.Change, ...]]:
    """Return, for each other seat, the changes that make it the dealer of the upcoming hand."""
    upcoming = record.sheet.upcoming
    return {
        seat: edits.build_correction(
            record, record.upcoming_id, replace(upcoming.hand, dealer=seat)
        )
        for seat in record.game.seats
        if seat != upcoming.dealer
    }
