"""Browsers' sockets without the browsers: leaderboards and rooms that are watched."""

import asyncio
import json
import time
from dataclasses import dataclass

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.hall.crowd import Outcome, Turner
from knobnet_shared.settings import Login
from tests.support.patches import take_in

PROBE_TEAM = "probe"
_PROBE_GAP_SECONDS = 0.37  # four parameters in turn, so each has rested before it is turned again


@dataclass(frozen=True)
class Page:
    address: str
    cookies: str
    feeds: tuple[str, ...]

    async def open(self) -> ClientConnection:
        headers = {"Cookie": self.cookies}
        socket = await connect(self.address, additional_headers=headers, proxy=None, max_size=None, ping_interval=None)
        for feed in self.feeds:
            await socket.send(json.dumps({"watch": feed}))
        return socket


def watch(pages: list[Page], probe: Login, seconds: float) -> Outcome:
    """All pages read all they get. The waits are from a probe team's move until the first page's leaderboard has it."""
    return asyncio.run(_watch(pages, probe, seconds))


async def _watch(pages: list[Page], probe: Login, seconds: float) -> Outcome:
    sockets = [await page.open() for page in pages]
    outcome, made, turner = Outcome(), [], Turner(probe, 0)

    async def read_leaderboard() -> None:
        before, seen = None, {}
        async for text in sockets[0]:
            take_in(seen, text)
            if view := seen.get(pages[0].feeds[0]):
                moves = next(standing["moves"] for standing in view["standings"] if standing["team"] == PROBE_TEAM)
                before = moves if before is None else before
                outcome.waits += [(at, time.monotonic() - at) for at in made[len(outcome.waits) : moves - before]]

    async def read(socket: ClientConnection) -> None:
        while True:
            await socket.recv(decode=False)

    readers = [asyncio.create_task(read_leaderboard()), *(asyncio.create_task(read(each)) for each in sockets[1:])]
    await asyncio.sleep(1)
    for number in range(int((seconds - 2) / _PROBE_GAP_SECONDS)):
        turner.send("button", '"button":"param_next"')
        made.append(time.monotonic())
        turner.send("knob", f'"knob":0,"delta":{1 if number // 4 % 2 else -1}')
        await asyncio.sleep(_PROBE_GAP_SECONDS)
        turner.listen([])
    await asyncio.sleep(1)
    outcome.waits += [(at, time.monotonic() - at) for at in made[len(outcome.waits) :]]
    for reader in readers:
        reader.cancel()
    for socket in sockets:
        socket.transport.abort()
    return outcome
