"""Optimistic concurrency and error display for forms that change a game."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from flask import flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from pydantic_core import to_json
from wtforms import HiddenField

from scorepad.serialization.codec import FormatError, parse_json
from scorepad.spades.errors import GameValidationError
from scorepad.storage import entries, games
from scorepad.storage.cells import Cells, get_cells, get_hand_ids
from scorepad.storage.keys import generate_id
from scorepad.storage.record import GameRecord
from scorepad.web.db import get_db
from scorepad.web.presenters.changes import ChangeDescription, describe_changes
from scorepad.web.wording import reword

# Errors whose messages contain no text that a user typed, so that they can be reworded.
REWORDED_ERROR_CODES = (
    "missing-bids",
    "out-of-range",
    "required",
    "rule-conflict",
    "unfinished-hand",
    "wrong-trick-total",
)


class EditForm(FlaskForm):  # type: ignore[misc]
    """`seen` holds the cells that the form displayed, so that it overwrites no newer value."""

    seen = HiddenField()
    conflicts: tuple[ChangeDescription, ...] = ()

    def set_seen_cells(self, cells: Cells) -> None:
        self.seen.data = to_json(cells).decode()

    def edits_cell(self, cell: str) -> bool:
        """Return whether this form may change `cell`."""
        raise NotImplementedError

    def write_cells(self, record: GameRecord, new_cells: Cells) -> bool:
        """Store `new_cells` and return True. On a conflict, set `conflicts` and return False."""
        seen_cells = parse_json(self.seen.data or "null")
        if not isinstance(seen_cells, dict):
            message = "This form is incomplete. Go back, reload it and try again."
            raise FormatError(message, code="required", field="seen")
        entry = entries.Entry(generate_id(), self.build_changes(seen_cells, new_cells))
        try:
            entries.write_entry(get_db(), record.id, entry)
        except entries.ConflictError as error:
            record = games.load_game(get_db(), record.id)
            current_cells = get_cells(record, get_hand_ids(seen_cells | new_cells))
            self.set_seen_cells(current_cells)
            changes = self.build_changes(current_cells, new_cells)
            self.conflicts = tuple(describe_changes(record, changes))
            self.form_errors.append(str(error))
            return False
        return True

    def build_changes(self, old_cells: Cells, new_cells: Cells) -> tuple[entries.Change, ...]:
        changes = entries.diff_cells(old_cells, new_cells)
        return tuple(change for change in changes if self.edits_cell(change.cell))


@contextmanager
def catch_form_errors(
    form: FlaskForm, field_names: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Catch a GameValidationError and add it to the errors of its field, or of `form`.

    `field_names` maps an error's `field` to the form's field where their names differ.
    """
    try:
        yield
    except GameValidationError as error:
        name = (field_names or {}).get(error.field, error.field)
        message = reword(str(error)) if error.code in REWORDED_ERROR_CODES else str(error)
        if name in form:
            form[name].errors = [*form[name].errors, message]
        else:
            form.form_errors.append(message)


def redirect_to_game(game_id: str, message: str = "") -> ResponseReturnValue:
    if message:
        flash(message)
    return redirect(url_for("game.show_game", game_id=game_id), 303)
