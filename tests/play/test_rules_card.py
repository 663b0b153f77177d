from dataclasses import replace

import pytest

from scorepad.play.rules_card import build_rules_card
from scorepad.spades.rules import STANDARD_RULES, NilPass, iter_rules

OTHER_VALUES = {"blind_behind": 150, "tricks_per_hand": 12, "nil_pass": NilPass(1, 2)}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (name, value)
        for name, spec, default in iter_rules(STANDARD_RULES)
        for value in (*spec.choices, OTHER_VALUES.get(name, default))
        if value != default
    ],
    ids=str,
)
def test_every_house_rule_changes_the_card(name, value):
    card = build_rules_card(replace(STANDARD_RULES, **{name: value}))
    assert card != build_rules_card(STANDARD_RULES)


def test_every_rule_has_a_value_under_test():
    for name, spec, _ in iter_rules(STANDARD_RULES):
        assert len(spec.choices) > 1 or name in OTHER_VALUES
