"""What an event's pages show: its status, standings, matches and bracket."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from scorepad.events import standings, tournament, winners_stay
from scorepad.events.model import Event, EventFormat, Match, Results
from scorepad.events.standings import EventStanding, get_winner
from scorepad.events.winners_stay import Night, PlayedMatch
from scorepad.spades.formatting import format_count
from scorepad.storage.events import EventRecord
from scorepad.web.presenters.night import get_pair_name, get_person_name

FORMAT_LABELS: dict[EventFormat, str] = {
    "winners-stay": "Winners stay",
    "round-robin": "Round robin",
    "knockout": "Knockout",
}
LAST_ROUND_NAMES = ("Final", "Semifinals", "Quarterfinals")


class StandingRow(NamedTuple):
    rank: int
    name: str
    standing: EventStanding
    is_active: bool = True


class MatchCard(NamedTuple):
    game_id: str | None
    names: tuple[str, ...]
    scores: tuple[int, ...]  # empty if the match was not played
    winner: int | None  # a side
    status: str
    table: int | None = None
    is_deleted: bool = False


class EventPage(NamedTuple):
    title: str
    headline: str
    standings: list[StandingRow]  # of teams, or of people
    pair_standings: list[StandingRow]
    matches: list[MatchCard]  # one round of a tournament, or a night's games with the latest first
    game_ids: list[str]  # those that `standings` counts
    waiting: Sequence[str] = ()
    bracket: Sequence[tuple[str, list[MatchCard | None]]] = ()


def build_event_page(record: EventRecord, results: Results, round_number: int = 0) -> EventPage:
    """Return the page's content. A tournament shows `round_number`, or else its current round."""
    if record.event.is_tournament:
        return _build_tournament_page(record, results, round_number or record.event.current_round)
    return _build_night_page(record.event, results)


def get_event_title(event: Event) -> str:
    return event.name or ("Spades night" if event.is_rematches else FORMAT_LABELS[event.format])


def get_round_name(event: Event, round_number: int) -> str:
    rounds = tournament.list_bracket_rounds(event)
    depth = round_number - event.first_bracket_round
    if 0 <= depth < len(rounds):
        remaining = len(rounds) - 1 - depth
        is_named = remaining < len(LAST_ROUND_NAMES)
        return LAST_ROUND_NAMES[remaining] if is_named else f"Round of {2 * len(rounds[depth])}"
    return f"Round {round_number}"


def build_match_card(event: Event, match: Match, results: Results) -> MatchCard:
    result, winner = results.get(match.game), get_winner(match, results)
    if len(match.entrants) < 2:
        status = "Bye" if match.entrants else "No game"
    elif match.awarded_to is not None:
        status = "Organizer’s decision" if result and result.winner is not None else "Forfeit"
    elif not result:
        status = "Game deleted" if match.game else "Not played"
    else:
        status = _describe_progress(result.finished, result.winner, result.hand_count)
    return MatchCard(
        match.game,
        tuple(map(event.get_entrant_name, match.entrants)),
        result.scores if result and match.awarded_to is None else (),
        None if winner is None else match.entrants.index(winner),
        status,
        match.table,
        bool(match.game and not result),
    )


def _build_tournament_page(record: EventRecord, results: Results, round_number: int) -> EventPage:
    event = record.event
    rows = [
        StandingRow(rank, event.get_entrant_name(team), standing, event.entrants[team].active)
        for rank, standing in enumerate(standings.rank_teams(event, results), start=1)
        for team in standing.entrants
    ]
    bracket_rounds = tournament.list_bracket_rounds(event)
    return EventPage(
        title=get_event_title(event),
        headline=_build_headline(record, results, rows[0]),
        standings=rows,
        pair_standings=[],
        matches=[
            build_match_card(event, match, results)
            for match in sorted(event.matches, key=lambda match: match.table or inf)
            if match.round == round_number and match.entrants
        ],
        game_ids=[match.game for match in event.matches if match.game and match.game in results],
        bracket=[
            (
                get_round_name(event, number),
                [build_match_card(event, match, results) if match else None for match in matches],
            )
            for number, matches in enumerate(bracket_rounds, start=event.first_bracket_round)
        ],
    )


def _build_headline(record: EventRecord, results: Results, leader: StandingRow) -> str:
    """Return a tournament's round or winner. A bracket has no winner until its final has one."""
    event = record.event
    if not record.finished:
        return get_round_name(event, event.current_round)
    is_bracket_open = event.first_bracket_round and not tournament.is_complete(event, results)
    return "No winner" if is_bracket_open or not leader.standing.wins else f"{leader.name} won"


def _build_night_page(event: Event, results: Results) -> EventPage:
    night = winners_stay.resolve_night(event, results)
    matches = standings.list_night_matches(night)
    people = _build_rows(
        standings.rank_people(matches), lambda people: get_person_name(night, people[0])
    )
    pairs = _build_rows(standings.rank_pairs(matches), lambda pair: get_pair_name(night, pair))
    finished_count = sum(match.result.finished for match in matches)
    return EventPage(
        title=get_event_title(night.event),
        headline=f"{format_count(finished_count, 'game')} played",
        standings=people,
        pair_standings=[row for row in pairs if len(row.standing.entrants) == 2],
        matches=[_build_night_card(night, match) for match in reversed(matches)],
        game_ids=[match.game_id for match in matches],
        waiting=[get_person_name(night, person) for person in winners_stay.list_waiting(night)],
    )


def _build_night_card(night: Night, match: PlayedMatch) -> MatchCard:
    """Return a game's card, whose sides have the names that the standings give them."""
    result = match.result
    sides = (tuple(sorted(match.get_side(side))) for side in range(len(result.scores)))
    return MatchCard(
        match.game_id,
        tuple(get_pair_name(night, people) for people in sides),
        result.scores,
        result.winner,
        _describe_progress(result.finished, result.winner, result.hand_count),
    )


def _build_rows(
    ranked: Iterable[EventStanding], get_name: Callable[[tuple[int, ...]], str]
) -> list[StandingRow]:
    """Return a night's rows. Equal records share a rank, as partners' often are."""
    ranks: dict[tuple[int, int, int], int] = {}
    return [
        StandingRow(
            ranks.setdefault(standing.sort_key, rank), get_name(standing.entrants), standing
        )
        for rank, standing in enumerate(ranked, start=1)
    ]


def _describe_progress(is_finished: bool, winner: int | None, hand_count: int) -> str:
    if not is_finished:
        return f"Hand {hand_count + 1}"
    return "No winner" if winner is None else "Finished"
