from dataclasses import fields, replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scorepad.play.bot_moves import choose_bot_move
from scorepad.play.deal import deal_hands
from scorepad.play.hand_state import HandState, build_play_config
from scorepad.play.moves import LOOK, decode_card, encode_card, parse_move
from scorepad.play.seat_view import build_seat_view
from scorepad.spades.cards import DECKS, Card
from scorepad.spades.rules import BlindBid, NilPass
from scorepad.spades.sheet import compute_sheet
from scorepad.spades.validation import validate_hand
from tests.helpers.assertions import raises_error
from tests.play.helpers import finish_hand, make_hand_state
from tests.spades.strategies import tables

HANDS = ["AK94.Q72.T5.K863", "Q85.J94.AKJ8.JT7", "J73.AK63.7432.A9", "T62.T85.Q96.Q542"]


def collect_cards(value):
    """Return every card that is reachable from `value`, in any representation."""
    if isinstance(value, Card):
        return {value}
    if isinstance(value, str):
        return {decode_card(value)} - {None}
    if hasattr(value, "__dataclass_fields__"):
        value = [getattr(value, field.name) for field in fields(value)]
    if isinstance(value, dict):
        value = list(value.items())
    return set().union(*map(collect_cards, value)) if isinstance(value, list | tuple) else set()


@given(tables(), st.integers(0, 2**32), st.randoms(use_true_random=True))
def test_any_rules_give_a_valid_hand_and_no_view_holds_a_hidden_card(game, seed, rng):
    assume(game.trick_count * len(game.seats) <= 52)
    hand = HandState(game, deal_hands(build_play_config(game), seed))
    known = {seat: set(hand.hands[seat]) for seat in game.seats}
    while True:
        played = {card for trick in hand.tricks for card in trick.cards.values()}
        assert collect_cards(build_seat_view(hand, None)) == played
        for seat in game.seats:
            known[seat] |= set(hand.hands[seat])
            visible = collect_cards(build_seat_view(hand, seat))
            assert visible <= known[seat] | played
            if LOOK in hand.legal_moves and seat == hand.current_seat:
                assert not visible
        if hand.current_seat is None:
            break
        level = rng.choice(["easy", "casual", "skilled", None])
        hand.apply_move(choose_bot_move(hand, level) if level else rng.choice(hand.legal_moves))
    result = validate_hand(game, 1, hand.result)
    assert compute_sheet(replace(game, hands=(result,))).scored_lines
    assert HandState(game, hand.dealt, hand.moves).result == hand.result


@pytest.mark.parametrize(
    ("moves", "options"),
    [
        ("", {"first_hand_bids_itself": True}),
        ("blind-6 3", {"blind_bid": BlindBid(), "scores": (0, 100)}),
        ("blind-nil", {"nil_pass": NilPass(), "scores": (0, 100), "deck": "jokers-deuces"}),
        ("2 nil", {"bidding": "suicide", "least_bid": 4}),
    ],
)
def test_expert_plays_a_hand_under_house_rules(moves, options):
    hand = make_hand_state(moves, **options)
    while len(hand.tricks) < 2:
        hand.apply_move(choose_bot_move(hand, "expert"))
    assert sum(finish_hand(hand).tricks_taken) == 13


def test_cards_stay_face_down_until_a_blind_bid_is_declined():
    hand = make_hand_state(scores=(0, 100))
    assert hand.legal_moves == [LOOK, "blind-nil"]
    assert [hand.is_face_down(seat) for seat in range(4)] == [True, False, True, False]
    hand.apply_move(LOOK)
    assert not hand.is_face_down(0)
    with raises_error("illegal-move", "move"):
        hand.apply_move("blind-nil")


def test_blind_nil_is_not_offered_99_behind():
    assert make_hand_state(scores=(1, 100)).phase == "bid"


def test_blind_team_bid_replaces_the_partners_bid():
    hand = make_hand_state("blind-6 3 2", blind_bid=BlindBid(), scores=(0, 100))
    assert hand.phase == "play"
    assert finish_hand(hand).result.bids == ("blind-6", (3, 2))


def test_board_limits_the_second_partner():
    assert make_hand_state("1 3", least_bid=4).legal_moves[0] == 3


def test_board_is_waived_when_it_leaves_no_bid():
    assert make_hand_state("2 nil", bidding="suicide", least_bid=4).legal_moves == ["nil"]


def test_nil_bidder_passes_first_and_only_the_partners_see_the_cards():
    hand = make_hand_state("nil 3 4 2 AS", hands=HANDS, nil_pass=NilPass(nil=2))
    assert "AS" not in hand.legal_moves
    assert decode_card("AS") not in collect_cards(build_seat_view(hand, 2))
    for move in ("KS", "2D", "AS"):  # the partner may return a card that it has received
        hand.apply_move(move)
    assert (hand.phase, hand.current_seat) == ("play", 0)
    assert list(map(encode_card, hand.hands[0][:3])) == ["AS", "9S", "4S"]
    assert decode_card("KS") in hand.hands[2]
    assert not build_seat_view(hand, 1).passes


def test_promoted_deuce_of_diamonds_is_a_spade():
    deck = DECKS["jokers-deuces"]
    seed = next(
        seed
        for seed in range(99)
        if decode_card("2D") in make_hand_state(seed=seed, deck="jokers-deuces").hands[0]
    )
    hand = make_hand_state("3 3 3 3", seed=seed, deck="jokers-deuces")
    assert not {*map(decode_card, hand.legal_moves)} & {*deck.trumps}


@pytest.mark.parametrize(
    ("moves", "card", "message"),
    [("", "AS", "not broken"), ("2H", "QS", "must follow suit"), ("2H", "AH", "do not hold")],
)
def test_illegal_card_names_the_rule_and_changes_nothing(moves, card, message):
    hand = make_hand_state(f"3 3 3 3 {moves}", hands=HANDS)
    before = list(hand.moves)
    with raises_error("illegal-move", "move") as error:
        hand.apply_move(card)
    assert message in str(error.value)
    assert hand.moves == before


def test_moves_of_another_deal_are_rejected():
    hand = finish_hand(make_hand_state(seed=1))
    with raises_error("deal-mismatch"):
        HandState(hand.game, make_hand_state(seed=2).dealt, hand.moves)


@pytest.mark.parametrize(
    ("text", "expected"), [("10", 10), ("10h", "TH"), ("BJ", "BJ"), ("nil", "nil"), ("٣", "٣")]
)
def test_parse_move(text, expected):
    assert parse_move(text) == expected
