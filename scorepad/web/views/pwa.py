"""The web app manifest and the service worker, for installation and offline use."""

from flask import Blueprint, Response, jsonify, send_from_directory, url_for

from scorepad import paths
from scorepad.web.access import Role, require_role

blueprint = Blueprint("pwa", __name__)

ICON_SIZES = (192, 512)


@blueprint.get("/manifest.json")
@require_role(Role.ANONYMOUS)
def get_manifest() -> Response:
    icons = [
        {
            "src": url_for("static", filename=f"icons/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in ICON_SIZES
    ]
    return jsonify(
        name="Scorepad",
        start_url=url_for("home.show_home"),
        display="standalone",
        background_color="#f2eee3",
        theme_color="#0e4a31",
        icons=icons,
    )


@blueprint.get("/worker.js")
@require_role(Role.ANONYMOUS)
def get_service_worker() -> Response:
    """Serve the worker from the root, since its scope is limited to its own directory."""
    return send_from_directory(paths.ROOT_DIRECTORY / "static", "js/worker.js", max_age=0)
