"""The dashboard's one line to the service: the directory, the Watch list and commands, on the web server's loop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from functools import cache
from types import NoneType
from typing import Any, Protocol, TypeVar, cast

from pydantic import TypeAdapter

from knobnet_shared.catalog import Catalog
from knobnet_shared.commands import Actor, Command, Request
from knobnet_shared.commands.base import detach
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.connection import Received
from knobnet_shared.control import Answer, Control, request_for, unreachable
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import CATALOG, DIRECTORY
from knobnet_shared.messages import encode
from knobnet_shared.settings import BrokerSettings
from knobnet_shared.topics import BOARD_OUTPUTS, Topics
from knobnet_shared.views import Directory

R = TypeVar("R")

COMMAND_SECONDS = 120
_WATCH_SECONDS = 2
_WATCH_GAP_SECONDS = 0.02
_ALWAYS_WATCHED = {DIRECTORY.pattern, CATALOG.pattern}


class Listener(Protocol):
    def directory_changed(self) -> None: ...
    def feed_came(self, feed: str, version: int, view: bytes) -> None: ...
    def board_output_came(self, board: str, leaf: str, payload: bytes) -> None: ...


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
        self._feeds = _ALWAYS_WATCHED
        self._fresh: set[str] = set()
        self._versions: dict[str, int] = {}
        self._watch_changed = asyncio.Event()
        self._next_directory = asyncio.Event()

    @contextlib.asynccontextmanager
    async def running(self, listener: Listener) -> AsyncIterator[None]:
        self.loop, self._listener = asyncio.get_running_loop(), listener
        self.control.start()
        watching = asyncio.create_task(self._keep_watching())
        try:
            yield
        finally:
            watching.cancel()
            self.control.close()

    def known(self) -> Directory:
        if self.directory is None:
            raise unreachable()
        return self.directory

    def watch(self, feeds: Iterable[str], fresh: Iterable[str] = ()) -> None:
        """Replace the Watch list. Nothing is cached here, so a new reader asks for its feed `fresh`."""
        wanted = _ALWAYS_WATCHED.union(feeds)
        self._fresh.update(fresh)
        if self._fresh or wanted != self._feeds:
            self._feeds = wanted
            self._watch_changed.set()

    async def submit(self, request: Request, file: bytes = b"") -> Answer:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.control.submit(request, file)), COMMAND_SECONDS)
        except TimeoutError:
            raise KnobnetError(f"The inference service did not answer within {COMMAND_SECONDS} seconds.") from None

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
        self.watch(self._feeds, [DIRECTORY.pattern])
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.changed(), _WATCH_SECONDS)
        return result

    async def changed(self) -> None:
        await self._next_directory.wait()

    def publish(self, board: str, leaf: str, payload: bytes, qos: int) -> None:
        self.control.connection.publish(self.control.topics.board(board, leaf), payload, qos)

    def listen_to(self, board: str, listening: bool) -> None:
        """Only to seats: in a full hall, the wired boards' LCDs would be most of what arrives."""
        connection = self.control.connection
        for leaf in BOARD_OUTPUTS:
            (connection.subscribe if listening else connection.unsubscribe)(self.control.topics.board(board, leaf))

    async def _keep_watching(self) -> None:
        while True:
            with contextlib.suppress(TimeoutError):  # until a directory has come, keep asking for one
                await asyncio.wait_for(self._watch_changed.wait(), None if self.ready else _WATCH_SECONDS)
            self._watch_changed.clear()
            if not self.control.online.is_set():
                continue
            fresh = self._fresh & self._feeds if self.ready else self._feeds
            self._fresh = set()
            watch = Watch(tuple(sorted(self._feeds)), tuple(sorted(fresh)))
            try:
                await asyncio.wait_for(self.ask(watch), _WATCH_SECONDS)
            except (KnobnetError, TimeoutError):
                self.watch(self._feeds, {DIRECTORY.pattern, *fresh})
            await asyncio.sleep(_WATCH_GAP_SECONDS)

    def _from_presence(self, _boot: str | None) -> None:
        self.loop.call_soon_threadsafe(self._service_changed)

    def _service_changed(self) -> None:
        self.ready = False
        self._versions.clear()
        self._watch_changed.set()
        self._listener.directory_changed()

    def _from_broker(self, received: Received) -> None:
        match self.control.topics.split(received.topic):
            case ["feeds", *feed]:
                version, view = detach(received.payload)
                self.loop.call_soon_threadsafe(self._feed_came, "/".join(feed), int(version), view)
            case ["boards", board, leaf]:
                self.loop.call_soon_threadsafe(self._listener.board_output_came, board, leaf, received.payload)

    def _feed_came(self, feed: str, version: int, view: bytes) -> None:
        if version < self._versions.get(feed, 0):  # large views travel on another connection, and can be overtaken
            return
        self._versions[feed] = version
        if feed == DIRECTORY.pattern:
            self.directory = _reader(Directory).validate_json(view)
            self.ready = self.control.online.is_set()
            self._listener.directory_changed()
            self._next_directory.set()
            self._next_directory = asyncio.Event()
            return
        if feed == CATALOG.pattern:
            self.catalog = _reader(Catalog).validate_json(view)
        self._listener.feed_came(feed, version, view)


@cache
def _reader(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
