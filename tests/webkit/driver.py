"""WebKitGTK, the engine of every iPhone browser, controlled through WebDriver."""

import os
from pathlib import Path

from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

SYSTEM_PYTHON = "/usr/bin/python3"
TIMEOUT_SECONDS = 15


class WebKitDriver(WebKitGTK):
    """A Selenium driver whose lookups wait for the page."""

    def __init__(self, display, profile_directory, proxy_url=None, width=390, height=844):
        options = WebKitGTKOptions()
        options.binary_location = SYSTEM_PYTHON
        options.add_argument(str(Path(__file__).with_name("browser_shell.py")))
        options.add_argument(f"--profile-directory={profile_directory}")
        options.add_argument(f"--width={width}")
        options.add_argument(f"--height={height}")
        if proxy_url:
            options.add_argument(f"--proxy-url={proxy_url}")
        environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        super().__init__(options, WebKitGTKService(env=environment))

    def wait_until(self, condition, message="", timeout=TIMEOUT_SECONDS):
        """Return the first truthy result of `condition()`, or raise TimeoutException."""
        transient_errors = (NoSuchElementException, StaleElementReferenceException)
        wait = WebDriverWait(
            self, timeout, poll_frequency=0.05, ignored_exceptions=transient_errors
        )
        return wait.until(lambda _: condition(), message)

    def wait_for_script(self, expression, timeout=TIMEOUT_SECONDS):
        """Return the first truthy value of a JavaScript expression, which may be a promise."""
        script = f"return {expression}"
        return self.wait_until(lambda: self.execute_script(script), expression, timeout)

    def wait_for_texts(self, selector, *expected):
        """Wait until the elements that match the CSS `selector` show the `expected` texts."""

        def get_texts():
            return tuple(element.text for element in self.find_elements(By.CSS_SELECTOR, selector))

        self.wait_until(lambda: get_texts() == expected, f"{selector} does not show {expected}")

    def click_text(self, text):
        """Click the first visible, enabled button or link whose text is `text`."""
        xpath = f'//*[self::button or self::a][normalize-space()="{text}"][not(@disabled)]'

        def try_click():
            for element in self.find_elements(By.XPATH, xpath):
                if element.is_displayed():
                    element.click()
                    return True
            return False

        self.wait_until(try_click, f"No visible button or link has the text {text!r}")
