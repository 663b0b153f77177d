import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorepad.spades.cards import DECKS, Suit
from scorepad.spades.notation import (
    MAX_ERROR_COUNT,
    MAX_TEXT_LENGTH,
    adapt_deck,
    fill_hand,
    format_hand,
    parse_hand,
)

STANDARD = DECKS["standard"]
HAND = "AK94.Q72.T5.K863"
decks = st.sampled_from(list(DECKS.values()))


def parse(text, deck=STANDARD):
    return parse_hand(text, deck, 13)


@pytest.mark.parametrize(
    "text",
    [
        HAND,
        "ak94.q72.105.k863",
        " AK94 . Q72 . 10 5 . K863 ",
        "AK94 Q72 T5 K863",
        "AK94/Q72/T5/K863",
        "AK94, Q72, T5, K863.",
        "AK94\nQ72\nT5\nK863",
        "AK94-Q72-T5-K863",
        "A,K,9,4 Q,7,2 10,5 K,8,6,3",
        "A K 9 4, Q 7 2, 10 5, K 8 6 3",
        "A K 9 4\nQ 7 2\n10 5\nK 8 6 3",
        "AS KS 9S 4S Qh 7h 2h 10d 5d kc 8c 6c 3c",
        "3c,AS,10D,KS,9S,4S,QH,7H,2H,5D,KC,8C,6C",
        "AS-KS-9S-4S-QH-7H-2H-TD-5D-KC-8C-6C-3C",
        "ASKS9S4SQH7H2HTD5DKC8C6C3C",
        '["AS", "KS", "9S", "4S", "QH", "7H", "2H", "TD", "5D", "KC", "8C", "6C", "3C"]',
        "SA SK S9 S4 HQ H7 H2 D10 D5 CK C8 C6 C3",
        "♠AK94 ♥Q72 ♦T5 ♣K863",
        "♣K863 ♦10 5 ♥Q72 ♠AK94",
        "♠\ufe0f A K 9 4 ♥\ufe0f Q 7 2 ♦\ufe0f 10 5 ♣\ufe0f K 8 6 3",
        "A♠ K♠ 9♠ 4♠ Q♡ 7♡ 2♡ 10♢ 5♢ K♣ 8♣ 6♣ 3♣",
        "AK94s Q72h T5d K863c",
        "S: AK94 H: Q72 D: T5 C: K863",
        "Spades: A K 9 4; hearts: Q 7 2; diamonds: 10 5; clubs: K 8 6 3",
        "ace king 9 4 of spades, queen 7 2 of hearts, 10 5 of diamonds, king 8 6 3 of clubs",
        "ace, king, nine and four of spades, Q72 hearts, ten of diamonds, 5d and K863c",
        "Spades: AK94, Q72 of hearts, T5 of diamonds, K863 of clubs",
        "Spades AK94, Q72 hearts, T5 diamonds, K863 clubs",
        "AK94 of spades, hearts: Q72, diamonds T5, K863 of clubs",
        "♠AK94 Q♥ 7♥ 2♥ ♦T5 ♣K863",
        "♠️AK94 ❤️Q72 ♦️105 ♣️K863",
        "♠ A, K, 9, 4 ♥ Q, 7, 2 ♦ 10, 5 ♣ K, 8, 6, 3",
        "♠AK94♥Q72♦T5♣K863",
        "- Spades: A, K, 9, 4\r\n- Hearts: Q, 7, 2\r\n- Diamonds: 10, 5\r\n- Clubs: K, 8, 6, 3\r\n",
        "• AK94\n• Q72\n• T5\n• K863",
        "1. AK94\n2. Q72\n3. T5\n4. K863",
        "**Spades (4):** AK94 **Hearts (3):** Q72 **Diamonds (2):** T5 **Clubs (4):** K863",
        "Spades\nA K 9 4\n\nHearts\nQ 7 2\n\nDiamonds\n10 5\n\nClubs\nK 8 6 3",
        "Spades - A-K-9-4 Harts - Q-7-2 Dimonds - 10-5 Clubs - K-8-6-3",
        "My hand: AK94 - Q72 - T5 - K863",
        "My hand is:\nAK94\nQ72\nT5\nK863",
        "AK94\tQ72\tT5\tK863",
        "AK94 Q72 10 5 K863",
        "4 spades (A K 9 4), three hearts: Q 7 2, 2 diamonds (10 5), 4 clubs (K 8 6 3)",
        "A K 9 4 Q 7 2 10 5 K 8 6 3",
        "ace king nine four, queen seven deuce, ten five, king eight six trey.",
        "Um, so I’ve got an ace, a king, a 9 and a 4 of spades, then the queen 7 too of hearts, "
        "10 and 5 of diamonds as well as king 8 6 3 of clubs. What should I bid?",
        "In spades I have ace king nine four. In hearts, queen seven two. For diamonds ten five "
        "and my clubs are king eight six three",
        "🂡🂮🂩🂤🂽🂷🂲🃊🃅🃞🃘🃖🃓",
        "\uff21\uff2b94.Q72.T5.K863",
    ],
)
def test_a_hand_is_parsed_in_any_notation(text):
    parsed = parse(text)
    assert (format_hand(parsed.cards), parsed.all_errors) == (HAND, ())


