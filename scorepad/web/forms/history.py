"""The forms of the history: its filter and a player's name."""

from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from flask import request
from flask_wtf import FlaskForm
from wtforms import DateField, Form, HiddenField, RadioField, SelectField, StringField
from wtforms.validators import Optional, ValidationError

from scorepad.spades.validation import VALID_YEARS
from scorepad.storage.history import GameFilter
from scorepad.storage.players import Player

MAX_PAGE_NUMBER = 1_000_000


def get_page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), MAX_PAGE_NUMBER)


def _validate_year(form: Form, field: DateField) -> None:
    if field.data and field.data.year not in VALID_YEARS:
        raise ValidationError(f"The year must be from {VALID_YEARS[0]} to {VALID_YEARS[-1]}.")


class FilterForm(Form):  # type: ignore[misc]
    player = SelectField("Player", default="")
    since = DateField("From", [Optional(), _validate_year])
    until = DateField("To", [Optional(), _validate_year])
    state = RadioField(
        "Games", choices={"": "All", "finished": "Finished", "unfinished": "Unfinished"}, default=""
    )
    zone = (
        HiddenField()
    )  # the client's time zone, so that the filter's days match the displayed dates

    def set_player_choices(self, players: list[Player]) -> None:
        self.player.choices = {"": "Anyone"} | {str(player.id): player.name for player in players}

    def get_filter(self) -> GameFilter:
        return GameFilter(
            player_id=int(self.player.data) if self.player.data else None,
            since=self.since.data and self._get_day_start(self.since.data),
            before=self.until.data and self._get_day_start(self.until.data + timedelta(days=1)),
            finished={"finished": True, "unfinished": False}.get(self.state.data),
        )

    def _get_day_start(self, day: date) -> datetime:
        return datetime.combine(day, time(), self._get_zone()).astimezone()

    def _get_zone(self) -> tzinfo | None:
        """Return the client's time zone, or None for the server's."""
        try:
            return ZoneInfo(self.zone.data or "")
        except KeyError, ValueError, OSError:
            return None


class NameForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name")
