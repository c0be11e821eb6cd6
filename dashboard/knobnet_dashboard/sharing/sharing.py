"""Switches sharing on and off, and opens a tunnel again when it has dropped."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from starlette.types import ASGIApp

from knobnet_dashboard.sharing.listener import listening
from knobnet_dashboard.sharing.tunnels import tunnel_for
from knobnet_shared.errors import KnobnetError
from knobnet_shared.reach import Reach, checked_server
from knobnet_shared.settings import DataFolder

_RETRY_SECONDS = 1, 30  # at first, and at most


class Sharing:
    """A dashboard that is started again after a crash goes on as the last one had left it."""

    def __init__(self, data: DataFolder) -> None:
        self.reach = Reach.read(data)
        self.moves = 0  # how often the address has changed
        self._data = data
        self._switched = asyncio.Event()
        self._change(is_open=False)

    def switch(self, on: bool, server: str) -> None:
        wanted = replace(self.reach, shared=on, server=checked_server(server))
        if on:
            tunnel_for(self._data, wanted).find()
        if wanted != self.reach:
            self.moves = 0
            self._change(shared=on, server=wanted.server, address=None, is_open=False, problem=None)
            self._switched.set()

    def ask_for_lan(self) -> None:
        """The launcher sees this, and starts the parts again."""
        try:
            replace(self.reach, lan=True).write(self._data)
        except OSError as error:
            raise KnobnetError(f"The data folder cannot be written to: {error.strerror}", "storage") from None
        self.reach = replace(self.reach, lan=True)

    @contextlib.asynccontextmanager
    async def running(self, app: ASGIApp) -> AsyncIterator[None]:
        """`app` is what the tunnel leads to."""
        following = asyncio.create_task(self._follow_switch(app))
        try:
            yield
        finally:
            await _end(following)

    async def _follow_switch(self, app: ASGIApp) -> None:
        while True:
            self._switched.clear()
            sharing = asyncio.create_task(self._share(app))
            try:
                await self._switched.wait()
            finally:
                await _end(sharing)

    async def _share(self, app: ASGIApp) -> None:
        if not self.reach.shared:
            return
        tunnel, wait = tunnel_for(self._data, self.reach), _RETRY_SECONDS[0]
        async with listening(app, tunnel.client_header) as port:
            while True:
                try:
                    problem = await tunnel.carry(port, self._report)
                except (KnobnetError, OSError, ValueError) as error:
                    problem = str(error)
                wait = _RETRY_SECONDS[0] if self.reach.is_open else min(2 * wait, _RETRY_SECONDS[1])
                self._change(is_open=False, problem=problem)
                await asyncio.sleep(wait)

    def _report(self, address: str | None) -> None:
        if self._switched.is_set():  # from a tunnel that is about to be closed
            return
        if address:
            self.moves += self.reach.address not in (None, address)
            self._change(address=address, is_open=True, problem=None)
        elif self.reach.is_open:
            self._change(is_open=False, problem="The connection was lost.")

    def _change(self, **changes: Any) -> None:
        before, self.reach = self.reach, replace(self.reach, **changes)
        if self.reach == before:
            return
        try:
            self.reach.write(self._data)
        except OSError:  # a full disk must not keep the tunnel open, nor end it
            if not self.reach.shared:
                with contextlib.suppress(OSError):
                    self._data.reach_file.unlink()  # or the next dashboard would share again


async def _end(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
