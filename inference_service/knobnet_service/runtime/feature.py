"""What a feature offers to the service: commands, feeds, and a share of each tick."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:  # each worker process imports this package before it lowers its priority
    from knobnet_shared.commands import Actor, Command
    from knobnet_shared.feeds import Feed

S = TypeVar("S")
V = TypeVar("V")
Method = TypeVar("Method", bound=Callable[..., Awaitable[object]])
Handler = Callable[[Any, "Caller"], Awaitable[object]]

_HANDLERS: set[Callable[..., Awaitable[object]]] = set()


@dataclass(frozen=True)
class Caller:
    """Who gave a command (None: the dashboard or the command line itself), and the file that came with it."""

    actor: Actor | None = None
    file: bytes = b""

    @property
    def is_guest(self) -> bool:
        return self.actor is not None and self.actor.role != "host"

    @property
    def board(self) -> str | None:
        return self.actor.board if self.actor else None


@dataclass(frozen=True)
class Source(Generic[S, V]):
    """Makes a feed's view. It is built again when `state` gives something new, at most every `interval` seconds."""

    feed: Feed[V]
    find: Callable[..., S | None]  # what the ids in the feed's name stand for
    build: Callable[[S], V | Awaitable[V | None] | None]  # None: there is nothing to send
    state: Callable[[S], object]
    interval: float | Callable[[S], float]
    bytes_per_second: int | Callable[[S], int] | None = None  # to each reader but the host; more go more seldom
    thins_first: bool = False  # under load, it waits for the other feeds
    turns_skipped: int = 0  # of its room's, after each view. In a busy hall, rooms take turns
    patched: bool = True  # False for a view that changes all over, and so goes whole


def single_source(feed: Feed[V], build: Callable[[], V], state: Callable[[], object], every: float) -> Source[str, V]:
    """For a feed with no id in its name."""
    return Source(feed, lambda: "", lambda _: build(), lambda _: state(), every)


def handles(method: Method) -> Method:
    """Marks a feature's method as the handler of the type of its `command`. It may also take a `caller`."""
    _HANDLERS.add(method)
    return method


class Feature:
    def sources(self) -> Iterable[Source[Any, Any]]:
        return ()

    def tick(self) -> None:
        """Called twenty times a second, and less often beyond a hundred rooms."""

    def handlers(self) -> dict[type[Command[Any]], Handler]:
        return dict(self._bind(method) for method in vars(type(self)).values() if _is_handler(method))

    def _bind(self, method: Callable[..., Awaitable[object]]) -> tuple[type[Command[Any]], Handler]:
        types = inspect.get_annotations(method)
        kind = types["command"]
        if (types["return"] or type(None)) is not kind.result:
            raise TypeError(f"{method.__qualname__} must return {kind.result.__name__}")
        if "caller" in types:
            return kind, lambda command, caller: method(self, command, caller)
        return kind, lambda command, _: method(self, command)


def _is_handler(member: object) -> bool:
    return inspect.isfunction(member) and member in _HANDLERS
