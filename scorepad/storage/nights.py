"""Winners stay, of which a series of rematches is the simplest case: next games and the roster."""

from dataclasses import replace
from typing import Literal

from sqlite_utils import Database

from scorepad.events import roster, winners_stay
from scorepad.events.model import Entrant, Event, Match
from scorepad.events.winners_stay import Lineup, Night
from scorepad.spades import seating
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game, normalize_name
from scorepad.spades.validation import validate_game, validate_name
from scorepad.storage import events, games
from scorepad.storage.database import transaction
from scorepad.storage.record import GameRecord

type LineupChoice = Literal["same", "swap", "next"]

NOTIFIED_GAME_COUNT = 20


def create_night(db: Database, event_id: str, event: Event) -> None:
    """Store a new winners-stay event, and seat its first two pairs."""
    lineup = (0, 2, 1, 3)
    names = [event.entrants[person].players[0] for person in lineup]
    game = Game(seating.build_sides(names, partners=True), rules=event.rules)
    with transaction(db):
        game_id = games.add_game(db, game, series=event_id).id
        events.save_event(db, event_id, replace(event, matches=(Match(lineup, game_id),)))


def load_night(db: Database, game_id: str) -> tuple[str, Night]:
    """Return the event id and night of a game. A plain game is a night of one game.

    Raises GameNotFoundError, or GameValidationError for a tournament's game.
    """
    if record := events.find_game_event(db, game_id):
        if record.event.is_tournament:
            message = "The tournament decides who plays next."
            raise GameValidationError(message, code="tournament-game")
        results = events.load_results(db, record.id)
        return record.id, winners_stay.resolve_night(record.event, results)
    results = events.load_results(db, game_id)
    if game_id not in results:
        raise games.GameNotFoundError(game_id)
    seats = tuple(range(len(results[game_id].players)))
    event = Event("winners-stay", (Entrant((None,)),) * len(seats), (Match(seats, game_id),))
    return game_id, winners_stay.resolve_night(event, results)


def find_current_game(db: Database, game_id: str) -> str:
    """Return the id of the game that the table of `game_id` is now playing.

    A game that a correction has reopened is its own current game.
    """
    record = events.find_game_event(db, game_id)
    if not record or record.event.is_tournament:
        return game_id
    played = load_night(db, game_id)[1].played
    is_open = any(match.game_id == game_id and not match.result.finished for match in played)
    return played[-1].game_id if played and not is_open else game_id


def start_next_game(db: Database, game_id: str, choice: LineupChoice = "same") -> str:
    """Return the id of the night's current game, creating it if `game_id` is the latest."""
    with transaction(db):
        record = games.load_game(db, game_id)
        event_id, night = load_night(db, game_id)
        if night.played[-1].game_id != game_id:
            return night.played[-1].game_id
        return _seat_next_game(db, event_id, night, record, choice)


def add_rematch(db: Database, previous_id: str, game: Game) -> str:
    """Store `game`, which has the seats of its night's latest game, and return its id."""
    with transaction(db):
        event_id, night = load_night(db, previous_id)
        game_id = games.add_game(db, game, series=event_id).id
        matches = (*night.event.matches, Match(night.played[-1].lineup, game_id))
        save_night(db, event_id, replace(night.event, matches=matches))
        return game_id


def change_lineup(db: Database, game_id: str, choice: LineupChoice) -> None:
    """Seat the night's current game again. Raises GameValidationError once it has begun."""
    with transaction(db):
        event_id, night = load_night(db, game_id)
        *earlier, current = night.played
        if current.game_id != game_id or current.result.begun or not earlier:
            message = "This game has begun. Undo its bids first, or change the names."
            raise GameValidationError(message, code="game-begun")
        previous = games.load_game(db, earlier[-1].game_id)
        _seat_next_game(db, event_id, night._replace(played=tuple(earlier)), previous, choice)


def set_present(db: Database, game_id: str, person: int, is_present: bool) -> None:
    """Mark a person as having left or returned. One who returns joins the end of the queue."""
    with transaction(db):
        event_id, night = load_night(db, game_id)
        entrants = list(night.event.entrants)
        if person not in range(len(entrants)):
            message = f"person must be 0 to {len(entrants) - 1}, got {person}."
            raise GameValidationError(message, code="out-of-range", field="person")
        if entrants[person].active != is_present:
            arrived = len(night.event.matches)
            entrants[person] = replace(entrants[person], active=is_present, arrived=arrived)
            save_night(db, event_id, replace(night.event, entrants=tuple(entrants)))


