"""WebKitGTK fixtures, available to every test directory through `pytest_plugins`."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def x_display():
    """Start Xvfb and return its DISPLAY value."""
    if not (os.environ.get("CI") or (shutil.which("WebKitWebDriver") and shutil.which("Xvfb"))):
        pytest.skip("Install webkit2gtk-driver, gir1.2-webkit2-4.1, python3-gi and xvfb.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen([*command, "-noreset"], stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@pytest.fixture
def launch_webkit(x_display, tmp_path_factory):
    """Return a function that launches a `WebKitDriver`, with that class's keyword arguments.

    `profile_directory` defaults to a new one. To test a browser restart, call `quit()` and
    launch again with the same directory: cookies, storage and service workers persist.
    """
    from tests.webkit.driver import WebKitDriver  # Selenium is slow to import

    drivers = []

    def launch(profile_directory=None, **options):
        profile_directory = profile_directory or tmp_path_factory.mktemp("webkit-profile")
        profile_directory.mkdir(parents=True, exist_ok=True)
        drivers.append(WebKitDriver(x_display, profile_directory, **options))
        return drivers[-1]

    yield launch
    for driver in drivers:
        if driver.service.process.poll() is None:
            driver.quit()
