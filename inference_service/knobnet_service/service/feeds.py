"""Builds the views that someone watches, when they have changed, without crowding out the knobs."""

import inspect
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from knobnet_service.runtime import Clock, Feature, Jobs, Revision, Source, handles
from knobnet_shared.commands.base import attach
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import DIRECTORY, find_feed

log = logging.getLogger(__name__)

MOST_WATCHED = 4000
RETRY_SECONDS = 1.0  # after a view could not be built or sent
_PASS_SECONDS = 0.003  # one pass over the feeds stops after this, and the next goes on from there
_LEAST_GAP_SECONDS = 0.004
_MOST_GAP_SECONDS = 0.06
_REST_FACTOR, _MOST_REST_FACTOR = 4, 14  # feeds take a fifth of the service's time at most, and less in a crowd
_UNSENT = object()


@dataclass
class _Watched:
    name: str
    source: Source[Any, Any]
    subject: str
    state: object = _UNSENT  # of the view that was sent last
    due: float = -math.inf
    building: bool = False


class Feeds(Feature):
    """`versions` numbers the views, and outlasts this object."""

    def __init__(self, versions: Revision, listing: Revision, jobs: Jobs, clock: Clock) -> None:
        self.wait = math.inf  # seconds until `collect` has more
        self._versions, self._listing, self._jobs, self._clock = versions, listing, jobs, clock
        self._sources: dict[str, Source[Any, Any]] = {}
        self._watched: dict[str, _Watched] = {}
        self._of_rooms: deque[_Watched] = deque()
        self._of_all: list[_Watched] = []
        self._next_pass = 0.0
        self._built: dict[str, bytes] = {}

    def offer(self, sources: Iterable[Source[Any, Any]]) -> None:
        self._sources |= {source.feed.pattern: source for source in sources}

    @handles
    async def watch(self, command: Watch) -> None:
        found = (self._watched.get(name) or self._find(name) for name in command.feeds[:MOST_WATCHED])
        self._watched = {watched.name: watched for watched in found if watched}
        self._of_rooms = deque(each for each in self._watched.values() if each.source.feed.audience == "room")
        self._of_all = [each for each in self._watched.values() if each.source.feed.audience != "room"]
        for watched in filter(None, map(self._watched.get, command.fresh)):
            watched.state, watched.due = _UNSENT, -math.inf
        if DIRECTORY.pattern in command.fresh:
            self._listing.bump()

    def is_watched(self, name: str) -> bool:
        return name in self._watched

    def message(self, view: object) -> bytes:
        self._versions.bump()
        return attach(b"%d" % self._versions.number, to_json(view, inf_nan_mode="null"))

    def send_again(self, name: str) -> None:
        if watched := self._watched.get(name):
            watched.state, watched.due = _UNSENT, self._clock.now + RETRY_SECONDS

    def collect(self, knobs: int) -> dict[str, bytes]:
        """The views to publish now. The more `knobs` are turning, the longer the rest until the next pass."""
        self.wait = self._next_pass - self._clock.now
        if self.wait <= 0:
            began = time.perf_counter()
            self.wait = self._pass(began + _PASS_SECONDS)
            if self._built or knobs > 1:
                rest = (time.perf_counter() - began) * min(_REST_FACTOR + 2 * knobs, _MOST_REST_FACTOR)
                self.wait = max(_LEAST_GAP_SECONDS, min(rest, _MOST_GAP_SECONDS))
                self._next_pass = self._clock.now + self.wait
        built, self._built = self._built, {}
        return built

    def _pass(self, deadline: float) -> float:
        """A leaderboard never waits behind the rooms. They take turns, and each pass gets to at least one."""
        wait = min(map(self._refresh, self._of_all), default=math.inf)
        for _ in range(len(self._of_rooms)):
            self._of_rooms.rotate(-1)
            wait = min(wait, self._refresh(self._of_rooms[-1]))
            if time.perf_counter() > deadline:
                return 0
        return wait

    def _refresh(self, watched: _Watched) -> float:
        """Build a view if it is due; else say how long until it will be."""
        source, subject, now = watched.source, watched.source.find(watched.subject), self._clock.now
        if subject is None or watched.building or (state := source.state(subject)) == watched.state:
            return math.inf
        if now < watched.due:
            return watched.due - now
        watched.state = state
        watched.due = now + (source.interval(subject) if callable(source.interval) else source.interval)
        try:
            view = source.build(subject)
            if inspect.isawaitable(view):
                watched.building = True
                self._jobs.spawn(self._finish_later(watched, view))
            elif view is not None:
                self._built[watched.name] = self.message(view)
        except Exception as error:
            self._failed(watched, error)
        return math.inf

    async def _finish_later(self, watched: _Watched, work: Awaitable[object]) -> None:
        try:
            if (view := await work) is not None:
                self._built[watched.name] = self.message(view)
        except Exception as error:
            self._failed(watched, error)
        finally:
            watched.building = False

    def _failed(self, watched: _Watched, error: Exception) -> None:
        log.warning("The feed %s was not built: %s", watched.name, error, exc_info=not isinstance(error, KnobnetError))
        self.send_again(watched.name)

    def _find(self, name: str) -> _Watched | None:
        feed, subject = find_feed(name)
        source = self._sources.get(feed.pattern) if feed else None
        return _Watched(name, source, subject) if source else None
