"""Simulated games, deterministic for a seed.

`python -m tests.benchmarks.history_games` writes the samples in seeds/games.json.
"""

import json
import random
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

from scorepad import paths
from scorepad.serialization.codec import encode_value
from scorepad.spades.bids import BLIND_NIL, NIL, compute_deficit, is_nil
from scorepad.spades.game import Game, Hand
from scorepad.spades.rules import STANDARD_RULES, Rules
from scorepad.spades.seating import build_sides
from scorepad.spades.sheet import compute_sheet
from scorepad.spades.validation import validate_game
from scorepad.storage import database, games, initialization

# Each player's bid bias, and the expected trick count below which they bid nil.
BIDDING_STYLES = {
    "Ana": (-0.2, 0.9),
    "Ben": (0.6, 0.9),
    "Cy": (-1.1, 0.7),
    "Dee": (-0.3, 2.1),
    "Eli": (-0.3, 1.0),
    "Zoë": (-0.4, 1.1),
}
FIRST_START_TIME = datetime(2010, 1, 1, 19, 30, tzinfo=UTC)


def simulate_hand(rng, game, names, scores):
    strengths = [rng.gammavariate(3.5, 1) for _ in names]
    expected_tricks = [game.trick_count * strength / sum(strengths) for strength in strengths]
    bids = []
    for seat, name in enumerate(names):
        bid_bias, nil_threshold = BIDDING_STYLES[name]
        if expected_tricks[seat] < nil_threshold:
            is_blind = (
                compute_deficit(scores, game.locate_seat(seat)[0]) >= 200 and rng.random() < 0.5
            )
            bids.append(BLIND_NIL if is_blind else NIL)
        else:
            bids.append(max(1, min(6, round(expected_tricks[seat] + bid_bias))))
    # Each seat's noise is sampled once. Each trick goes to the seat furthest below its target.
    target_tricks = [
        value + rng.gauss(0, 0.8) - (0.9 if is_nil(bid) else 0)
        for value, bid in zip(expected_tricks, bids, strict=True)
    ]
    tricks = [0] * len(names)
    for _ in range(game.trick_count):
        tricks[max(game.seats, key=lambda seat: target_tricks[seat] - tricks[seat])] += 1
    sides = range(len(game.sides))
    return Hand(
        *(tuple(tuple(values[side :: len(sides)]) for side in sides) for values in (bids, tricks))
    )


def simulate_game(rng, started, players=4, rules=STANDARD_RULES, name_format="{}"):
    names = rng.sample(list(BIDDING_STYLES), players)
    sides = build_sides([name_format.format(name) for name in names], partners=players == 4)
    game = Game(sides, started, rules=rules)
    while not (sheet := compute_sheet(game)).ending:
        hand = simulate_hand(rng, game, names, [side.score for side in sheet.standings])
        game = replace(game, hands=(*game.hands, hand))
    return validate_game(game)


def iter_simulated_games(seed=1):
    """Yield one game a day without end. Every 20th is cutthroat, and every 50th unfinished."""
    rng = random.Random(seed)
    for day in count():
        game = simulate_game(
            rng, FIRST_START_TIME + timedelta(days=day), 3 if day % 20 == 19 else 4
        )
        yield replace(game, hands=game.hands[:2]) if day % 50 == 49 else game


def populate_database(data_directory: Path, game_count: int, seed: int = 1) -> list[str]:
    """Store `game_count` games among six players, and return their ids, oldest first."""
    prepared_games = [
        games.prepare_insert(games.create_record(game))
        for game in islice(iter_simulated_games(seed), game_count)
    ]
    with closing(database.connect_database(initialization.init_database(data_directory))) as db:
        games.insert_games(db, prepared_games)
    return [prepared.columns["id"] for prepared in prepared_games]


def iter_sample_games():
    """Yield two games on each of twelve Fridays. The last game is unfinished."""
    rng, first = random.Random(4), datetime(2026, 10, 2, 19, 30, tzinfo=UTC)
    options_by_index = {5: {"players": 3}, 10: {"rules": Rules(target=300, nil_tricks="help")}}
    for number in range(24):
        started = first + timedelta(weeks=number // 2, minutes=80 * (number % 2))
        game = simulate_game(
            rng, started, name_format="Sample {}", **options_by_index.get(number, {})
        )
        yield replace(game, hands=game.hands[:4]) if number == 23 else game


if __name__ == "__main__":
    lines = ",\n".join(
        json.dumps(encode_value(game), ensure_ascii=False) for game in iter_sample_games()
    )
    (paths.SEEDS_DIRECTORY / "games.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
