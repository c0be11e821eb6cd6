"""A class that trains: 30 phones, each alone on `spirals` with its Train panel open, and real processes on loopback.

The recipe has no end, so every room takes all the work that it can get. One more phone, in a room on `circle`, drags a
knob as in `lecture`: first while nobody trains, and then while all do. The generator shares the cores.
"""

import asyncio
import gc
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from uvicorn.loops.auto import auto_loop_factory

from benchmarks.hall.crowd import Outcome
from benchmarks.lecture.joining import join
from benchmarks.lecture.phone import Phone
from benchmarks.lecture.phones import KB_PER_SECOND
from benchmarks.lecture.scene import cpu_seconds
from benchmarks.report import Row
from knobnet_shared.commands import Command
from knobnet_shared.commands.classroom import SendClass
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import Train
from tests.dashboard.web_client import WebClient
from tests.support.system import System

ROOMS, PICTURES_PER_SECOND, FAIR_SHARE = 30, 5, 0.8
LCD_MS, PICTURE_MS = 50, 250  # the p99 that `lecture` asks of 100 phones
_ENDLESS = {"epochs": 1_000_000, "target": None}
_ALONE_SECONDS, _TOGETHER_SECONDS, _SETTLE_SECONDS = 6, 18, 1


@dataclass
class Rates:
    """A second, for each training phone; and the knob's waits meanwhile."""

    pictures: list[float]
    frames: list[float]
    epochs: list[float]
    kilobytes: list[float]
    to_lcd: Outcome
    to_picture: Outcome
    cores: str


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, System(folder) as system:
        system.call(SendClass("spirals", "alone"))
        with closing(WebClient(system)) as host:
            code = host.live(host.open(system.links["host"])).watch("invitation")["code"]
        with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
            idle, alone, together = runner.run(_scenes(system, code))
    yield Row(
        "One room trains `spirals`", f"{alone.epochs[0]:.0f} epochs a second", f"{alone.pictures[0]:.1f} pictures"
    )
    title, fewest = f"{ROOMS} rooms train `spirals`", min(together.pictures)
    yield Row(
        f"{title}: pictures on the phone that got fewest",
        f"{fewest:.1f} a second",
        f"its wires {min(together.frames):.1f}; {together.cores}",
        f"{PICTURES_PER_SECOND}",
        fewest >= PICTURES_PER_SECOND,
    )
    mean = sum(together.epochs) / ROOMS
    yield Row(
        f"{title}: the slowest room's share of the mean",
        f"{min(together.epochs) / mean:.0%}",
        f"{min(together.epochs):.1f} to {max(together.epochs):.1f} epochs a second; {sum(together.epochs):.0f} in all",
        f"{FAIR_SHARE:.0%}",
        min(together.epochs) >= FAIR_SHARE * mean,
    )
    most = max(together.kilobytes)
    yield Row(f"{title}: the most traffic", f"{most:.1f} kB/s", "", f"{KB_PER_SECOND} kB/s", most <= KB_PER_SECOND)
    for what, busy, quiet, goal in (
        ("its LCD", together.to_lcd, idle.to_lcd, LCD_MS),
        ("its decision surface", together.to_picture, idle.to_picture, PICTURE_MS),
    ):
        ms, beside = busy.percentile(0.99), f"{quiet.percentile(0.99):.0f} ms while nobody trains"
        yield Row(f"{title}: a knob in another room to {what}, p99", f"{ms:.0f} ms", beside, f"{goal} ms", ms <= goal)


async def _scenes(system: System, code: str) -> tuple[Rates, Rates, Rates]:
    async def give(command: Command[None] | SwitchChallenge) -> None:
        await asyncio.to_thread(system.call, command)

    async def play(phones: list[Phone]) -> None:
        for phone in phones:
            await give(Train(phone.status["room"], "play", _ENDLESS))
        while not all(map(_epoch, phones)):
            await asyncio.sleep(0.1)
        await asyncio.sleep(_SETTLE_SECONDS)

    hand, *phones = everyone = [Phone(), *(Phone(panel=("epochs", "earlier")) for _ in range(ROOMS))]
    for number, phone in enumerate(everyone):
        await phone.socket.open(f"{system.url}/play/live", await join(system.url, code, f"Student {number}"))
        await phone.ready.wait()
    await give(SwitchChallenge(hand.status["room"], "circle"))
    await asyncio.sleep(_SETTLE_SECONDS)
    gc.disable()  # the generator's own pauses would count as waits
    idle = await _measure(system, hand, [], _ALONE_SECONDS)
    await play(phones[:1])
    alone = await _measure(system, hand, phones[:1], _ALONE_SECONDS)
    await play(phones[1:])
    together = await _measure(system, hand, phones, _TOGETHER_SECONDS)
    gc.enable()
    for phone in everyone:
        phone.socket.transport.abort()
    return idle, alone, together


def _epoch(phone: Phone) -> int:
    newest = phone.views.get("epochs") and phone.views["epochs"]["newest"]
    return int(newest["last"]["epoch"]) if newest else 0


async def _measure(system: System, hand: Phone, phones: list[Phone], seconds: float) -> Rates:
    def counts() -> list[list[float]]:
        return [
            [phone.arrivals["pictures"] for phone in phones],
            [phone.arrivals["frame"] for phone in phones],
            [_epoch(phone) for phone in phones],
            [phone.socket.received / 1000 for phone in phones],
        ]

    used, before, began = cpu_seconds(system), counts(), time.monotonic()
    await hand.drag_until(began + seconds + 0.1, began)
    await asyncio.sleep(_SETTLE_SECONDS)
    now, after = time.monotonic(), counts()
    took = now - began
    pictures, frames, epochs, kilobytes = (
        [(last - first) / took for first, last in zip(*both, strict=True)] for both in zip(before, after, strict=True)
    )

    def waits(done: list[tuple[float, float]], never: list[float]) -> Outcome:
        return Outcome([wait for wait in [*done, *((at, now - at) for at in never)] if wait[0] >= began])

    to_lcd = waits(hand.to_lcd, [move[0] for move in hand.unanswered])
    cores = ", ".join(f"{name} {(spent - used[name]) / took:.0%}" for name, spent in cpu_seconds(system).items())
    return Rates(pictures, frames, epochs, kilobytes, to_lcd, waits(hand.to_picture, hand.never_pictured()), cores)
