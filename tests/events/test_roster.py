import pytest

from scorepad.events import roster
from scorepad.events.model import Entrant, Event
from tests.helpers.assertions import raises_error


def validate_teams(text, **options):
    event = Event("round-robin", tuple(roster.parse_teams(text)), **options)
    return roster.validate_roster(event).entrants


@pytest.mark.parametrize(
    ("line", "team_name"),
    [
        *((line, None) for line in ("Ana & Cy", "Ana, Cy", "Ana and Cy", "Ana/Cy", "Ana\tCy")),
        *((line, None) for line in ("1. Ana + Cy", "- Ana&Cy ", "12\tAna\tCy", "Ana\uff0cCy")),
        *((line, "Aces") for line in ("Aces: Ana & Cy", "Aces - Ana, Cy", "Aces (Ana and Cy)")),
        ("Aces\tAna\tCy", "Aces"),
        ("Aces\tAna & Cy", "Aces"),
        ("Salt & Pepper: Ana & Cy", "Salt & Pepper"),
    ],
)
def test_team_is_read_as_people_type_it(line, team_name):
    teams = validate_teams(f"\n{line}\r\n\r\nKings\n")
    assert teams == (Entrant(("Ana", "Cy"), team_name), Entrant((None, None), "Kings"))


def test_hyphens_and_initials_stay_in_names():
    (team, _) = validate_teams("Mary-Jo & Andy B.\nKings")
    assert team.players == ("Mary-Jo", "Andy B.")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "too-few"),
        ("Ana & Cy", "too-few"),
        ("Ana, Ben, Cy\nKings", "team-size"),
        ("Ana & Cy\nana & Dee", "duplicate-name"),
        ("Kings\nkings", "duplicate-name"),
        (f"{'x' * 41}\nKings", "too-long"),
        ("\n".join(f"Team {number}" for number in range(roster.MAX_TEAMS + 1)), "too-many"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_teams(text, code):
    with raises_error(code, "teams"):
        validate_teams(text)


@pytest.mark.parametrize("options", [{"playoff": 1}, {"playoff": 3}, {"round_minutes": 0}])
def test_invalid_options(options):
    with raises_error("out-of-range", *options):
        validate_teams("Aces\nKings", **options)
