"""Builds the views that someone watches, when they have changed, without crowding out the knobs.

The feeds of the whole class go first, then the rooms' frames, and last pictures, hints and charts.
The more rooms are busy, the more seldom each gets its turn.
"""

import inspect
import logging
import math
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from knobnet_service.runtime import Clock, Feature, Jobs, Revision, Source, handles
from knobnet_service.service.publication import Publication
from knobnet_shared.batches import Update
from knobnet_shared.commands.classroom import Watch
from knobnet_shared.errors import KnobnetError
from knobnet_shared.feeds import DIRECTORY, FOR_HOST, WITH_INITIALS, find_feed, ids_in
from knobnet_shared.initials import NamesPeople, RoomName

log = logging.getLogger(__name__)

MOST_WATCHED = 12_000
RETRY_SECONDS = 1.0  # after a view could not be built or sent
_PASS_SECONDS = 0.007  # one pass over the rooms' feeds stops after this, and the next goes on from there
_THIN_SECONDS = 0.005  # of each pass for the feeds that thin out first; a quarter of it while frames are behind
_LEAST_GAP_SECONDS = 0.004
_REST_FACTOR = 1  # so feeds take half of the service's time at most
_SWEEP_SECONDS = 0.25  # a room that has not changed is looked at this often, since some views follow the clock
_SWEEP_SECONDS_PER_ROOM = 0.007  # in a hall, more seldom once it has come to rest
_SECONDS_PER_BUSY_ROOM = 0.005
_MOST_CROWD_SECONDS = 0.135

Queue = dict[Publication, None]


@dataclass
class _RoomFeeds:
    publications: list[Publication] = field(default_factory=list)
    revision: object = None
    changed_at: float = -math.inf
    next_look: float = -math.inf
    sweep_at: float = -math.inf


