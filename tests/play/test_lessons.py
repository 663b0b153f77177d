import pytest

from scorepad.play.lessons import load_lessons
from tests.play.helpers import parse_cards

EXPECTED_ANSWERS = {
    "suit-led": "QD",
    "trumped": "3S",
    "overtrumped": "10S",
    "follow-suit": "KH 8H 3H",
    "out-of-suit": "JS 7S 3S AH 10H 6H 4H 2H QC 9C 8C 5C 3C",
    "first-lead": "9H 4H KD 7D 2D 6C 3C",
    "win-cheaply": "QC",
    "keep-nil": "QD",
    "cover-nil": "JH",
}
EXERCISES = load_lessons().exercises


@pytest.mark.parametrize("name", EXPECTED_ANSWERS)
def test_engine_answer_matches_the_expected_answer(name):
    assert EXERCISES[name].check_answer(parse_cards(EXPECTED_ANSWERS[name])).is_correct


def test_partners_ace_is_not_trumped():
    exercise = EXERCISES["partners-ace"]
    assert set(exercise.answer) <= set(parse_cards("3D 2C"))
    feedback = exercise.check_answer(parse_cards("4S"))
    assert not feedback.is_correct
    assert exercise.mistakes["4S"] in feedback.explanation


@pytest.mark.parametrize("name", EXERCISES)
def test_position_is_valid(name):
    exercise = EXERCISES[name]
    expected_count = len(exercise.trick) + 13 * bool(exercise.hand)
    assert len({*exercise.hand_cards, *exercise.trick_cards}) == expected_count
    for mistake in parse_cards(" ".join(getattr(exercise, "mistakes", ()))):
        assert mistake in exercise.deal.legal_cards
        assert not exercise.check_answer([mistake]).is_correct


@pytest.mark.parametrize(
    ("selected", "expected"),
    [("KH", "2 cards are missing"), ("KH 8H", "1 card is missing"), ("KH AS", "must follow suit")],
)
def test_wrong_selection_of_legal_cards_names_its_own_error(selected, expected):
    feedback = EXERCISES["follow-suit"].check_answer(parse_cards(selected))
    assert not feedback.is_correct
    assert expected in feedback.explanation


def test_count_steps_have_running_totals():
    assert [step.total for step in load_lessons().count_steps] == [1, 1.9, 2.15, 2.85, 3.75, 4.25]


def test_sample_game_has_every_kind_of_item_and_a_winner():
    sheet = load_lessons().sheet
    kinds = {item.kind for line in sheet.lines for score in line.scores for item in score.items}
    assert kinds >= {"made", "set", "nil-made", "bags", "bag-penalty"}
    assert (sheet.winner, len(sheet.scored_lines)) == (0, len(sheet.lines))
