"""The installed Chromium, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

# Pages under this name are an insecure origin, as they are on a phone that opens http://<LAN address>.
CLASSROOM = "classroom.test"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
]


def find_chromium() -> str | None:
    """The CHROMIUM variable can name it."""
    return next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", "chromium"), *_NAMES])), None)


def on_classroom_network(url):
    return url.replace("127.0.0.1", CLASSROOM, 1)


def web_folder(page):
    """The address of the modules, with its last slash. For any page but the host's."""
    return page.locator("link[href$='/pack.js']").get_attribute("href").removesuffix("pack.js")


@contextmanager
def chromium(classroom="127.0.0.1"):
    """`classroom` is where that name leads, and may have a port."""
    from playwright.sync_api import sync_playwright

    program = find_chromium()
    assert program, "Chromium is not installed. `make test` says how to get it."
    names = f"MAP {CLASSROOM} {classroom}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    flags = [*_FLAGS, f"--host-resolver-rules={names}"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as browser:
        yield browser
