"""Random games come back from every layout and format, once."""

import random
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorepad.spades.rules import STANDARD_RULES
from scorepad.spades.sheet import compute_sheet
from scorepad.storage import games
from scorepad.transfer.exporter import EXPORTERS
from tests.helpers.factories import make_game
from tests.helpers.game_strategies import (
    HOUSE_RULES,
    generate_game,
    open_memory_database,
    random_games,
)
from tests.transfer.helpers import export_text, get_scores, import_content, load_records
from tests.transfer.sheet_writers import (
    LAYOUTS,
    build_rows,
    make_random_games,
    write_csv,
    write_ods,
    write_xlsx,
)

WRITERS = [
    write_csv,
    partial(write_csv, delimiter=";", encoding="cp1252"),
    partial(write_csv, delimiter="\t", encoding="utf-16"),
    partial(write_csv, encoding="mac_roman"),
    write_xlsx,
    write_ods,
]


def summarize(game):
    players = [side.players for side in game.sides]
    return game.started.date(), players, get_scores(compute_sheet(game))


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=settings().max_examples // 5)
@given(rng=st.randoms(use_true_random=True), write=st.sampled_from(WRITERS))
def test_random_games_imported_twice_are_the_same_games_once(layout, rng, write):
    played = make_random_games(rng)
    content = write({"Scores": build_rows(layout, played)})
    with open_memory_database() as db:
        assert import_content(db, content) == ["new"] * len(played)
        assert import_content(db, content) == ["unchanged"] * len(played)
        assert [summarize(record.game) for record in load_records(db)] == list(
            map(summarize, played)
        )


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=settings().max_examples // 10)
@given(rng=st.randoms(use_true_random=True))
def test_sheet_imported_as_it_grows_equals_the_whole_sheet(layout, rng):
    played = make_random_games(rng)
    cut = rng.randrange(len(played))
    early = [*played[:cut], replace(played[cut], hands=played[cut].hands[:4])]
    with open_memory_database() as db:
        for version in (played[: cut + 1] if layout == "final scores" else early, played):
            import_content(db, write_csv({"Scores": build_rows(layout, version)}))
        assert [summarize(record.game) for record in load_records(db)] == list(
            map(summarize, played)
        )


def assert_round_trip(source_games):
    with open_memory_database() as db:
        for game in source_games:
            games.add_game(db, game)
        for file_format in EXPORTERS:
            text = export_text(db, file_format)
            with open_memory_database() as other:
                assert import_content(other, text) == ["new"] * len(source_games)
                assert export_text(other) == export_text(db)
            assert import_content(db, text) == ["unchanged"] * len(source_games)


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(random_games(), max_size=4))
def test_export_then_import_is_the_identity(source_games):
    assert_round_trip(source_games)


def test_every_house_rule_round_trips():
    rng = random.Random(1)
    rule_sets = [replace(STANDARD_RULES, **{name: choice}) for name, choice in HOUSE_RULES]
    assert_round_trip([generate_game(rng, rules) for rules in rule_sets])


def test_games_without_bids_and_online_games_round_trip():
    mixed = make_game({"points": [61, -30]}, ([6, 5], [7, 6]), {"points": [0, 0]})
    assert_round_trip(
        [mixed, make_game(final_scores=[512, 388]), make_game(online=True, bot_seats=[1])]
    )
