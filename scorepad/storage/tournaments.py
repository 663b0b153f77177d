"""Running a tournament: starting rounds, the clock, and the organizer's actions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from scorepad.events import late_entry, roster, tournament
from scorepad.events.model import Entrant, Event, Match, Results
from scorepad.events.standings import get_winner
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Game, Side
from scorepad.spades.validation import validate_game
from scorepad.storage import events, games
from scorepad.storage.database import transaction
from scorepad.storage.record import GameRecord, PadSettings

CLOCK_EXTENSION = timedelta(minutes=5)


@dataclass
class _Draft:
    """A tournament that is being edited."""

    event: Event
    results: Results

    def get_match(self, game_id: str) -> Match:
        if match := self.event.find_match(game_id):
            return match
        raise games.GameNotFoundError(game_id)

    def get_team(self, team: int) -> Entrant:
        if team not in range(team_count := len(self.event.entrants)):
            message = f"team must be 0 to {team_count - 1}, got {team}."
            raise GameValidationError(message, code="out-of-range", field="team")
        return self.event.entrants[team]

    def replace_team(self, team: int, entrant: Entrant) -> None:
        entrants = self.event.entrants
        self.event = replace(
            self.event, entrants=(*entrants[:team], entrant, *entrants[team + 1 :])
        )

    def replace_match(self, old_match: Match, new_match: Match) -> None:
        matches = (new_match if match == old_match else match for match in self.event.matches)
        self.event = replace(self.event, matches=tuple(matches))


def advance_tournament(db: Database, event_id: str, event: Event) -> None:
    """Store `event` with every round that can begin, and notify the phones that it affects."""
    with transaction(db):
        previous = events.find_event(db, event_id)
        results = events.load_results(db, event_id)
        while not event.ended and (matches := tournament.draw_matches(event, results)):
            matches = [_create_game(db, event_id, event, match) for match in matches]
            event = tournament.add_matches(event, matches, results)
        events.save_event(db, event_id, event)
        is_finished = events.load_event(db, event_id).finished
        if previous and (previous.event, previous.finished) != (event, is_finished):
            # Each team's phone is on that team's latest game.
            latest = {
                team: match.game
                for match in previous.event.matches
                if match.game
                for team in match.entrants
            }
            changed = set(previous.event.matches).difference(event.matches)
            events.notify_games(db, [*latest.values(), *(match.game for match in changed)])


def apply_clock(event: Event, before: GameRecord, after: GameRecord) -> GameRecord:
    """Return `after`, limited to the hand that was in play if its round's time has run out.

    The limit is the game's `hand_limit` rule, so a tie plays on and Undo works as usual.
    """
    match, rules = event.find_match(after.id), after.game.rules
    is_timed = match and match.round == event.current_round and not before.sheet.ending
    if not (is_timed and event.deadline and event.deadline <= datetime.now(UTC)):
        return after
    hand_limit = before.sheet.upcoming.number
    rules = replace(rules, hand_limit=min(hand_limit, rules.hand_limit or hand_limit))
    return replace(after, game=replace(after.game, rules=rules))


def start_clock(event: Event, game_id: str) -> Event:
    """Return `event` with its clock running, if `game_id` belongs to the current round."""
    match = event.find_match(game_id)
    if event.deadline or not (event.round_minutes and match and match.round == event.current_round):
        return event
    return replace(event, deadline=datetime.now(UTC) + timedelta(minutes=event.round_minutes))


def extend_clock(db: Database, event_id: str) -> None:
    """Add CLOCK_EXTENSION to a running clock, or to the present if time has run out."""
    with _edit_tournament(db, event_id) as draft:
        if not (deadline := draft.event.deadline):
            return
        now = datetime.now(UTC)
        draft.event = replace(draft.event, deadline=max(deadline, now) + CLOCK_EXTENSION)
        for game_id, result in draft.results.items():
            if game_id and deadline <= now and not result.finished:
                record = games.load_game(db, game_id)
                rules = replace(record.game.rules, hand_limit=draft.event.rules.hand_limit)
                games.save_game(db, replace(record, game=replace(record.game, rules=rules)))


def award_match(db: Database, event_id: str, game_id: str, side: int | None) -> None:
    """Give a match to `side` by forfeit or, with None, let its game decide again."""
    with _edit_tournament(db, event_id) as draft:
        match = draft.get_match(game_id)
        awarded_to = None if side is None else match.entrants[side]
        draft.replace_match(match, replace(match, awarded_to=awarded_to))
        if side is not None:
            _stop_game(db, game_id, draft.results)
        elif game_id in draft.results:
            record = games.load_game(db, game_id)
            if record.game.stopped == "no-result":
                games.save_game(db, replace(record, game=replace(record.game, stopped=None)))


def enter_final_scores(db: Database, event_id: str, game_id: str, scores: tuple[int, int]) -> None:
    """Decide a match by `scores`. Hands that its game has are kept, and count for no win."""
    if scores[0] == scores[1]:
        message = "The scores are tied. Play one more hand."
        raise GameValidationError(message, code="tied", field="scores")
    with _edit_tournament(db, event_id) as draft:
        match = draft.get_match(game_id)
        record = games.load_game(db, game_id) if game_id in draft.results else None
        game = record.game if record else _build_game(draft.event, match)
        game = validate_game(replace(game, hands=(), stopped=None, final_scores=scores))
        if record and not record.game.hands:
            games.save_game(db, replace(record, game=game))
        elif record and record.sheet.winner is not None:
            _replace_played_game(db, event_id, record, game)
        else:
            _stop_game(db, game_id, draft.results)
            game_id = games.add_game(db, game, series=event_id).id
        draft.replace_match(match, replace(match, game=game_id, awarded_to=None))


def resolve_dispute(db: Database, event_id: str, game_id: str, *, accept: bool) -> None:
    """Keep a disputed match's recorded winner, or `accept` the new one and redraw what follows."""
    with _edit_tournament(db, event_id) as draft:
        match = draft.get_match(game_id)
        if match not in tournament.list_disputes(draft.event, draft.results):
            return
        if not accept:
            draft.replace_match(match, replace(match, awarded_to=match.recorded_winner))
            return
        winner = get_winner(match, draft.results)
        draft.replace_match(match, replace(match, recorded_winner=winner))
        reseed = match.bracket_index is None
        redrawn = tournament.remove_outdated_matches(draft.event, draft.results, reseed=reseed)
        _apply_redraw(db, event_id, draft, redrawn)


