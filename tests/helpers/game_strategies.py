"""Random games: any rules, table shape and way of counting, with adjustments and takeovers."""

from contextlib import closing, contextmanager
from dataclasses import is_dataclass, replace
from datetime import UTC, datetime, timedelta, timezone

from hypothesis import strategies as st
from sqlite_utils import Database

from scorepad.spades.bids import BLIND_NIL, NIL, is_nil, make_blind_bid
from scorepad.spades.errors import GameValidationError
from scorepad.spades.game import Adjustment, Game, Hand, Standing, Takeover, get_values
from scorepad.spades.rules import STANDARD_RULES, iter_rules, validate_rules
from scorepad.spades.seating import build_sides
from scorepad.spades.validation import validate_game
from scorepad.storage import migrations

NAMES = ["Ana", "Ben", "Cy", "Dee", "Søren", "=1+1", "'t Hart", 'Zoë "Z"; 李, jr']
# Every choice of every house rule, so that a new rule is covered automatically.
HOUSE_RULES = [
    (name, choice)
    for name, spec, default in iter_rules(STANDARD_RULES)
    for choice in spec.choices
    if is_dataclass(choice) or choice != default
] + [("tricks_per_hand", 9)]


@contextmanager
def open_memory_database():
    with closing(Database(memory=True)) as db:
        migrations.MIGRATIONS.apply(db)
        db.execute("PRAGMA foreign_keys = ON")
        yield db


def random_games():
    return st.randoms(use_true_random=True).map(generate_game)


def generate_game(rng, rules=None):
    seats = 4 if rules else rng.choice([4, 4, 4, 4, 2, 3, 5, 6])
    partners = seats == 4 and (rules is not None or rng.random() < 0.85)
    names = rng.sample(NAMES, len(NAMES))
    players = [rng.choice([name, name, name, name.lower(), None]) for name in names[:seats]]
    sides = tuple(
        replace(
            side,
            name=rng.choice([None, None, "Aces", "@home"]),
            start=rng.choice([None, None, Standing(rng.randint(-50, 40), 3)]),
        )
        for side in build_sides(players, partners)
    )
    zone = timezone(timedelta(minutes=rng.choice([0, 60, -300, 330])))
    started = datetime(2026, 1, 1, 19, tzinfo=UTC) + timedelta(hours=5 * rng.randint(0, 9))
    game = Game(
        sides,
        started.astimezone(zone),
        rng.randrange(seats),
        rules or _generate_rules(rng, seats, partners),
        stopped=rng.choice([None, None, None, "leader", "no-result"]),
    )
    substitutes = [None, *names[seats:]]
    hands = [generate_hand(rng, game, substitutes) for _ in range(rng.choice([0, 1, 3, 6, 9]))]
    if hands and rng.random() < 0.2:
        hands[-1] = replace(hands[-1], tricks=(), bids=rng.choice([(), hands[-1].bids]))
    return validate_game(replace(game, hands=tuple(hands)))


def generate_hand(rng, game, substitutes=()):
    trick_counts = [0] * len(game.seats)
    for seat in rng.choices(
        game.seats, [rng.random() ** 2 for _ in trick_counts], k=game.trick_count
    ):
        trick_counts[seat] += 1
    bids, tricks = [], []
    for side in range(len(game.sides)):
        side_tricks = tuple(trick_counts[seat] for seat in game.get_seats(side))
        bid = tuple(rng.choice([NIL, BLIND_NIL, 0, 1, 1, 2, 2, 2, 3, 3, 3, 4]) for _ in side_tricks)
        if rng.random() < 0.2:
            bid = rng.choice([4, 5, make_blind_bid(6)])
        has_nil = any(is_nil(value) or value == 0 for value in get_values(bid))
        bids.append(bid)
        tricks.append(side_tricks if has_nil or rng.random() < 0.7 else sum(side_tricks))
    hand = Hand(tuple(bids), tuple(tricks))
    if rng.random() < 0.1:
        hand = replace(hand, dealer=rng.choice(game.seats))
    if rng.random() < 0.1:
        hand = replace(hand, adjustments=(Adjustment(0, -30, rng.randint(0, 3), 1, "=a, b"),))
    if substitutes and rng.random() < 0.15:
        hand = replace(hand, takeovers=(Takeover(rng.choice(game.seats), substitutes.pop()),))
    return hand


def _generate_rules(rng, seats, partners):
    rules = replace(STANDARD_RULES, target=rng.choice([50, 100, 200]))
    for name, choice in rng.sample(HOUSE_RULES, rng.randint(0, 4)):
        try:
            validate_rules(candidate := replace(rules, **{name: choice}), seats, partners)
        except GameValidationError:
            continue
        rules = candidate
    return rules
