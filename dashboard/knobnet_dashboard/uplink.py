"""The dashboard's one line to the service: the directory, feeds, seats and commands, on the web server's loop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cache
from types import NoneType
from typing import Any, Protocol, TypeVar, cast

from pydantic import TypeAdapter

from knobnet_dashboard.watch_list import WatchList
from knobnet_shared.batches import SeatMessage, Update, batched
from knobnet_shared.catalog import Catalog
from knobnet_shared.commands import Actor, Command, Request
from knobnet_shared.connection import Received
from knobnet_shared.control import Answer, Control, request_for, unreachable
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import CATALOG, DIRECTORY
from knobnet_shared.messages import encode
from knobnet_shared.settings import BrokerSettings
from knobnet_shared.topics import Topics
from knobnet_shared.views import Directory

R = TypeVar("R")

COMMAND_SECONDS = 120
_WATCH_SECONDS = 2
_WATCH_GAP_SECONDS = 0.02
_LISTEN_SECONDS, _MOST_SILENCES = 0.2, 7  # the service's pulse is missed after this many such waits
_BATCH_SECONDS_PER_SEAT, _MOST_BATCH_SECONDS = 0.0003, 0.012  # the more seats are turning, the longer events collect
_CROWD = 90  # seats that are turning


class Listener(Protocol):
    def directory_changed(self) -> None: ...
    def update_came(self, update: Update) -> None: ...
    def seat_output_came(self, output: SeatMessage) -> None: ...


class Uplink:
    """While the service is away, `directory` is the last one seen, so links and seats still open their pages."""

    loop: asyncio.AbstractEventLoop
    _listener: Listener

    def __init__(self, settings: BrokerSettings) -> None:
        feeds = Topics(settings.prefix).feed("#")
        self.settings = settings
        self.control = Control(settings, "dashboard", [feeds], self._from_broker, self._from_presence)
        self.directory: Directory | None = None
        self.catalog: Catalog | None = None
        self.ready = False  # the service is online, and the directory is its own
        self._watched = WatchList(always=(DIRECTORY.pattern, CATALOG.pattern))
        self.watch, self.unwatch = self._watched.add, self._watched.drop
        self._silences = 0
        self._events: list[bytes] = []
        self._turning: set[str] = set()
        self._were_turning = 0
        self._next_events = 0.0
        self._next_directory = asyncio.Event()

    @contextlib.asynccontextmanager
    async def running(self, listener: Listener) -> AsyncIterator[None]:
        self.loop, self._listener = asyncio.get_running_loop(), listener
        self.control.start()
        tasks = [asyncio.create_task(self._keep_watching()), asyncio.create_task(self._keep_listening())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            self.control.close()

    @property
    def answering(self) -> bool:
        """The broker takes several seconds to notice a service that hangs."""
        return self.ready and self._silences < _MOST_SILENCES

    def known(self) -> Directory:
        if self.directory is None:
            raise unreachable()
        return self.directory

    async def submit(self, request: Request, file: bytes = b"") -> Answer:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.control.submit(request, file)), COMMAND_SECONDS)
        except TimeoutError:
            text = f"The inference service did not answer within {COMMAND_SECONDS} seconds. It may still do this."
            raise KnobnetError(text) from None

    async def ask(self, command: Command[R], actor: Actor | None = None, file: bytes = b"", key: str = "") -> R:
        """The command's result. `key` is its id, where a form has made one."""
        request = request_for(command, actor)
        answer = await self.submit(replace(request, id=key or request.id), file)
        if command.result in (bytes, NoneType):
            return cast(R, answer.file if command.result is bytes else None)
        return cast(R, _reader(command.result).validate_json(encode(answer.result)))

    async def give(self, command: Command[R], actor: Actor | None = None, key: str = "") -> R:
        """Like `ask`, but returns only once `directory` shows what the command did."""
        result = await self.ask(command, actor, key=key)
        self.watch(DIRECTORY.pattern)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.changed(), _WATCH_SECONDS)
        return result

    async def changed(self) -> None:
        await self._next_directory.wait()

    def is_crowded(self) -> bool:
        return self._were_turning > _CROWD

    def publish(self, board: str, leaf: str, payload: bytes) -> None:
        """A seat's event. A lone one goes at once."""
        if not self._events:
            self.loop.call_later(max(0, self._next_events - self.loop.time()), self._send_events)
        self._events.append(SeatMessage(board, leaf, payload).line())
        self._turning.add(board)

    def _send_events(self) -> None:
        events, self._events = self._events, []
        self._next_events = self.loop.time() + min(
            _MOST_BATCH_SECONDS, (self._were_turning - 1) * _BATCH_SECONDS_PER_SEAT
        )
        for batch in batched(events):
            self.control.connection.publish(self.control.topics.seats, batch, qos=1)

    async def _keep_listening(self) -> None:
        """Silences are counted, not timed, so that a dashboard that was held up itself does not blame the service."""
        while True:
            await asyncio.sleep(_LISTEN_SECONDS)
            self._were_turning = len(self._turning)
            self._turning.clear()
            self._silences += 1
            if self._silences == _MOST_SILENCES:
                self._listener.directory_changed()

    async def _keep_watching(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):  # until a directory has come, keep asking for one
                await asyncio.wait_for(self._watched.changed.wait(), None if self.ready else _WATCH_SECONDS)
            if not self.ready:
                self._watched.start_over()
            watch = self._watched.take_changes()
            if not self.control.online.is_set():
                continue
            try:
                await asyncio.wait_for(self.ask(watch), _WATCH_SECONDS)
            except (KnobnetError, TimeoutError):
                self._watched.start_over()
            await asyncio.sleep(_WATCH_GAP_SECONDS)

    def _from_presence(self, _boot: str | None) -> None:
        self.loop.call_soon_threadsafe(self._service_changed)

    def _service_changed(self) -> None:
        self.ready = False
        self._watched.start_over()
        self._listener.directory_changed()

    def _from_broker(self, received: Received) -> None:
        self.loop.call_soon_threadsafe(self._heard, self.control.topics.split(received.topic)[-1], received.payload)

    def _heard(self, feed: str, payload: bytes) -> None:
        was_silent, self._silences = self._silences >= _MOST_SILENCES, 0
        if feed == DIRECTORY.pattern:
            self.directory = _reader(Directory).validate_json(payload)
            self.ready = self.control.online.is_set()
            self._next_directory.set()
            self._next_directory = asyncio.Event()
        if was_silent or feed == DIRECTORY.pattern:
            self._listener.directory_changed()
        if feed == "seats":
            for output in map(SeatMessage.of, payload.splitlines()):
                self._listener.seat_output_came(output)
        elif feed == "updates":
            for update in map(Update.of, payload.splitlines()):
                if update.feed == CATALOG.pattern and update.whole:
                    self.catalog = _reader(Catalog).validate_json(update.whole)
                self._listener.update_came(update)


@cache
def _reader(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
