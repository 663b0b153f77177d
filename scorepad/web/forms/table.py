"""The forms that start a practice game and open an online table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, RadioField, SelectField, StringField
from wtforms.validators import AnyOf, Optional

from scorepad.play.seat_names import SEAT_NAMES
from scorepad.play.table import (
    DEFAULT_TARGET,
    DEFAULT_TURN_SECONDS,
    LEVEL_DESCRIPTIONS,
    MAX_TURN_SECONDS,
    TARGETS,
    Table,
    create_game,
    seat_players,
)
from scorepad.spades.errors import GameValidationError
from scorepad.spades.rules import PRESETS, STANDARD_RULES, Rules
from scorepad.spades.seating import build_sides
from scorepad.spades.validation import validate_name
from scorepad.storage import games
from scorepad.web.access import Role, get_role
from scorepad.web.db import get_db
from scorepad.web.forms.fields import PARTNERS, TableShape, build_shape_choices, parse_shape
from scorepad.web.forms.presets import get_saved_presets

TURN_SECONDS_RANGE = range(5, MAX_TURN_SECONDS + 1)
SECONDS_ERROR = f"Give {TURN_SECONDS_RANGE[0]} to {TURN_SECONDS_RANGE[-1]} seconds."
LAST_GAME_RULES = "As in our last game"


def list_rule_sets() -> dict[str, Rules]:
    """Return the rules that the client may choose, by name. An admin's last game comes first."""
    rule_sets = PRESETS | get_saved_presets()
    last_game = games.load_latest_game(get_db()) if get_role() == Role.ADMIN else None
    if last_game is None or _have_same_house_rules(last_game.game.rules, STANDARD_RULES):
        return rule_sets
    return {LAST_GAME_RULES: last_game.game.rules} | rule_sets


class TableForm(FlaskForm):  # type: ignore[misc]
    level = RadioField(
        "Bots",
        choices={level: level.capitalize() for level in LEVEL_DESCRIPTIONS},
        default="casual",
    )
    shape = RadioField(
        "Players",
        choices=build_shape_choices("Teams"),
        default=PARTNERS,
        description="A number is cutthroat: that many players, each for themselves.",
    )
    target = RadioField(
        "Play to",
        choices={target: str(target) for target in TARGETS},
        default=DEFAULT_TARGET,
        coerce=int,
    )
    rules = SelectField("House rules")
    timed = BooleanField("Time each turn")
    seconds = IntegerField(
        "Seconds a turn",
        [Optional(), AnyOf(TURN_SECONDS_RANGE, SECONDS_ERROR)],
        default=DEFAULT_TURN_SECONDS,
    )

    def __init__(self, rule_sets: Mapping[str, Rules], **defaults: Any) -> None:
        super().__init__(**defaults)
        self.rule_sets = rule_sets
        self.rules.choices = {name: name for name in rule_sets}
        self.rules.data = self.rules.data or next(iter(rule_sets))

    def build_table(self) -> Table | None:
        """Return the submitted table, or None if the form is not submitted or has errors."""
        if not self.validate_on_submit():
            return None
        rules = replace(self.rule_sets[self.rules.data], target=self.target.data)
        seconds = (self.seconds.data or DEFAULT_TURN_SECONDS) if self.timed.data else None
        shape = parse_shape(self.shape.data)
        levels = (None, *[self.level.data] * (shape.player_count - 1))
        try:
            return self._seat_table(Table(create_game(rules, *shape), levels, seconds))
        except GameValidationError as error:
            (self["name"] if error.field == "players" else self.rules).errors.append(str(error))
            return None

    def _seat_table(self, table: Table) -> Table:
        raise NotImplementedError


class PracticeForm(TableForm):
    @classmethod
    def from_previous(cls, table: Table | None) -> PracticeForm:
        """Return the form with the options of the previous practice `table` as its defaults."""
        rule_sets = list_rule_sets()
        if table is None:
            return cls(rule_sets)
        game = table.game
        names = [name for name in rule_sets if _have_same_house_rules(rule_sets[name], game.rules)]
        return cls(
            rule_sets,
            level=table.levels[-1],
            shape=TableShape(len(game.seats), game.partners).choice,
            target=game.rules.target,
            rules=next(iter(names), None),
            timed=table.turn_seconds is not None,
            seconds=table.turn_seconds or DEFAULT_TURN_SECONDS,
        )

    def _seat_table(self, table: Table) -> Table:
        sides = build_sides(SEAT_NAMES[len(table.levels)], table.game.partners)
        return replace(table, game=replace(table.game, sides=sides))


class OnlineTableForm(TableForm):
    name = StringField("Your name")
    hints = BooleanField("Allow hints")

    def _seat_table(self, table: Table) -> Table:
        names = [validate_name(self["name"].data), *[None] * (len(table.levels) - 1)]
        return replace(
            table,
            game=seat_players(table.game, table.levels, names),
            allows_hints=self.hints.data,
            open_seat_level=self.level.data,
        )


def _have_same_house_rules(first: Rules, second: Rules) -> bool:
    return replace(first, target=second.target) == second
