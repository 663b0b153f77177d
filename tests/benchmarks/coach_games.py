"""Paired games between two bidders, with the same card play in all four seats.

    uv run python -m tests.benchmarks.coach_games coach count
    uv run python -m tests.benchmarks.coach_games coach score-blind
    uv run python -m tests.benchmarks.coach_games coach http://localhost:8013 --min-start 350

A URL names another Scorepad, such as an earlier release, which bids through its API. Each sequence
of deals is played twice, with the bidders changing sides, which cancels most of the luck. The
output also shows the calibration of the first bidder's probabilities.
"""

import argparse
import json
import statistics
import time
from dataclasses import asdict, replace
from functools import lru_cache
from urllib.request import Request, urlopen

import numpy as np

from scorepad.coach.advice import compute_advice
from scorepad.coach.bid_context import BidContext, build_bid_context
from scorepad.coach.count import count_hand
from scorepad.coach.endgame import EndgameModel, is_endgame
from scorepad.coach.engine.batch import BidArrays, DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.bitmasks import decode_cards
from scorepad.coach.engine.policy import choose_card
from scorepad.coach.win_probability import compute_win_probabilities
from scorepad.spades.bids import is_nil
from scorepad.spades.game import Game, Hand, Side, Standing
from scorepad.spades.notation import format_hand
from scorepad.spades.rules import STANDARD_RULES
from scorepad.spades.sheet import compute_sheet
from tests.benchmarks.coach_calibration import print_calibration, simulate_games, simulate_hand_pool

CONFIG = PlayConfig.from_rules(STANDARD_RULES)
REPORT_INTERVAL = 100  # games
Z95 = 1.96


@lru_cache(maxsize=64)  # the two games of a pair have equal contexts until their bids differ
def choose_bid(bidder, context):
    """Return the bid, and the coach's option for it if `bidder` is the coach."""
    if bidder == "count":
        bid = count_hand(context.hand).bid
        return bid if context.is_allowed(bid) else context.legal_bids[-1], None
    if bidder in ("coach", "score-blind"):
        best = compute_advice(context if bidder == "coach" else replace(context, standings=())).best
        return best.bid, best
    body = {
        "hand": format_hand(context.hand),
        "earlier_bids": context.bids,
        "standing": list(map(asdict, context.standings)),
    }
    with urlopen(Request(f"{bidder}/api/advice", json.dumps(body).encode())) as response:
        return json.load(response)["coach"]["bid"], None


def play_hand(context, dealt, bids, plays_to_score):
    """Return the tricks by seat. Seats count from the first to bid."""
    uses_endgame = plays_to_score and is_endgame(context)
    duck_rule = EndgameModel(context).get_duck_masks if uses_endgame else None
    batch = DealBatch.start(CONFIG, dealt, BidArrays.from_bids(bids), duck_rule=duck_rule)
    return batch.play_out(choose_card).taken[:, 0].tolist()


def play_game(bidders, tested_side, starts, seed, plays_to_score):
    """Return whether `tested_side` won, and its forecasts as (kind, probability, outcome)."""
    game, rng = (
        Game(tuple(Side((None, None), start=start) for start in starts)),
        np.random.default_rng(seed),
    )
    forecasts, game_forecasts = [], []
    while not (sheet := compute_sheet(game)).ending:
        order, dealt = game.get_bidding_order(sheet.upcoming.dealer), generate_deals(CONFIG, 1, rng)
        if game.hands:
            probabilities = compute_win_probabilities(
                STANDARD_RULES, 4, sheet.standings, len(game.hands)
            )
            game_forecasts.append(("game, between hands", probabilities[tested_side]))
        bids, options = (), {}
        for turn, seat in enumerate(order):
            hand = decode_cards(dealt[turn, 0], CONFIG.deck)
            context = replace(build_bid_context(game, sheet, seat), hand=hand, bids=bids)
            bid, option = choose_bid(bidders[seat % 2], context)
            bids += (bid,)
            if option and seat % 2 == tested_side:
                options[turn] = option
        taken = play_hand(context, dealt, bids, plays_to_score)
        by_seat = ([values[order.index(seat)] for seat in game.seats] for values in (bids, taken))
        hand = Hand(*((tuple(values[::2]), tuple(values[1::2])) for values in by_seat))
        game = replace(game, hands=(*game.hands, hand))
        was_set = compute_sheet(game).lines[len(game.hands) - 1].scores[tested_side].was_set
        for turn, option in options.items():
            kind, success = (
                ("nil", not taken[turn]) if is_nil(option.bid) else ("contract", not was_set)
            )
            forecasts.append((kind, option.success_probability, success))
            if option.win_probability is not None:
                game_forecasts.append(("game, with a bid", option.win_probability))
    has_won = sheet.winner == tested_side
    return has_won, forecasts + [(*forecast, has_won) for forecast in game_forecasts]


def generate_starts(min_score, is_uniform, rng):
    """Yield both sides' standings, without end.

    Unless `is_uniform`, they are those at which a game between typical players first has both
    sides at `min_score` or more.
    """
    pool = simulate_hand_pool(BidContext(), rng) if min_score else None
    while True:
        if not min_score:
            yield None, None
            continue
        if is_uniform:
            scores = rng.integers(min_score, STANDARD_RULES.target, (2, 1))
            bags = rng.integers(STANDARD_RULES.bag_limit, size=(2, 1))
        else:
            scores, bags, _ = simulate_games(STANDARD_RULES, pool, 1, rng)
        for index in np.flatnonzero(scores.min(axis=0) >= min_score)[:1]:
            yield tuple(
                Standing(int(scores[side, index]), int(bags[side, index])) for side in (0, 1)
            )


def format_win_rate(wins):
    """The two games of a pair share their luck, so the 95% interval is taken over pairs."""
    pairs = [(first + second) / 2 for first, second in zip(wins[::2], wins[1::2], strict=True)]
    margin = Z95 * statistics.stdev(pairs) / len(pairs) ** 0.5
    return f"{statistics.fmean(pairs):.1%} ± {margin:.1%} of {len(wins)} games"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("first", choices=("coach", "score-blind", "count"))
    parser.add_argument("second", help="as `first`, or a URL")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--min-start", type=int, help="start with both sides at this or more")
    parser.add_argument("--uniform-starts", action="store_true", help="not from played games")
    parser.add_argument("--score-blind-play", action="store_true", help="cards ignore the score")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, wins, forecasts = np.random.default_rng(args.seed), [], []
    all_starts = generate_starts(args.min_start, args.uniform_starts, rng)
    while len(wins) < args.games:
        starts, seed = next(all_starts), rng.integers(2**32)
        for side, bidders in enumerate([(args.first, args.second), (args.second, args.first)]):
            has_won, new_forecasts = play_game(
                bidders, side, starts, seed, not args.score_blind_play
            )
            wins.append(has_won)
            forecasts += new_forecasts
        if len(wins) % REPORT_INTERVAL == 0 or len(wins) >= args.games:
            rate, seconds = format_win_rate(wins), time.process_time()
            print(
                f"{args.first} beats {args.second} in {rate} ({seconds:.0f} s of CPU)", flush=True
            )
    print_calibration(forecasts)


if __name__ == "__main__":
    main()
