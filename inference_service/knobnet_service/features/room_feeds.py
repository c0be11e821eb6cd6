"""The rooms' feeds: what each one holds, when it is out of date, and how often it may go out."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from knobnet_service.network import Dataset, Network, measure
from knobnet_service.rooms import Boards, Room, Rooms
from knobnet_service.rooms.moves import sketch
from knobnet_service.rooms.views.frame import live_frame
from knobnet_service.rooms.views.layout import room_layout
from knobnet_service.rooms.views.tensors import quantized
from knobnet_service.runtime import Clock, Feature, Jobs, Source, single_source
from knobnet_service.tasks.challenges import Challenge
from knobnet_shared import feeds, views

_STUCK_SECONDS = 60

ClockOf = Callable[[Room], views.ContestClock | None]


class RoomFeeds(Feature):
    def __init__(self, rooms: Rooms, boards: Boards, clock_of: ClockOf, jobs: Jobs, clock: Clock) -> None:
        self._rooms, self._boards, self._clock_of, self._jobs, self._clock = rooms, boards, clock_of, jobs, clock

    def sources(self) -> Iterator[Source[Any, Any]]:
        source = self._rooms.source
        yield source(feeds.LAYOUT, _layout, lambda room: room.record.name, 0.5)
        yield source(feeds.FRAME, self._frame, lambda room: room.revision, _frame_interval, _frame_bytes)
        chart = partial(source, thins_first=True)
        yield chart(feeds.HISTORY, self._history, self._history_state, 0.25, 600)
        yield chart(feeds.METRICS, self._metrics, _version, lambda room: 1 if room.run.scoring.is_slow else 0.2, 600)
        yield chart(feeds.TENSORS, self._tensors, _version, lambda room: 0.25 + room.run.network.size / 400_000, 12_000)
        yield single_source(feeds.OVERVIEW, self._overview, lambda: int(2 * self._clock.now), 0.4)

    def _frame(self, room: Room) -> views.Frame:
        return live_frame(room, self._boards.inside(room), self._clock_of(room))

    def _race_seconds(self, room: Room) -> float:
        run, rival, imposed = room.run, room.run.rival, room.imposed_time
        if imposed is not None:
            return imposed
        return max(run.seconds, min(self._clock.now - rival.began, rival.curve[-1][0]) if rival else 0)

    def _history_state(self, room: Room) -> object:
        return room.run.version, room.run.rival is None, int(2 * self._race_seconds(room))

    def _history(self, room: Room) -> views.History:
        run, seconds = room.run, self._race_seconds(room)
        return views.History(run.id, seconds, run.curve.points, run.rival.until(seconds) if run.rival else None)

    def _metrics(self, room: Room) -> views.RoomMetrics | Awaitable[views.RoomMetrics] | None:
        run, task = room.run, room.run.task
        if not isinstance(task, Challenge):
            return None
        if run.scoring.is_slow:
            return self._jobs.run("slow", _measure, task, run.network.copy(), run.id)
        return _measure(task, run.network, run.id)

    def _tensors(self, room: Room) -> Awaitable[views.Tensors]:
        return self._jobs.run("thread", quantized, room.run.network.copy(), room.run.id, room.run.version)

    def _overview(self) -> views.Overview:
        rooms = self._rooms.of_class()
        shown = (room for room in rooms if room.members or not (room.record.owner or room.record.left_over))
        return views.Overview([self._summary(room) for room in shown])

    def _summary(self, room: Room) -> views.RoomSummary:
        run, tally = room.run, room.run.tally()
        idle = None if room.changed_at is None else self._clock.now - room.changed_at
        members = [member.record.name for member in room.members.values() if member.online]
        no_better = run.task.has_verdict and run.seconds - tally.best_seconds + (idle or 0) > _STUCK_SECONDS
        return views.RoomSummary(
            id=room.id,
            name=room.record.name,
            title=run.task.title,
            loss=run.score.loss,
            best=tally.best,
            solved=bool(run.score.solved),
            moves=run.count,
            members=members,
            idle_seconds=idle,
            stuck=bool(members) and no_better and not run.score.solved and not room.closed("knob"),
            curve=sketch(run.curve.points, 30),
            has_verdict=run.task.has_verdict,
        )


def _version(room: Room) -> int:
    return room.run.version


def _frame_interval(room: Room) -> float:
    """Each member gets each frame, so a crowded room sends fewer."""
    return min(max(len(room.members) / 240, 1 / 70), 1 / 8)


def _frame_bytes(room: Room) -> int:
    """A second. A trainer changes every weight in every frame."""
    return 12_000 if room.run.is_being_trained else 6000


def _layout(room: Room) -> views.RoomLayout:
    return room_layout(room.record, room.run.id, room.run.task, room.run.network)


def _measure(challenge: Challenge, network: Network, run: int) -> views.RoomMetrics:
    def split(dataset: Dataset) -> views.SplitMetrics:
        metrics = measure(network, dataset, challenge.loss)
        confusion = None if metrics.confusion is None else metrics.confusion.tolist()
        return views.SplitMetrics(metrics.loss, metrics.accuracy, confusion)

    return views.RoomMetrics(run, split(challenge.train), None if challenge.test is None else split(challenge.test))
