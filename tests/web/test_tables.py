import html
import re

import pytest

from scorepad.storage import games, keys, nights
from tests.helpers.factories import get_page_text
from tests.helpers.tables import find_card_names, get_value, list_legal_moves

FIELDS = {"name": "Ana", "level": "skilled", "shape": "partners", "target": "100", "timed": "y"}


def load_newest_game(db):
    return games.load_game(db, games.list_newest_games(db, 1)[0].id)


class Phone:
    def __init__(self, client, path):
        self.client, self.path = client, path

    def load(self, query=""):
        return self.client.get(self.path + query, follow_redirects=True)

    def submit(self, **fields):
        return self.client.submit(self.path, fields, follow_redirects=True)

    def poll(self, page):
        url = html.unescape(re.search(r'data-poll-url="([^"]+)"', page.text)[1])
        return self.client.get(url, headers={"X-Swap": "1"})

    def play_turn(self):
        page = self.load()
        if moves := list_legal_moves(page):
            self.submit(move="2" if "2" in moves else moves[0], version=get_value(page, "version"))
        return bool(moves)


@pytest.fixture
def open_table(app, db, admin_client):
    """Return a function that returns the host's phone and `guest_count` invited phones."""
    app.config["TABLE_PACING"] = (0, 0, 30)

    def open_with_guests(guest_count, **fields):
        path = admin_client.submit("/tables/new", FIELDS | fields).location
        host = Phone(admin_client, path)
        link = re.search(r"/tables/\w+(\?key=[\w-]+)", host.load().text)[1]
        guests = [Phone(app.test_client(), path) for _ in range(guest_count)]
        for guest in guests:
            guest.load(link)
        return host, *guests

    return open_with_guests


@pytest.fixture
def phones(open_table):
    """Ana, Ben and a watcher at a dealt table, with bots in seats 2 and 3."""
    ana, ben, watcher = open_table(2)
    ben.submit(sit=1, name="Ben")
    ana.submit(start="")
    return ana, ben, watcher


def test_guests_pick_and_change_seats_and_bots_fill_the_rest(open_table, db):
    ana, ben, cy = open_table(2)
    ben.submit(sit=1, name="Ben")
    for fields in ({"sit": 1, "name": "Cy"}, {"sit": 3, "name": "ben"}, {"sit": 9}, {"sit": "x"}):
        assert cy.submit(**fields).status_code == 422
    ben.submit(sit=2, name="<b>Ben")
    cy.submit(sit=1, name="")
    assert ben.submit(start="").status_code == ben.submit(reopen=1).status_code == 403
    assert "<b>Ben" not in ana.submit(start="").text
    game = load_newest_game(db).game
    assert (game.players, game.bot_seats) == (("Ana", None, "<b>Ben", "Bot 1"), (3,))


def test_each_page_shows_only_its_own_cards(phones):
    ana, ben, watcher = (find_card_names(phone.load("?hint")) for phone in phones)
    assert (len(ana), len(ben), len(ana | ben), watcher) == (13, 13, 26, set())
    assert phones[2].submit(sit=2).status_code == 422
    assert phones[2].submit(move="3", version="1").status_code == 403
    assert phones[0].load("/hands/1").status_code == 404


@pytest.mark.parametrize(("fields", "has_hint"), [({}, False), ({"hints": "y"}, True)])
def test_hints_are_off_between_people_unless_allowed(open_table, fields, has_hint):
    ana, ben = open_table(1, **fields)
    ben.submit(sit=1)
    ana.submit(start="")
    assert bool(re.search(r"<b>Bid \w+\.", ana.load("?hint").text)) == has_hint


def test_poll_has_no_content_until_the_table_changes(phones, advance_clock):
    ana, ben, _ = phones
    ana.load()
    page = ben.load()
    assert ben.poll(page).status_code == 204
    ana.play_turn()
    assert "Your bid" in get_page_text(ben.poll(page))


def test_bot_stands_in_for_a_dropped_phone_until_it_returns(phones, advance_clock):
    ana, ben, _ = phones
    stale_page = ben.load()
    ana.submit(stand_in=1)
    assert "away" not in get_page_text(ana.load())
    advance_clock(7)
    assert "Ben is away" in get_page_text(ana.load())
    ana.submit(stand_in=1)
    assert ana.play_turn()
    assert "Your lead" in get_page_text(ana.load())
    assert ben.poll(stale_page).status_code == 200
    ana.play_turn()
    assert "Ben to play" in get_page_text(ana.load())


def test_timeout_of_an_away_player_starts_a_stand_in(phones, advance_clock):
    ana, _, _ = phones
    ana.play_turn()
    advance_clock(21)
    assert "A bot plays meanwhile" in get_page_text(ana.load())


def test_host_reopens_a_seat_for_another_phone(phones):
    ana, old_phone, new_phone = phones
    cards = find_card_names(old_phone.load())
    ana.submit(reopen=1)
    assert find_card_names(new_phone.submit(sit=1)) == cards
    assert not find_card_names(old_phone.load())


def test_next_hand_waits_for_everyone_or_for_the_delay(phones, db, advance_clock):
    ana, ben, watcher = phones
    while ana.play_turn() | ben.play_turn():
        pass
    assert len(load_newest_game(db).game.hands) == 1
    assert len(find_card_names(watcher.load("/hands/1"))) == 52
    assert "Waiting for the others" in get_page_text(ana.submit(ready=1))
    advance_clock(31)
    assert "Hand 2" in get_page_text(ana.load())


def test_host_ends_the_game_and_a_rematch_keeps_the_seats(phones, db):
    ana, ben, watcher = phones
    assert ben.submit(rematch="").status_code == 422
    ana.submit(stop="")
    first = load_newest_game(db)
    assert first.game.stopped == "leader"
    final_page = watcher.load()
    for phone in (ben, ana):
        assert len(find_card_names(phone.submit(rematch=""))) == 13
    assert len(games.list_newest_games(db, 9)) == 2
    rematch_path = f"/tables/{nights.find_current_game(db, first.id)}"
    assert watcher.poll(final_page).location == rematch_path != watcher.path
    assert f'href="{rematch_path}"' in watcher.load().text


def test_scorepad_page_of_a_table_in_play_leads_to_the_table(phones):
    ana = phones[0]
    assert ana.client.get(ana.path.replace("tables", "games")).location == ana.path


def test_group_key_may_watch_but_not_take_a_seat(open_table, anonymous_client, data_directory):
    (host,) = open_table(0)
    watcher = Phone(anonymous_client, host.path)
    assert "Sit here" not in watcher.load(f"?key={keys.replace_group_key(data_directory)}").text
    assert watcher.submit(sit=1).status_code == 403
