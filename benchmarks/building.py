"""A class that builds: 30 phones, each alone on `spirals`, press + or − twice a second. Real processes on loopback.

Each phone wanders through sizes of its own, so nearly every press stores a new network. One more phone drags a knob as
in `lecture`: first while nobody builds, and then while all do. The generator shares the cores.
"""

import asyncio
import gc
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.hall.crowd import Outcome
from benchmarks.lecture.joining import join
from benchmarks.lecture.phone import Phone
from benchmarks.report import Row
from knobnet_shared.commands.classroom import SendClass, SetPermits
from tests.dashboard.web_client import WebClient
from tests.support.system import System

ROOMS, PRESSES_PER_SECOND, LCD_MS = 30, 2, 50
_QUIET_SECONDS, _BUSY_SECONDS = 6.1, 14.1


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system:
        system.call(SendClass("spirals", "alone"))
        system.call(SetPermits(("build",)))
        with closing(WebClient(system)) as host:
            code = host.live(host.open(system.links["host"])).watch("invitation")["code"]
        usual = sys.getswitchinterval()
        sys.setswitchinterval(0.0005)  # the generator's own threads and pauses would count as waits
        gc.disable()
        try:
            quiet, busy, waits, stored = asyncio.run(_scenes(system, code))
        finally:
            gc.enable()
            sys.setswitchinterval(usual)
    title, ms = f"{ROOMS} rooms build", busy.percentile(0.99)
    yield Row(
        f"{title}: a press to its answer, median",
        f"{1000 * statistics.median(waits):.0f} ms",
        f"{len(waits) / _BUSY_SECONDS:.0f} builds a second",
    )
    yield Row(f"{title}: stored for each build", f"{stored / len(waits) / 1000:.1f} kB")
    yield Row(
        f"{title}: a knob in another room to its LCD, p99",
        f"{ms:.0f} ms",
        f"{quiet.percentile(0.99):.0f} ms while nobody builds",
        f"{LCD_MS} ms",
        ms <= LCD_MS,
    )


async def _scenes(system: System, code: str) -> tuple[Outcome, Outcome, list[float], int]:
    hand, *phones = everyone = [Phone(), *(Phone(panel=("building",)) for _ in range(ROOMS))]
    cookies = [await join(system.url, code, f"Student {number}") for number in range(len(everyone))]
    for phone, cookie in zip(everyone, cookies, strict=True):
        await phone.socket.open(f"{system.url}/play/live", cookie)
        await phone.ready.wait()
    await hand.drag_until(time.monotonic() + _QUIET_SECONDS, time.monotonic())
    await asyncio.sleep(1)
    quiet, before, began = list(hand.to_lcd), _stored(system), time.monotonic()
    with ThreadPoolExecutor(ROOMS) as fingers:
        pressing = [
            asyncio.wrap_future(fingers.submit(_press, system, phone, cookie, seed, began + _BUSY_SECONDS))
            for seed, (phone, cookie) in enumerate(zip(phones, cookies[1:], strict=True))
        ]
        await hand.drag_until(began + _BUSY_SECONDS, began)
        waits = [wait for each in await asyncio.gather(*pressing) for wait in each]
    unanswered = [(move[0], time.monotonic() - move[0]) for move in hand.unanswered]
    for phone in everyone:
        phone.socket.transport.abort()
    return Outcome(quiet), Outcome(hand.to_lcd[len(quiet) :] + unanswered), waits, _stored(system) - before


def _press(system: System, phone: Phone, cookie: str, seed: int, end: float) -> list[float]:
    """How long each press waited."""
    rng, hidden, seen, waits = random.Random(seed), [8, 8, 8], phone.views["layout"]["run"], []
    time.sleep(rng.random() / PRESSES_PER_SECOND)
    with closing(WebClient(system)) as client:
        while (pressed := time.monotonic()) < end:
            layer = rng.randrange(len(hidden))
            hidden[layer] += rng.choice([step for step in (-1, 1) if 1 <= hidden[layer] + step <= 13])
            args = {"room": phone.status["room"], "seen": seen, "hidden": hidden, "drop": True}
            _, answer = client.call("/play", "BuildNetwork", {"Cookie": cookie}, **args)
            seen = answer["result"]["run"]
            waits.append(time.monotonic() - pressed)
            time.sleep(max(0, 1 / PRESSES_PER_SECOND - waits[-1]))
    return waits


def _stored(system: System) -> int:
    """Without the database's log, which is used again and again."""
    files: list[Path] = [system.data.database, *system.data.tasks.iterdir()]
    return sum(file.stat().st_size for file in files)
