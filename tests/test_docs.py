"""Consistency of the manual with the code."""

import json
import re

import pytest

from scorepad import paths
from scorepad.cli import main
from scorepad.serialization.game_file import parse_game
from scorepad.spades.rules import STANDARD_RULES, iter_rules
from scorepad.spades.scoring import score_side

PAGES = sorted([*paths.ROOT_DIRECTORY.glob("*.md"), *paths.ROOT_DIRECTORY.glob("docs/*.md")])


def read_page(name):
    return (paths.ROOT_DIRECTORY / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "spec", "_"), [*iter_rules(STANDARD_RULES)], ids=lambda name: f"{name}"[:22]
)
def test_every_rule_is_in_the_manual_with_its_values(name, spec, _):
    (row,) = (line for line in read_page("rules.md").splitlines() if f"| `{name}` |" in line)
    assert spec.label in row
    assert all(f"`{value}`" in row for value in spec.choices if isinstance(value, str))


def test_the_worked_examples_are_what_the_scorer_gives():
    rows = re.findall(
        r"^\| (\w+, \w+) \| (\d+, \d+) \| (\d+) \| (\S+) \| (\d+) ",
        read_page("rules.md"),
        re.MULTILINE,
    )
    assert rows
    for bids, tricks, bags, points, bags_after in rows:
        bids, tricks = (
            [int(n) if n.isdigit() else n for n in text.split(", ")] for text in (bids, tricks)
        )
        score = score_side(STANDARD_RULES, tuple(bids), tuple(tricks), int(bags), trick_count=13)
        assert (score.points, score.bags) == (int(points.replace("−", "-")), int(bags_after))


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in PAGES)
    for name, command in main.commands.items():
        options = [
            flag for option in command.params for flag in option.opts if flag.startswith("--")
        ]
        assert [word for word in (f"scorepad {name}", *options) if word not in manual] == []


def test_the_sample_game_file_is_a_game():
    sample = re.search(r"```json\n(.*?)```", read_page("api.md"), re.DOTALL)[1]
    assert len(parse_game(json.loads(sample)).hands) == 3


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    links = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
