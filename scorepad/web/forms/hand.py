"""Forms for one hand: its bids and tricks, a penalty, and a takeover."""

from dataclasses import replace
from typing import Any

from flask import request
from flask_wtf import FlaskForm
from wtforms import BooleanField, FieldList, Form, FormField, RadioField, SelectField, StringField
from wtforms.validators import InputRequired

from scorepad.spades.bids import compute_contract, is_blind_bid, is_nil, list_bids
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Adjustment, Game, Hand, Takeover, fill_last_trick_count, get_values
from scorepad.spades.sheet import SheetLine
from scorepad.spades.validation import validate_adjustment
from scorepad.storage.cells import COUNT_FIELDS, parse_cell_path
from scorepad.web.forms.editing import EditForm
from scorepad.web.forms.fields import build_bid_choices, parse_bid
from scorepad.web.forms.rules import OptionalIntegerField
from scorepad.web.wording import reword

CHOICE_REQUIRED = InputRequired("Pick one.")
PENALTY_KINDS = {
    "loses": "Loses points",
    "set": "Is set",
    "gives": "Gives up tricks",
    "gains": "Gains points",
}


class _RowForm(Form):  # type: ignore[misc]
    bids = SelectField(coerce=parse_bid)
    tricks = SelectField(coerce=parse_bid)


class HandForm(EditForm):
    """Has a row per seat and, in a partners game, a row per side.

    A hand of which only the points are known uses `points` instead.
    """

    seats = FieldList(FormField(_RowForm), min_entries=6, max_entries=6)
    sides = FieldList(FormField(_RowForm), min_entries=2, max_entries=2)
    points = FieldList(OptionalIntegerField("Points"), min_entries=6, max_entries=6)
    dealer = SelectField("Dealer", coerce=int)
    remove_penalties = BooleanField("Remove the penalties")
    remove_takeovers = BooleanField("Undo the change of players")

    def __init__(self, game: Game, line: SheetLine) -> None:
        super().__init__()
        self.game, self.line = game, line
        # A recorded bid stays a choice even if the rules have since dropped it.
        recorded = [bid for entry in line.hand.bids for bid in get_values(entry) if bid is not None]
        bids = dict.fromkeys([*list_bids(game.rules, game.trick_count), *recorded])
        player_bids = [bid for bid in bids if not (game.partners and is_blind_bid(bid))]
        for row in self.seats:
            row.bids.choices = build_bid_choices(player_bids)
        for row in self.sides:
            row.bids.choices = build_bid_choices(bid for bid in bids if not is_nil(bid))
        for row in (*self.seats, *self.sides):
            row.tricks.choices = build_bid_choices(range(game.trick_count + 1))
        self.dealer.choices = _build_seat_choices(game, line)

    def fill_hand(self) -> None:
        self.dealer.data = self.line.dealer
        for points_field, points in zip(self.points, self.line.hand.points, strict=False):
            points_field.data = points
        for field in COUNT_FIELDS:
            for side, entry in enumerate(getattr(self.line.hand, field)):
                is_per_side = self.game.partners and not isinstance(entry, tuple)
                rows = [self.sides[side]] if is_per_side else self._get_seat_rows(side)
                for row, value in zip(rows, get_values(entry), strict=True):
                    row[field].data = value

    def get_hand(self) -> Hand:
        """Return the submitted bids, tricks and dealer. Raises GameValidationError."""
        sides = range(len(self.game.sides))
        is_same_dealer = self.dealer.data == self.line.dealer
        dealer = self.line.hand.dealer if is_same_dealer else self.dealer.data
        if self.line.hand.points:
            points = tuple(self.points.data[: len(sides)])
            if None in points:
                raise GameValidationError(
                    "Give everyone’s points.", code="required", field="points"
                )
            return Hand(dealer=dealer, points=points)
        bids, tricks = (
            tuple(self._get_entry(field, side) for side in sides) for field in COUNT_FIELDS
        )
        if self.game.skips_bidding(self.line.number):
            bids = ()
        return fill_last_trick_count(Hand(bids, tricks, dealer), self.game.trick_count)

    def edits_cell(self, cell: str) -> bool:
        checkboxes = {"adjustments": self.remove_penalties, "takeovers": self.remove_takeovers}
        field = parse_cell_path(cell).field
        if field == "bids":  # hidden bids count again if "first hand bids itself" is turned off
            return not self.game.skips_bidding(self.line.number)
        return field in ("tricks", "points", "dealer") or (
            field in checkboxes and checkboxes[field].data
        )

    def _get_seat_rows(self, side: int) -> list[Any]:
        return [self.seats[seat] for seat in self.game.get_seats(side)]

    def _get_entry(self, field: str, side: int) -> Any:
        player_values = tuple(row[field].data for row in self._get_seat_rows(side))
        if not self.game.partners:
            return player_values[0]
        side_value = self.sides[side][field].data
        if player_values == (None, None):
            return side_value
        if side_value is not None and (
            None in player_values or compute_contract(player_values) != side_value
        ):
            side_name = self.game.get_side_name(side, self.line.players)
            message = (
                f"Give the {reword(field)} of {side_name} for each player or together, not both."
            )
            raise GameValidationError(message, code="duplicate-count", field=field)
        return player_values


