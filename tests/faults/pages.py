"""Pages without a browser, which ping, give up and dial again with the patience that live.js has."""

import json
import re
import secrets
import threading
from contextlib import suppress
from importlib.resources import files

import pytest
from websockets.exceptions import WebSocketException

from tests.dashboard.web_client import WebClient
from tests.faults.boards import STEP, assert_one_way, lcd_disagreement
from tests.support.patches import patched
from tests.support.waiting import wait_for

_SCRIPT = files("knobnet_dashboard").joinpath("web/live.js").read_text("utf-8")
_QUIET_SECONDS = int(re.search(r"QUIET_MS = (\d+)", _SCRIPT)[1]) / 1000
_RETRY_SECONDS = [int(each) / 1000 for each in re.search(r"RETRY_MS = \[(\d+), (\d+)]", _SCRIPT).groups()]
_MOST_QUIET = int(re.search(r"PATIENCE = \[(\d+)", _SCRIPT)[1])


class Page:
    """Watches a room's frames. `seen` has the newest "status", "frame", "lcd" and "reply"."""

    def __init__(self, system, link, room, port=None, student=None):
        """`student` is a browser that has a seat already."""
        self.id, self.room = f"the {link} page", room
        self.seen = {}
        self._counts, self._shown = [], []
        self._client = student or WebClient(system)
        self._door = "/play" if student else self._client.open(system.links[link])
        self._client.url = f"http://127.0.0.1:{port or system.web_port}"
        self._socket = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self):
        self._closing.set()
        self._thread.join()
        self._client.close()

    def write(self, **message):
        with suppress(WebSocketException, OSError):
            if socket := self._socket:
                socket.send(json.dumps(message))

    def begin(self, state):
        self._counts = [state.moves]

    def act(self):
        pass

    def keep_going(self):
        assert self._thread.is_alive(), f"{self.id} has failed"

    def disagreement(self, state):
        status, frame = self.seen.get("status"), self.seen.get("frame")
        if not (status and frame) or status["link"] != "ready" or status["problem"]:
            return f"its status is {status}"
        shown = [*frame["weights"], frame["loss"], frame["moves"]]
        if shown != pytest.approx([*state.weights, state.loss, state.moves], abs=1e-6):
            return f"its weights, loss and moves are {shown}"
        absent = [member["id"] for member in frame["members"] if not member["online"]]
        return f"it has {absent} offline" if absent else None

    def drain(self):
        pass

    def audit(self, state, _moves):
        counts = [*self._counts, state.moves]
        assert counts == sorted(counts), f"{self.id} counted moves that were then lost: {counts}"
        return 0

    def _run(self):
        self._retry = _RETRY_SECONDS[0]
        while not self._closing.is_set():
            with suppress(WebSocketException, OSError):
                patience = (_MOST_QUIET + 1) * _QUIET_SECONDS
                how = {"open_timeout": patience, "close_timeout": 0, "ping_interval": None, "max_queue": None}
                with self._client.dial(f"{self._door}/live", **how) as self._socket:
                    self.write(watch=f"rooms/{self.room.id}/frame")
                    self._listen()
            self._socket, self.seen["status"] = None, {"link": "lost"}
            self._client.sockets.clear()
            self._closing.wait(self._retry)
            self._retry = min(2 * self._retry, _RETRY_SECONDS[1])

    def _listen(self):
        quiet = 0
        while quiet <= _MOST_QUIET and not self._closing.is_set():
            try:
                for line in self._socket.recv(_QUIET_SECONDS).split("\n"):
                    self._take(json.loads(line))
                quiet = 0
            except TimeoutError:
                quiet += 1
                if quiet > 1:
                    self.write(ping=True)

    def _take(self, message):
        if "patch" in message:
            message["view"] = patched(self.seen["frame"], message["patch"])
        if frame := message.get("view"):
            self._counts.append(frame["moves"])
        if lcd := message.get("lcd"):
            self._shown.append((self.room.place(lcd["param"]), lcd["value"]))
        if "status" in message:
            self._retry = _RETRY_SECONDS[0]
        self.seen |= {"frame": message["view"]} if "feed" in message else message


class Phone(Page):
    """Also turns its on-screen knob, among the first layer's weights. Like a page, it never repeats a turn."""

    def begin(self, state):
        super().begin(state)
        self._start, self._shown, self._clicks = state, [], 0
        self._direction = 1 if self.seen["lcd"]["value"] < 0 else -1

    def act(self):
        self._clicks += 1
        self.write(send="knob", payload={"knob": 0, "delta": self._direction})

    def disagreement(self, state):
        return super().disagreement(state) or lcd_disagreement(self.seen.get("lcd"), self.room, state)

    def drain(self):
        key = secrets.token_hex(4)
        self.write(send="predict", payload={"id": key, "inputs": [[0, 0]]})
        wait_for(lambda: self.seen.get("reply", {}).get("id") == key, what=f"{self.id}'s reply")

    def audit(self, state, moves):
        super().audit(state, moves)
        assert_one_way(self.id, self._start, self._shown.copy(), state, self._direction)
        applied = round(sum(abs(state.weights - self._start.weights)[:4]) / STEP)
        assert applied <= self._clicks, f"{self.id} sent {self._clicks} clicks, but {applied} were applied"
        return applied
