"""Test data, and an HTTP client, shared by the tests of every package."""

import html
import re

from flask import session
from flask.testing import FlaskClient
from flask_wtf.csrf import generate_csrf

from scorepad.serialization.game_file import parse_game

HOUSE_KEY = "test-test-test"
PARTNER_SIDES = [{"players": ["Ana", "Cy"]}, {"players": ["Ben", "Dee"]}]


def make_game(*hands, sides=PARTNER_SIDES, **fields):
    """Return a validated game. Each hand is (bids, tricks), or a dict as in the game file."""
    hands = [
        hand if isinstance(hand, dict) else {"bids": hand[0], "tricks": hand[1]} for hand in hands
    ]
    return parse_game({"sides": sides, "hands": hands, **fields})


def get_page_text(response):
    """Return the text of an HTML response, without tags and with whitespace collapsed."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class CsrfClient(FlaskClient):
    def submit(self, path, data=None, **options):
        """Send a POST request with a valid CSRF token."""
        with self.session_transaction() as stored_session, self.application.test_request_context():
            session.update(stored_session)
            token = generate_csrf()
            stored_session.update(session)
        headers = {"X-CSRFToken": token, **options.pop("headers", {})}
        return self.open(path, data=data, headers=headers, **{"method": "POST"} | options)
