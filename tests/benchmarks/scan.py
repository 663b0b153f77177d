"""The time from choosing a photo to seeing the advice, in Chromium, in both editions.

`python -m tests.benchmarks.scan [SITE]` uses the standalone build in SITE, or else makes one.
"""

import io
import statistics
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from scorepad.standalone.builder import build_standalone
from tests.browser.chromium import LAN_HOST, PHONE, launch_chromium
from tests.browser.test_scan import send_photo
from tests.helpers.photos import FAN_PHOTO
from tests.helpers.server import ServerProcess
from tests.standalone.phone import Phone
from tests.standalone.static_host import StaticHost

REPEAT_COUNT = 5
PHOTO_SIZES = ((4032, 3024), (1024, 768))
MEASURE_SCRIPT = """() => {
  window.elapsed = new Promise((resolve) => addEventListener("change", ({ timeStamp }) => {
    const check = () => document.querySelector(".advice .display-number")
      && resolve(performance.now() - timeStamp);
    new MutationObserver(check).observe(document.body, { childList: true, subtree: true });
  }, { once: true }));
}"""


def measure_scan(page, photo):
    page.goto("evaluate")
    page.evaluate(MEASURE_SCRIPT)
    send_photo(page, photo)
    return page.evaluate("elapsed")


def print_timings(edition, page):
    for size in PHOTO_SIZES:
        Image.open(FAN_PHOTO).resize(size).save(file := io.BytesIO(), "JPEG", quality=92)
        photo = {"name": "hand.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}
        first, *later = (measure_scan(page, photo) for _ in range(1 + REPEAT_COUNT))
        print(
            f"{edition:10} {size[0]}×{size[1]:<4}  first {first:5.0f} ms"
            f"  later, median {statistics.median(later):5.0f} ms",
            flush=True,
        )


def main(site_directory=None):
    with tempfile.TemporaryDirectory() as directory_name, sync_playwright() as playwright:
        with ServerProcess(Path(directory_name, "data")) as server:
            browser = launch_chromium(playwright)
            base_url = f"http://{LAN_HOST}:{server.port}"
            page = browser.new_page(base_url=base_url, viewport=PHONE, has_touch=True)
            print_timings("server", page)
            browser.close()
        if not site_directory:
            build_standalone(site_directory := Path(directory_name, "site"))
        host = StaticHost(Path(site_directory))
        phone = Phone(playwright, Path(directory_name, "profile"), host.url)
        phone.install()
        host.stop()
        print_timings("standalone", phone.page)
        phone.context.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
