"""A real browser at phone size, and a real server for it."""

import shutil
import threading

from axe_playwright_python.sync_playwright import Axe
from waitress import wasyncore

from scorepad.cli.serving import create_http_server

# An alias of loopback that, like a LAN address and unlike localhost, is not a secure context.
LAN_HOST = "table.test"
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 320, "height": 568}


def launch_chromium(playwright):
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        args=[
            f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost",
            "--no-proxy-server",
        ],
    )


class Server:
    """The app on waitress, in a thread. It can be stopped, and started again on the same port."""

    def __init__(self, app):
        self.app, self.port = app, 0
        self.start()
        self.url = f"http://{LAN_HOST}:{self.port}"
        self.secure_url = f"http://localhost:{self.port}"

    def start(self):
        self.waitress = create_http_server(self.app, "127.0.0.1", self.port)
        self.port = int(self.waitress.effective_port)
        self.thread = threading.Thread(target=self.waitress.run, daemon=True)
        self.thread.start()

    def stop(self):
        if self.thread.is_alive():
            self.waitress.task_dispatcher.shutdown()
            self.waitress.trigger.pull_trigger(lambda: wasyncore.close_all(self.waitress._map))
            self.thread.join()


def assert_accessible(page):
    """Assert no axe violation in either color scheme, and no horizontal scroll at SMALL_PHONE."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
    size = page.viewport_size
    page.set_viewport_size(SMALL_PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= SMALL_PHONE["width"]
    page.set_viewport_size(size)
