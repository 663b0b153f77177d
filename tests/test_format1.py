"""Everything that release 0.1.0 stored opens whole. See fixtures/format1/README.md."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from scorepad.cli import main
from scorepad.events.standings import rank_people
from scorepad.serialization.codec import encode_value
from scorepad.storage import entries, nights, players, presets

FIXTURES = Path(__file__).parent / "fixtures" / "format1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())
VISIBLE_GAME_IDS = [game_id for game_id in EXPECTED["games"] if game_id != "deleted"]


def assert_contains(actual, expected, path="$"):
    """Assert that `actual` has every value in `expected`. Keys may be added, labels reworded."""
    if isinstance(expected, dict):
        for key in expected.keys() - {"label"}:
            assert_contains(actual[key], expected[key], f"{path}.{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_contains(*pair, f"{path}[{index}]")
    else:
        assert actual == expected, path


def assert_games_match(api_client, game_ids):
    for game_id in game_ids:
        assert_contains(
            api_client.get(f"/api/games/{game_id}").json, EXPECTED["games"][game_id], game_id
        )


def run_command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize(
    "command", [("import", "export.json"), ("import", "export.csv"), ("restore", "scorepad.db")]
)
def test_released_file_loads_into_empty_installation(api_client, tmp_path, command):
    name, filename = command
    run_command(name, shutil.copy(FIXTURES / filename, tmp_path))
    assert_games_match(api_client, VISIBLE_GAME_IDS)


class TestReleasedDatabase:
    @pytest.fixture(autouse=True)
    def install_database(self, data_directory):
        data_directory.mkdir()
        shutil.copy(FIXTURES / "scorepad.db", data_directory)

    def test_games_keep_content_and_scores(self, api_client):
        assert_games_match(api_client, VISIBLE_GAME_IDS)

    def test_deleted_game_can_be_restored(self, api_client):
        assert api_client.get("/api/games/deleted").status_code == 404
        api_client.post("/games/deleted/restore")
        assert_games_match(api_client, ["deleted"])

    @pytest.mark.parametrize("page", ["", "/story", "/corrections", "/rules"])
    def test_game_pages_render(self, api_client, page):
        for game_id in VISIBLE_GAME_IDS:
            assert (
                api_client.get(f"/games/{game_id}{page}", follow_redirects=True).status_code == 200
            )

    def test_invitation_opens_game_and_rematch(self, anonymous_client, db):
        response = anonymous_client.get(f"/games/standard?key={EXPECTED['score_keys']['standard']}")
        assert response.location == f"/games/{EXPECTED['rematch']}"
        assert anonymous_client.get(f"/api/games/{EXPECTED['rematch']}").status_code == 200
        assert anonymous_client.get("/api/games/cutthroat").status_code == 401

    def test_series_of_rematches_is_an_event(self, db):
        _, night = nights.load_night(db, "standard")
        assert [match.game_id for match in night.played] == ["standard", EXPECTED["rematch"]]
        wins = {night.names[row.entrants[0]]: row.wins for row in rank_people(night.played)}
        assert wins == {"Sample Ana": 2, "Sample Cy": 1, "Sample Dée": 1, "Sample Ben": 0}

    def test_preset_keeps_rules(self, db):
        expected = {"target": 300, "deck": "jokers", "sets_lose": {"count": 3, "in_a_row": False}}
        assert_contains(
            encode_value(presets.load_presets(db)["Sample Friday"], include_defaults=True), expected
        )

    def test_players_keep_statistics(self, db):
        for name, expected in EXPECTED["players"].items():
            player = players.find_player(db, name)
            assert [player.games, player.wins, player.stats.hands] == expected

    def test_undo_log_replays_to_empty_game(self, db):
        for undo in EXPECTED["undos"]:
            entry = entries.Entry(f"undo-{undo['id']}", undoes=undo["id"])
            standings = entries.write_entry(db, "undo-log", entry).sheet.standings
            assert [standing.score for standing in standings] == undo["scores"]

    @pytest.mark.parametrize("filename", ["export.json", "export.csv"])
    def test_importing_own_export_adds_nothing(self, filename):
        run_command("import", FIXTURES / filename)
        assert len(json.loads(run_command("export").stdout)) == len(VISIBLE_GAME_IDS)
