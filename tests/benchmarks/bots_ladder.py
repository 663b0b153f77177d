"""Full games to 500 between two bot levels, with one partnership of each.

    uv run python -m tests.benchmarks.bots_ladder casual easy --games 1000
    uv run python -m tests.benchmarks.bots_ladder expert skilled --games 200
    uv run python -m tests.benchmarks.bots_ladder expert expert --games 200 --baseline ../f35c58f

Each sequence of deals is played twice with the sides swapped, which reduces the variance.
With `--baseline`, the second level is played by that checkout of release f35c58f, in its `.venv`.
"""

import argparse
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from scorepad.coach.bid_context import BidContext
from scorepad.coach.engine.batch import BidArrays, DealBatch, PlayConfig, generate_deals
from scorepad.coach.engine.bitmasks import decode_cards
from scorepad.play.bots import BOTS
from scorepad.play.observation import Observation
from scorepad.spades.bids import BLIND_NIL, NIL
from scorepad.spades.game import Game, Hand, Side
from scorepad.spades.rules import STANDARD_RULES
from scorepad.spades.sheet import compute_sheet
from tests.benchmarks.bots_baseline import BaselineBot
from tests.benchmarks.coach_games import Z95, format_win_rate

PLAY_CONFIG = PlayConfig.from_rules(STANDARD_RULES)
POSITIONS = range(PLAY_CONFIG.seat_count)  # counted from the first bidder
NEW_GAME = Game(sides=(Side((None, None)),) * 2)


class Match:
    """One game in which `bots[0]` plays `tested_side` and `bots[1]` the other side."""

    def __init__(self, bots, tested_side):
        self.bots, self.tested_side = bots, tested_side
        self.game, self.sheet, self.bids = NEW_GAME, compute_sheet(NEW_GAME), ()

    def get_side(self, position):
        return (len(self.game.hands) + position) % 2

    def get_bot_index(self, position):
        return int(self.get_side(position) != self.tested_side)

    def build_context(self, position, hand=()):
        side, standings = self.get_side(position), self.sheet.standings
        standings = standings[side:] + standings[:side]
        hand_count = len(self.game.hands)
        return BidContext(hand, position, self.bids, standings=standings, hands_played=hand_count)

    def make_bids(self, hands):
        self.bids = ()
        for position in POSITIONS:
            context = self.build_context(position, decode_cards(hands[position], PLAY_CONFIG.deck))
            self.bids += (self.bots[self.get_bot_index(position)].choose_bid(context),)

    def score_hand(self, tricks_taken):
        starts = (self.get_side(0), self.get_side(1))
        bids, tricks = (
            tuple(tuple(values[start::2]) for start in starts)
            for values in (self.bids, tricks_taken)
        )
        self.game = replace(self.game, hands=(*self.game.hands, Hand(bids, tricks)))
        self.sheet = compute_sheet(self.game)

    @property
    def won(self):
        return self.sheet.winner == self.tested_side


def play_hands(bots, matches, dealt):
    """Play one hand of every match, with one batch per bot and card."""
    for match, hands in zip(matches, dealt.T, strict=True):
        match.make_bids(hands)
    bids = (BidArrays.from_bids(match.bids) for match in matches)
    batch = DealBatch.start(PLAY_CONFIG, dealt, BidArrays(*map(np.hstack, zip(*bids, strict=True))))
    contexts = np.array([list(map(match.build_context, POSITIONS)) for match in matches])
    bot_indexes = np.array([list(map(match.get_bot_index, POSITIONS)) for match in matches])
    plays = np.zeros((0, len(matches)), np.int64)
    while batch.tricks_left:
        current = np.arange(len(matches)), batch.current_seat
        cards = np.zeros_like(batch.played)
        for bot_index in np.unique(bot_indexes[current]):
            indexes = np.flatnonzero(bot_indexes[current] == bot_index)
            observation = Observation.from_batch(
                batch.select(indexes), contexts[current][indexes], plays[:, indexes]
            )
            cards[indexes] = bots[bot_index].choose_cards(observation)
        batch.play_card(cards)
        plays = np.vstack([plays, cards])
    for match, tricks_taken in zip(matches, batch.taken.T.tolist(), strict=True):
        match.score_hand(tricks_taken)


def play_paired_games(bots, pair_count, rng):
    matches = [Match(bots, side) for _ in range(pair_count) for side in (0, 1)]
    while active := [index for index, match in enumerate(matches) if not match.sheet.ending]:
        dealt = generate_deals(PLAY_CONFIG, pair_count, rng).repeat(2, axis=1)
        play_hands(bots, [matches[index] for index in active], dealt[:, active])
    return matches


def format_margin(matches):
    """Return the tested side's mean lead per hand, with a 95% interval over the pairs of games."""
    leads = [
        match.sheet.standings[match.tested_side].score
        - match.sheet.standings[1 - match.tested_side].score
        for match in matches
    ]
    pair_leads = np.reshape(leads, (-1, 2)).mean(axis=1)
    pair_leads /= statistics.fmean(len(match.game.hands) for match in matches)
    interval = Z95 * pair_leads.std(ddof=1) / len(pair_leads) ** 0.5
    return f"{pair_leads.mean():+.1f} ± {interval:.1f} points a hand"


def format_results(matches, bot_index):
    """Return the sets, bags and nil bids of one bot's side."""
    scores, bids = [], []
    for match in matches:
        side = match.tested_side ^ bot_index
        scores += [line.scores[side] for line in match.sheet.scored_lines]
        for hand in match.game.hands:
            bids += zip(hand.bids[side], hand.tricks[side], strict=True)
    parts = [
        f"set in {statistics.fmean(score.was_set for score in scores):.1%} of {len(scores)} hands",
        f"{statistics.fmean(score.new_bags for score in scores):.2f} bags a hand",
    ]
    for kind in (NIL, BLIND_NIL):
        made = [tricks == 0 for bid, tricks in bids if bid == kind]
        parts.append(f"{sum(made)} of {len(made)} {kind} bids made")
    return ", ".join(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("levels", nargs=2, choices=BOTS)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--baseline", type=Path, help="a checkout of release f35c58f")
    args = parser.parse_args()
    bots = [BOTS[level] for level in args.levels]
    if args.baseline:
        bots[1] = BaselineBot(args.baseline, args.levels[1])
    batch_pair_count = 2 if "expert" in args.levels else 100
    rng, matches = np.random.default_rng(args.seed), []
    while len(matches) < args.games:
        matches += play_paired_games(bots, batch_pair_count, rng)
        win_rate = format_win_rate([match.won for match in matches])
        print(
            f"{' beats '.join(args.levels)} in {win_rate}, {format_margin(matches)} "
            f"({time.process_time():.0f} s of CPU)",
            *(f"  {level}: {format_results(matches, i)}" for i, level in enumerate(args.levels)),
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    main()
