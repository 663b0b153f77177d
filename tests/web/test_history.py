import re
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings

from scorepad.storage import games, players, renaming, series
from tests.helpers.factories import get_page_text, make_game
from tests.helpers.game_strategies import random_games

WINNING_HAND = ([[4, 3], [3, 3]], [[5, 3], [2, 3]])
OTHER_SIDES = [{"players": ["Eli", None]}, {"players": ["Ben", "Dee"]}]


def add_game(db, *hands, **options):
    return games.add_game(db, make_game(*hands, **{"rules": {"target": 50}} | options)).id


def list_game_ids(client, **query):
    return re.findall(r"/games/(\w+)/story", client.get("/history", query_string=query).text)


def test_games_are_newest_first_and_paged(admin_client, db):
    first = datetime(2026, 1, 1, tzinfo=UTC)
    ids = [add_game(db, started=(first - timedelta(days=day)).isoformat()) for day in range(25)]
    assert list_game_ids(admin_client) == ids[:20]
    assert list_game_ids(admin_client, page=2) == ids[20:]
    assert 'rel="next"' not in admin_client.get("/history?page=2").text


def test_a_game_shows_its_players_and_result(admin_client, db):
    add_game(
        db,
        WINNING_HAND,
        sides=[{"players": ["Ana", "Cy"], "name": "Aces"}, {"players": ["Ben", "Dee"]}],
    )
    assert "Aces Ana & Cy Won 71 Ben & Dee −60" in get_page_text(admin_client.get("/history"))


def test_the_history_is_filtered_by_player_and_by_finished_or_not(admin_client, db):
    finished, unfinished, without_ana = (
        add_game(db, WINNING_HAND),
        add_game(db),
        add_game(db, WINNING_HAND, sides=OTHER_SIDES),
    )
    ana = players.find_player(db, "Ana").id
    assert list_game_ids(admin_client, player=ana) == [unfinished, finished]
    assert list_game_ids(admin_client, state="finished") == [without_ana, finished]
    assert list_game_ids(admin_client, player=ana, state="unfinished") == [unfinished]


def test_filter_uses_the_clients_time_zone(admin_client, db):
    game_id = add_game(db, started="2026-03-02T03:00:00Z")
    day = {"since": "2026-03-01", "until": "2026-03-01"}
    assert list_game_ids(admin_client, **day, zone="America/Chicago") == [game_id]
    assert list_game_ids(admin_client, **day, zone="Europe/Oslo") == []


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("page=-1", 200),
        ("page=" + "9" * 30, 200),
        ("since=2026-01-01&zone=../x", 200),
        ("since=2026-01-01&zone=Europe", 200),
        ("player=x", 400),
        ("until=9999-12-31", 400),
        ("since=soon", 400),
    ],
)
def test_invalid_filter_still_renders_the_page(admin_client, db, query, status):
    add_game(db)
    response = admin_client.get(f"/history?{query}")
    assert (response.status_code, "<h1>History" in response.text) == (status, True)


def test_deleting_a_game_can_be_undone_at_once_or_later(admin_client, db):
    game = add_game(db, WINNING_HAND)
    after = admin_client.submit(f"/games/{game}/delete", follow_redirects=True)
    assert "Deleted Ana & Cy vs. Ben & Dee. Undo" in get_page_text(after)
    assert (list_game_ids(admin_client), admin_client.get(f"/games/{game}/story").status_code) == (
        [],
        404,
    )
    assert f"/games/{game}/restore" in admin_client.get("/history/deleted").text
    admin_client.submit(f"/games/{game}/restore")
    assert (list_game_ids(admin_client), players.find_player(db, "Ana").wins) == ([game], 1)


def test_watcher_sees_only_that_games_recap(anonymous_client, db):
    game, other = add_game(db, WINNING_HAND), add_game(db, WINNING_HAND)
    anonymous_client.get(f"/games/{game}?key={series.list_game_keys(db, game)[0].watch}")
    recap = anonymous_client.get(f"/games/{game}/story")
    assert "Ana & Cy won" in get_page_text(recap)
    assert not re.search('/players|/history"|/delete', recap.text)
    assert anonymous_client.submit(f"/games/{game}/delete").status_code == 403
    for path in (f"/games/{other}/story", f"/games/{other}/card.svg", "/history", "/export.json"):
        assert anonymous_client.get(path).status_code == 401


