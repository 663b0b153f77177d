from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from scorepad.analysis.player_stats import PlayerStats
from scorepad.spades.errors import GameValidationError
from scorepad.storage import entries, games, players, renaming, stats_queries
from scorepad.storage.cells import get_hand_cells
from scorepad.storage.entries import Change, Entry
from scorepad.storage.keys import generate_id
from tests.helpers.factories import make_game
from tests.helpers.game_strategies import (
    NAMES,
    generate_game,
    generate_hand,
    open_memory_database,
    random_games,
)
from tests.storage.recount import assert_statistics_agree
from tests.transfer.helpers import export_text, import_content

ONE_HAND_RULES = {"target": 50}
ANA_WINS = ([[4, 3], [3, 3]], [[5, 3], [2, 3]])
ANA_LOSES = ([[3, 3], [4, 3]], [[2, 3], [5, 3]])


def store_game(db, *hands, **options):
    return games.add_game(db, make_game(*hands, **{"rules": ONE_HAND_RULES} | options))


def get_ana(db):
    return players.find_player(db, "Ana")


def correct_hand(db, rng, record):
    for hand_id, hand in rng.sample(list(record.hands.items()), min(1, len(record.hands))):
        other = (
            {} if rng.random() < 0.3 else get_hand_cells(hand_id, generate_hand(rng, record.game))
        )
        new_cells = other or {f"{hand_id}/removed": True}
        changes = entries.diff_cells(get_hand_cells(hand_id, hand), new_cells)
        with suppress(entries.ConflictError):  # a stopped game accepts no new values
            entries.write_entry(db, record.id, Entry(generate_id(), changes))


def rename_or_merge(db, rng, record):
    if player := players.find_player(db, rng.choice(NAMES)):
        renaming.rename_player(db, player.id, rng.choice([*NAMES, "Newcomer"]))


def delete_game(db, rng, record):
    games.set_deleted(db, record.id, True)


def restore_games(db, rng, record):
    games.restore_games(db, [game.id for game in games.query_games(db, "", deleted=True)])


def import_game(db, rng, record):
    with open_memory_database() as other:
        games.add_game(other, generate_game(rng))
        import_content(db, export_text(other, "csv"))


@given(
    st.lists(random_games(), min_size=2, max_size=8),
    st.lists(
        st.sampled_from([correct_hand, rename_or_merge, delete_game, restore_games, import_game]),
        max_size=6,
    ),
    st.randoms(use_true_random=True),
)
def test_statistics_equal_a_recount_after_random_operations(initial_games, operations, rng):
    with open_memory_database() as db:
        for game in initial_games:
            games.add_game(db, game)
        assert_statistics_agree(db)
        for operation in operations:
            for game in games.query_games(db, "ORDER BY number")[:2]:
                with suppress(GameValidationError):
                    operation(db, rng, games.load_game(db, game.id))
            assert_statistics_agree(db)


def test_hand_counted_by_side_is_not_an_individual_hand(db):
    store_game(db, ([[2, 1], [3, 3]], [4, 9]), ANA_WINS, rules={"target": 100})
    stats = get_ana(db).stats
    assert (stats.individual_hands, stats.tricks_bid, stats.tricks_taken) == (1, 4, 5)
    assert (stats.hands, stats.contracts_made, stats.bags) == (2, 2, 2)


def test_unfinished_game_is_not_counted(db):
    store_game(db, ANA_WINS, rules={"target": 500})
    assert (get_ana(db).games, get_ana(db).stats) == (0, PlayerStats())


def test_hands_after_the_ending_are_not_counted(db):
    store_game(db, ANA_WINS, ANA_LOSES, ANA_LOSES)
    assert (get_ana(db).wins, get_ana(db).stats.hands) == (1, 1)


def test_game_with_no_result_is_neither_won_nor_lost(db):
    store_game(db, ANA_WINS, rules={"target": 500}, stopped="no-result")
    assert (get_ana(db).games, get_ana(db).stats.hands) == (0, 1)


def test_win_goes_to_the_players_of_the_last_hand(db):
    last = {"bids": ANA_WINS[0], "tricks": ANA_WINS[1], "takeovers": [{"seat": 0, "player": "Eli"}]}
    store_game(db, ANA_WINS, last, rules={"target": 100})
    eli = players.find_player(db, "Eli")
    assert (get_ana(db).games, get_ana(db).stats.hands, eli.wins, eli.stats.hands) == (0, 1, 1, 1)


def test_streaks_are_ordered_by_start_time(db):
    for day, hand in ((1, ANA_WINS), (4, ANA_LOSES), (2, ANA_WINS), (5, ANA_LOSES), (3, ANA_WINS)):
        store_game(db, hand, started=f"2026-01-0{day}T20:00:00Z")
    assert (get_ana(db).streak, get_ana(db).best_streak) == (-2, 3)
    assert [player.name for player in stats_queries.list_streak_leaders(db, 5)] == ["Ana", "Cy"]


def test_players_below_min_ranked_games_are_listed_last(db):
    for hand in (ANA_WINS, ANA_WINS, ANA_WINS, ANA_LOSES, ANA_LOSES):
        store_game(db, hand)
    store_game(db, ANA_WINS, sides=[{"players": ["Eli", None]}, {"players": [None, None]}])
    assert [player.name for player in stats_queries.get_leaderboard(db)] == [
        "Ana",
        "Cy",
        "Ben",
        "Dee",
        "Eli",
    ]
    assert stats_queries.list_best_pairs(db, 9) == [("Ana", "Cy", 5, 3), ("Ben", "Dee", 5, 2)]


def test_write_to_an_unfinished_game_leaves_aggregates_unchanged(db):
    record = store_game(db)
    before = db.conn.total_changes
    entries.write_entry(db, record.id, Entry("tap", (Change("1/bids/0/0", None, 3),)))
    assert db.conn.total_changes - before == 2  # the game, and its entry


def test_games_without_bids_count_only_for_wins_and_streaks(db):
    store_game(db, final_scores=[512, 388])
    store_game(db, {"points": [61, -30]})
    assert get_ana(db)[2:] == (2, 2, 2, 2, PlayerStats())
