"""The dashboard's one line to the service: the directory, the Watch list and commands, on the web server's loop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, TypeVar

from pydantic import TypeAdapter

from knobnet_shared.commands import Actor, Command
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.connection import Received
from knobnet_shared.control import UNREACHABLE, Answer, Control
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import BrokerSettings
from knobnet_shared.topics import BOARD_OUTPUTS, Topics
from knobnet_shared.views import Directory, Frame, History, RoomLayout

View = TypeVar("View")

COMMAND_SECONDS = 120
_WATCH_SECONDS = 2
_WATCH_GAP_SECONDS = 0.02
_PEEK_SECONDS = 10
_READERS: dict[type, TypeAdapter[Any]] = {view: TypeAdapter(view) for view in (Directory, Frame, History, RoomLayout)}


class Uplink:
    """While the service is away, `directory` is the last one seen, so links and seats still open their pages."""

    loop: asyncio.AbstractEventLoop

    def __init__(self, settings: BrokerSettings) -> None:
        feeds = Topics(settings.prefix).feed("#")
        self.settings = settings
        self.control = Control(settings, "dashboard", [feeds], self._from_broker, self._from_presence)
        self.directory: Directory | None = None
        self.ready = False  # the service is online, and the directory is its own
        self.on_change: Callable[[], None] = lambda: None
        self.on_feed: Callable[[str, bytes], None] = lambda feed, view: None
        self.on_board: Callable[[str, str, bytes], None] = lambda board, leaf, payload: None
        self._feeds = {"directory"}
        self._fresh: set[str] = set()
        self._peeks: dict[asyncio.Future[bytes], str] = {}
        self._watch_changed = asyncio.Event()
        self._next_directory = asyncio.Event()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.loop = asyncio.get_running_loop()
        self.control.start()
        keeper = asyncio.create_task(self._keep_watching())
        try:
            yield
        finally:
            keeper.cancel()
            self.control.close()

    def known(self) -> Directory:
        if self.directory is None:
            raise KnobnetError(UNREACHABLE)
        return self.directory

    def watch(self, feeds: Iterable[str], fresh: Iterable[str] = ()) -> None:
        """Replace the Watch list. Nothing is cached here, so a new reader asks for its feed `fresh`."""
        wanted = {"directory", *feeds}
        self._fresh.update(fresh)
        if self._fresh or wanted != self._feeds:
            self._feeds = wanted
            self._watch_changed.set()

    async def submit(self, op: str, args: dict[str, Any], actor: Actor | None, file: bytes = b"") -> Answer:
        try:
            answer = asyncio.wrap_future(self.control.submit(op, args, actor, file))
            return await asyncio.wait_for(answer, COMMAND_SECONDS)
        except TimeoutError:
            raise KnobnetError(f"The inference service did not answer within {COMMAND_SECONDS} seconds.") from None

    async def give(self, command: Command, actor: Actor | None = None, file: bytes = b"") -> Answer:
        """Give a command, and return once `directory` shows what it did."""
        answer = await self.submit(type(command).__name__, vars(command), actor, file)
        self.watch(self._feeds, ["directory"])
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._next_directory.wait(), _WATCH_SECONDS)
        return answer

    async def peek(self, feed: str, view: type[View]) -> View:
        """A feed's present view, for a page that is built once."""
        arrival = self.loop.create_future()
        self._peeks[arrival] = feed
        self.watch(self._feeds, [feed])
        try:
            seen: View = _READERS[view].validate_json(await asyncio.wait_for(arrival, _PEEK_SECONDS * self.ready))
            return seen
        except TimeoutError:
            raise KnobnetError(UNREACHABLE) from None
        finally:
            del self._peeks[arrival]
            self._watch_changed.set()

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
            feeds = self._feeds.union(self._peeks.values())
            fresh = self._fresh & feeds if self.ready else feeds
            self._fresh = set()
            watch = Watch(tuple(sorted(feeds)), tuple(sorted(fresh)))
            try:
                await asyncio.wait_for(self.submit("Watch", vars(watch), None), _WATCH_SECONDS)
            except (KnobnetError, TimeoutError):
                self.watch(self._feeds, {"directory", *fresh})
            await asyncio.sleep(_WATCH_GAP_SECONDS)

    def _from_presence(self, _boot: str | None) -> None:
        self.loop.call_soon_threadsafe(self._service_changed)

    def _service_changed(self) -> None:
        self.ready = False
        self._watch_changed.set()
        self.on_change()

    def _from_broker(self, received: Received) -> None:
        match self.control.topics.split(received.topic):
            case ["feeds", "directory"]:
                self.loop.call_soon_threadsafe(
                    self._directory_came, _READERS[Directory].validate_json(received.payload)
                )
            case ["feeds", *feed]:
                self.loop.call_soon_threadsafe(self._feed_came, "/".join(feed), received.payload)
            case ["boards", board, leaf]:
                self.loop.call_soon_threadsafe(self.on_board, board, leaf, received.payload)

    def _feed_came(self, feed: str, view: bytes) -> None:
        self.on_feed(feed, view)
        for arrival, wanted in self._peeks.items():
            if wanted == feed and not arrival.done():
                arrival.set_result(view)

    def _directory_came(self, directory: Directory) -> None:
        self.directory = directory
        self.ready = self.control.online.is_set()
        self.on_change()
        self._next_directory.set()
        self._next_directory = asyncio.Event()
