"""Pages for one hand: correcting or removing it, and adding a penalty or a takeover."""

from dataclasses import replace

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from scorepad.spades.sheet import SheetLine
from scorepad.spades.validation import validate_hand
from scorepad.storage import edits, entries, games
from scorepad.storage.cells import get_hand_cells, get_setup_cells
from scorepad.storage.keys import generate_id
from scorepad.storage.record import GameRecord
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.editing import catch_form_errors, redirect_to_game
from scorepad.web.forms.hand import HandForm, PenaltyForm, TakeoverForm

blueprint = Blueprint("hands", __name__, url_prefix="/games/<game_id>/hands/<int:hand_id>")


@blueprint.route("", methods=["GET", "POST"])
@require_role(Role.SCORER)
def correct_hand(game_id: str, hand_id: int) -> ResponseReturnValue:
    record, line = _load_hand(game_id, hand_id)
    form = HandForm(record.game, line)
    if not form.is_submitted():
        form.fill_hand()
        form.set_seen_cells(get_hand_cells(hand_id, line.hand))
    elif form.validate():
        with catch_form_errors(form):
            hand = validate_hand(record.game, line.number, form.get_hand())
            if form.write_cells(record, get_hand_cells(hand_id, hand)):
                return redirect_to_game(game_id)
    removal = edits.build_removal(record, hand_id) if hand_id in record.hands else None
    return render_template(
        "hand/correct.html",
        record=record,
        line=line,
        hand_id=hand_id,
        form=form,
        removal=removal,
        enable_first_bids=_build_first_bids_change(record),
    )


@blueprint.route("/penalty", methods=["GET", "POST"])
@require_role(Role.SCORER)
def add_penalty(game_id: str, hand_id: int) -> ResponseReturnValue:
    return _handle_detail_form(game_id, hand_id, PenaltyForm, "hand/penalty.html")


@blueprint.route("/takeover", methods=["GET", "POST"])
@require_role(Role.SCORER)
def add_takeover(game_id: str, hand_id: int) -> ResponseReturnValue:
    return _handle_detail_form(game_id, hand_id, TakeoverForm, "hand/takeover.html")


def _handle_detail_form(
    game_id: str, hand_id: int, form_class: type[PenaltyForm | TakeoverForm], template: str
) -> ResponseReturnValue:
    record, line = _load_hand(game_id, hand_id)
    form = form_class(record.game, line)
    if form.validate_on_submit():
        with catch_form_errors(form, {"players": "player"}):
            changes = edits.build_correction(record, hand_id, form.apply_to(line.hand))
            entries.write_entry(get_db(), game_id, entries.Entry(generate_id(), changes))
            return redirect_to_game(game_id)
    return render_template(template, record=record, line=line, form=form)


def _build_first_bids_change(record: GameRecord) -> tuple[entries.Change, ...]:
    """Return the changes that turn off the rule `first_hand_bids_itself`."""
    setup = record.game.setup
    new_setup = replace(setup, rules=replace(setup.rules, first_hand_bids_itself=False))
    return entries.diff_cells(get_setup_cells(setup), get_setup_cells(new_setup))


def _load_hand(game_id: str, hand_id: int) -> tuple[GameRecord, SheetLine]:
    record = games.load_game(get_db(), game_id)
    line = record.get_line(hand_id)
    if not line:
        abort(404, "That hand is not on the sheet. It may have been removed on another phone.")
    return record, line
