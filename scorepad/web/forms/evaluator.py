"""The evaluator's form: a table, read entirely from the query string."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from werkzeug.datastructures import MultiDict
from wtforms import Field, RadioField, SelectField
from wtforms.form import BaseForm
from wtforms.validators import Optional

from scorepad.coach.bid_context import BidContext
from scorepad.spades.bids import Bid, is_blind_bid, list_bids
from scorepad.spades.errors import GameValidationError
from scorepad.spades.formatting import format_ordinal
from scorepad.spades.game import Standing
from scorepad.spades.rules import MAX_HANDS, Rules, validate_rules
from scorepad.spades.validation import MAX_START_SCORE, get_max_start_bags
from scorepad.web.forms.fields import (
    PARTNERS,
    build_bid_choices,
    build_shape_choices,
    parse_bid,
    parse_shape,
)
from scorepad.web.forms.rules import OptionalIntegerField, RulesForm

TABLE_CHOICES = build_shape_choices("Four, as partners", "Cutthroat for {}")


def build_bid_field(label: str, bids: Iterable[Bid]) -> Any:
    choices = build_bid_choices((bid for bid in bids if not is_blind_bid(bid)), "Not said")
    return SelectField(label, [Optional()], choices=choices, default="")


def get_field_bid(field: Field) -> Bid | None:
    return parse_bid(_get_valid_value(field))


class DynamicForm:
    """A form built field by field, since later fields depend on the values of earlier ones."""

    def __init__(self, args: MultiDict[str, str]) -> None:
        self.args = args
        self.fields: list[Field] = []

    def add_field(self, name: str, unbound: Any) -> Field:
        form = BaseForm({name: unbound})
        form.process(self.args if name in self.args else None)
        form.validate()
        self.fields.append(form[name])
        return form[name]

    @property
    def errors(self) -> list[str]:
        return [field.name for field in self.fields if field.errors]

    @property
    def error_summary(self) -> str | None:
        return "Fix what is marked below." if self.errors else None

    @property
    def query_params(self) -> dict[str, str]:
        """The query parameters whose values differ from the defaults."""
        values = ((field, self.args.get(field.name)) for field in self.fields)
        return {field.name: text for field, text in values if text and text != field.default}


class TableForm(DynamicForm):
    """A table described by the user. An invalid field takes its default value."""

    def __init__(self, args: MultiDict[str, str]) -> None:
        super().__init__(args)
        table = self._add_table_fields()
        turns = {str(turn): format_ordinal(turn + 1).capitalize() for turn in range(table.players)}
        self.turn = self.add_field("turn", RadioField("You bid", choices=turns, default="0"))
        if self.turn.errors:  # a seat left over from a larger table
            self.turn.data, self.turn.errors = max(turns), []
        table = replace(table, seat=int(self.turn.data))
        self.bids = [
            self._add_bid_field(table, seats_before) for seats_before in range(table.seat, 0, -1)
        ]
        self.standings = [
            self._add_standing_fields(table, side) for side in range(table.side_count)
        ]
        numbers = [[_get_valid_value(field) for field in pair] for pair in self.standings]
        has_score = any(pair != [None, None] for pair in numbers)
        self.played = self._add_number_field("played", "Hands played", (0, MAX_HANDS))
        self.context = replace(
            table,
            hands_played=_get_valid_value(self.played) or 0,
            bids=tuple(map(get_field_bid, self.bids)),
            standings=tuple(
                Standing(score or 0, bags or 0) for score, bags in numbers if has_score
            ),
        )

    @property
    def error_summary(self) -> str | None:
        return str(self.rule_error) if self.rule_error else super().error_summary

    def _add_table_fields(self) -> BidContext:
        self.shape = self.add_field(
            "table", SelectField("Players", choices=TABLE_CHOICES, default=PARTNERS)
        )
        players, partners = parse_shape(_get_valid_value(self.shape))
        table = BidContext(players=players, partners=partners)
        self.rules = RulesForm(self.args, meta={"csrf": False})
        self.fields += self.rules
        self.rule_error: GameValidationError | None = None
        if self.rules.validate():
            try:
                rules = self.rules.get_rules()
                validate_rules(rules, table.players, partners)
                return replace(table, rules=rules)
            except GameValidationError as error:
                self.rule_error = error
        # Keep the deck, so that no card is lost while another rule is invalid.
        return replace(table, rules=Rules(deck=_get_valid_value(self.rules.deck)))

    def _add_bid_field(self, table: BidContext, seats_before: int) -> Field:
        """Add a field named by its distance from the bidder, so a seat change keeps each bid."""
        label = _describe_seat(table, table.players - seats_before)
        return self.add_field(
            f"bid{seats_before}", build_bid_field(label, list_bids(table.rules, table.trick_count))
        )

    def _add_standing_fields(self, table: BidContext, side: int) -> tuple[Field, Field]:
        owner = ("Our", "Their")[side] if table.partners else "Your"
        score, bags = f"{owner} score", f"{owner} bags"
        if side and not table.partners:
            score, bags = (f"{_describe_seat(table, side)}: {what}" for what in ("score", "bags"))
        return (
            self._add_number_field(f"score{side}", score, (-MAX_START_SCORE, MAX_START_SCORE)),
            self._add_number_field(f"bags{side}", bags, (0, get_max_start_bags(table.rules))),
        )

    def _add_number_field(self, name: str, label: str, limits: tuple[int, int]) -> Field:
        """Add an integer field, without `NumberRange`, which overflows on hundreds of digits."""
        field, (minimum, maximum) = self.add_field(name, OptionalIntegerField(label)), limits
        if field.errors or (field.data is not None and not minimum <= field.data <= maximum):
            field.errors = [f"Give a whole number from {minimum} to {maximum}."]
        return field


def _get_valid_value(field: Field) -> Any:
    return field.default if field.errors else field.data


def _describe_seat(table: BidContext, offset: int) -> str:
    if table.players == 2:
        return "Opponent"
    if table.partners and offset == 2:
        return "Partner"
    adjacent_names = {1: "On your left", table.players - 1: "On your right"}
    return adjacent_names.get(offset, f"{format_ordinal(offset).capitalize()} on your left")
