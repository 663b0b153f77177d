"""The next game and the night's tally, as the phones at one table see them."""

import html
import re

import pytest

from scorepad.spades.game import Hand
from scorepad.storage import edits, entries, games, nights, series
from scorepad.storage.cells import get_setup_cells
from tests.helpers.events import create_night, reopen_game, win_game, write_changes, write_hand
from tests.helpers.factories import PARTNER_SIDES, make_game

UNNAMED_SIDES = [{"players": [None, None]}] * 2


def add_won_game(db, sides=PARTNER_SIDES):
    game_id = games.add_game(db, make_game(sides=sides, rules={"target": 50})).id
    return win_game(db, game_id).id


def start_next_game(client, game_id, choice="same"):
    return client.submit(f"/games/{game_id}/rematch", {choice: ""}).location.rpartition("/")[2]


def get_state(client, game_id):
    return client.get(f"/games/{game_id}/state").json["gameState"]


def get_text(client, game_id, fragment):
    markup = get_state(client, game_id)["html"][fragment]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def get_tally(client, game_id):
    markup = get_state(client, game_id)["html"]["ending"]
    return [
        (html.unescape(name), int(wins))
        for name, wins in re.findall(r"<bdi>([^<]*)</bdi>&nbsp;<b>(\d+)", markup)
    ]


def get_next_game_id(client, game_id):
    return (get_state(client, game_id)["nextGame"] or {}).get("id")


def set_sides(db, game_id, sides):
    seen = get_setup_cells(games.load_game(db, game_id).game)["sides"]
    write_changes(db, game_id, (entries.Change("sides", seen, sides),))


def get_players(db, game_id):
    return games.load_game(db, game_id).game.players


class TestTallyCountsPeople:
    def test_unnamed_pairs_after_swap_partners(self, admin_client, db):
        second = start_next_game(admin_client, add_won_game(db, UNNAMED_SIDES), "swap")
        assert "Player 3 and Player 4 trade seats." in get_text(admin_client, second, "notes")
        win_game(db, second)
        assert get_tally(admin_client, second) == [
            ("Player 1 & Player 4", 1),
            ("Us", 1),
            ("Them", 0),
        ]

    def test_names_typed_later(self, admin_client, db):
        second = start_next_game(admin_client, add_won_game(db, UNNAMED_SIDES))
        set_sides(db, second, PARTNER_SIDES)
        win_game(db, second)
        assert get_tally(admin_client, second) == [("Ana & Cy", 2), ("Ben & Dee", 0)]

    def test_team_name_added_later(self, admin_client, db):
        second = start_next_game(admin_client, add_won_game(db))
        set_sides(db, second, [PARTNER_SIDES[0] | {"name": "Aces"}, PARTNER_SIDES[1]])
        win_game(db, second)
        assert get_tally(admin_client, second) == [("Aces", 2), ("Ben & Dee", 0)]

    def test_equal_team_names(self, admin_client, db):
        first = add_won_game(db, [side | {"name": "Aces"} for side in UNNAMED_SIDES])
        second = win_game(db, start_next_game(admin_client, first), side=1).id
        assert get_tally(admin_client, second) == [("Aces", 1), ("Aces", 1)]

    def test_newcomer_does_not_inherit_wins(self, admin_client, db):
        second = start_next_game(admin_client, add_won_game(db))
        set_sides(db, second, [{"players": ["Eli", "Cy"]}, PARTNER_SIDES[1]])
        win_game(db, second)
        assert get_tally(admin_client, second)[:2] == [("Ana & Cy", 1), ("Eli & Cy", 1)]
        assert "Seat" not in get_text(admin_client, second, "ending")

    def test_unnamed_cutthroat_players_who_swap_seats(self, admin_client, db):
        first = games.add_game(
            db, make_game(sides=[{"players": [None]}] * 2, rules={"target": 50})
        ).id
        second = start_next_game(admin_client, win_game(db, first).id)
        write_changes(db, second, edits.build_seat_swap(games.load_game(db, second), 0, 1))
        win_game(db, second, side=1)
        assert get_tally(admin_client, second) == [("Player 2", 2), ("Player 1", 0)]


def test_three_swaps_pair_everyone_and_move_two_people_each(admin_client, db):
    game_ids = [add_won_game(db)]
    for _ in range(3):
        game_ids.append(start_next_game(admin_client, game_ids[-1], "swap"))
        assert get_text(admin_client, game_ids[-1], "notes").count("trade seats") == 1
        win_game(db, game_ids[-1])
    assert [get_players(db, game_id)[::2] for game_id in game_ids] == [
        ("Ana", partner) for partner in ("Cy", "Dee", "Ben", "Cy")
    ]


def test_two_phones_get_the_same_next_game(admin_client, db):
    first = add_won_game(db)
    assert start_next_game(admin_client, first, "swap") == start_next_game(admin_client, first)


