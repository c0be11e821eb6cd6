"""A browser without the browser: cookies, the WebSocket and commands, for tests that need no page."""

import json
import re
import secrets
from urllib.parse import urlsplit

import requests
from websockets.sync.client import connect

from tests.support.patches import take_in
from tests.support.waiting import PATIENCE_SECONDS

AWKWARD_NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**x**", "a/#", "Zoë 🎛"]


class WebClient:
    def __init__(self, system):
        self.system = system
        self.url = system.url
        self.http = requests.Session()
        self.http.trust_env = False
        self.sockets = []

    def close(self):
        for socket in self.sockets:
            socket.close()
        self.http.close()

    def get(self, path, **how):
        return self.http.get(self.url + path, timeout=PATIENCE_SECONDS, **how)

    def post(self, path, **how):
        return self.http.post(self.url + path, timeout=PATIENCE_SECONDS, **how)

    def open(self, link):
        """Follow a link, and return its door: the path that its page's socket and commands go under."""
        response = self.get(link.removeprefix(self.url))
        assert response.status_code == 200, response.text
        return urlsplit(response.url).path.rstrip("/")

    def join(self, code, name, team=""):
        key = re.search(r'name="key" value="(\w+)"', self.get(f"/j/{code}").text)[1]
        return self.post("/join", data={"key": key, "name": name, "team": team})

    def call(self, door, op, headers=None, command_id=None, **args):
        """The HTTP status, and the answer."""
        body = json.dumps({"id": command_id or secrets.token_hex(8), "op": op, "args": args})
        response = self.post(f"{door}/call", data=body, headers=headers)
        ours = response.headers["content-type"] == "application/octet-stream"
        return response.status_code, json.loads(response.content.partition(b"\n")[0]) if ours else None

    def dial(self, path, **how):
        cookies = requests.cookies.get_cookie_header(self.http.cookies, requests.Request("GET", self.url + path))
        address = self.url.replace("http", "ws", 1) + path
        socket = connect(address, additional_headers={"Cookie": cookies or ""}, proxy=None, max_size=None, **how)
        self.sockets.append(socket)
        return socket

    def live(self, door):
        return Live(self.dial(f"{door}/live", max_queue=None))


class Live:
    """`seen` has the newest message of each kind: "status", "lcd", "reply", or a feed's name."""

    def __init__(self, socket):
        self.socket = socket
        self.seen = {}
        self.until("status")

    def write(self, **message):
        self.socket.send(json.dumps(message))

    def send(self, leaf, **payload):
        self.write(send=leaf, payload=payload)

    def watch(self, feed):
        self.seen.pop(feed, None)
        self.write(watch=feed)
        return self.until(feed)

    def until(self, kind, condition=lambda value: True):
        while not (kind in self.seen and condition(self.seen[kind])):
            take_in(self.seen, self.socket.recv(PATIENCE_SECONDS))
        return self.seen[kind]
