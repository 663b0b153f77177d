"""A bot of release f35c58f, in a subprocess that runs this file with that checkout's package.

Requests and replies are pickled built-in types and arrays. Both releases use the same card masks.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path


class BaselineBot:
    """Has the methods of `Bot` that the ladder calls. The subprocess exits when its input ends."""

    def __init__(self, checkout, level):
        checkout = checkout.resolve()
        self.process = subprocess.Popen(
            [checkout / ".venv/bin/python", "-P", Path(__file__).resolve(), level],
            env={**os.environ, "PYTHONPATH": str(checkout)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def choose_bid(self, context):
        return self.send_request("bid", encode_context(context))

    def choose_cards(self, observation):
        batch = observation.batch
        contexts = list(map(encode_context, observation.contexts))
        return self.send_request(
            "play", contexts, batch.dealt, tuple(batch.bids), observation.plays
        )

    def send_request(self, *request):
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)


def encode_context(context):
    codes = [card.code for card in context.hand]
    standings = [(standing.score, standing.bags) for standing in context.standings]
    return codes, context.seat, context.bids, standings, context.hands_played


def serve_requests(level):
    """Answer requests on standard input. The imports resolve only in the baseline checkout."""
    from scorepad.coach.question import Question
    from scorepad.coach.tables import Bids, Tables
    from scorepad.practice.bots import BOTS
    from scorepad.practice.sight import Sight

    from scorepad.spades.game import Standing
    from tests.benchmarks.coach_games import SETUP

    cards_by_code = {card.code: card for card in SETUP.deck.cards}

    def decode_context(codes, seat, bids, standings, hands_played):
        hand = tuple(cards_by_code[code] for code in codes)
        standings = tuple(Standing(*standing) for standing in standings)
        return Question(hand, seat, bids, standings=standings, hands_played=hands_played)

    def choose_bid(context):
        return BOTS[level].bid(decode_context(*context))

    def choose_cards(contexts, dealt, bids, plays):
        tables = Tables.start(SETUP, dealt, Bids(*bids))
        for cards in plays:
            tables.play(cards)
        return BOTS[level].play(Sight.of(tables, [decode_context(*item) for item in contexts]))

    while sys.stdin.buffer.peek():
        kind, *args = pickle.load(sys.stdin.buffer)
        pickle.dump({"bid": choose_bid, "play": choose_cards}[kind](*args), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve_requests(sys.argv[1])
