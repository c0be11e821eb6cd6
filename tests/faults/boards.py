"""Boards that repeat each message until it is confirmed, and so know exactly what must be stored.

Every actor, here and in agent.py and pages.py, has the same methods, which the runner calls in this order:

    begin(state)           a round starts
    act()                  touch something; called many times a second
    keep_going()           called as often once the hands are off
    disagreement(state)    how what it shows differs from the stored state, if it does
    drain()                return once it is known to work, and nothing that it sent is still under way
    audit(state, moves)    assert that nothing was lost or doubled, and say how much was confirmed in this round
"""

import json
import time
from collections import Counter

import pytest

from tests.support.board import Board
from tests.support.client import Client

RETRY_SECONDS = 0.2
STEP = 0.05  # of XOR's knobs


def lcd_disagreement(lcd, room, state):
    if lcd is None or (lcd["value"], lcd["loss"]) != pytest.approx(
        (state.weights[room.place(lcd["param"])], state.loss)
    ):
        return f"its LCD message is {lcd}"
    return None


def assert_one_way(who, start, shown, state, direction):
    """A knob was turned one way only, so a value that goes back has lost a confirmed move."""
    for place in {place for place, _ in shown}:
        values = [start.weights[place], *(value for each, value in shown if each == place), state.weights[place]]
        values = [round(float(value), 2) for value in values]
        assert values == sorted(values, reverse=direction < 0), f"{who} showed {values[:-1]}; {values[-1]} is stored"


class _Watchful(Client):
    """Notices a dead link within about four seconds, as Knobnet's own boards do."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, keepalive=2, **options)


class _Insistent(Board, _Watchful):
    """Has one message under way at a time. Now and then it also repeats one that was confirmed long ago."""

    def __init__(self, login, room, random, **status):
        super().__init__(login, **status)
        self.room, self._random = room, random
        self._confirmed, self._waiting, self._sent_at, self._before = [], None, 0.0, 0
        self.wait_lcd()

    def begin(self, _state):
        self._before = len(self._confirmed)

    def act(self):
        self.keep_going()
        if self._waiting is None:
            if self._confirmed and self._random.random() < 0.2:
                self.publish(*self._random.choice(self._confirmed))
            self._waiting = self._next()
            self._send()

    def keep_going(self):
        if self._waiting and self._is_confirmed(self._waiting[1]):
            self._confirmed.append(self._waiting)
            self._waiting = None
        elif self._waiting and time.monotonic() > self._sent_at + RETRY_SECONDS:
            self._send()

    def disagreement(self, state):
        return f"{self._waiting} has no answer" if self._waiting else lcd_disagreement(self.lcd, self.room, state)

    def drain(self):
        assert self.predict([[0] * self.room.inputs])["ok"]

    def _send(self):
        self._sent_at = time.monotonic()
        self.publish(*self._waiting)


class Tuner(_Insistent):
    """Sets the parameters at `places` by `tune`, and never to the same value twice. Only a trainer changes them too."""

    def __init__(self, login, room, random, places):
        self._places, self._answers = places, {}
        super().__init__(login, room, random)

    def on_message(self, message):
        super().on_message(message)
        if message.topic.endswith("/reply"):
            reply = json.loads(message.payload)
            self._answers[reply["id"]] = reply

    def audit(self, state, moves):
        asked = [request for _, request in self._confirmed]
        refused = [reply for reply in self._answers.values() if not reply["ok"]]
        assert not refused, f"{self.id} was refused: {refused}"
        confirmed = Counter((self.room.place(request), request["value"]) for request in asked)
        stored = Counter((move.place, move.after) for move in moves if move.board == self.id)
        assert not confirmed - stored, f"{self.id}'s confirmed moves are lost: {list(confirmed - stored)}"
        assert not stored - confirmed, f"{self.id}'s moves were applied twice: {list(stored - confirmed)}"
        last = {self.room.place(request): request["value"] for request in asked}
        for place, value in () if any(move.how == "train" for move in moves) else last.items():
            assert state.weights[place] == value, f"{self.id} last set {place} to {value}, not {state.weights[place]}"
        return len(asked) - self._before

    def _next(self):
        param = self.room.places.param(self._random.choice(self._places))
        return "tune", {
            "id": len(self._confirmed),
            "boot": self.boot,
            "value": self._random.uniform(-1, 1),
            **vars(param),
        }

    def _is_confirmed(self, request):
        return request["id"] in self._answers


class Clicker(_Insistent):
    """An encoder and a button on the second layer's two weights. Every click must count exactly once."""

    def __init__(self, login, room, random):
        super().__init__(login, room, random, knobs=["encoder", "encoder", "pot"], layout="classic")
        self._clicks, self._cursor = [0, 0], 0
        for index in range(2):
            assert self.tune(1, "weight", [0, index], 0.0)["ok"]
        self._first = room.place(self.cursor(1, "weight", [0, 0])["param"])

    def audit(self, state, _moves):
        stored, turned = list(state.weights[self._first :][:2]), [clicks * STEP for clicks in self._clicks]
        assert stored == pytest.approx(turned), f"{self.id}'s clicks add up to {turned}, but {stored} is stored"
        assert self.room.place(self.lcd["param"]) == self._first + self._cursor, f"{self.id}'s cursor has strayed"
        return len(self._confirmed) - self._before

    def _next(self):
        self.seq += 1
        event = {"boot": self.boot, "seq": self.seq}
        if self._random.random() < 0.25:
            self._cursor = 1 - self._cursor
            return "button", event | {"button": "param_next"}
        clicks = self._clicks[self._cursor]
        delta = self._random.choice([delta for delta in (-3, -2, -1, 1, 2, 3) if abs(clicks + delta) <= 20])
        self._clicks[self._cursor] += delta
        return "knob", event | {"knob": 0, "delta": delta}

    def _is_confirmed(self, event):
        return (self.lcd["seq"] or 0) >= event["seq"]
