"""Chromium at phone size, with a profile on disk, using the standalone edition."""

import os
import shutil
import signal

from tests.browser.chromium import PHONE

READY_TEXT = "Ready for offline use."
TIMEOUT_SECONDS = 240

# Defines callApi(method, path, data), which returns [status, body], in every page.
CALL_API_SCRIPT = """
window.callApi = async (method, path, data) => {
  const baseUrl = document.documentElement.dataset.basePath;
  window.csrfToken ??= (await (await fetch(`${baseUrl}/`)).text())
    .match(/name="csrf_token" value="([^"]+)"/)[1];
  const headers = { "X-CSRFToken": csrfToken, "Content-Type": "application/json" };
  const body = data ? JSON.stringify(data) : undefined;
  const response = await fetch(baseUrl + path, { method, headers, body });
  return [response.status, await response.json()];
};
"""


class Phone:
    def __init__(self, playwright, profile_directory, base_url, **options):
        self._playwright, self._profile_directory = playwright, profile_directory
        self._options = {"base_url": base_url, "viewport": PHONE, "has_touch": True} | options
        self.script_errors = []
        self.launch()

    def launch(self):
        self.context = self._playwright.chromium.launch_persistent_context(
            self._profile_directory,
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--no-proxy-server"],
            **self._options,
        )
        self.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        self.context.add_init_script(CALL_API_SCRIPT)
        self.context.on("weberror", lambda error: self.script_errors.append(error.error))
        self.page = self.context.pages[0]

    def restart(self):
        self.context.close()
        self.launch()

    def install(self):
        """Open the home page, and wait until the app works offline."""
        self.page.goto("./")
        self.page.get_by_text(READY_TEXT).wait_for()

    def call_api(self, method, path, data=None):
        return self.page.evaluate("(values) => callApi(...values)", [method, path, data])

    def send_command(self, name, **parameters):
        """Send a DevTools command, in a session that lasts as long as the page."""
        return self.context.new_cdp_session(self.page).send(name, parameters)

    def stop_service_worker(self):
        """Terminate the worker at once, as a browser does to free memory."""
        session = self.context.new_cdp_session(self.page)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()

    def get_process_group(self):
        """Return the id of the process group that Playwright created for this browser."""
        session = self.context.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        group_id = os.getpgid(next(item["id"] for item in processes if item["type"] == "browser"))
        assert group_id != os.getpgrp()
        return group_id

    def kill_and_launch(self):
        with self.context.expect_event("close"):
            os.killpg(self.get_process_group(), signal.SIGKILL)
        self.launch()
