"""Many rooms on much data. Memory is the resident size of `knobnet up` and all below it, at its highest.

Each board is alone in a room. Once they are sent, every board sets a weight in each layer and waits for the new loss,
so every room makes its passes over all the cases.
"""

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.hall.wire import Wire
from benchmarks.report import Row
from knobnet_service.tasks.tables.rows import MAX_CELLS
from knobnet_shared.commands.classroom import AddBoard, SendClass
from tests.support.system import System
from tests.support.waiting import wait_for

SENDING_SECONDS = 3
_COLUMNS = 8
_LAYERS = 3  # of car, and of a table's network


class PeakMemory(threading.Thread):
    def __init__(self, system: System) -> None:
        super().__init__(daemon=True)
        self._system, self._closed, self._bytes = system, threading.Event(), 0
        self.start()

    def run(self) -> None:
        while not self._closed.wait(0.05):
            self._sample()

    def close(self) -> None:
        self._closed.set()
        self.join()

    def gigabytes(self) -> float:
        self._sample()
        return self._bytes / 1e9

    def _sample(self) -> None:
        with suppress(psutil.Error):
            self._bytes = max(self._bytes, sum(process.memory_info().rss for process in self._system.processes()))


def _connect(system: System, boards: int) -> dict[str, Wire]:
    passwords = {f"b{number}": system.call(AddBoard(f"b{number}")).result["password"] for number in range(boards - 1)}
    last = system.account("last")  # the broker then knows all
    logins = [last, *(replace(last, username=board, password=password) for board, password in passwords.items())]
    wires = {login.username: Wire(login, f"knobnet/boards/{login.username}/reply") for login in logins}
    for board, wire in wires.items():
        wire.publish(f"knobnet/boards/{board}/status", json.dumps({"online": True, "boot": "1"}))
    return wires


def _turn_all(wires: dict[str, Wire], layer: int) -> None:
    for number, (board, wire) in enumerate(wires.items()):
        tune = {"id": layer, "layer": layer, "kind": "weight", "index": [0, 1], "value": number / len(wires)}
        wire.publish(f"knobnet/boards/{board}/tune", json.dumps(tune))
    for wire in wires.values():
        [reply] = wait_for(wire.read)
        assert json.loads(reply)["ok"], reply


def _send_and_turn(system: System, boards: int, challenge: str) -> tuple[float, float, float, float]:
    """Seconds and gigabytes for sending the class; seconds until all have a new loss, and gigabytes after turning."""
    wires = _connect(system, boards)
    with closing(PeakMemory(system)) as memory:
        began = time.monotonic()
        system.call(SendClass(challenge, "alone"))
        sent, sent_memory = time.monotonic(), memory.gigabytes()
        for layer in range(_LAYERS):
            _turn_all(wires, layer)
        outcome = sent - began, sent_memory, (time.monotonic() - sent) / _LAYERS, memory.gigabytes()
    for wire in wires.values():
        wire.socket.close()
    return outcome


def _car() -> Row:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system:
        seconds, sent, waited, turned = _send_and_turn(system, 300, "car")
    return Row(
        "300 rooms are sent to `car`: time; memory of all processes",
        f"{seconds:.1f} s; {sent:.2f} GB, and {turned:.2f} GB once all turn",
        f"if all turn at once, the last has its loss after {waited:.1f} s",
        f"{SENDING_SECONDS} s; 1 GB",
        seconds <= SENDING_SECONDS and turned <= 1,
    )


def _table() -> Row:
    lines = MAX_CELLS // _COLUMNS - 1
    with tempfile.TemporaryDirectory() as folder, System(Path(folder, "data")) as system:
        cells, file = np.random.default_rng(1).integers(0, 1000, (lines, _COLUMNS)) / 10, Path(folder, "table.csv")
        np.savetxt(file, cells, "%.1f", ",", header=",".join(f"c{column}" for column in range(_COLUMNS)), comments="")
        system.cli("challenge", "add", "table", "--csv", file, "--targets", "c0")
        seconds, sent, waited, turned = _send_and_turn(system, 30, "table")
    return Row(
        f"30 rooms on a table of {lines:,} rows and {_COLUMNS} columns: memory of all processes",
        f"{sent:.2f} GB, and {turned:.2f} GB once all turn",
        f"sent in {seconds:.1f} s; if all turn at once, the last has its loss after {waited:.1f} s",
        "1.5 GB",
        turned <= 1.5,
    )


def rows() -> Iterator[Row]:
    yield _car()
    yield _table()