def add_people(db: Database, game_id: str, names: list[str | None]) -> None:
    """Add arrivals to the end of the queue. Raises GameValidationError."""
    with transaction(db):
        for name in filter(None, (validate_name(name, "people") for name in names)):
            event_id, night = load_night(db, game_id)
            people = {normalize_name(known or ""): index for index, known in enumerate(night.names)}
            if normalize_name(name) in people:
                set_present(db, game_id, people[normalize_name(name)], True)
                continue
            if len(night.played[-1].result.players) != 2 * len(night.played[-1].result.scores):
                message = "Winners stay is for two teams of two."
                raise GameValidationError(message, code="not-partners", field="people")
            entrant = Entrant((name,), arrived=len(night.event.matches))
            event = replace(night.event, entrants=(*night.event.entrants, entrant))
            save_night(db, event_id, roster.validate_event(event))


def set_rotation(db: Database, game_id: str, rotate: bool) -> None:
    with transaction(db):
        event_id, night = load_night(db, game_id)
        save_night(db, event_id, replace(night.event, rotate=rotate))


def save_night(db: Database, event_id: str, event: Event) -> None:
    events.save_event(db, event_id, event)
    events.notify_games(db, (match.game for match in event.matches[-NOTIFIED_GAME_COUNT:]))


def update_hold(db: Database, record: events.EventRecord, corrected_id: str | None = None) -> None:
    """Notify the night's games, and set whether the latest one is on hold.

    It is if it has not begun and the result of the game before it, `corrected_id`, has changed.
    """
    results, matches = events.load_results(db, record.id), record.event.matches
    if existing := [match for match in matches if match.game in results]:
        *earlier, latest = existing
        is_waiting = bool(earlier) and not results[latest.game].begun
        is_corrected = any(match.game == corrected_id for match in earlier[-1:])
        updated = replace(latest, on_hold=is_waiting and (latest.on_hold or is_corrected))
        matches = tuple(updated if match is latest else match for match in matches)
    save_night(db, record.id, replace(record.event, matches=matches))


def _seat_next_game(
    db: Database, event_id: str, night: Night, previous: GameRecord, choice: LineupChoice
) -> str:
    """Store the game after `previous`, reusing one that has not begun. Return its id."""
    if previous.game.online:
        raise GameValidationError(
            "An online game’s rematch starts at its table.", code="online-game"
        )
    lineup = _choose_lineup(night, previous.game, choice)
    game = validate_game(_build_game(night, previous.game, lineup))
    matches = list(night.event.matches)
    later_ids = [match.game for match in matches[night.played[-1].match_index + 1 :]]
    if unbegun_id := next(filter(events.load_results(db, event_id).get, reversed(later_ids)), None):
        record = games.load_game(db, unbegun_id)
        game = replace(record.game, sides=game.sides, first_dealer=game.first_dealer)
        game_id = games.save_game(db, replace(record, game=game)).id
        matches = [match for match in matches if match.game != game_id]
        # The lineup is stored as it was before the seat swaps that `record.pad` lists.
        lineup = winners_stay.apply_seat_swaps(lineup, record.pad.seating[::-1])
    else:
        game_id = games.add_game(db, game, previous.pad.settings, series=event_id).id
    matches.append(Match(lineup, game_id))
    save_night(db, event_id, replace(night.event, matches=tuple(matches), ended=False))
    return game_id


def _choose_lineup(night: Night, previous: Game, choice: LineupChoice) -> Lineup:
    lineup = night.played[-1].lineup
    if choice == "swap" and previous.partners:
        return winners_stay.choose_new_partners(night, lineup)
    return (choice == "next" and winners_stay.choose_next_lineup(night)) or lineup


def _build_game(night: Night, previous: Game, lineup: Lineup) -> Game:
    """Return the rematch of `previous` with `lineup`. A team name stays with its two people."""
    rematch, last = seating.build_rematch(previous), night.played[-1]
    team_names = {
        frozenset(last.get_side(index)): side.name for index, side in enumerate(rematch.sides)
    }
    sides = seating.build_sides([night.names[person] for person in lineup], previous.partners)
    named_sides = (
        replace(side, name=team_names.get(frozenset(lineup[index :: len(sides)])))
        for index, side in enumerate(sides)
    )
    return replace(rematch, sides=tuple(named_sides))
