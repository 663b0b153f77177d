"""The form of an import's preview: the mapping, the options and the choice of games."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from flask import request
from wtforms import BooleanField, HiddenField, IntegerField, RadioField
from wtforms.validators import NumberRange, Optional

from scorepad.transfer.files import ImportFile
from scorepad.transfer.importer import Decision, get_default_decision
from scorepad.transfer.options import ImportOptions
from scorepad.transfer.planning import PlannedGame
from scorepad.transfer.spreadsheet.dates import FIRST_YEARS
from scorepad.transfer.spreadsheet.mapping import parse_assignment
from scorepad.web.forms.rules import RulesForm

DECISIONS: dict[str, Decision] = {"import": "import", "skip": "skip", "keep": "keep"}


class SheetForm(RulesForm):
    """Besides its fields, it has `role-N` and `owner-N` per column and `game-TOKEN` per game."""

    seating = RadioField(
        "Partners",
        choices={
            "": "As the sheet shows",
            "partners": "1st and 3rd",
            "side-by-side": "1st and 2nd",
            "cutthroat": "None",
        },
        default="",
    )
    dates = RadioField(
        "Dates such as 04/01/27",
        choices={"day": "Day first", "month": "Month first", "year": "Year first"},
        validators=[Optional()],
    )
    year = IntegerField(
        "Year of the first game", [Optional(), NumberRange(FIRST_YEARS[0], FIRST_YEARS[-1])]
    )
    accept_totals = BooleanField("Use Scorepad’s totals where the sheet’s differ")
    earlier_decisions = HiddenField()  # "TOKEN=DECISION ..." from other pages of the list

    def fill_options(self, options: ImportOptions) -> None:
        self.fill_rules(options.rules)
        self.seating.data, self.dates.data = options.seating or "", options.date_order
        self.year.data, self.accept_totals.data = options.year, options.accept_totals

    def build_options(self, file: ImportFile) -> ImportOptions:
        """Return the options that the form shows. Raises InputError."""
        columns = file.get_columns(file.options)
        if not columns:
            return file.options
        for index, column in enumerate(columns):
            if role := request.form.get(f"role-{index}"):
                assignment = f"{role}:{request.form.get(f'owner-{index}', '')}"
                columns[index] = parse_assignment(column.heading, assignment)
        return replace(
            file.options,
            rules=self.get_rules(),
            columns=file.diff_columns(columns),
            seating=self.seating.data or None,
            date_order=self.dates.data or None,
            year=self.year.data,
            accept_totals=self.accept_totals.data,
        )

    def decide(self, game: PlannedGame) -> Decision:
        if game.status == "conflict" and request.form.get("all_conflicts") in DECISIONS:
            return DECISIONS[request.form["all_conflicts"]]
        return self._decisions.get(game.token) or get_default_decision(game)

    def carry_decisions(self, planned_games: Sequence[PlannedGame]) -> None:
        """Put the decisions that differ from the defaults in the form, for the next request."""
        self.earlier_decisions.data = " ".join(
            f"{game.token}={self.decide(game)}"
            for game in planned_games
            if self.decide(game) != get_default_decision(game)
        )

    @cached_property
    def _decisions(self) -> dict[str, Decision]:
        earlier = (text.partition("=") for text in (self.earlier_decisions.data or "").split())
        values = {token: value for token, _, value in earlier}
        # A hidden "skip" precedes each checkbox, since an unchecked one is not submitted.
        values |= {
            name.removeprefix("game-"): submitted[-1]
            for name, submitted in request.form.lists()
            if name.startswith("game-")
        }
        return {token: DECISIONS[value] for token, value in values.items() if value in DECISIONS}