class Feeds(Feature):
    """`versions` numbers the views, and outlasts this object. `revision_of` a room changes whenever the room does."""

    def __init__(
        self,
        versions: Revision,
        listing: Revision,
        revision_of: Callable[[str], object],
        room_name: RoomName,
        jobs: Jobs,
        clock: Clock,
    ) -> None:
        self._room_name = room_name
        self.wait = math.inf  # seconds until `collect` has more
        self._versions, self._listing, self._revision_of = versions, listing, revision_of
        self._jobs, self._clock = jobs, clock
        self._sources: dict[str, Source[Any, Any]] = {}
        self._watched: dict[str, Publication] = {}
        self._of_rooms: dict[str, _RoomFeeds] = {}
        self._of_all: Queue = {}
        self._first: Queue = {}  # those of the rooms that may be out of date
        self._thinning: Queue = {}
        self._crowd_seconds = 0.0
        self._next_pass = 0.0
        self._built: list[Update] = []

    def offer(self, sources: Iterable[Source[Any, Any]]) -> None:
        self._sources |= {source.feed.pattern: source for source in sources}

    @handles
    async def watch(self, command: Watch) -> None:
        for name in self._watched.keys() - set(command.feeds) if command.dropped is None else command.dropped:
            self._drop(name)
        for name in command.feeds:
            if publication := self._watched.get(name) or self._add(name):
                publication.send_whole()
                self._queue(publication)
        if DIRECTORY.pattern in command.feeds:
            self._listing.bump()

    def is_watched(self, name: str) -> bool:
        return name in self._watched or name + FOR_HOST in self._watched

    def send_again(self, name: str) -> None:
        if publication := self._watched.get(name):
            publication.send_whole(self._clock.now + RETRY_SECONDS)
            self._queue(publication)

    def collect(self, knobs: int) -> list[Update]:
        """The updates to publish now. While several `knobs` are turning, a pass that built nothing rests too."""
        self.wait = self._next_pass - self._clock.now
        if self.wait <= 0:
            began = self._clock.stopwatch()
            self.wait = min(map(self._refresh, self._of_all), default=math.inf)
            self._look_at_rooms()
            deadline = self._clock.stopwatch() + _PASS_SECONDS
            thin_seconds = _THIN_SECONDS if self._work_through(self._first, deadline) else _THIN_SECONDS / 4
            self._work_through(self._thinning, max(deadline, self._clock.stopwatch() + thin_seconds))
            if self._built or knobs > 1:
                rest = min((self._clock.stopwatch() - began) * (1 + _REST_FACTOR), _MOST_CROWD_SECONDS / 2)
                self.wait = max(_LEAST_GAP_SECONDS, self._crowd_seconds / 8, rest)
                self._next_pass = self._clock.now + self.wait
        built, self._built = self._built, []
        return built

    def _look_at_rooms(self) -> None:
        now, busy = self._clock.now, 0
        idle_seconds = max(_SWEEP_SECONDS, len(self._of_rooms) * _SWEEP_SECONDS_PER_ROOM)
        for room, feeds in self._of_rooms.items():
            if now < feeds.next_look:
                self.wait = min(self.wait, feeds.next_look - now)
            elif (changed := (revision := self._revision_of(room)) != feeds.revision) or now >= feeds.sweep_at:
                if changed:
                    feeds.revision, feeds.changed_at, feeds.next_look = revision, now, now + self._crowd_seconds
                feeds.sweep_at = now + (_SWEEP_SECONDS if now - feeds.changed_at < _SWEEP_SECONDS * 2 else idle_seconds)
                for publication in feeds.publications:
                    (self._thinning if publication.source.thins_first else self._first)[publication] = None
            busy += now - feeds.changed_at < _SWEEP_SECONDS
        self._crowd_seconds = min((busy - 1) * _SECONDS_PER_BUSY_ROOM, _MOST_CROWD_SECONDS)

    def _work_through(self, queue: Queue, deadline: float) -> bool:
        """Those that have waited longest go first. False if the time ran out."""
        now = self._clock.now
        for publication in list(queue):
            if now < publication.due:
                self.wait = min(self.wait, publication.due - now)
                continue
            if self._clock.stopwatch() > deadline:
                self.wait = 0
                return False
            del queue[publication]
            self._refresh(publication)
        return True

    def _refresh(self, publication: Publication) -> float:
        """Build a view if it is due and out of date; else say how long until that is worth asking again."""
        source, now = publication.source, self._clock.now
        if now < publication.due:
            return publication.due - now
        subject = source.find(*publication.ids)
        if subject is None or publication.building or (state := source.state(subject)) == publication.state:
            return math.inf
        interval = source.interval(subject) if callable(source.interval) else source.interval
        publication.state, publication.due = state, now + max(interval, self._crowd_seconds * source.turns_skipped)
        publication.set_allowance(subject)
        try:
            view = source.build(subject)
            if inspect.isawaitable(view):
                publication.building = True
                self._jobs.spawn(self._finish_later(publication, view))
            else:
                self._publish(publication, view)
        except Exception as error:
            self._failed(publication, error)
        return math.inf

    async def _finish_later(self, publication: Publication, work: Awaitable[object]) -> None:
        try:
            self._publish(publication, await work)
        except Exception as error:
            self._failed(publication, error)
        finally:
            publication.building = False
            self._queue(publication)

    def _publish(self, publication: Publication, view: object) -> None:
        if publication.name.endswith(WITH_INITIALS) and isinstance(view, NamesPeople):
            view = view.with_initials(self._room_name)
        if view is not None and (update := publication.update(view, self._versions, self._clock.now)):
            self._built.append(update)

    def _failed(self, publication: Publication, error: Exception) -> None:
        unforeseen = not isinstance(error, KnobnetError)
        log.warning("The feed %s was not built: %s", publication.name, error, exc_info=unforeseen)
        publication.send_whole(self._clock.now + RETRY_SECONDS)

    def _queue(self, publication: Publication) -> None:
        if publication.source.feed.audience == "room" and self._watched.get(publication.name) is publication:
            (self._thinning if publication.source.thins_first else self._first)[publication] = None

    def _add(self, name: str) -> Publication | None:
        plain = name.removesuffix(FOR_HOST).removesuffix(WITH_INITIALS)
        feed, subject = find_feed(plain)
        if feed is None or feed.pattern not in self._sources or len(self._watched) >= MOST_WATCHED:
            return None
        publication = Publication(name, self._sources[feed.pattern], ids_in(plain), not name.endswith(FOR_HOST))
        self._watched[name] = publication
        if feed.audience == "room":
            self._of_rooms.setdefault(subject, _RoomFeeds()).publications.append(publication)
        else:
            self._of_all[publication] = None
        return publication

    def _drop(self, name: str) -> None:
        if not (publication := self._watched.pop(name, None)):
            return
        for queue in (self._of_all, self._first, self._thinning):
            queue.pop(publication, None)
        if publication.source.feed.audience == "room":
            siblings = self._of_rooms[publication.ids[0]].publications
            siblings.remove(publication)
            if not siblings:
                del self._of_rooms[publication.ids[0]]
