"""The parts of a rules form that apply to every game: presets, and the word for a trick."""

from flask import flash, g, request

from scorepad.spades.game import Game
from scorepad.spades.rules import PRESETS, Rules
from scorepad.spades.validation import validate_setup
from scorepad.storage import preferences, presets
from scorepad.web.access import Role, get_role
from scorepad.web.db import get_db
from scorepad.web.forms.rules import RulesForm
from scorepad.web.wording import get_trick_word


def get_saved_presets() -> dict[str, Rules]:
    """Return the saved presets for an admin, and none for any other role."""
    return presets.load_presets(get_db()) if get_role() == Role.ADMIN else {}


def save_trick_word(form: RulesForm) -> None:
    """Store the submitted word for a trick, if an admin changed it."""
    if get_role() == Role.ADMIN and form.trick_word.data != get_trick_word():
        preferences.set_trick_word(get_db(), form.trick_word.data)
        g.trick_word = form.trick_word.data


def handle_preset_action(form: RulesForm, game: Game) -> bool:
    """Perform any preset action, and return whether the submission asked for nothing else.

    A typed preset name is saved by Enter and by the form's main button too. Raises
    GameValidationError.
    """
    is_admin, has_name = get_role() == Role.ADMIN, bool((form.preset_name.data or "").strip())
    if "use_preset" in request.form:
        if rules := (PRESETS | get_saved_presets()).get(request.form["use_preset"]):
            form.apply_preset(rules)
        return True
    if "forget_preset" in request.form:
        if is_admin:
            presets.delete_preset(get_db(), request.form["forget_preset"])
        return True
    if is_admin and (has_name or "save_preset" in request.form):
        rules = validate_setup(Game(game.sides, rules=form.get_rules())).rules
        presets.save_preset(get_db(), form.preset_name.data or "", rules)
        form.preset_name.data = ""
        flash("These rules are saved as a preset.")
    return "save_preset" in request.form or (has_name and "implicit_submit" in request.form)
