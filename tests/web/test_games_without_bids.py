"""Games kept as points or as a final score: their pages, and the figures that they count for."""

import pytest

from scorepad.storage import games, players
from tests.helpers.factories import make_game

BID_HAND = ([[4, 3], [3, 3]], [[5, 3], [2, 3]])
GAMES = {
    "final scores": {"final_scores": [512, 388]},
    "tied final scores": {"final_scores": [400, 400]},
    "points": {"hands": [{"points": [261, 60]}, {"points": [241, -90]}]},
    "points, unfinished": {"hands": [{"points": [61, 60]}]},
    "points and bids": {"hands": [{"points": [450, 60]}, BID_HAND]},
}


def add_game(db, hands=(), **fields):
    return games.add_game(db, make_game(*hands, **fields))


@pytest.mark.parametrize("kind", GAMES)
def test_every_page_of_the_game_opens(app, admin_client, db, kind):
    record = add_game(db, **GAMES[kind])
    values = {"game_id": record.id, "player_id": players.find_player(db, "Ana").id}
    values |= {"hand_id": 1} if record.game.hands else {}
    urls = ["/", "/history", "/players"] + [
        rule.build(values, append_unknown=False)[1]
        for rule in app.url_map.iter_rules()
        if "GET" in rule.methods and rule.rule.startswith(("/games/", "/players/", "/api/games/"))
        if rule.arguments <= values.keys() and not rule.rule.endswith("/erase")  # needs a deletion
    ]
    assert [url for url in urls if admin_client.get(url).status_code >= 400] == []


def test_they_count_for_wins_and_streaks_and_for_no_bidding_figure(db):
    add_game(db, [BID_HAND], rules={"target": 50})
    before = players.find_player(db, "Ana")
    add_game(db, **GAMES["final scores"])
    add_game(db, **GAMES["points"])
    after = players.find_player(db, "Ana")
    assert (after.wins, after.streak, after.stats) == (3, 3, before.stats)
