import re
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.coach.hands import parse_cards
from tests.helpers.factories import get_page_text

HAND = "AKQ.A72.T54.9863"


@pytest.fixture
def fetch_page_text(anonymous_client):
    def fetch(**query):
        response = anonymous_client.get("/evaluate", query_string=query)
        assert response.status_code == 200
        return get_page_text(response)

    return fetch


def test_the_count_is_shown_card_by_card_without_waiting_for_the_coach(fetch_page_text):
    page = fetch_page_text(hand="AK942.Q72.K.8653")
    assert "The count says 5 Ask the coach" in page
    assert "second trump 0.9" in page
    assert "bare king 0.4" in page
    assert "2 spades after the third 1.8" in page
    assert "singleton in diamonds, with spades to trump 0.5" in page
    assert "Sum the count bids 5 4.85" in page


def test_the_page_has_the_bid_then_the_count_then_the_details(fetch_page_text):
    page = fetch_page_text(hand=HAND, coach=1, turn=2, bid2=3, score0=240, bags0=8, score1=310)
    assert (
        page.index("Bid 4 Your team makes 7")
        < page.index("Card by card")
        < page.index("Other bids")
    )
    for part in ("Wins game", "Tricks you take about", "A nil cannot hold", "top trump 1 100%"):
        assert part in page


def test_a_near_miss_names_the_card_that_blocks_the_nil(anonymous_client):
    page = anonymous_client.get("/evaluate?hand=J2.6432.543.5432&coach=1").text
    assert "jack of spades" in page.partition("nearly a nil, but for")[2].partition("</p>")[0]


def test_an_invalid_card_is_reported_and_the_others_stay_selected(anonymous_client):
    response = anonymous_client.get("/evaluate?hand=AAK.X<b>.Q")
    assert "The ace of spades is there twice." in get_page_text(response)
    assert "add 9 more" in get_page_text(response)
    assert len(re.findall(r'name="card"[^>]* checked', response.text)) == 3
    assert "X&lt;b&gt;" in response.text


def test_without_script_the_text_counts_only_if_it_was_changed(fetch_page_text):
    assert "2 of 13 cards" in fetch_page_text(hand="A...", shown="A...", card=["AS", "KS"])
    assert "3 of 13 cards" in fetch_page_text(hand="AKQ...", shown="A...", card=["AS"])


def test_high_cards_and_three_lengths_are_a_whole_hand(fetch_page_text):
    page = fetch_page_text(card=["AS", "KS", "QH", "KC"], spades=4, hearts=3, diamonds=2)
    assert "AKxx.Qxx.xx.Kxxx" in page
    assert "Sum the count bids 4 3.75" in page


def test_a_length_below_the_selected_cards_is_an_error(fetch_page_text):
    page = fetch_page_text(card=["AS", "KS"], spades=1, hearts=4, diamonds=4, coach=1)
    assert "You said 1 spade, but picked 2." in page
    assert "Card by card" not in page


@pytest.mark.parametrize(
    ("hand", "is_asked"), [("xx.Qxx.Kxxx.Jxxx", True), ("AKxx.Qxx.xx.Kxxx", False)]
)
def test_small_cards_are_requested_only_if_they_matter(fetch_page_text, hand, is_asked):
    assert ("Which small" in fetch_page_text(hand=hand, coach=1)) == is_asked


@pytest.mark.parametrize(
    "scores", [{}, {"score0": 120, "score1": 90}, {"score0": 480, "score1": 0}]
)
def test_the_advised_bid_has_the_highest_figure_in_the_table(anonymous_client, scores):
    query = {"hand": "AK94.Q72.T5.K863", "coach": 1} | scores
    page = anonymous_client.get("/evaluate", query_string=query).text
    rows = re.findall(
        r'<tr( class="best")?>\s*<th scope="row">[N\d].*?<td><b>(.*?)</b>', page, re.DOTALL
    )
    figures = {
        tuple(map(float, re.findall(r"-?[\d.]+", text.replace("−", "-")))): bool(is_best)
        for is_best, text in sorted(rows)
    }
    assert figures[max(figures)]


def test_a_random_hand_has_a_url_and_fits_the_table(anonymous_client):
    location = anonymous_client.get("/evaluate?deal=1&table=3&deck=jokers").location
    query = parse_qs(urlsplit(location).query)
    assert len(parse_cards(query.pop("hand")[0], "jokers")) == 17
    assert query == {"table": ["3"], "deck": ["jokers"]}


def test_away_from_the_standard_game_it_leads_with_the_coach(fetch_page_text):
    page = fetch_page_text(hand="BLA9.A72..4", table=6, deck="jokers", coach=1)
    assert "You make it in" in page
    assert "Here, go by the coach." in page
    assert "The count says" not in page


def test_house_rules_shape_the_advice_and_stay_in_the_url(fetch_page_text, anonymous_client):
    assert "the rules allow no other bid" in fetch_page_text(hand=HAND, bidding="mirror", coach=1)
    address = anonymous_client.get(
        "/evaluate?deal=1&bag_limit=None&target=500&bidding=each"
    ).location
    assert address.endswith("&bag_limit=None")


def test_before_any_card_it_says_whether_to_bid_blind(fetch_page_text):
    assert "Look at your cards" in fetch_page_text(score0=100, score1=200, coach=1)
    desperate = {"turn": 3, "bid1": 3, "bid2": 4, "bid3": 4, "score0": 320, "score1": 480}
    assert "Bid blind nil A blind nil holds in" in fetch_page_text(**desperate, coach=1)
    assert "blind nil holds" not in fetch_page_text(score0=100, score1=190, coach=1)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"bags0": 10}, "Give a whole number from 0 to 9."),
        ({"bags0": "9" * 400}, "Give a whole number from 0 to 9."),
        ({"target": "other", "target_number": "9" * 400}, "must be from 50 to 10000"),
        ({"score1": "lots"}, "Give a whole number from -100000 to 100000."),
        ({"deck": "tarot"}, "Not a valid choice."),
        ({"turn": 3, "bid1": 7, "bid3": 7}, "A team bid 14"),
        ({"tricks_per_hand": "other", "tricks_per_hand_number": 14}, "cannot deal 14 cards each"),
        ({"tricks_per_hand": "other", "tricks_per_hand_number": 10**12}, "must be from 1 to 26"),
        ({"target": "other"}, "Give a number for “Play to”."),
        ({"target": "other", "target_number": "1.5"}, "Give a whole number."),
    ],
)
def test_an_invalid_field_is_reported_and_the_cards_are_kept(fetch_page_text, query, message):
    page = fetch_page_text(hand=HAND, coach=1, **query)
    assert message in page
    assert "13 of 13" in page
    assert "The last column decides" not in page


def test_fewer_players_than_the_seat_picked_moves_the_seat_up(fetch_page_text):
    assert "Second to bid" in fetch_page_text(table=2, turn=3)


NAMES = "hand shown card table deck bidding turn "
NAMES += "bid1 bid2 score0 bags0 score1 deal coach spades hearts clubs requested"
VALUES = [HAND, "", "0", "1", "2", "3", "6", "-1", "26", "nil", "blind-nil", "jokers", "9" * 5000]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(NAMES.split()), st.sampled_from(VALUES) | st.text()))
def test_any_query_gives_a_page(anonymous_client, query):
    assert (
        anonymous_client.get("/evaluate", query_string=query, follow_redirects=True).status_code
        == 200
    )