def add_team(db: Database, event_id: str, team: Entrant) -> None:
    """Enter a late team. It plays a team with a bye, if any. Raises GameValidationError."""
    with _edit_tournament(db, event_id) as draft:
        event, index = draft.event, len(draft.event.entrants)
        draft.event = roster.validate_roster(replace(event, entrants=(*event.entrants, team)))
        if event.format == "knockout":
            if not (redrawn := late_entry.add_last_entrant(draft.event, draft.results)):
                message = "Round 2 has begun, so no team can join."
                raise GameValidationError(message, code="bracket-full", field="teams")
            _apply_redraw(db, event_id, draft, redrawn)
        elif tournament.list_bracket_rounds(event):
            message = "The playoff has begun, so no team can join."
            raise GameValidationError(message, code="playoff-begun", field="teams")
        elif bye := tournament.find_open_bye(event):
            table = 1 + max(match.table or 0 for match in event.matches if match.round == bye.round)
            match = Match((*bye.entrants, index), round=bye.round, table=table)
            draft.replace_match(bye, _create_game(db, event_id, draft.event, match))


def rename_team(db: Database, event_id: str, team: int, names: Entrant) -> None:
    """Give a team `names`, also in its games that have not begun. Raises GameValidationError."""
    with _edit_tournament(db, event_id) as draft:
        draft.replace_team(team, replace(names, active=draft.get_team(team).active))
        draft.event = roster.validate_roster(draft.event)
        for match in draft.event.matches:
            result = draft.results.get(match.game)
            if team in match.entrants and match.game and result and not result.begun:
                record, side = games.load_game(db, match.game), match.entrants.index(team)
                entrant, sides = draft.get_team(team), list(record.game.sides)
                sides[side] = replace(sides[side], players=entrant.players, name=entrant.name)
                game = validate_game(replace(record.game, sides=tuple(sides)))
                games.save_game(db, replace(record, game=game))


def set_team_active(db: Database, event_id: str, team: int, is_active: bool) -> None:
    """Withdraw a team, which forfeits its open and future matches, or readmit it."""
    with _edit_tournament(db, event_id) as draft:
        draft.replace_team(team, replace(draft.get_team(team), active=is_active))
        for match in () if is_active else draft.event.matches:
            if team in match.entrants and not tournament.is_decided(match, draft.results):
                opponent = match.entrants[1 - match.entrants.index(team)]
                draft.replace_match(match, replace(match, awarded_to=opponent))
                _stop_game(db, match.game, draft.results)


def set_ended(db: Database, event_id: str, is_ended: bool) -> None:
    """Start no further round, or resume."""
    with _edit_tournament(db, event_id) as draft:
        draft.event = replace(draft.event, ended=is_ended)


@contextmanager
def _edit_tournament(db: Database, event_id: str) -> Iterator[_Draft]:
    with transaction(db):
        draft = _Draft(events.load_event(db, event_id).event, events.load_results(db, event_id))
        if not draft.event.is_tournament:
            raise events.EventNotFoundError(event_id)
        yield draft
        advance_tournament(db, event_id, draft.event)


def _apply_redraw(db: Database, event_id: str, draft: _Draft, redrawn: Event) -> None:
    """Make `redrawn` the draft's event: stop the games that it lacks, and create its new ones."""
    kept_ids = {match.game for match in redrawn.matches}
    for match in draft.event.matches:
        if match.game not in kept_ids:
            _stop_game(db, match.game, draft.results)
    matches = (
        match if match.game else _create_game(db, event_id, redrawn, match)
        for match in redrawn.matches
    )
    draft.event = replace(redrawn, matches=tuple(matches))


def _replace_played_game(db: Database, event_id: str, record: GameRecord, game: Game) -> None:
    """Replace a game that has a winner by `game`, and keep its hands as a deleted game.

    The id stays, since the teams' phones are waiting on it for their next game.
    """
    games.set_deleted(db, games.add_game(db, record.game, series=event_id).id, True)
    pad = replace(record.pad, hand_ids=(), removed=(*record.pad.removed, *record.pad.hand_ids))
    games.replace_games(db, [games.prepare_update(replace(record, game=game, pad=pad))])


def _create_game(db: Database, event_id: str, event: Event, match: Match) -> Match:
    """Return `match` with a new game, if it is to be played."""
    if match.table is None:
        return match
    game = _build_game(event, match)
    settings = PadSettings(by_side=event.rules.bidding == "team", coach=event.coach)
    return replace(match, game=games.add_game(db, game, settings, series=event_id).id)


def _build_game(event: Event, match: Match) -> Game:
    teams = (event.entrants[team] for team in match.entrants)
    return Game(tuple(Side(team.players, team.name) for team in teams), rules=event.rules)


def _stop_game(db: Database, game_id: str | None, results: Results) -> None:
    """End an unfinished game with no result."""
    if game_id in results and game_id and not results[game_id].finished:
        record = games.load_game(db, game_id)
        games.save_game(db, replace(record, game=replace(record.game, stopped="no-result")))
