"""The Learn page and the rules card. Moves and answers are query parameters: nothing is stored."""

from collections.abc import Collection

from flask import Blueprint, render_template, request

from scorepad.play.guided_hand import LEARNER_SEAT, play_guided_hand
from scorepad.play.lessons import CARDS_BY_CODE, load_lessons
from scorepad.play.moves import parse_move
from scorepad.play.rules_card import RulesCard, build_rules_card
from scorepad.spades.game import Game
from scorepad.spades.rules import STANDARD_RULES, TRICKS_BY_PLAYER_COUNT
from scorepad.storage import games
from scorepad.web.access import Role, require_role
from scorepad.web.db import get_db
from scorepad.web.forms.table import list_rule_sets
from scorepad.web.presenters.table import build_example_labels, build_hand_page, build_line_labels

blueprint = Blueprint("learn", __name__)


@blueprint.get("/learn", endpoint="page")
@require_role(Role.ANONYMOUS)
def show_lessons() -> str:
    lessons, query = load_lessons(), request.args
    selections = {
        name: [CARDS_BY_CODE[code] for code in query.getlist(name) if code in CARDS_BY_CODE]
        for name in lessons.exercises
        if name in query
    }
    moves = filter(None, [*query.get("played", "").split("."), query.get("move")])
    step = play_guided_hand(list(map(parse_move, moves)))
    return render_template(
        "learn/page.html",
        lessons=lessons,
        step=step,
        page=build_hand_page(step.hand, LEARNER_SEAT, step.sheet),
        selections=selections,
        count_step_count=query.get("counted", 0, int),
        sample_hand_number=query.get("sample", 1, int),
        rules=STANDARD_RULES,
        tricks_by_player_count=TRICKS_BY_PLAYER_COUNT,
        build_example_labels=build_example_labels,
        build_line_labels=build_line_labels,
    )


@blueprint.get("/learn/rules")
@require_role(Role.ANONYMOUS)
def show_rules_card() -> str:
    """Show the `rules` that the query names. An admin's default is the rules of the last game."""
    rule_sets = list_rule_sets()
    name = request.args.get("rules", "")
    name = name if name in rule_sets else next(iter(rule_sets))
    return _render_card(build_rules_card(rule_sets[name]), rule_sets, name)


@blueprint.get("/games/<game_id>/rules-card")
@require_role(Role.WATCHER)
def show_game_rules_card(game_id: str) -> str:
    return render_rules_card(games.load_game(get_db(), game_id).game)


def render_rules_card(game: Game) -> str:
    return _render_card(build_rules_card(game.rules, len(game.seats), game.partners))


def _render_card(card: RulesCard, rule_set_names: Collection[str] = (), name: str = "") -> str:
    return render_template(
        "learn/rules_card.html", card=card, rule_set_names=rule_set_names, selected_name=name
    )
