"""The Flask app as the standalone edition configures it."""

from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn, TypedDict

from flask import Flask, abort

from scorepad.standalone.deferred import ExtrasRequiredError
from scorepad.web.base_app import create_base_app

SERVER_ONLY_MODULES = frozenset(
    f"scorepad.web.views.{name}" for name in ("invite", "shared_links", "tables", "tables_api")
)
SERVER_ONLY_MESSAGE = (
    "Sharing a game with other phones takes the server edition of Scorepad, run on a computer."
)


class Route(TypedDict):
    """A URL rule of the server edition, and the module of its blueprint, as JSON data."""

    rule: str
    endpoint: str
    methods: list[str]
    module: str


def list_routes(app: Flask) -> list[Route]:
    return [
        Route(
            rule=rule.rule,
            endpoint=rule.endpoint,
            methods=sorted(rule.methods or ()),
            module=app.blueprints[rule.endpoint.partition(".")[0]].import_name,
        )
        for rule in app.url_map.iter_rules()
        if rule.endpoint != "static"
    ]


def create_standalone_app(data_directory: Path, routes: list[Route]) -> Flask:
    """Return the app with every blueprint whose imports are installed.

    Each of the other `routes` gets a placeholder view, so that `url_for` still builds it.
    """
    # The cookie name is fixed because the app outlives the secret that it would derive from.
    app = create_base_app(data_directory, STANDALONE=True, SESSION_COOKIE_NAME="scorepad")
    for module_name in dict.fromkeys(route["module"] for route in routes):
        if module_name not in SERVER_ONLY_MODULES:
            with suppress(ExtrasRequiredError):
                app.register_blueprint(import_module(module_name).blueprint)
    registered_endpoints = set(app.view_functions)
    for route in routes:
        if route["endpoint"] not in registered_endpoints:
            view = _reject_request if route["module"] in SERVER_ONLY_MODULES else _require_extras
            app.add_url_rule(route["rule"], route["endpoint"], view, methods=route["methods"])
    return app


def _reject_request(**_: object) -> NoReturn:
    abort(404, SERVER_ONLY_MESSAGE)


def _require_extras(**_: object) -> NoReturn:
    raise ExtrasRequiredError
