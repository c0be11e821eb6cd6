"""WebKit and Firefox through WebDriver. Playwright drives only its own builds of them."""

import base64
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import requests

from tests.platforms.tools import from_conda, from_debian
from tests.support.system import Launcher
from tests.support.waiting import PATIENCE_SECONDS, wait_for

# WebDriver has no event for script errors, so each look at a page makes sure that it notes them.
_FIND = """
    if (!document.documentElement.dataset.noting) {
        document.documentElement.dataset.noting = "errors";
        for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
            addEventListener(kind, (event) => {
                const line = `${kind}: ${event.message ?? event.reason ?? event.violatedDirective}\\n`;
                sessionStorage.errors = (sessionStorage.errors ?? "") + line;
            });
    }
    const [selector, words] = arguments;
    const named = (element) => [element.ariaLabel, element.textContent].some((text) => text?.includes(words));
    return [...document.querySelectorAll(selector)].find((each) => each.getClientRects().length && named(each));
"""
_UNCOVER = """
    const [element] = arguments;
    return ["nearest", "center", "end", "start"].some((block) => {
        element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
        const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
        const hit = document.elementFromPoint(x, y);
        return (element.closest("[data-param]") ?? element).contains(hit);
    }) && element.getBoundingClientRect().toJSON();
"""


class Window:
    def __init__(self, session):
        self._session = session

    def ask(self, what, body=None):
        method = "GET" if body is None else "POST"
        answer = requests.request(method, f"{self._session}/{what}", json=body, timeout=PATIENCE_SECONDS)
        assert answer.ok, answer.text
        return answer.json()["value"]

    def run(self, script, *arguments):
        return self.ask("execute/sync", {"script": script, "args": arguments})

    def go(self, url):
        self.ask("url", {"url": url})

    def find(self, selector, words=""):
        """Wait for a shown element, with these words in its text or its label."""
        return wait_for(
            lambda: self.run(_FIND, selector, words),
            what=lambda: f"{selector} {words}, in:\n{self.run('return document.body.innerText')}\n{self.errors()}",
        )

    def text(self, selector):
        return self.run("return arguments[0].textContent", self.find(selector))

    def _point_at(self, selector, words, *moves):
        """Press the mouse on an element once nothing covers it and it has come to rest."""
        places = [None]

        def at_rest():
            places.append(self.run(_UNCOVER, self.find(selector, words)))
            return places[-1] == places[-2] and places[-1]

        box = wait_for(at_rest, what=f"{selector} {words} to be uncovered")
        middle = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        steps = [{"type": "pointerMove", **middle}, down, *moves, up]
        self.ask("actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def press(self, words, selector="button:enabled"):
        self._point_at(selector, words)

    def drag(self, selector, right, up):
        move = {"type": "pointerMove", "origin": "pointer", "x": right // 2, "y": -up // 2}
        self._point_at(selector, "", move, move)

    def type(self, selector, text):
        (element,) = self.find(selector).values()
        self.ask(f"element/{element}/value", {"text": text})

    def picture(self, selector):
        script = "const [it] = arguments; return (it.querySelector('canvas') ?? it).toDataURL()"
        return self.run(script, self.find(selector))

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.ask("screenshot")))

    def errors(self):
        """Those since the last call."""
        return self.run("const { errors } = sessionStorage; sessionStorage.errors = ''; return errors ?? ''")


@contextmanager
def _screen():
    command = [from_debian("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}"
        finally:
            xvfb.terminate()


def _webkit(held):
    driver = from_debian("WebKitWebDriver", "webkit2gtk-driver")
    environment = {"DISPLAY": held.enter_context(_screen())}
    return [driver], {}, environment


def _firefox(_):
    preferences = {"network.dns.disabled": True}
    options = {"binary": from_debian("firefox-esr", "firefox-esr"), "args": ["-headless"], "prefs": preferences}
    driver = [from_conda("gecko", "geckodriver") / "bin/geckodriver", "--websocket-port=0"]
    return driver, {"moz:firefoxOptions": options}, {}


ENGINES = {"webkit": _webkit, "firefox": _firefox}


@contextmanager
def window(engine, width, height):
    """A browser of its own, with its own cookies. Its window may not get as narrow as was asked."""
    with ExitStack() as held:
        program, capabilities, environment = ENGINES[engine](held)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        held.enter_context(Launcher(f"--port={port}", program=program, env=os.environ | environment))

        def answers():
            with suppress(requests.ConnectionError):
                return requests.get(f"http://127.0.0.1:{port}/status").ok

        wait_for(answers)
        url, wanted = f"http://127.0.0.1:{port}/session", {"capabilities": {"alwaysMatch": capabilities}}
        answer = requests.post(url, json=wanted, timeout=3 * PATIENCE_SECONDS)
        assert answer.ok, answer.text
        session = f"{url}/{answer.json()['value']['sessionId']}"
        held.callback(requests.delete, session, timeout=PATIENCE_SECONDS)
        opened = Window(session)
        opened.ask("window/rect", {"width": width, "height": height})
        yield opened