@pytest.mark.parametrize(
    "text",
    [
        "AK94..QT752.K863",
        "AK94.-.QT752.K863",
        "AK94 - QT752 K863",
        "♠AK94 ♥— ♦QT752 ♣K863",
        "ak94 void qt752 k863",
        "S AK94 H none D QT752 C K863",
        "♠AK94 ♥ ♦QT752 ♣K863",
        "A K 9 4\n\nNone\n\nQ 10 7 5 2\n\nK 8 6 3",
        "AK94\n\nQT752\nK863",
        "- AK94\n- -\n- QT752\n- K863",
        "AK94 of spades no hearts QT752 of diamonds K863 of clubs",
        "AK94 spades, hearts void, QT752 diamonds, K863 clubs",
        "spades AK94, a void in hearts, diamonds QT752, clubs K863",
        "AK94 spades, I don't have any hearts, QT752 diamonds and K863 clubs",
        "AK94s QT752d K863c",
        "AK94, no hearts, QT752, K863",
        "Spades: AK94\nHearts: N/A\nDiamonds: QT752\nClubs: K863",
        "Hey coach, AK94 of spades, QT752 of diamonds, K863 of clubs. Any ideas?",
    ],
)
def test_a_void_is_empty_a_dash_or_a_word(text):
    parsed = parse(text)
    assert (format_hand(parsed.cards), parsed.all_errors) == ("AK94..QT752.K863", ())


@pytest.mark.parametrize(
    "text",
    [
        "AKxx.Qxx.xx.Kxxx",
        "AKXX QXX XX KXXX",
        "AK and two little spades, Qxx hearts, two little diamonds, Kxxx clubs",
        "♠ A K x x ♥ Q x x ♦ x x ♣ K x x x",
        "ace king and two small spades, queen and 2 low hearts, xx diamonds, Kxxx of clubs",
    ],
)
def test_an_x_is_an_unranked_small_card(text):
    parsed = parse(text)
    assert (format_hand(parsed.cards, parsed.unranked), parsed.all_errors) == (
        "AKxx.Qxx.xx.Kxxx",
        (),
    )


def test_three_suit_lengths_imply_the_fourth():
    lengths = {Suit.SPADES: 4, Suit.HEARTS: 3, Suit.CLUBS: 4}
    parsed = fill_hand(parse("AK2.Q..K").cards, lengths, STANDARD, 13)
    assert format_hand(parsed.cards, parsed.unranked) == "AK2x.Qxx.xx.Kxxx"


@pytest.mark.parametrize(
    "text",
    [
        "Spades: AK94 Q72 of hearts, T5 of diamonds, K863 of clubs",
        "Spades: A, K, 9, 4, Q, 7, 2 of hearts, T5 of diamonds, K863 of clubs",
        "AK94s h QT752 d K863 c",
        "AK94 QT752 K863",
        "AK94, QT752, K863, no hearts",
        "Spades AK94 valentines Q72 diamonds T5 clubs K863",
        "AK94 of shovels, Q72 of hearts, T5 of diamonds, K863 of clubs",
    ],
)
def test_ambiguous_text_is_an_error(text):
    assert parse(text).errors


