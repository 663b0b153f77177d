from datetime import UTC, datetime

import pytest

from scorepad.analysis.seasons import Season, find_season, parse_season
from scorepad.storage import games, ratings, stats_queries
from tests.helpers.factories import make_game


def add_result(db, winners, losers, started="2026-02-01T20:00:00Z"):
    sides = [{"players": list(players)} for players in (winners, losers)]
    return games.add_game(db, make_game(sides=sides, final_scores=[500, 300], started=started)).id


def get_ratings(db, season=None):
    return {row.name: row.rating for row in stats_queries.get_leaderboard(db, season)}


def test_first_game_moves_each_player_by_24_points(db):
    add_result(db, "AB", ["C", None])
    assert get_ratings(db) == {"A": 1524, "B": 1524, "C": 1476}


def test_win_is_worth_more_against_strong_opponents_and_with_a_weak_partner(db):
    for _ in range(5):
        add_result(db, "AB", "CD")
        add_result(db, "EF", "GH")
    add_result(db, ["beat strong", None], "AB")
    add_result(db, ["beat weak", None], "CD")
    add_result(db, ["with weak", "G"], [None, None])
    add_result(db, ["with strong", "E"], [None, None])
    by_name = get_ratings(db)
    assert by_name["beat strong"] > 1524 > by_name["beat weak"]
    assert by_name["with weak"] > 1524 > by_name["with strong"]


def test_each_season_starts_afresh(db):
    add_result(db, "AB", "CD")
    add_result(db, "CD", "AE", "2026-11-01T20:00:00Z")
    assert stats_queries.list_seasons(db) == [Season(2026, 4), Season(2026, 1)]
    rows = stats_queries.get_leaderboard(db, Season(2026, 4))
    assert [row[1:] for row in rows] == [
        ("C", 1, 1, 1524),
        ("D", 1, 1, 1524),
        ("A", 1, 0, 1476),
        ("E", 1, 0, 1476),
    ]


def test_checkpoints_follow_changes_to_earlier_games(db, monkeypatch):
    monkeypatch.setattr(ratings, "CHECKPOINT_INTERVAL", 2)
    game_ids = [add_result(db, "AB", "CD") for _ in range(5)]
    before = get_ratings(db)
    games.set_deleted(db, game_ids[0], True)
    assert get_ratings(db)["A"] < before["A"]
    games.set_deleted(db, game_ids[0], False)
    assert get_ratings(db) == before
    assert db["rating_checkpoints"].count == 2


@pytest.mark.parametrize("month", range(1, 13))
def test_season_contains_its_dates(month):
    started = datetime(2026, month, 1, tzinfo=UTC)
    season = find_season(started)
    assert season.timestamps[0] <= started.timestamp() < season.timestamps[1]
    assert parse_season(season.key) == season
