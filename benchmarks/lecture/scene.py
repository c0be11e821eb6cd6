"""One scene: phones join a real `knobnet up`, drag, are given hints, and go on dragging."""

import asyncio
import gc
import random
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import psutil
from uvicorn.loops.auto import auto_loop_factory

from benchmarks.hall.crowd import Outcome
from benchmarks.lecture.joining import join
from benchmarks.lecture.phone import DRAG_SECONDS, REST_SECONDS, Phone
from knobnet_shared.commands import Command
from knobnet_shared.commands.rooms import SetHints
from knobnet_shared.commands.teaching import SendLesson
from tests.dashboard.web_client import WebClient
from tests.support.system import System

JOINS_PER_SECOND, HINTLESS_SECONDS, SECONDS = 30, 4, 24
_PATIENCE_SECONDS = 3


@dataclass
class Figures:
    joins: Outcome  # until the room and the LCD are there
    join_bytes: int  # the most on one socket, by the time that all have joined
    to_lcd: Outcome
    to_frame: Outcome  # the network with its wires and values
    to_picture: Outcome  # the decision surface too, where there is one
    lost: int  # moves that never reached the LCD
    hints: Outcome  # from the host's command
    curves: Outcome
    bytes_per_second: float  # to the phone that got most
    updates_per_second: float  # on the phone that got fewest
    cores: dict[str, float]

    @property
    def cost(self) -> str:
        return ", ".join(f"{name} {share:.0%}" for name, share in self.cores.items())


def play(count: int, send: Command[Any] | None = None, broker: str = "mosquitto") -> Figures:
    """Each phone joins alone in lesson 6. The host may then `send` the class elsewhere."""
    with tempfile.TemporaryDirectory() as folder, System(folder, broker) as system:
        system.call(SetHints("off"))
        system.call(SendLesson("06-xor", "alone"))
        with closing(WebClient(system)) as host:
            code = host.live(host.open(system.links["host"])).watch("invitation")["code"]
        with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:  # uvloop, where there is one
            return runner.run(_play(system, code, count, send))


async def _play(system: System, code: str, count: int, send: Command[Any] | None) -> Figures:
    phones, joins, dice = [Phone() for _ in range(count)], Outcome(), random.Random(1)

    async def come_in(number: int, phone: Phone) -> None:
        await asyncio.sleep(number / JOINS_PER_SECOND)
        began = time.monotonic()
        await phone.socket.open(f"{system.url}/play/live", await join(system.url, code, f"Student {number}"))
        await phone.ready.wait()
        joins.waits.append((began, time.monotonic() - began))

    await asyncio.gather(*(come_in(number, phone) for number, phone in enumerate(phones)))
    await asyncio.sleep(1)
    join_bytes = max(phone.socket.received for phone in phones)
    if send:
        for phone in phones:
            phone.ready.clear()
        await asyncio.to_thread(system.call, send)
        await asyncio.gather(*(phone.ready.wait() for phone in phones))
        await asyncio.sleep(2)
    gc.disable()  # the generator's own pauses would count as waits
    end = time.monotonic() + HINTLESS_SECONDS + SECONDS
    starts = [time.monotonic() + dice.uniform(0, DRAG_SECONDS + REST_SECONDS) for _ in phones]
    dragging = asyncio.gather(*(phone.drag_until(end, start) for phone, start in zip(phones, starts, strict=True)))
    await asyncio.sleep(HINTLESS_SECONDS)
    began, used, received = time.monotonic(), cpu_seconds(system), [phone.socket.received for phone in phones]
    await asyncio.to_thread(system.call, SetHints("full"))
    await asyncio.sleep(end - DRAG_SECONDS - time.monotonic())
    took = time.monotonic() - began
    cores = {name: (seconds - used[name]) / took for name, seconds in cpu_seconds(system).items()}
    most_bytes = max(phone.socket.received - before for phone, before in zip(phones, received, strict=True))
    await dragging
    await asyncio.sleep(_PATIENCE_SECONDS)
    gc.enable()
    now = time.monotonic()
    for phone in phones:
        phone.socket.transport.abort()

    def gathered(done: list[tuple[float, float]], never: list[float]) -> Outcome:
        return Outcome([wait for wait in [*done, *((at, now - at) for at in never)] if wait[0] >= began])

    def first(what: str) -> Outcome:
        return Outcome([(began, phone.first.get(what, now) - began) for phone in phones])

    lost = [move[0] for phone in phones for move in phone.unanswered]
    return Figures(
        joins,
        join_bytes,
        gathered([wait for phone in phones for wait in phone.to_lcd], lost),
        gathered([w for phone in phones for w in phone.to_frame], [at for p in phones for at in p.never_in_frame()]),
        gathered([w for phone in phones for w in phone.to_picture], [at for p in phones for at in p.never_pictured()]),
        len(lost),
        first("hint"),
        first("curve"),
        most_bytes / took,
        min(phone.updates / phone.dragged_seconds for phone in phones),
        cores,
    )


def cpu_seconds(system: System) -> dict[str, float]:
    parts = {name: [system.part(name)] for name in ("service", "dashboard", "broker")}
    parts |= {"workers": parts["service"][0].children(), "generator": [psutil.Process()]}
    return {name: sum(sum(process.cpu_times()[:2]) for process in processes) for name, processes in parts.items()}
