"""From a knob event to its LCD message, beside a bare echo.

One board turns a knob in room main (`xor`) of a real `knobnet up` on Mosquitto. Each event changes the weight, so
each LCD message waits for a forward pass and a commit. The yardstick is a second process that only sends the same
payload back with paho, through the same broker. All sockets have TCP_NODELAY. Events and echoes alternate, at most
50 events a second, so both see the same machine; the figure is the median of 400 round trips of each.
"""

import json
import multiprocessing
import queue
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.synchronize import Event

from benchmarks.report import Row, show
from knobnet.launcher.run_state import run_folder
from knobnet_shared.settings import Login
from tests.support.client import Client, Message
from tests.support.system import System

ROUND_TRIPS = 400
WARM_UP = 20
GOAL = 3.0
_GAP_SECONDS = 0.01
_PATIENCE_SECONDS = 60


class _Echo(Client):
    def on_message(self, message: Message) -> None:
        self.send("echo/pong", message.payload, qos=int(message.topic[-1]))


class Stopwatch(Client):
    def __init__(self, login: Login, *subscriptions: str) -> None:
        self._arrivals: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        super().__init__(login, *subscriptions)

    def on_message(self, message: Message) -> None:
        self._arrivals.put((time.perf_counter(), message.payload))

    def round_trip(self, topic: str, event: dict[str, object], qos: int) -> tuple[float, dict[str, object]]:
        payload = json.dumps(event)
        time.sleep(_GAP_SECONDS)
        start = time.perf_counter()
        self.send(topic, payload, qos)
        while True:
            end, answer = self._arrivals.get(timeout=_PATIENCE_SECONDS)
            if (document := json.loads(answer))["seq"] == event.get("seq"):
                return end - start, document


def _echo(login: Login, ready: Event, done: Event) -> None:
    with _Echo(login, "echo/ping/+"):
        ready.set()
        done.wait(10 * _PATIENCE_SECONDS)


def _measure(board: Stopwatch, qos: int) -> Row:
    base, boot = f"knobnet/boards/{board.login.username}", f"qos{qos}"
    board.round_trip(f"{base}/status", {"online": True, "boot": boot}, 1)
    knob, echo, values = [], [], []
    for seq in range(1, WARM_UP + ROUND_TRIPS + 1):
        event = {"boot": boot, "seq": seq, "knob": 0, "position": 0.1 + 0.08 * abs(seq % 20 - 10)}
        seconds, lcd = board.round_trip(f"{base}/knob", event, qos)
        knob.append(seconds)
        values.append(lcd["value"])
        echo.append(board.round_trip(f"echo/ping/{qos}", event, qos)[0])
    assert all(values[at] != values[at - 1] for at in range(WARM_UP, len(values))), "an event changed nothing"
    ours, bare = statistics.median(knob[WARM_UP:]), statistics.median(echo[WARM_UP:])
    return against_echo(f"Knob event to LCD message, QoS {qos}, median", ours, bare)


def against_echo(title: str, ours: float, bare: float) -> Row:
    return Row(
        title,
        f"{ours * 1000:.2f} ms ({ours / bare:.1f}×)",
        f"bare paho echo: {bare * 1000:.2f} ms",
        f"at most {GOAL:g}×",
        ours <= GOAL * bare,
    )


@contextmanager
def board_and_echo(leaf: str) -> Iterator[Stopwatch]:
    """A board that listens to one of its topics, and to the echo."""
    processes = multiprocessing.get_context("spawn")
    ready, done = processes.Event(), processes.Event()
    with tempfile.TemporaryDirectory() as folder, System(folder, dashboard=False) as system:
        with (run_folder(system.data) / "acl").open("a") as acl:  # read again with the new accounts below
            acl.write("pattern readwrite echo/#\n")
        echo = processes.Process(target=_echo, args=(system.account("echo"), ready, done), daemon=True)
        echo.start()
        ready.wait(_PATIENCE_SECONDS)
        with Stopwatch(system.account("knob"), f"knobnet/boards/knob/{leaf}", "echo/pong") as board:
            yield board
        done.set()
        echo.join()


def run() -> list[Row]:
    with board_and_echo("lcd") as board:
        return [_measure(board, qos) for qos in (0, 1)]


if __name__ == "__main__":
    show(run())
