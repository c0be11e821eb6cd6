"""Boards that never stop turning, and the time from each event to the first LCD message that has handled it."""

import json
import random
import selectors
import time
from collections import deque
from dataclasses import dataclass, field

from benchmarks.hall.wire import Wire
from knobnet_shared.settings import Login

EVENTS_PER_SECOND = 20
ROOM_SIZE = 4
_PATIENCE_SECONDS = 20


@dataclass
class Outcome:
    waits: list[tuple[float, float]] = field(default_factory=list)  # when an event was sent, and how long it took
    resting_applied: int = 0

    def percentile(self, share: float, since: float = 0) -> float:
        """In milliseconds."""
        waits = sorted(wait for sent, wait in self.waits if sent >= since)
        return 1000 * waits[int(share * (len(waits) - 1))]


class Turner:
    def __init__(self, login: Login, number: int, echo: bool = False) -> None:
        self.base = f"{'echo' if echo else 'knobnet/boards'}/{login.username}"
        self.wire = Wire(login, f"{self.base}/lcd")
        self.boot, self.seq, self.phase = f"{random.random():.6f}", 0, 7 * number
        self.rest = (number % 100 + 1) / 120
        self.unanswered: deque[tuple[int, float]] = deque()
        self.value: float | None = None
        if not echo:
            self.wire.publish(f"{self.base}/status", json.dumps({"online": True, "boot": self.boot}))
            self.send("cursor", f'"param":{{"layer":0,"kind":"weight","index":[{number % 2},{number // 2 % 2}]}}')

    def send(self, leaf: str, fields: str, qos: int = 0) -> None:
        self.seq += 1
        self.unanswered.append((self.seq, time.monotonic()))
        self.wire.publish(f"{self.base}/{leaf}", f'{{"boot":"{self.boot}","seq":{self.seq},{fields}}}', qos)

    def turn(self, position: float, qos: int = 0) -> None:
        self.send("knob", f'"knob":0,"position":{position:.4f}', qos)

    def play(self, beats_left: int) -> None:
        """To and fro, changing the weight each time. After both ends, knob and value agree, and it comes to rest."""
        sweeping = abs((self.seq + self.phase) % 80 - 40) / 40
        self.turn({3: 1.0, 2: 0.0, 1: self.rest}.get(beats_left, sweeping), qos=int(beats_left == 1))

    def listen(self, waits: list[tuple[float, float]]) -> None:
        for payload in self.wire.read():
            lcd, now = json.loads(payload), time.monotonic()
            self.value = lcd.get("value")
            while self.unanswered and self.unanswered[0][0] <= (lcd["seq"] or 0):
                sent = self.unanswered.popleft()[1]
                waits.append((sent, now - sent))


def turn_knobs(logins: list[Login], seconds: float, echo: bool = False) -> Outcome:
    """Events go out on a fixed schedule, answered or not. At the end each knob comes to rest at a known value."""
    turners = [Turner(login, number, echo) for number, login in enumerate(logins)]
    order, outcome, selector = random.Random(1).sample(turners, len(turners)), Outcome(), selectors.DefaultSelector()
    for turner in turners:
        selector.register(turner.wire.socket, selectors.EVENT_READ, turner)

    def listen(timeout: float, waits: list[tuple[float, float]]) -> None:
        for key, _ in selector.select(timeout):
            key.data.listen(waits)

    def catch_up(waits: list[tuple[float, float]]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while any(turner.unanswered for turner in turners) and time.monotonic() < deadline:
            listen(0.1, waits)
        waits += [(sent, deadline - sent) for turner in turners for _, sent in turner.unanswered]

    catch_up([])
    began, gap = time.monotonic(), 1 / EVENTS_PER_SECOND / len(turners)
    beats = round(seconds * EVENTS_PER_SECOND)
    for number in range(beats * len(turners)):
        listen(0, outcome.waits)
        while (early := began + number * gap - time.monotonic()) > 0:
            listen(early, outcome.waits)
        beat, turn = divmod(number, len(turners))
        order[turn].play(beats - beat)
    catch_up(outcome.waits)
    outcome.resting_applied = sum(turner.value == round(6 * turner.rest - 3, 2) for turner in turners)
    for turner in turners:
        turner.wire.socket.close()
    return outcome
