"""The host at a room's training controls. Like a page, it repeats a command under one id until it is answered."""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.dashboard.web_client import WebClient
from tests.faults.boards import RETRY_SECONDS


class _Host:
    def __init__(self, system, room, port):
        self.id, self.room = f"the host in {room.id}", room
        self._client = WebClient(system)
        self._client.open(system.links["host"])
        self._client.url = f"http://127.0.0.1:{port}"
        self._pool, self._press, self._closed = ThreadPoolExecutor(1), None, False
        self._answered = self._before = 0

    def close(self):
        self._closed = True
        self._pool.shutdown()
        self._client.close()

    def begin(self, state):
        self._before = state.moves

    def keep_going(self):
        if self._press and self._press.done():
            press, self._press = self._press, None
            press.result()

    def disagreement(self, _state):
        return "its press has no answer" if self._press else None

    def drain(self):
        pass

    def _start(self, action, **recipe):
        self._press = self._pool.submit(self._insist, secrets.token_hex(8), action, recipe)

    def _insist(self, press, action, recipe):
        while not self._closed:
            try:
                args = {"room": self.room.id, "action": action, "recipe": recipe}
                status, answer = self._client.call("/host", "Train", command_id=press, **args)
            except requests.RequestException:
                status, answer = None, None
            if status == 200:
                self._answered += 1
                return
            assert answer is None or answer["kind"] in ("unreachable", "unanswered"), f"{self.id} got {answer}"
            time.sleep(RETRY_SECONDS)


class Stepper(_Host):
    """Presses "One step" again and again. Each press must be exactly one move."""

    def act(self):
        self.keep_going()
        if self._press is None:
            self._start("step")

    def audit(self, state, _moves):
        assert state.moves == self._answered, f"{self._answered} steps were confirmed, and {state.moves} are stored"
        return state.moves - self._before


class Player(_Host):
    """Presses Play when a round begins, and Pause once the hands are off."""

    def begin(self, state):
        super().begin(state)
        self._start("play", epochs=1_000_000, rate=0.001)
        self._plays = True

    _plays = False

    def act(self):
        super().keep_going()

    def keep_going(self):
        super().keep_going()
        if self._plays and self._press is None:
            self._plays = False
            self._start("pause")

    def audit(self, _state, moves):
        return sum(move.how == "train" for move in moves[self._before :])
