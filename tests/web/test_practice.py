import gzip
import re
from contextlib import ExitStack
from dataclasses import replace

import pytest
from itsdangerous import URLSafeSerializer

from scorepad.play.session import TableSession
from scorepad.play.table import HandLog, Table
from scorepad.serialization.codec import decode_value, encode_value
from scorepad.spades.rules import Rules
from scorepad.storage import presets
from scorepad.web import simulation_limiter
from tests.helpers.factories import get_page_text
from tests.helpers.tables import find_card_names, get_value, list_legal_moves
from tests.play.helpers import play_turn, run_bots, start_session

NEW_GAME_FIELDS = {"level": "skilled", "shape": "partners", "target": "500"}
SWAP = {"X-Swap": "1"}


class Player:
    """An anonymous client without JavaScript, with access to the server's state of its game."""

    def __init__(self, app):
        self.client, self.secret = app.test_client(), app.config["SECRET_KEY"]
        self.cookie_name = f"{app.config['SESSION_COOKIE_NAME']}-practice.table"
        self.signer = URLSafeSerializer(self.secret, salt="practice.table")

    @property
    def cookie(self):
        return self.client.get_cookie(self.cookie_name, path="/practice").value

    @property
    def session(self):
        return TableSession(
            decode_value(Table, self.signer.loads(self.cookie)), self.secret.encode()
        )

    def set_table(self, table):
        value = self.signer.dumps(encode_value(table))
        self.client.set_cookie(self.cookie_name, value, path="/practice")
        return self.reload()

    def reload(self, **options):
        return self.client.get("/practice", **options)

    def start_game(self, **fields):
        return self.client.submit("/practice/new", NEW_GAME_FIELDS | fields, follow_redirects=True)

    def submit(self, headers=(), **fields):
        fields = {"version": self.session.table.version} | fields
        return self.client.submit("/practice", fields, follow_redirects=True, headers=dict(headers))

    def finish_hand(self):
        page = self.reload()
        while moves := list_legal_moves(page):
            page = self.submit(move="3" if "3" in moves else moves[0])
        return page


@pytest.fixture
def player(app):
    return Player(app)


@pytest.fixture
def exhaust_simulation_slots():
    def acquire_all():
        for _ in range(simulation_limiter.MAX_SIMULATIONS):
            simulation_limiter._queue_slots.acquire()
            stack.callback(simulation_limiter._queue_slots.release)

    with ExitStack() as stack:
        yield acquire_all


@pytest.mark.parametrize("shape", ["partners", "3"])
def test_no_page_or_cookie_holds_a_hidden_card_and_the_database_is_unchanged(player, db, shape):
    before, page = list(db.iterdump()), player.start_game(shape=shape)
    while (hand := player.session.hand).phase != "scored":
        played = {card for trick in hand.tricks for card in trick.cards.values()}
        visible = {card.name for card in {*hand.hands[0], *played}}
        assert find_card_names(page) <= visible
        assert {card.name for card in hand.get_unplayed_cards(0)} <= find_card_names(page)
        stored_cards = re.findall(r"'(\w[SHDC])'", str(player.signer.loads(player.cookie)))
        assert len(stored_cards) == len(played)
        assert player.client.get("/practice/hands/1").status_code == 404
        page = player.submit(move=list_legal_moves(page)[-1])
    assert list(db.iterdump()) == before


def test_default_target_is_300_and_the_timer_is_off(player):
    page = player.client.submit("/practice/new", {"level": "easy"}, follow_redirects=True)
    assert "to 300" in get_page_text(page)
    assert 'role="timer"' not in page.text


def test_bags_are_shown_only_once_a_team_has_any(player):
    assert "bag" not in get_page_text(player.start_game())


def test_nil_bidder_is_told_to_take_no_tricks(player):
    player.start_game()
    text = get_page_text(player.submit(move="nil"))
    assert "Take no tricks" in text
    assert "Need" not in text


def test_repeated_move_and_repeated_undo_are_applied_once(player):
    version = get_value(player.start_game(), "version")
    page = player.submit(move="3")
    table = player.session.table
    assert player.submit(move=list_legal_moves(page)[0], version=version).status_code == 200
    assert player.session.table == table
    token = get_value(player.submit(move=list_legal_moves(page)[0]), "undo")
    for _ in range(2):
        player.submit(undo=token)
        assert player.session.table.logs == table.logs


@pytest.mark.parametrize("move", ["", "14", "blind-nil", "look", "ZZ", "<b>", "9" * 5000])
def test_illegal_move_is_rejected_without_change(player, move):
    player.start_game()
    table = player.session.table
    assert player.submit(move=move).status_code == 422
    assert player.session.table == table


