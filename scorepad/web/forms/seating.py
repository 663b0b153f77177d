"""The seating form: player and team names, the first dealer, and starting scores."""

from flask_wtf import FlaskForm
from wtforms import FieldList, RadioField, StringField

from scorepad.spades.game import Game, Side, Standing
from scorepad.spades.rules import TRICKS_BY_PLAYER_COUNT
from scorepad.spades.seating import build_sides
from scorepad.web.forms.fields import PARTNERS, TableShape, build_shape_choices, parse_shape
from scorepad.web.forms.rules import OptionalIntegerField

MAX_SEATS = max(TRICKS_BY_PLAYER_COUNT)
SEAT_LIST_OPTIONS = {"min_entries": MAX_SEATS, "max_entries": MAX_SEATS}
# Maps a GameValidationError's `field` to this form's field.
ERROR_FIELD_NAMES = {"name": "teams", "start": "scores"}


class SeatingForm(FlaskForm):  # type: ignore[misc]
    """Has fields for MAX_SEATS players; `shape` selects how many of them are read."""

    shape = RadioField(
        "Players",
        choices=build_shape_choices("Teams"),
        default=PARTNERS,
        description="Two teams, or cutthroat for 2 to 6.",
    )
    players = FieldList(StringField(), **SEAT_LIST_OPTIONS)
    first_dealer = OptionalIntegerField("First dealer", default=MAX_SEATS - 1)
    teams = FieldList(StringField(), min_entries=2, max_entries=2)
    scores = FieldList(OptionalIntegerField("Score"), **SEAT_LIST_OPTIONS)
    bags = FieldList(OptionalIntegerField("Bags"), **SEAT_LIST_OPTIONS)

    def fill_seating(self, game: Game) -> None:
        self.shape.data = TableShape(len(game.seats), game.partners).choice
        self.first_dealer.data = game.opening_dealer
        for field, name in zip(self.players, game.players, strict=False):
            field.data = name
        for field, side in zip(self.teams, game.sides, strict=False):
            field.data = side.name
        for score, bags, side in zip(self.scores, self.bags, game.sides, strict=False):
            if side.start:
                score.data, bags.data = side.start.score, side.start.bags

    def get_game(self) -> Game:
        """Return a game with the submitted seats and the standard rules."""
        player_count, partners = parse_shape(self.shape.data)
        players = self.players.data[:player_count]
        sides = tuple(
            Side(side.players, self.teams.data[index] if partners else None, self._get_start(index))
            for index, side in enumerate(build_sides(players, partners))
        )
        # A dealer outside the selected shape falls back to the default.
        dealer = self.first_dealer.data
        return Game(sides, first_dealer=dealer if dealer in range(len(players)) else None)

    def _get_start(self, side: int) -> Standing | None:
        start = Standing(self.scores.data[side] or 0, self.bags.data[side] or 0)
        return None if start == Standing() else start
