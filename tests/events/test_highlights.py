from scorepad.events.highlights import find_highlights
from scorepad.spades.sheet import compute_sheet
from tests.helpers.factories import make_game


def describe_highlights(*games):
    highlights = find_highlights(
        (str(index), game, compute_sheet(game)) for index, game in enumerate(games)
    )
    return [(highlight.game_id, highlight.description) for highlight in highlights]


def test_closest_game_best_nil_and_biggest_set():
    early_nil = make_game(([["nil", 4], 9], [[0, 5], 8]), rules={"target": 100})
    comeback = make_game(([4, 6], [7, 6]), ([[4, "nil"], 9], [[4, 0], 9]), rules={"target": 150})
    assert describe_highlights(early_nil, comeback) == [
        ("1", "Ana & Cy beat Ben & Dee, 183 to 150"),
        ("1", "Cy made nil from 17 behind to win the game"),
        ("0", "Ben & Dee went set on a bid of 9"),
    ]


def test_games_without_bids_have_only_a_margin():
    games = make_game(final_scores=[388, 512]), make_game({"points": [61, -30]})
    assert describe_highlights(*games) == [("0", "Ben & Dee beat Ana & Cy, 512 to 388")]
