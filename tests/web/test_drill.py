import re

from tests.helpers.factories import get_page_text


def get_state_token(page):
    return re.search(r'name="state_token" value="(\d+)"', page.text)[1]


def submit_move(client, move, page=None):
    data = {"move": move, "state_token": get_state_token(page or client.get("/learn/drill"))}
    return client.submit("/learn/drill", data, follow_redirects=True)


def test_bid_is_answered_with_count_advice_and_cost(anonymous_client):
    assert re.search(
        "costs .* The coach bids .* The count is", get_page_text(submit_move(anonymous_client, "1"))
    )


def test_stats_accumulate_until_reset(anonymous_client):
    submit_move(anonymous_client, "1")
    assert "of 1 as good" in get_page_text(submit_move(anonymous_client, "2"))
    assert "The coach bids" not in get_page_text(submit_move(anonymous_client, "next"))
    assert "of 2 as good" in get_page_text(submit_move(anonymous_client, "1"))
    assert "as good" not in get_page_text(submit_move(anonymous_client, "reset"))


def test_stale_page_does_not_answer_the_current_hand(anonymous_client):
    earlier = anonymous_client.get("/learn/drill")
    submit_move(anonymous_client, "next")
    assert "What do you say?" in get_page_text(submit_move(anonymous_client, "1", earlier))


def test_invalid_bid_is_rejected(anonymous_client):
    assert submit_move(anonymous_client, "14").status_code == 400
