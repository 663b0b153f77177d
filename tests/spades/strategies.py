"""Hypothesis strategies for valid rules, hands and games."""

from dataclasses import is_dataclass, replace

from hypothesis import strategies as st

from scorepad.spades.bids import NIL, compute_contract, is_blind_bid, is_nil, list_bids
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Adjustment, Game, Hand, get_values
from scorepad.spades.rules import STANDARD_RULES, iter_rules, validate_rules
from scorepad.spades.seating import build_sides
from scorepad.spades.validation import validate_game

NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Flo"]
ADJUSTMENTS = [Adjustment(0, points=-30), Adjustment(1, tricks=1, to=0), Adjustment(0, set=True)]


def _rule_values(spec):
    choices = [
        _compound_rules(value) if is_dataclass(value) else st.just(value) for value in spec.choices
    ]
    return st.one_of(*choices, *([st.integers(*spec.limits)] if spec.limits else []))


def _compound_rules(rule):
    return st.builds(type(rule), **{name: _rule_values(spec) for name, spec, _ in iter_rules(rule)})


@st.composite
def tables(draw):
    """Draw a game without hands. Rules are drawn from their specs, so new rules are covered."""
    shapes = st.just((4, True)) | st.tuples(st.integers(2, 6), st.just(False))
    player_count, partners = draw(shapes)
    rules = STANDARD_RULES
    for name, spec, _ in draw(st.lists(st.sampled_from(list(iter_rules(rules))), max_size=10)):
        candidate = replace(rules, **{name: draw(_rule_values(spec))})
        try:
            validate_rules(candidate, player_count, partners)
        except GameValidationError:
            continue
        rules = candidate
    sides = build_sides(NAMES[:player_count], partners)
    dealer = draw(st.integers(0, player_count - 1))
    return validate_game(Game(sides, first_dealer=dealer, rules=rules))


@st.composite
def _side_bids(draw, game):
    bids = list_bids(game.rules, game.trick_count)
    first_bid = draw(st.sampled_from(bids))
    if not game.partners or is_blind_bid(first_bid):
        return first_bid
    if not is_nil(first_bid) and draw(st.booleans()):
        return first_bid
    partner_bids = [
        bid
        for bid in bids
        if compute_contract([first_bid, bid]) <= game.trick_count and not is_blind_bid(bid)
    ]
    return first_bid, draw(st.sampled_from([NIL] * (NIL in bids) + partner_bids))


@st.composite
def hands(draw, game):
    sides = range(len(game.sides))
    bids = tuple(draw(_side_bids(game)) for _ in sides)
    bounds = sorted(draw(st.integers(0, game.trick_count)) for _ in game.seats[1:])
    taken = [
        high - low for low, high in zip([0, *bounds], [*bounds, game.trick_count], strict=True)
    ]
    tricks = []
    for side in sides:
        player_tricks = tuple(taken[seat] for seat in game.get_seats(side))
        has_nil = any(map(is_nil, get_values(bids[side])))
        is_per_player = game.partners and (has_nil or draw(st.booleans()))
        tricks.append(player_tricks if is_per_player else sum(player_tricks))
    adjustments = draw(st.lists(st.sampled_from(ADJUSTMENTS), max_size=1))
    return Hand(bids, tuple(tricks), None, tuple(adjustments))


@st.composite
def games(draw, min_hands=0):
    game = draw(tables())
    game_hands = draw(st.lists(hands(game), min_size=min_hands, max_size=8))
    return validate_game(replace(game, hands=tuple(game_hands)))
