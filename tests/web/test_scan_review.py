"""The keys that correct a scanned hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.spades.cards import DECKS
from scorepad.spades.notation import format_hand, parse_hand
from scorepad.web.presenters.scan import CARDS_BY_CODE, CODES, build_scan_review


def build_review(hand, scan, deck="standard"):
    return build_scan_review(scan, parse_hand(hand, DECKS[deck], 13), DECKS[deck])


def describe_row(row):
    return " ".join(
        CODES.get(key.card, "none") + "*" * key.is_selected + "!" * key.is_disabled for key in row
    )


def test_a_choice_replaces_the_card_and_can_be_changed():
    review = build_review("AS TH QH", "AS-AC TH-TD-QH:?")
    assert review.codes == {"cards": ["AS", "QH", "TH"], "uncertain": ["TH"]}
    for index, expected_row, expected_cards in [
        (1, "TH TD* QH! none", ["AS", "QH", "TD"]),
        (3, "TH TD QH! none*", ["AS", "QH"]),
        (0, "TH* TD QH! none", ["AS", "QH", "TH"]),
    ]:
        key = review.rows[0][index]
        review = build_review(key.hand, key.scan)
        assert [describe_row(row) for row in review.rows] == [expected_row]
        assert review.codes == {"cards": expected_cards, "uncertain": []}


@pytest.mark.parametrize(("code", "expected_row"), [("AS", "AS AC none"), ("KS", "KS none")])
def test_a_tapped_card_gets_a_row(code, expected_row):
    key = build_review("AS KS", "AS-AC").card_keys[CARDS_BY_CODE[code]]
    assert [describe_row(row) for row in build_review(key.hand, key.scan).rows] == [expected_row]


def test_the_jokers_are_options_in_a_deck_with_jokers():
    (row,) = build_review("BJ 4S", "4S-4C:?", "jokers").rows
    assert describe_row(row) == "4S 4C BJ! LJ none"


def test_a_card_that_left_the_hand_has_no_row():
    assert build_review("AS", "AS TH-TD:?").rows == []


@pytest.mark.parametrize("scan", ["", "ZZ", "AS-", "AS:<b>", ":?"])
def test_invalid_readings_are_ignored(scan):
    assert build_review("AS", scan) is None


@given(st.sampled_from([*DECKS]), st.data())
def test_a_card_key_keeps_the_hand(deck_name, data):
    deck = DECKS[deck_name]
    cards = data.draw(st.sets(st.sampled_from(deck.cards), min_size=1, max_size=13))
    small_cards = [card for card in cards if card.rank < 5 and card not in deck.promoted]
    text = format_hand(cards, small_cards)
    for key in build_review(text, "AS", deck_name).card_keys.values():
        assert parse_hand(key.hand, deck, 13) == parse_hand(text, deck, 13)