@pytest.mark.parametrize(
    ("text", "expected", "error"),
    [
        ("AK94.Q72.T5.K8633", HAND, "The 3 of clubs is there twice."),
        ("A.xxxxxxxxx", "A.98765432..", "The deck does not have that many small hearts."),
        ("AS 1H KD", "A..K.", "“1H” is not a card."),
        ("AS KD Q", "A..K.", "“Q” has no suit."),
        (
            "A.K.Q.J.T",
            "A.K.Q.J",
            "That is more than four suits. Put a dot between suits, as in AK94.Q72.T5.K863.",
        ),
        ("AS big joker", "A...", "The big joker is not in this deck."),
        ("AS joker", "A...", "Say which joker: big or little."),
        ("hello", "...", "“HELLO” is not a card."),
        ("A" * (MAX_TEXT_LENGTH + 1), "...", "A hand is typed in at most 600 characters."),
    ],
)
def test_an_invalid_part_is_reported_and_the_rest_is_kept(text, expected, error):
    parsed = parse(text)
    assert (format_hand(parsed.cards), parsed.errors) == (expected, (error,))


def test_missing_and_extra_cards_are_counted():
    assert parse(HAND[:-2]).all_errors == ("That is 11 cards, and a hand has 13: add 2 more.",)
    assert parse(HAND + "2").all_errors == ("That is 14 cards, and a hand has 13: take 1 away.",)


@pytest.mark.parametrize(
    "text",
    [
        "BLA..2.",
        "BJ LJ AS 2D",
        "big joker, small joker, ♠A ♦2",
        "BJ LJ A..2.",
        "the big one, the little one, AS, 2D",
        "Big, Little, A, -, 2, -",
        "both jokers, ace of spades, deuce of diamonds",
        "big and little jokers, AS, 2D",
    ],
)
def test_jokers(text):
    parsed = parse(text, DECKS["jokers-deuces"])
    assert [card.code for card in parsed.cards] == ["BJ", "LJ", "2D", "AS"]
    assert not parsed.errors


@st.composite
def decks_and_hands(draw):
    deck = draw(decks)
    return deck, draw(st.lists(st.sampled_from(deck.cards), unique=True, max_size=26))


def format_by_symbol(hand):
    return " ".join(
        suit.symbol + "".join(card.rank_label for card in hand if card.suit == suit)
        for suit in Suit
    )


FORMATTERS = [
    format_hand,
    format_by_symbol,
    lambda hand: " ".join(card.code.lower() for card in hand),
    lambda hand: ", ".join(card.name for card in hand),
]


@given(decks_and_hands(), st.sampled_from(FORMATTERS))
def test_any_hand_round_trips_through_any_notation(deal, format_text):
    deck, hand = deal
    parsed = parse(format_text(hand), deck)
    assert (parsed.cards, parsed.errors) == (deck.sort_cards(hand), ())


@given(st.text(st.characters()) | st.text("AKQJT1098765432SHDCBLX♠♥♦♣.,-: \n"), decks)
def test_any_text_gives_cards_of_the_deck_and_short_printable_errors(text, deck):
    parsed = parse(text, deck)
    assert parsed.cards == adapt_deck(deck, parsed.cards).sort_cards(set(parsed.cards))
    assert bool(parsed.all_errors) or len(parsed.cards) == 13
    assert all(error.isprintable() and len(error) < 100 for error in parsed.errors)
    assert len(parsed.errors) <= MAX_ERROR_COUNT
    assert parse(format_hand(parsed.cards), deck).cards == parsed.cards


@pytest.mark.parametrize(
    "text",
    [
        "ace king of spades and two small, queen of hearts and two small, two small diamonds, "
        "king and three small clubs",
        "ace king of spades and two more queen of hearts with two others and two small diamonds "
        "king of clubs plus three low",
        "I got 4 spades with the ace and king, 3 hearts with the queen, 2 diamonds, "
        "4 clubs with a king",
        "four spades to the AK three hearts headed by the queen two diamonds "
        "and four clubs including the K",
    ],
)
def test_high_cards_with_a_count_of_small_cards_or_a_length(text):
    hand = parse(text)
    assert (format_hand(hand.cards, hand.unranked), hand.all_errors) == ("AKxx.Qxx.xx.Kxxx", ())
