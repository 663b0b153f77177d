"""An absolute link for another device, with its QR code."""

from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from flask import current_app, request
from markupsafe import Markup

from scorepad.web import network


class InviteLink(NamedTuple):
    url: str
    qr_code: Markup
    is_reachable: bool


def build_invite_link(path: str) -> InviteLink:
    """Return an absolute link to `path`. A loopback origin is replaced with REACHABLE_URL."""
    origin = request.host_url.rstrip("/")
    if not _is_non_loopback_url(origin):
        origin = current_app.config["REACHABLE_URL"] or origin
    qr_code = segno.make(origin + path, micro=False).svg_inline(
        light="#fff", omitsize=True, title="QR code of the link"
    )
    return InviteLink(origin + path, Markup(qr_code), _is_non_loopback_url(origin))


def _is_non_loopback_url(origin: str) -> bool:
    return not network.is_loopback_host(urlsplit(origin).hostname or "localhost")