def test_mistaken_rematch_can_be_changed_until_the_first_bid(admin_client, db):
    second = start_next_game(admin_client, add_won_game(db))
    assert "Swap partners instead" in get_text(admin_client, second, "notes")
    for choice, partners in (("swap", ("Ana", "Dee")), ("same", ("Ana", "Cy"))):
        admin_client.submit(f"/games/{second}/lineup", {choice: ""})
        assert get_players(db, second)[::2] == partners
    write_hand(db, second, Hand((4, None)))
    admin_client.submit(f"/games/{second}/lineup", {"swap": ""})
    assert get_players(db, second)[::2] == ("Ana", "Cy")
    assert "instead" not in get_text(admin_client, second, "notes")


@pytest.mark.parametrize("page", ["", "/large"])
def test_old_page_and_old_invitation_reach_the_current_game(
    admin_client, anonymous_client, db, page
):
    first = add_won_game(db)
    second = win_game(db, start_next_game(admin_client, first)).id
    third = start_next_game(admin_client, second)
    key = series.list_game_keys(db, first)[0].watch
    assert (
        anonymous_client.get(f"/games/{first}{page}?key={key}").location == f"/games/{third}{page}"
    )
    assert get_next_game_id(anonymous_client, first) == third
    assert start_next_game(admin_client, first) == third


class TestWinCorrectedAfterRematch:
    def test_table_returns_to_the_game_and_reuses_the_rematch(self, admin_client, db):
        first = add_won_game(db)
        second = start_next_game(admin_client, first)
        version = games.get_version(db, second)
        reopen_game(db, first)
        assert games.get_version(db, second) > version
        assert get_state(admin_client, second)["mustFollow"]
        assert [get_next_game_id(admin_client, game) for game in (first, second)] == [None, first]
        assert all("on hold" in get_text(admin_client, game, "notes") for game in (first, second))
        win_game(db, first, side=1)
        assert get_next_game_id(admin_client, first) is None
        assert start_next_game(admin_client, first, "swap") == second
        assert [get_next_game_id(admin_client, game) for game in (first, second)] == [second, None]

    def test_rematch_is_not_offered_to_resume_while_on_hold(self, admin_client, db):
        first = add_won_game(db)
        second = start_next_game(admin_client, first)
        win_game(db, first, side=1)
        assert second not in admin_client.get("/").text
        start_next_game(admin_client, first)
        assert second in admin_client.get("/").text

    def test_both_games_say_so_once_the_rematch_has_begun(self, admin_client, db):
        first = add_won_game(db)
        second = write_hand(db, start_next_game(admin_client, first), Hand((4, None))).id
        reopen_game(db, first)
        for game_id, other_id in ((first, second), (second, first)):
            state = get_state(admin_client, game_id)
            assert state["nextGame"] is None
            assert f'href="/games/{other_id}"' in state["html"]["notes"]

    def test_stale_button_starts_no_game(self, admin_client, db):
        first = reopen_game(db, add_won_game(db)).id
        assert start_next_game(admin_client, first) == first


class TestWinnersStay:
    def test_plain_game_gets_a_queue_and_one_tap_seats_it(self, admin_client, db):
        first = add_won_game(db)
        admin_client.submit(f"/games/{first}/roster", {"people": "Eli and Fay"})
        assert "Seat Eli & Fay" in get_text(admin_client, first, "ending")
        second = start_next_game(admin_client, first, "next")
        assert get_players(db, second) == ("Ana", "Eli", "Cy", "Fay")
        notes = get_text(admin_client, second, "notes")
        assert "Eli takes Ben’s seat. Fay takes Dee’s seat." in notes
        assert "Got next : Ben, Dee" in notes

    def test_people_leave_and_return(self, admin_client, db):
        first = win_game(db, create_night(db, "ABCDEFGH")).id
        for person in (0, 4):
            admin_client.submit(f"/games/{first}/roster", {"leave": person})
        second = start_next_game(admin_client, first, "next")
        assert get_players(db, second) == ("H", "F", "B", "G")
        admin_client.submit(f"/games/{second}/roster", {"people": "a"})
        assert "Got next : C, D, A" in get_text(admin_client, second, "notes")

    def test_game_with_no_result_keeps_partners_together(self, admin_client, db):
        first = create_night(db, "ABCDEF")
        write_changes(db, first, (entries.Change("stopped", None, "no-result"),))
        assert get_players(db, start_next_game(admin_client, first, "next")) == tuple("ECFD")

    def test_corrected_winner_keeps_the_table(self, admin_client, db):
        first = win_game(db, create_night(db, "ABCDEF")).id
        start_next_game(admin_client, first, "next")
        win_game(db, first, side=1)
        assert get_players(db, start_next_game(admin_client, first, "next")) == tuple("ECFD")

    def test_guest_is_offered_no_name_from_other_games(self, anonymous_client, admin_client, db):
        add_won_game(db)
        game_id = create_night(db, "ABCD")
        anonymous_client.get(f"/games/{game_id}?key={series.list_game_keys(db, game_id)[0].score}")
        pages = (
            client.get(f"/games/{game_id}/roster").text
            for client in (admin_client, anonymous_client)
        )
        assert ["Dee" in page for page in pages] == [True, False]

    def test_deleted_game_leaves_the_night(self, admin_client, db):
        first = add_won_game(db)
        admin_client.submit(f"/games/{start_next_game(admin_client, first)}/delete")
        assert get_next_game_id(admin_client, first) is None
        assert nights.start_next_game(db, first) != first
