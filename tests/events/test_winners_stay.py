"""Lineups and queues, on the pure model."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from scorepad.events import winners_stay
from scorepad.events.model import Entrant, Event, GameResult, Match


def play_night(person_count, winning_sides, rotate=False, edit_event=lambda event: event):
    people = tuple(Entrant((None,)) for _ in range(person_count))
    event, results, lineup = Event("winners-stay", people, rotate=rotate), {}, (0, 2, 1, 3)
    for game_id, winner in enumerate(winning_sides, start=1):
        event = edit_event(replace(event, matches=(*event.matches, Match(lineup, str(game_id)))))
        started = datetime(2027, 1, 1, tzinfo=UTC)
        results[str(game_id)] = GameResult(started, True, True, (0, 0), winner, (), (None,) * 4)
        night = winners_stay.resolve_night(event, results)
        lineup = winners_stay.choose_next_lineup(night)
    return night


winning_sides = st.lists(st.sampled_from([0, 1]), min_size=1, max_size=20)


@given(st.integers(5, 13), winning_sides)
def test_rotation_keeps_sit_outs_within_one_game(person_count, sides):
    night = play_night(person_count, sides, rotate=person_count % 2 == 0)
    game_counts = Counter(dict.fromkeys(range(person_count), 0))
    for match in night.played:
        assert len(set(match.lineup)) == 4
        game_counts.update(match.lineup)
        assert max(game_counts.values()) - min(game_counts.values()) <= 1


@given(st.sampled_from([6, 8, 10]), winning_sides)
def test_winners_keep_their_seats_and_pairs_take_turns(person_count, sides):
    played = play_night(person_count, sides).played
    queue = [{person, person + 1} for person in range(4, person_count, 2)]
    for match, following, side in zip(played, played[1:], sides, strict=False):
        assert following.get_side(side) == match.get_side(side)
        assert set(following.get_side(1 - side)) == queue.pop(0)
        queue.append(set(match.get_side(1 - side)))


def test_five_people_do_not_repeat_a_partner_in_consecutive_games():
    played = play_night(5, [0] * 15).played
    pairs = [{frozenset(match.get_side(side)) for side in (0, 1)} for match in played]
    assert not any(first & second for first, second in pairwise(pairs))
    assert len(set().union(*pairs)) == 10


def test_late_arrival_plays_next_and_then_sits_out_like_the_others():
    def add_arrival(event):
        if len(event.matches) != 7:
            return event
        return replace(event, entrants=(*event.entrants, Entrant((None,), arrived=7)))

    played = play_night(6, [0] * 21, rotate=True, edit_event=add_arrival).played
    assert 6 in played[7].lineup
    game_counts = Counter(person for match in played[7:] for person in match.lineup)
    assert all(abs(game_counts[6] - game_count) <= 1 for game_count in game_counts.values())
