from dataclasses import replace

import pytest

from scorepad.coach.count import count_hand
from scorepad.play.moves import LOOK, encode_card
from scorepad.play.session import Pacing, TableSession
from scorepad.spades.rules import NilPass
from tests.helpers.assertions import raises_error
from tests.play.helpers import SECRET, TABLE_SHAPES, play_turn, run_bots, start_session


def play_to_score(session):
    run_bots(session)
    while session.current_seat is not None:
        play_turn(session)


@pytest.mark.parametrize(("player_count", "partners"), TABLE_SHAPES)
def test_game_is_played_to_its_winner_and_every_hand_can_be_reloaded(player_count, partners):
    session = start_session(player_count=player_count, partners=partners, target=100)
    play_to_score(session)
    while not session.is_over:
        session.mark_ready(0, 0)
        play_to_score(session)
    for log, line in zip(session.finished_logs, session.sheet.lines, strict=True):
        hand = session.load_hand(log)
        assert hand.dealer == line.dealer
        assert hand.result.tricks[0][0] == (
            line.hand.tricks[0][0] if partners else line.hand.tricks[0]
        )
    assert session.get_next_action(Pacing()) is None
    with raises_error("illegal-move"):
        session.mark_ready(0, 0)


def test_deal_depends_on_secret_nonce_and_hand_number():
    first = start_session()
    later = replace(first.table, earlier_hand_count=4)
    others = (TableSession(first.table, b"x"), start_session("1"), TableSession(later, SECRET))
    assert len({session.hand.dealt for session in (first, *others)}) == 4


def test_move_out_of_turn_is_rejected():
    with raises_error("out-of-turn"):
        start_session().make_move(1, 3, 0)


def test_timeout_bids_the_count_then_plays_the_policy_card_and_marks_both():
    session = start_session(turn_seconds=20)
    action = session.get_next_action(Pacing())
    assert (action.kind, action.due_at) == ("timeout", 20)
    session.run_action(action, 20)
    run_bots(session)
    assert session.hand.bids[0] == count_hand(session.hand.hands[0]).bid
    expected = encode_card(session.hand.observe().policy_card)
    session.run_action(session.get_next_action(Pacing()), 40)
    assert (session.hand.moves[4], session.table.logs[0].automatic) == (expected, (0, 4))


def test_look_does_not_restart_the_timer_and_a_timeout_finishes_the_turn():
    session = start_session(turn_seconds=20, scores=(0, 100))
    session.make_move(0, LOOK, 15)
    assert session.get_next_action(Pacing()).due_at == 20
    session = start_session(turn_seconds=20, scores=(0, 100))
    session.run_action(session.get_next_action(Pacing()), 20)
    assert session.current_seat == 1


def test_timeout_passes_every_card():
    session = start_session(turn_seconds=20, nil_pass=NilPass(nil=2))
    session.make_move(0, "nil", 0)
    run_bots(session)
    session.run_action(session.get_next_action(Pacing()), 20)
    assert session.hand.passes[0].is_complete


def test_undo_returns_to_the_previous_own_move_even_from_the_score():
    session = start_session()
    tables = []
    while session.current_seat is not None:
        tables.append(session.table)
        play_turn(session)
    for expected in reversed(tables):
        version = session.table.version
        session.undo_move(0, 0)
        assert session.table == replace(expected, version=version + 1)
    with raises_error("illegal-move"):
        session.undo_move(0, 0)


def test_look_cannot_be_undone():
    session = start_session(scores=(0, 100))
    session.make_move(0, LOOK, 0)
    assert session.get_undo_index(0) is None


def test_bots_do_not_play_on_with_nobody_present():
    session = start_session(turn_seconds=20)
    session.set_stand_in(0, True, 0)
    assert session.get_next_action(Pacing()) is None
