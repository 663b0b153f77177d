"""Factories for the positions and games that tests of scorepad.play use."""

from dataclasses import replace

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import PlayConfig
from scorepad.play.bot_moves import choose_bot_move
from scorepad.play.deal import Deal, deal_hands
from scorepad.play.hand_state import HandState
from scorepad.play.moves import parse_move
from scorepad.play.observation import Observation
from scorepad.play.session import Pacing, TableSession
from scorepad.play.table import Table, create_game
from scorepad.spades.game import Standing
from scorepad.spades.notation import parse_hand
from scorepad.spades.rules import STANDARD_RULES, Rules

SECRET = b"a secret"
WAIT_FOR_READY = Pacing(0, 0, None)
TABLE_SHAPES = [(4, True), *((player_count, False) for player_count in range(2, 7))]
STANDARD_CONFIG = PlayConfig.from_rules(STANDARD_RULES)


def parse_cards(text):
    """Return the cards of `text` in the order written."""
    return [parse_hand(code, STANDARD_CONFIG.deck, 1).cards[0] for code in text.split()]


def make_hand(text):
    return parse_hand(text, STANDARD_CONFIG.deck, STANDARD_CONFIG.trick_count).cards


def make_position(rng, player_count=4, partners=True, play_count=None):
    """Return (deal, hands, bids) after `play_count` random legal cards."""
    config = PlayConfig.from_rules(STANDARD_RULES, player_count, partners=partners)
    hands = deal_hands(config, rng.getrandbits(32))
    bids = [rng.choice(["nil", 1, 2, 3, 4]) for _ in hands]
    deal = Deal(config, hands, bids)
    if play_count is None:
        play_count = rng.randrange(config.trick_count * player_count)
    for _ in range(play_count):
        deal.play_card(rng.choice(deal.legal_cards))
    return deal, hands, tuple(bids)


def observe_deal(deal, bids):
    config = deal.batch.config
    partners = config.side_count < config.seat_count
    context = BidContext(
        (), deal.current_seat, tuple(bids), STANDARD_RULES, config.seat_count, partners
    )
    return Observation.from_batch(deal.batch, [context])


def make_game(player_count=4, partners=True, scores=(), **rules):
    """Return a game in which seat 0 bids first and the sides start from `scores`."""
    game = create_game(Rules(**rules), player_count, partners)
    starts = [Standing(score) for score in scores] or [None] * len(game.sides)
    sides = (replace(side, start=start) for side, start in zip(game.sides, starts, strict=True))
    return replace(game, sides=tuple(sides))


def make_hand_state(moves="", seed=0, hands=None, **game_options):
    game = make_game(**game_options)
    config = PlayConfig.from_rules(game.rules, len(game.seats), partners=game.partners)
    hand = HandState(game, list(map(make_hand, hands)) if hands else deal_hands(config, seed))
    for move in moves.split():
        hand.apply_move(parse_move(move))
    return hand


def finish_hand(hand, choose_move=None, seat=0):
    """Play `hand` to its end, with `choose_move(hand)` for the cards of `seat`."""
    while hand.current_seat is not None:
        is_chosen = choose_move and hand.current_seat == seat and hand.phase == "play"
        hand.apply_move(choose_move(hand) if is_chosen else choose_bot_move(hand, "skilled"))
    return hand


def start_session(nonce="0", level="skilled", turn_seconds=None, **game_options):
    """Return a solo table at time 0, with the person in seat 0."""
    game = make_game(**game_options)
    levels = (None, *[level] * (len(game.seats) - 1))
    return TableSession.start(Table(game, levels, turn_seconds, nonce=nonce), 0, SECRET)


def run_bots(session):
    while (action := session.get_next_action(WAIT_FOR_READY)) and action.kind == "bot":
        session.run_action(action, 0)


def play_turn(session):
    """Make Skilled's move for seat 0, then the bots' replies."""
    session.make_move(0, choose_bot_move(session.hand, "skilled"), 0)
    run_bots(session)