class PenaltyForm(FlaskForm):  # type: ignore[misc]
    side = RadioField("Who", [CHOICE_REQUIRED], coerce=int)
    kind = RadioField("What", default="loses")
    amount = OptionalIntegerField("How many")
    to = RadioField("Tricks go to", coerce=int, validate_choice=False)
    note = StringField("Note", default="renege")

    def __init__(self, game: Game, line: SheetLine) -> None:
        super().__init__()
        self.game = game
        names = [game.get_side_name(side, line.players) for side in range(len(game.sides))]
        self.side.choices = self.to.choices = dict(enumerate(names))
        self.kind.choices = {kind: reword(label) for kind, label in PENALTY_KINDS.items()}
        self.to.label.text = reword(self.to.label.text)

    def apply_to(self, hand: Hand) -> Hand:
        """Return `hand` with the submitted adjustment. Raises GameValidationError."""
        amount = abs(self.amount.data or 0)
        adjustment = Adjustment(
            self.side.data,
            points={"loses": -amount, "gains": amount}.get(self.kind.data, 0),
            tricks=amount if self.kind.data == "gives" else 0,
            to=self.to.data,
            note=self.note.data or "",
            set=self.kind.data == "set",
        )
        adjustment = validate_adjustment(self.game, adjustment)
        if adjustment in hand.adjustments:  # most likely a resubmission after Back
            message = "This hand has that penalty already. For a second, change the note."
            raise GameValidationError(message, code="duplicate-adjustment", field="note")
        return replace(hand, adjustments=(*hand.adjustments, adjustment))


class TakeoverForm(FlaskForm):  # type: ignore[misc]
    seat = RadioField("Who leaves", [CHOICE_REQUIRED], coerce=int)
    player = StringField("Who sits in")

    def __init__(self, game: Game, line: SheetLine) -> None:
        seat = request.args.get("seat", -1, type=int)
        super().__init__(seat=seat, player=line.players[seat] if seat in game.seats else None)
        self.seat.choices = _build_seat_choices(game, line)

    def apply_to(self, hand: Hand) -> Hand:
        """Return `hand` with the submitted takeover, which replaces any other of that seat."""
        others = (takeover for takeover in hand.takeovers if takeover.seat != self.seat.data)
        return replace(hand, takeovers=(*others, Takeover(self.seat.data, self.player.data)))


def _build_seat_choices(game: Game, line: SheetLine) -> dict[int, str]:
    return {seat: game.get_seat_name(seat, line.players) for seat in game.seats}