def test_chart_marks_and_describes_sets_nils_and_bag_penalties(admin_client, db):
    hands = ([["nil", 1], [3, "nil"]], [[0, 11], [1, 1]]), WINNING_HAND
    recap = admin_client.get(f"/games/{add_game(db, *hands, rules={})}/story")
    chart = recap.text.partition('class="chart"')[2].partition("</svg>")[0]
    marks = re.findall(r'class="mark ([\w-]+)"', chart)
    assert marks == ["nil-made", "bag-penalty", "set", "nil-failed", "set"]
    assert "Hand 1: Dee , nil, failed, −100" in get_page_text(recap)


def test_name_is_escaped_in_the_image(admin_client, db):
    game = add_game(db, WINNING_HAND, sides=OTHER_SIDES)
    renaming.rename_player(db, players.find_player(db, "Eli").id, "<b>&")
    picture = ElementTree.fromstring(admin_client.get(f"/games/{game}/card.svg").text)
    assert "<b>& & Player 3 won" in picture.itertext()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random_games())
def test_pages_render_for_random_games(admin_client, db, game):
    record = games.add_game(db, game)
    ElementTree.fromstring(admin_client.get(f"/games/{record.id}/card.svg").text)
    pages = [f"/players/{players.find_player(db, name).id}" for name in game.players if name]
    for path in (f"/games/{record.id}/story", "/history", "/players", *pages[:1]):
        assert admin_client.get(path).status_code == 200


def test_player_page_shows_sample_sizes_and_no_early_recommendation(admin_client, db):
    add_game(db, WINNING_HAND)
    page = get_page_text(admin_client.get(f"/players/{players.find_player(db, 'Ana').id}"))
    assert "Games won 100% 1 of 1" in page
    assert "Nils made – none yet" in page
    assert "Too few hands to say: 1 of the 30" in page


def test_merge_needs_confirmation(admin_client, db):
    add_game(db), add_game(db, sides=OTHER_SIDES)
    eli, ana = players.find_player(db, "Eli"), players.find_player(db, "Ana")
    confirmation = admin_client.submit(f"/players/{eli.id}", {"name": "ana"})
    assert "Is Eli the same person as Ana?" in get_page_text(confirmation)
    merged = admin_client.submit(f"/players/{eli.id}", {"name": "Ana", "merge": ana.id})
    assert merged.location == f"/players/{ana.id}"
    assert admin_client.get(f"/players/{eli.id}").status_code == 404


def test_invalid_name_shows_an_error_beside_its_field(admin_client, db):
    add_game(db)
    response = admin_client.submit(f"/players/{players.find_player(db, 'Ana').id}", {"name": " "})
    assert 'id="name-error" role="alert">Give a name.' in response.text


@pytest.mark.parametrize("path", ["/history", "/history/deleted", "/players", "/export", "/import"])
def test_pages_render_for_an_empty_database(admin_client, path):
    assert admin_client.get(path).status_code == 200


def test_online_games_are_marked(admin_client, db):
    add_game(db, WINNING_HAND, online=True)
    add_game(db, WINNING_HAND, online=True, bot_seats=[1])
    assert re.search("With bots .* Online", get_page_text(admin_client.get("/history")))


@pytest.mark.parametrize(
    ("season", "expected"),
    [
        ("", "Won 2 of 2"),
        ("2026-q1", "Won 1 of 1"),
        ("2026-q2", "No games"),
        ("9999-q9", "Won 2 of 2"),
    ],
)
def test_leaderboard_is_filtered_by_season(admin_client, db, season, expected):
    for month in ("02", "08"):
        add_game(db, WINNING_HAND, started=f"2026-{month}-01T20:00:00Z")
    assert expected in get_page_text(admin_client.get(f"/players?season={season}"))


def test_merge_is_undone_from_the_remaining_players_page(admin_client, db):
    for name in ("Ana", "Anna"):
        games.add_game(db, make_game(sides=[{"players": [name]}, {"players": ["Ben"]}]))
    old_id, target_id = (players.find_player(db, name).id for name in ("Anna", "Ana"))
    form = {"name": "Ana", "merge": target_id}
    page = admin_client.submit(f"/players/{old_id}", form, follow_redirects=True).text
    undo_path = re.search(r'action="([^"]+/undo)"', page)[1]
    assert admin_client.submit(undo_path).location == f"/players/{old_id}"