def test_script_gets_one_bot_move_for_each_delay(player, advance_clock):
    player.start_game()
    player.submit(SWAP, move="3")
    for expected_count in (1, 2, 3):
        player.reload(headers=SWAP)
        assert len(player.session.hand.bids) == expected_count
        advance_clock(0.6)


def test_timer_survives_a_reload_and_its_moves_are_not_charged(player, advance_clock):
    player.start_game(timed="y", seconds="")
    advance_clock(13)
    assert "Your bid 7" in get_page_text(player.reload())
    while player.session.hand.phase != "scored":
        advance_clock(21)
        text = get_page_text(player.reload())
        assert "Time ran out" in text or player.session.hand.phase == "scored"
    assert "Nothing to review" in text


def test_hand_is_hidden_while_blind_nil_is_open(player):
    page = player.set_table(start_session(scores=(0, 100)).table)
    assert not find_card_names(page) | find_card_names(player.client.get("/practice?hint"))
    assert "You bid blind nil" in get_page_text(player.submit(move="blind-nil"))


def test_finished_game_names_its_winner_and_rejects_a_deal(player):
    player.set_table(start_session(scores=(2000, 0)).table)
    assert "You & Player 3 won" in get_page_text(player.finish_hand())
    assert player.submit(ready="1").status_code == 422


def test_earlier_hand_is_replayed_with_every_card(player):
    player.start_game()
    player.finish_hand()
    player.submit(ready="1")
    for query, card_count in (("", 52), ("trick=13&seat=9", 4), ("trick=99", 4), ("trick=x", 52)):
        page = player.client.get(f"/practice/hands/1?{query}")
        assert len(re.findall(r"<span><span class=\"playing-card", page.text)) == card_count


@pytest.mark.filterwarnings("ignore:.*cookie is too large")
def test_long_game_keeps_the_latest_hands_that_fit_the_cookie(player):
    session = start_session(target=10_000)
    session = TableSession(session.table, player.secret.encode())
    for _ in range(45):
        run_bots(session)
        while session.current_seat is not None:
            play_turn(session)
        session.mark_ready(0, 0)
    player.set_table(session.table)
    assert len(player.cookie) <= 3500
    assert len(player.session.table.logs) >= 15
    assert player.session.table.game == session.table.game


def test_tampered_or_inconsistent_cookie_shows_the_new_game_form(player):
    player.start_game()
    table = player.session.table
    player.client.set_cookie(player.cookie_name, "x" + player.cookie, path="/practice")
    assert "Practice against bots" in get_page_text(player.reload())
    logs = (HandLog(1, (3, 3, 3, 3, "AH", "AH")),)
    assert "Practice against bots" in get_page_text(player.set_table(replace(table, logs=logs)))


@pytest.mark.parametrize(
    "fields",
    [
        {"level": "god"},
        {"shape": "7"},
        {"target": "x"},
        {"seconds": "4"},
        {"seconds": "9" * 400},
        {"rules": "Ours"},
        {"rules": "Cookout", "shape": "3"},
    ],
)
def test_invalid_value_is_reported_beside_its_field(player, db, fields):
    presets.save_preset(db, "Ours", Rules(least_bid=4))  # only an admin may use it
    page = player.start_game(**fields)
    assert page.status_code == 422
    assert f'id="{next(iter(fields))}-error"' in page.text


def test_preset_supplies_the_house_rules_but_not_the_target(player):
    player.start_game(rules="Cookout", target="100")
    rules = player.session.table.game.rules
    assert (rules.deck, rules.target) == ("jokers-deuce", 100)
    assert "Board is 4" in get_page_text(player.client.get("/practice/rules"))


def test_expert_waits_for_a_slot_then_moves_without_one(
    player,
    exhaust_simulation_slots,
    advance_clock,
):
    player.start_game(level="expert")
    exhaust_simulation_slots()
    assert player.client.get("/practice?hint").status_code == 429
    player.submit(move="3")
    assert len(player.session.hand.bids) == 1
    advance_clock(4)
    player.reload()
    assert len(player.session.hand.bids) == 2


def test_score_is_shown_when_slots_are_exhausted(player, exhaust_simulation_slots):
    exhaust_simulation_slots()
    player.start_game()
    assert re.search("Next hand.*The coach is busy", get_page_text(player.finish_hand()))


@pytest.mark.parametrize("path", ["/practice", "/learn", "/learn/drill"])
def test_first_load_is_within_the_size_budget(player, path):
    player.start_game()
    page = player.client.get(path)
    files = [page, *map(player.client.get, re.findall(r'"(/static/[^"]+)"', page.text))]
    assert sum(len(gzip.compress(file.data)) for file in files) < 30_000
