"""The neurons' pictures, at full size or light enough for a hall's Wi-Fi. Light ones are coarser while knobs turn."""

from collections.abc import Awaitable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from knobnet_service.rooms import Room, Rooms
from knobnet_service.rooms.views import pictures
from knobnet_service.runtime import Clock, Feature, Jobs, Source
from knobnet_shared import feeds
from knobnet_shared.views import Pictures

BYTES_PER_SECOND = 11_500
_TURNING_POINTS = 900  # a byte each, and a third more as text: eight pictures a second fit
_RESTING_POINTS = 15_000  # within what the feed has saved up during the rest
_REST_SECONDS = 2.5
_DRAWN_AT_ONCE = 200  # parameters; up to here, drawing is quicker than handing the job to a thread


class _Wanted(NamedTuple):
    room: Room
    light: bool
    neurons: bool  # or only the output


@dataclass
class PictureFeeds(Feature):
    rooms: Rooms
    jobs: Jobs
    clock: Clock

    def sources(self) -> Iterator[Source[Any, Any]]:
        for feed, rate in ((feeds.PICTURES, None), (feeds.LIGHT_PICTURES, BYTES_PER_SECOND)):
            yield Source(feed, self._find, self._draw, self._state, 0.015, rate, thins_first=True)

    def _find(self, room_id: str, part: str = "") -> _Wanted | None:
        room = self.rooms.by_id.get(room_id)
        return _Wanted(room, part != "", part != "output") if room and part in ("", "all", "output") else None

    def _points(self, wanted: _Wanted) -> int:
        if not wanted.light:
            return pictures.ALL_POINTS
        changed_at = wanted.room.changed_at
        resting = changed_at is None or self.clock.now - changed_at >= _REST_SECONDS
        return _RESTING_POINTS if resting else _TURNING_POINTS * (3 if wanted.neurons else 2) // 2

    def _state(self, wanted: _Wanted) -> object:
        return wanted.room.run.id, wanted.room.run.version, self._points(wanted)

    def _draw(self, wanted: _Wanted) -> Pictures | Awaitable[Pictures | None] | None:
        run = wanted.room.run
        how = run.task, run.id, run.version, self._points(wanted), wanted.neurons
        if run.network.size <= _DRAWN_AT_ONCE or not pictures.can_picture(run.network):
            return pictures.draw(run.network, *how)
        return self.jobs.run("thread", pictures.draw, run.network.copy(), *how)
