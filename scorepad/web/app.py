"""The app factory."""

from pathlib import Path
from typing import Any

from flask import Flask
from flask_compress import Compress

from scorepad.web.base_app import create_base_app
from scorepad.web.views import (
    advice,
    api,
    drill,
    evaluator,
    events,
    events_api,
    game,
    game_settings,
    hands,
    history,
    home,
    invite,
    learn,
    nights,
    players,
    practice,
    pwa,
    recap,
    recognition,
    shared_links,
    tables,
    tables_api,
    tournaments,
    transfer,
)

BLUEPRINTS = (
    advice.blueprint,
    api.blueprint,
    drill.blueprint,
    evaluator.blueprint,
    events.blueprint,
    events_api.blueprint,
    game.blueprint,
    game_settings.blueprint,
    hands.blueprint,
    history.blueprint,
    home.blueprint,
    invite.blueprint,
    learn.blueprint,
    nights.blueprint,
    players.blueprint,
    practice.blueprint,
    pwa.blueprint,
    recap.blueprint,
    recognition.blueprint,
    tables.blueprint,
    tables_api.blueprint,
    shared_links.blueprint,
    tournaments.blueprint,
    transfer.blueprint,
)


def create_app(data_directory: Path | None = None, **config: Any) -> Flask:
    """Return the app. Raises DatabaseFileError for a database that this release cannot use."""
    app = create_base_app(data_directory, **config)
    Compress(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
