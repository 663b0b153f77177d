"""Regenerates the README's screenshots from sample games: `uv run python -m tests.screenshots`.

Pages use the system font. The published picture has Roboto, which is Android's.
"""

import base64
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from scorepad.storage import database, initialization
from scorepad.web.app import create_app
from tests.browser.chromium import Server, launch_chromium
from tests.browser.keypad import StoredGame
from tests.helpers.factories import HOUSE_KEY

OUTPUT_PATH = Path(__file__).parent.parent / "docs" / "screenshots.png"
VIEWPORT = {"width": 390, "height": 800}
SCALE = 1.5
GAP = 24
SAMPLE_SIDES = [{"players": ["North", "South"]}, {"players": ["East", "West"]}]
SAMPLE_HANDS = [
    ([[3, "nil"], [4, 4]], [[5, 0], [4, 4]]),
    ([[3, 3], [4, 2]], [[3, 5], [4, 1]]),
    ([[3, 2], [3, 4]], [[3, 3], [3, 4]]),
    ([[3, 2], [3, 3]], [[3, 2], [4, 4]]),
    ([[4, 3], [3, 2]], [[3, 3], [4, 3]]),
    ([[2, 3], [5, "nil"]], [[3, 3], [7, 0]]),
    ([[5, 4], [2, 2]], [[5, 4], [2, 2]]),
    ([["nil", 5], [4, 3]], [[0, 6], [4, 3]]),
]


def list_screens(db):
    """Store the sample games, and return the (path, color scheme) of each screenshot."""
    bidding, playing, finished = (
        StoredGame(db, *hands, sides=SAMPLE_SIDES, started="2027-01-02T20:15:00Z")
        for hands in (
            [*SAMPLE_HANDS[:4], ([[4, None], [3, None]], [])],
            [*SAMPLE_HANDS[:5], (SAMPLE_HANDS[5][0], [])],
            SAMPLE_HANDS,
        )
    )
    return [
        (bidding.house, "light"),
        (playing.house, "dark"),
        ("/evaluate?hand=AK94.Q72.T5.K863&coach=1", "light"),
        (f"{finished.path}/story", "light"),
    ]


def capture_screens(browser, base_url, screens):
    """Yield a PNG of each screen."""
    page = browser.new_page(
        base_url=base_url, viewport=VIEWPORT, device_scale_factor=SCALE, timezone_id="UTC"
    )
    for path, color_scheme in screens:
        page.emulate_media(color_scheme=color_scheme)
        page.goto(path, wait_until="networkidle")
        yield page.screenshot()
    page.close()


def write_montage(browser, images):
    tags = "".join(
        f'<img src="data:image/png;base64,{base64.b64encode(image).decode()}">' for image in images
    )
    page = browser.new_page()
    page.set_content(f"""
        <style>
          body {{ display: flex; gap: {GAP}px; width: max-content; margin: 0; }}
          img {{ border: 1px solid #848b84; border-radius: 28px; }}
        </style>{tags}
    """)
    page.locator("body").screenshot(path=OUTPUT_PATH, omit_background=True)


def main():
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        with closing(
            database.connect_database(initialization.init_database(Path(directory)))
        ) as db:
            screens = list_screens(db)
        server = Server(create_app(Path(directory), HOUSE_KEY=HOUSE_KEY))
        try:
            browser = launch_chromium(playwright)
            write_montage(browser, list(capture_screens(browser, server.url, screens)))
        finally:
            server.stop()


if __name__ == "__main__":
    main()
