"""The forms of an event: starting one, adding or renaming a team, and a result from paper."""

from dataclasses import replace

from flask_wtf import FlaskForm
from wtforms import (
    BooleanField,
    RadioField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)

from scorepad.events import roster
from scorepad.events.model import Entrant, Event
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import normalize_name
from scorepad.web.forms.rules import OptionalIntegerField, RulesForm
from scorepad.web.presenters.event_page import FORMAT_LABELS

# Maps a GameValidationError's `field` to a field of EventForm.
ERROR_FIELD_NAMES = {roster.ROSTER_FIELD: "roster"}


class EventForm(RulesForm):
    format = RadioField("Format", choices=dict(FORMAT_LABELS), default="winners-stay")
    recent = SelectMultipleField("Recent players", default=(), validate_choice=False)
    roster = TextAreaField("Who’s playing")
    rotate = BooleanField("Rotate partners")
    playoff = OptionalIntegerField("Teams in the playoff")
    round_minutes = OptionalIntegerField("Minutes a round")
    coach = BooleanField("Coach")
    name = StringField("Event name")

    def get_event(self) -> Event:
        """Return the event, not yet validated. Raises GameValidationError for a malformed team."""
        event = Event(self.format.data, (), name=self.name.data, rules=self.get_rules())
        text = self.roster.data or ""
        if not event.is_tournament:
            typed = roster.parse_people(text)
            typed_names = {normalize_name(person.players[0] or "") for person in typed}
            picked = (name for name in self.recent.data if normalize_name(name) not in typed_names)
            people = (*(Entrant((name,)) for name in picked), *typed)
            return replace(event, entrants=people, rotate=self.rotate.data)
        return replace(
            event,
            entrants=tuple(roster.parse_teams(text)),
            playoff=(self.playoff.data or 0) if event.format == "round-robin" else 0,
            round_minutes=self.round_minutes.data,
            coach=self.coach.data,
        )


class ArrivalForm(FlaskForm):  # type: ignore[misc]
    people = StringField("Who just arrived?")


class TeamForm(FlaskForm):  # type: ignore[misc]
    teams = StringField("Team")

    def get_team(self) -> Entrant:
        """Return the team. Raises GameValidationError."""
        for team in roster.parse_teams(self.teams.data or ""):
            return team
        raise GameValidationError("Name the team.", code="required", field="teams")


class PaperResultForm(FlaskForm):  # type: ignore[misc]
    first_score = OptionalIntegerField("Score")
    second_score = OptionalIntegerField("Score")

    def get_scores(self) -> tuple[int, int]:
        """Return the scores by side. Raises GameValidationError."""
        for field in (self.first_score, self.second_score):
            if field.data is None:
                raise GameValidationError("Give a score.", code="required", field=field.name)
        return self.first_score.data, self.second_score.data
