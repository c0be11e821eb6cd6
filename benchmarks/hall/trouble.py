"""The full hall, while others do their worst."""

import asyncio
import json
import struct
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.hall.audience import Page
from benchmarks.hall.load import HALL, P99_MS, SECONDS, VIEWERS
from benchmarks.hall.venue import Venue, venue
from benchmarks.hall.wire import Wire
from benchmarks.report import Row
from knobnet_service.network import Network
from knobnet_service.tasks import formats
from knobnet_shared.commands.classroom import MakeLink
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.commands.workshop import ImportModel, ListMoves, Train
from knobnet_shared.settings import Login
from tests.dashboard.web_client import WebClient
from tests.support.system import System

FLOOD_PER_SECOND = 5000
_RECOVERY_SECONDS = 2


def fetch_noise_as_mnist(system: System) -> None:
    """Random images of MNIST's size and number, which cost the same to train on."""
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for part, count in (("train", 60_000), ("t10k", 10_000)):
            images, labels = rng.bytes(784 * count), rng.integers(0, 10, count, np.uint8).tobytes()
            Path(folder, f"{part}-images-idx3-ubyte").write_bytes(struct.pack(">4I", 2051, count, 28, 28) + images)
            Path(folder, f"{part}-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 2049, count) + labels)
        system.cli("challenge", "fetch", "mnist", "--from", folder)


def _never_read(page: Page, seconds: float) -> None:
    async def stall() -> None:
        socket = await page.open()
        socket.transport.pause_reading()
        await asyncio.sleep(seconds)
        socket.transport.abort()

    asyncio.run(stall())


def _busy(hall: Venue) -> Row:
    call, model = hall.system.call, Network.dense([784, 128, 10])
    model.randomize(np.random.default_rng(1))
    file, loss = formats.encode(model, ".onnx"), call(ListMoves("mnist")).result["start_loss"]
    call(Train("mnist", "play", {"epochs": 1000}))
    hall.helpers.submit(
        _never_read, hall.page(MakeLink("viewer", "mnist"), "rooms/mnist/tensors", "rooms/mnist/frame"), SECONDS
    )
    knobs, leaderboard = hall.play(SECONDS)
    time.sleep(3)
    began = time.monotonic()
    call(ImportModel("main", "model.onnx"), file)
    took, p99 = time.monotonic() - began, knobs.result().percentile(0.99)
    leaderboard.result()
    call(Train("mnist", "pause"))
    assert call(ListMoves("mnist")).result["moves"][-1]["loss"] != loss, "the trainer did nothing"
    return Row(
        f"{HALL} boards, while a room trains MNIST, one imports a model and a viewer never reads",
        f"p99 {p99:.1f} ms",
        f"the import took {took:.1f} s",
        f"p99 {P99_MS} ms",
        p99 <= P99_MS,
    )


def _flood(login: Login, leaf: str, seconds: float) -> tuple[float, float | None]:
    """When it began, and how long until the broker hung up."""
    wire, began = Wire(login, "echo/none"), time.monotonic()
    try:
        for seq in range(int(seconds * FLOOD_PER_SECOND)):
            if seq % 50 == 0:
                time.sleep(max(0, began + seq / FLOOD_PER_SECOND - time.monotonic()))
            event = {"boot": "f", "seq": seq, "knob": 0, "position": seq % 100 / 100}
            tune = {"id": seq, "layer": 1, "kind": "bias", "index": [0], "value": seq % 100 / 100}
            wire.publish(f"knobnet/boards/{login.username}/{leaf}", json.dumps(tune if leaf == "tune" else event))
    except OSError:
        return began, time.monotonic() - began
    return began, None


def _flooded(hall: Venue, leaf: str) -> Row:
    login = hall.system.account(f"{leaf}-flood", "flood")
    knobs, leaderboard = hall.play(SECONDS)
    time.sleep(3)
    began, cut_off = hall.helpers.submit(_flood, login, leaf, SECONDS - 5).result()
    p99 = knobs.result().percentile(0.99, since=began + _RECOVERY_SECONDS)
    worst = knobs.result().percentile(1, since=began)
    leaderboard.result()
    host = WebClient(hall.system)
    named = host.live(host.open(hall.system.links["host"])).watch("class")["boards"][login.username]["problem"]
    host.close()
    return Row(
        f"{HALL} boards, from {_RECOVERY_SECONDS} s after one floods with {FLOOD_PER_SECOND:,} {leaf}s a second",
        f"p99 {p99:.1f} ms",
        f"cut off after {cut_off:.1f} s; the longest wait was {worst:.0f} ms" if cut_off else "never cut off",
        f"p99 {P99_MS} ms, cut off, named",
        p99 <= P99_MS and bool(cut_off and named),
    )


def rows() -> Iterator[Row]:
    with venue(HALL) as hall:
        fetch_noise_as_mnist(hall.system)
        hall.system.call(MakeRoom("mnist", "mnist"))
        hall.start(VIEWERS)
        for warm_up in (*hall.play(3), hall.helpers.submit(_never_read, hall.leaderboard, 3)):  # our own processes
            warm_up.result()
        yield _busy(hall)
        yield _flooded(hall, "knob")
        yield _flooded(hall, "tune")
