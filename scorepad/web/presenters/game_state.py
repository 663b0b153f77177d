"""The state of an open scorepad page. The server sends all of it after each change."""

from typing import Any

from flask import current_app, get_template_attribute, render_template, url_for
from flask_wtf.csrf import generate_csrf

from scorepad.spades.ending import compute_points_to_win
from scorepad.spades.game import Adjustment
from scorepad.storage import card_tables, entries
from scorepad.storage.cells import Cells, get_hand_cells
from scorepad.storage.games import GameNotFoundError
from scorepad.storage.record import GameRecord
from scorepad.web.access import Role, get_role
from scorepad.web.db import get_db
from scorepad.web.presenters import changes, series_state
from scorepad.web.presenters.keypad_config import MAX_PAST_HANDS, build_keypad_config
from scorepad.web.presenters.score_table import TableKey, encode_item, format_bag_warning
from scorepad.web.wording import get_trick_word

MAX_UNDO_ENTRIES = 16
MAX_SHEET_HANDS = 12


def build_game_state(record: GameRecord) -> dict[str, Any]:
    can_score = get_role(record.id) >= Role.SCORER
    next_game_id = series_state.get_next_game_id(record)
    last_line = next(reversed(record.sheet.scored_lines), None)
    return {
        "game": record.id,
        "version": record.version,
        "canScore": can_score,
        "csrfToken": generate_csrf(),
        "trickWord": get_trick_word(),
        "urls": _build_urls(record),
        "nextGame": next_game_id
        and {
            "id": next_game_id,
            "delayMs": series_state.choose_follow_delay_ms(record),
            **_build_page_urls(next_game_id),
        },
        "mustFollow": series_state.must_follow(record),
        "config": build_keypad_config(record),
        "cells": _get_recent_cells(record),
        "upcomingHandId": record.upcoming_id,
        "undoEntries": _list_undo_entries(record) if can_score else [],
        "lastResult": last_line
        and {
            "handId": record.get_hand_id(last_line.number),
            "scores": [
                {
                    "points": score.points,
                    "items": [encode_item(item, get_trick_word()) for item in score.items],
                }
                for score in last_line.scores
            ],
        },
        "html": _render_fragments(record, can_score, next_game_id),
    }


def get_static_hash() -> str:
    """Return the hash of the static files, which identifies the scripts of a page."""
    return (current_app.static_url_path or "").rpartition("/")[2]


def _build_page_urls(game_id: str) -> dict[str, str]:
    return {
        "page": url_for("game.show_game", game_id=game_id),
        "largeView": url_for("game.show_large_view", game_id=game_id),
    }


def _build_urls(record: GameRecord) -> dict[str, str | None]:
    def get_table_url(adjustments: tuple[Adjustment, ...]) -> str:
        table_hash = TableKey.from_game(record.game, adjustments).compute_hash(get_static_hash())
        return url_for("game.get_score_table", game_id=record.id, table_hash=table_hash)

    adjustments = record.sheet.upcoming.hand.adjustments
    return {
        "state": url_for("game.get_state", game_id=record.id, static=get_static_hash()),
        "entries": url_for("game.write_entries", game_id=record.id, static=get_static_hash()),
        "scoreTable": get_table_url(()),
        "adjustedScoreTable": get_table_url(adjustments) if adjustments else None,
    }


def _get_recent_cells(record: GameRecord) -> Cells:
    cells: Cells = {"by_side": record.pad.settings.by_side, "coach": record.pad.settings.coach}
    for hand_id in record.pad.hand_ids[-MAX_PAST_HANDS:]:
        cells |= get_hand_cells(hand_id, record.hands[hand_id])
    return cells


def _list_undo_entries(record: GameRecord) -> list[dict[str, Any]]:
    """Return the entries that Undo can reverse, oldest first."""
    return [
        {
            "id": entry.id,
            "changes": [vars(change) for change in entry.changes],
            "label": changes.summarize_changes(record, entry.changes),
        }
        for entry in reversed(entries.list_undoable_entries(get_db(), record.id, MAX_UNDO_ENTRIES))
    ]


def _render_fragments(
    record: GameRecord, can_score: bool, next_game_id: str | None
) -> dict[str, str]:
    """Return the server-rendered parts of the page, by element id."""
    rules, standings = record.game.rules, record.sheet.standings
    scores = [standing.score for standing in standings]
    context = {
        "record": record,
        "can_score": can_score,
        "next_game_id": next_game_id,
        "has_card_table": record.game.online and _has_card_table(record.id),
        **series_state.build_series_context(record),
    }
    render_sheet = get_template_attribute("keypad/sheet.html", "render_sheet")
    return {
        "board": render_template(
            "keypad/board.html",
            points_to_win=[
                compute_points_to_win(rules, scores, side) for side in range(len(scores))
            ],
            bag_warnings=[format_bag_warning(rules, standing.bags) for standing in standings],
            **context,
        ),
        "ending": render_template("keypad/ending.html", **context) if record.sheet.ending else "",
        "notes": render_template("keypad/notes.html", **context),
        "sheet": str(render_sheet(record, limit=MAX_SHEET_HANDS, editable=can_score)),
    }


def _has_card_table(game_id: str) -> bool:
    """Return whether an online game's moves are stored. Those of an imported game are not."""
    try:
        return bool(card_tables.get_status(get_db(), game_id))
    except GameNotFoundError:
        return False
