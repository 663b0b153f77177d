"""CPU time per move for each bot level, and for the hint and the review.

    uv run python -m tests.benchmarks.bots_speed --hands 10

Measured at every table size, after one warm-up hand.
"""

import argparse
import statistics
import time
from collections import defaultdict

from scorepad.play.bot_moves import choose_bot_move
from scorepad.play.bots import BOTS
from scorepad.play.hints import compute_hint
from scorepad.play.review import review_hand
from tests.play.helpers import TABLE_SHAPES, make_hand_state

NAMES = "ABCDEF"


def time_call(durations, function, *args):
    start = time.process_time()
    result = function(*args)
    durations.append(1000 * (time.process_time() - start))
    return result


def play_hand(level, shape, seed, durations):
    """With an odd `seed`, side 0 starts ahead, so that the others also evaluate a blind nil."""
    player_count, partners = shape
    scores = [150 * (seed % 2), *[0] * (1 if partners else player_count - 1)]
    hand = make_hand_state(seed=seed, player_count=player_count, partners=partners, scores=scores)
    while hand.current_seat is not None:
        if level == "skilled" and hand.current_seat == 0:
            time_call(durations["hint"], compute_hint, hand, NAMES)
        hand.apply_move(time_call(durations[f"{level} {hand.phase}"], choose_bot_move, hand, level))
    if level == "skilled":
        time_call(durations["review"], review_hand, hand, 0, NAMES)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, default=10, help="per level and table size")
    hand_count, durations = parser.parse_args().hands, defaultdict(list)
    for shape in TABLE_SHAPES:
        play_hand("expert", shape, 1, defaultdict(list))
    for level in BOTS:
        for shape in TABLE_SHAPES:
            for seed in range(hand_count):
                play_hand(level, shape, seed, durations)
    for name, values in sorted(durations.items()):
        median, maximum = statistics.median(values), max(values)
        print(f"{name:14} median {median:5.1f} ms, maximum {maximum:5.1f} ms of {len(values)}")


if __name__ == "__main__":
    main()
