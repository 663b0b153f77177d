"""The Jinja environment: every filter and global that templates use is registered here."""

import operator
from datetime import UTC, datetime
from functools import lru_cache, partial

from flask import Flask
from jinja2 import StrictUndefined

from scorepad.spades import bids, formatting, rules
from scorepad.web import access, submissions, wording
from scorepad.web.presenters import changes, event_page, result, score_table, text_layout
from scorepad.web.presenters.coach_board import build_coach_board

FILTERS = (
    bids.format_bid,
    formatting.format_count,
    formatting.format_ordinal,
    formatting.format_points,
    formatting.format_signed,
    rules.summarize_rules,
    score_table.format_item_label,
)
GLOBALS = (
    access.Role,
    access.get_role,
    build_coach_board,
    changes.describe_adjustment,
    changes.describe_takeover,
    result.describe_ending,
    event_page.get_event_title,
    event_page.get_round_name,
    rules.describe_differences,
    submissions.generate_submission_id,
    text_layout.fit_text,
    wording.get_trick_word,
)


def init_app(app: Flask) -> None:
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.add_extension(wording.WordingExtension)
    app.jinja_env.filters.update({function.__name__: function for function in FILTERS})
    app.jinja_env.globals.update(
        {value.__name__: value for value in GLOBALS},
        # Memoizes a macro whose output depends only on its arguments, such as a sheet's row.
        call_cached=lru_cache(maxsize=1024)(operator.call),
        get_current_time=partial(datetime.now, UTC),
        presets=rules.PRESETS,
    )
