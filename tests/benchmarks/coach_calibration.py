"""Fit the win probability to games between typical players, and measure its calibration.

    uv run python -m tests.benchmarks.coach_calibration --cutthroat 3 --fit
    uv run python -m tests.benchmarks.coach_calibration --target 300 --seed 2

`--fit` prints parameters for `scorepad.coach.win_probability`, from games to 300 and to 500.
Without it, the output is the calibration of the parameters in the source.
"""

import argparse
import statistics
from collections import defaultdict
from dataclasses import replace

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.bid_model import complete_bids
from scorepad.coach.engine.batch import BidArrays, DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.policy import choose_card
from scorepad.coach.hand_model import estimate_hands
from scorepad.coach.outcomes import score_hands
from scorepad.coach.win_probability import (
    RandomWalkParameters,
    estimate_win_probabilities,
    get_parameters,
)
from scorepad.spades.ending import find_ending
from scorepad.spades.rules import Rules

FITTED_TARGETS = (300, 500)
DEAL_POOL_SIZE = 20_000
FIT_STEP_COUNT = 12
DERIVATIVE_STEP = 0.01


def simulate_hand_pool(context, rng):
    """Return the points before bag penalties, and the new bags, of many hands: (side, hand)."""
    config = PlayConfig.from_rules(context.rules, context.players, partners=context.partners)
    dealt, no_bids = generate_deals(config, DEAL_POOL_SIZE, rng), [None] * context.players
    bids = BidArrays.from_bids(no_bids, DEAL_POOL_SIZE)
    complete_bids(context.rules, config, dealt, estimate_hands(config, dealt), bids, no_bids)
    taken = DealBatch.start(config, dealt, bids).play_out(choose_card).taken
    context = replace(context, rules=replace(context.rules, bag_limit=None))
    outcomes = []
    for side in range(context.side_count):
        seats = context.get_side_seats(side)
        side_bids = BidArrays(bids.tricks[seats], bids.nil[seats])
        outcomes.append(score_hands(context, side, side_bids, taken[seats], no_bids[: len(seats)]))
    return np.array([(outcome.points, outcome.new_bags) for outcome in outcomes]).swapaxes(0, 1)


def simulate_games(rules, pool, game_count, rng):
    """Return the scores and bags between hands, by (side, position), and each position's winner."""
    scores, bags = np.zeros((2, pool.shape[1], game_count), np.int64)
    games, winners, history = np.arange(game_count), np.zeros(game_count, np.intp), []
    while len(games):
        hands = pool[:, :, rng.integers(DEAL_POOL_SIZE, size=len(games))]
        points, new_bags = np.roll(hands, len(history), axis=1)
        penalty_count, bags = np.divmod(bags + new_bags, rules.bag_limit)
        scores = scores + points - rules.bag_penalty * penalty_count
        endings = [find_ending(rules, column, len(history) + 1) for column in scores.T.tolist()]
        is_over = np.array([item is not None for item in endings])
        winners[games[is_over]] = [item.winner for item in endings if item]
        games, scores, bags = games[~is_over], scores[:, ~is_over], bags[:, ~is_over]
        history.append((scores, bags, games))
    scores, bags, games = map(np.hstack, zip(*history, strict=True))
    return scores, bags, winners[games]


def fit_parameters(context, positions):
    """Maximize the likelihood of the winners, by Gauss-Newton steps on the log parameters."""

    def compute_log_likelihoods(log_parameters):
        parameters = RandomWalkParameters(*np.exp(log_parameters).tolist())
        probabilities = (
            np.choose(
                winners,
                estimate_win_probabilities(rules, context.players, *state, 0, None, parameters),
            )
            for rules, (*state, winners) in positions.items()
        )
        return np.log(np.concatenate(list(probabilities)) + 1e-9, dtype=np.float64)

    best = np.log(get_parameters(context.players, context.side_count))
    for _ in range(FIT_STEP_COUNT):
        gradients = np.array(
            [
                compute_log_likelihoods(best + step) - compute_log_likelihoods(best - step)
                for step in DERIVATIVE_STEP * np.eye(len(best))
            ]
        ) / (2 * DERIVATIVE_STEP)
        information = gradients @ gradients.T + 10 * np.eye(len(best))
        best += np.clip(np.linalg.solve(information, gradients.sum(axis=1)), -0.3, 0.3)
    return RandomWalkParameters(*(float(f"{value:.2g}") for value in np.exp(best)))


def print_calibration(forecasts):
    """Each forecast is a kind, a probability, and whether the event happened."""
    bins = defaultdict(list)
    for kind, probability, outcome in forecasts:
        bins[kind, round(probability * 10)].append((probability, outcome))
    for (kind, _), items in sorted(bins.items()):
        predicted, observed = map(statistics.fmean, zip(*items, strict=True))
        print(f"{kind:20} predicted {predicted:4.0%}  observed {observed:4.0%}  of {len(items)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--cutthroat", type=int, metavar="PLAYERS")
    parser.add_argument("--target", type=int, default=500)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    context = BidContext(players=args.cutthroat or 4, partners=not args.cutthroat)
    pool = simulate_hand_pool(context, rng)
    if args.fit:
        all_rules = [Rules(target=target) for target in FITTED_TARGETS]
        positions = {rules: simulate_games(rules, pool, args.games, rng) for rules in all_rules}
        print(fit_parameters(context, positions))
        return
    rules = Rules(target=args.target)
    scores, bags, winners = simulate_games(rules, pool, args.games, rng)
    probabilities = estimate_win_probabilities(rules, context.players, scores, bags, 0)
    print_calibration(
        ("game", *forecast)
        for side, row in enumerate(probabilities.tolist())
        for forecast in zip(row, (winners == side).tolist(), strict=True)
    )


if __name__ == "__main__":
    main()
