"""Publishes the views that someone watches, when they have changed, without crowding out the knobs."""

import inspect
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import to_json

from knobnet_shared.errors import KnobnetError

if TYPE_CHECKING:
    from knobnet_service.service.hub import Hub

log = logging.getLogger(__name__)

S = TypeVar("S")
MOST_WATCHED = 4000
_PASS_SECONDS = 0.003  # one pass over the feeds stops after this, and the next goes on from there
_LEAST_GAP_SECONDS = 0.004
_MOST_GAP_SECONDS = 0.06
_REST_FACTOR, _MOST_REST_FACTOR = 4, 14  # feeds take a fifth of the loop's time at most, and less in a crowd
_UNSENT = object()


@dataclass(frozen=True)
class _Feed:
    build: Callable[[Any], object]
    stamp: Callable[[Any], object]
    interval: float | Callable[[Any], float]


@dataclass
class _Watched:
    name: str
    feed: _Feed
    subject: Callable[[], object]
    stamp: object = _UNSENT
    due: float = -math.inf
    building: bool = False


class Feeds:
    def __init__(self, hub: "Hub") -> None:
        self._hub = hub
        self._feeds: dict[str, _Feed] = {}
        self._watched: dict[str, _Watched] = {}
        self._of_rooms: deque[_Watched] = deque()
        self._of_all: list[_Watched] = []
        self._next_pass = 0.0
        self._built: dict[str, bytes] = {}

    def add(
        self,
        name: str,
        build: Callable[[S], object],
        stamp: Callable[[S], object],
        interval: float | Callable[[S], float],
    ) -> None:
        """Offer a feed, such as "overview", "rooms/*/frame" or "contests/*".

        Both functions get the hub, the room or the contest. The view is built again when `stamp` has changed, at
        most every `interval` seconds. `build` may be a coroutine, and may give None for "nothing to send".
        """
        self._feeds[name] = _Feed(build, stamp, interval)

    def watch(self, names: Iterable[str], fresh: Iterable[str]) -> None:
        anew = set(fresh)
        kept = {name: watched for name, watched in self._watched.items() if name not in anew}
        found = (kept.get(name) or self._find(name) for name in list(names)[:MOST_WATCHED])
        self._watched = {watched.name: watched for watched in found if watched}
        self._of_rooms = deque(each for each in self._watched.values() if each.name.startswith("rooms/"))
        self._of_all = [each for each in self._watched.values() if not each.name.startswith("rooms/")]

    def is_watched(self, name: str) -> bool:
        return name in self._watched

    def collect(self, knobs: int = 0) -> tuple[dict[str, bytes], float]:
        """The views to publish now, and in how many seconds to ask again. The more `knobs` are turning, the later."""
        now = self._hub.clock.now()
        wait = self._next_pass - now
        if wait <= 0:
            began = time.perf_counter()
            wait = self._pass(now, began + _PASS_SECONDS)
            if self._built or knobs > 1:
                rest = (time.perf_counter() - began) * min(_REST_FACTOR + 2 * knobs, _MOST_REST_FACTOR)
                wait = max(_LEAST_GAP_SECONDS, min(rest, _MOST_GAP_SECONDS))
                self._next_pass = now + wait
        built, self._built = self._built, {}
        return built, wait

    def _pass(self, now: float, deadline: float) -> float:
        """A leaderboard never waits behind the rooms. They take turns, and each pass gets to at least one."""
        wait = min((self._refresh(watched, now) for watched in self._of_all), default=math.inf)
        for _ in range(len(self._of_rooms)):
            self._of_rooms.rotate(-1)
            wait = min(wait, self._refresh(self._of_rooms[-1], now))
            if time.perf_counter() > deadline:
                return 0
        return wait

    def _refresh(self, watched: _Watched, now: float) -> float:
        """Build a view if it is due; else say how long until it will be."""
        feed, subject = watched.feed, watched.subject()
        if subject is None or watched.building or (stamp := feed.stamp(subject)) == watched.stamp:
            return math.inf
        if now < watched.due:
            return watched.due - now
        interval = feed.interval(subject) if callable(feed.interval) else feed.interval
        watched.stamp, watched.due, watched.building = stamp, now + interval, True
        self._hub.jobs.spawn(self._build(watched, feed, subject))
        return math.inf

    def _find(self, name: str) -> _Watched | None:
        hub = self._hub
        subject: Callable[[], object]
        match name.split("/"):
            case ["rooms", room, leaf]:
                kind, subject = f"rooms/*/{leaf}", lambda: hub.rooms.get(room)
            case ["contests", contest]:
                kind, subject = "contests/*", lambda: hub.contests.get(contest)
            case _:
                kind, subject = name, lambda: hub
        return _Watched(name, self._feeds[kind], subject) if kind in self._feeds else None

    async def _build(self, watched: _Watched, feed: _Feed, subject: object) -> None:
        try:
            view: object | Awaitable[object] = feed.build(subject)
            view = await view if inspect.isawaitable(view) else view
            if view is not None:
                self._built[watched.name] = to_json(view, inf_nan_mode="null")
        except KnobnetError as error:
            log.warning("The feed %s was not built: %s", watched.name, error)
        finally:
            watched.building = False
