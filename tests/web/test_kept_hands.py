"""Hands that a player keeps for the recap and for their own page."""

import pytest

from scorepad.storage import edits, entries, games, kept_hands, players
from scorepad.web.presenters.kept_hands import list_game_reviews
from tests.helpers.factories import get_page_text, make_game

HAND = "AKQ.Axx.Txx.xxxx"  # the coach bids 4


@pytest.fixture
def game_id(db):
    return games.add_game(db, make_game()).id


def keep_hand(client, game_id, hand=HAND, **form):
    form = {"hand_id": 1, "seat": 0, "hand": hand} | form
    return client.submit(f"/games/{game_id}/kept-hand", form)


def score_hand(client, game_id, bids, tricks):
    hand = {"number": 1, "bids": bids, "tricks": tricks}
    assert client.post(f"/api/games/{game_id}/hands", json=hand).status_code < 300


def list_reviews(db, game_id):
    return list_game_reviews(db, games.load_game(db, game_id))


def test_the_recap_shows_a_kept_hand_only_once_it_is_scored(admin_client, api_client, game_id):
    assert keep_hand(admin_client, game_id).status_code == 204
    assert "ace of spades" not in admin_client.get(f"/games/{game_id}/story").text
    score_hand(api_client, game_id, [[3, 3], [3, 3]], [[4, 3], [3, 3]])
    response = admin_client.get(f"/games/{game_id}/story")
    assert "ace of spades" in response.text
    assert "the coach said 4" in get_page_text(response)
    assert "Ana bid 3 and took 4, and the team scored +61. Bidding 3 cost 19 points." in (
        get_page_text(response)
    )


@pytest.mark.parametrize(
    ("bid", "tricks", "gain"),
    [(4, [[4, 3], [3, 3]], 0), (3, [[3, 3], [4, 3]], 130), (5, [7, 6], -150), (5, [8, 5], 19)],
)
def test_a_departure_is_valued_on_the_same_tricks(
    admin_client, api_client, db, game_id, bid, tricks, gain
):
    keep_hand(admin_client, game_id)
    score_hand(api_client, game_id, [[bid, 3], [3, 3]], tricks)
    assert [review.gain for review in list_reviews(db, game_id)] == [gain]


def test_a_declined_nil_counts_at_its_expected_points(admin_client, api_client, db, game_id):
    keep_hand(admin_client, game_id, "32.5432.5432.432")
    score_hand(api_client, game_id, [[1, 4], [4, 4]], [[1, 4], [4, 4]])
    (review,) = list_reviews(db, game_id)
    assert review.advised_bid == "nil"
    assert -100 < review.gain < -30


def test_the_players_page_sums_their_own_departures(admin_client, api_client, db, game_id):
    keep_hand(admin_client, game_id)
    score_hand(api_client, game_id, [[3, 3], [3, 3]], [[3, 3], [4, 3]])
    ana, ben = (
        get_page_text(admin_client.get(f"/players/{players.find_player(db, name).id}"))
        for name in ("Ana", "Ben")
    )
    assert "in 1 of 1 kept hand, which gained 130 points" in ana
    assert "kept hand" not in ben


def test_a_misdealt_hand_is_never_shown(admin_client, api_client, db):
    record = games.add_game(db, make_game({"bids": [[None, 3], None]}))
    keep_hand(admin_client, record.id)
    entries.write_entry(db, record.id, entries.Entry("misdeal", edits.build_misdeal(record)))
    score_hand(api_client, record.id, [[3, 3], [3, 3]], [[4, 3], [3, 3]])
    assert list_reviews(db, record.id) == []


def test_an_empty_hand_deletes_the_kept_one_and_an_invalid_one_is_rejected(
    admin_client, db, game_id
):
    keep_hand(admin_client, game_id)
    assert keep_hand(admin_client, game_id, "AKQ").status_code == 400
    assert [kept.cards for kept in kept_hands.list_kept_hands(db, game_id)] == [HAND]
    keep_hand(admin_client, game_id, "")
    assert kept_hands.list_kept_hands(db, game_id) == []
