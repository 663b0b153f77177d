"""Building events and playing their games, through storage."""

from scorepad.events.model import Entrant, Event
from scorepad.spades.game import Hand
from scorepad.spades.rules import Rules
from scorepad.storage import edits, entries, event_progress, events, games
from scorepad.storage.keys import generate_id

ONE_HAND_RULES = Rules(target=50)


def make_team(index):
    return Entrant((f"A{index}", f"B{index}"))


def create_tournament(db, event_format, team_count, **options):
    teams = tuple(map(make_team, range(team_count)))
    event = Event(event_format, teams, **{"rules": ONE_HAND_RULES} | options)
    return event_progress.create_event(db, event)


def create_night(db, names, **options):
    people = tuple(Entrant((name,)) for name in names)
    event = Event("winners-stay", people, rules=ONE_HAND_RULES, **options)
    return load_event(db, event_progress.create_event(db, event)).matches[0].game


def load_event(db, event_id):
    return events.load_event(db, event_id).event


def list_open_matches(db, event_id):
    results = events.load_results(db, event_id)
    matches = load_event(db, event_id).matches
    return [match for match in matches if match.game and not results[match.game].finished]


def write_changes(db, game_id, changes):
    return entries.write_entry(db, game_id, entries.Entry(generate_id(), changes))


def write_hand(db, game_id, hand, number=1):
    """Enter or correct the hand `number`."""
    record = games.load_game(db, game_id)
    changes = edits.build_correction(record, record.get_hand_id(number), hand)
    return write_changes(db, game_id, changes)


def make_winning_hand(side, tricks=7):
    """Return a hand in which `side` makes a bid of `tricks`, and the other side is set."""
    order = 1 if side == 0 else -1
    return Hand((tricks, 7)[::order], (tricks, 13 - tricks)[::order])


def win_game(db, game_id, side=0, tricks=7):
    """Enter or correct hand 1, which ends a game under ONE_HAND_RULES."""
    return write_hand(db, game_id, make_winning_hand(side, tricks))


def reopen_game(db, game_id):
    """Correct hand 1, so that neither side has reached the target of ONE_HAND_RULES."""
    return write_hand(db, game_id, Hand((4, 4), (7, 6)))
