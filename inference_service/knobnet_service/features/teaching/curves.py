"""The loss over one knob's range, for the pages that show it and for the coach's simple hints."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from knobnet_service.features.teaching.sweeps import Sweep, Sweeping, SweepRequest, sweep_all
from knobnet_service.features.teaching.trial_runs import TrialRuns, TrialSweepRequest
from knobnet_service.network import Param
from knobnet_service.rooms import Boards, Room, Rooms, Run
from knobnet_service.runtime import Clock, Feature, Jobs, Lane, Source
from knobnet_service.tasks.challenges import Challenge, with_cases
from knobnet_service.tasks.worlds import WorldTask
from knobnet_shared import feeds
from knobnet_shared.labels import label
from knobnet_shared.teaching_views import KnobCurve

_LEAST_AGE_SECONDS = 0.15  # before a curve is worked out again
_CURVES_PER_SECOND = 40  # that are worked out again, in all rooms together
_MOST_KEPT = 400  # for one run
_MOST_IN_JOB = 40
_FEW_BOARDS = 8  # for more, a process of low priority does the work. It is started before it is needed
_JOB_WORK = 50_000_000  # multiplications; a job takes no more curves after this

Knob = tuple[Room, Run, Param]


@dataclass(frozen=True, eq=False)
class _Known:
    sweep: Sweep
    others_edits: int
    at: float


class Curves(Feature):
    """One job at a time. A knob that has no curve yet goes before one whose curve is old."""

    def __init__(self, rooms: Rooms, boards: Boards, jobs: Jobs, clock: Clock) -> None:
        self._rooms, self._boards, self._jobs, self._clock = rooms, boards, jobs, clock
        self._lane: Lane = "thread"
        self._known: WeakKeyDictionary[Run, dict[Param, _Known]] = WeakKeyDictionary()
        self._missing: dict[Knob, None] = {}
        self._outdated: dict[Knob, float] = {}  # and when each was worked out
        self._under_way: list[Knob] = []

    def sources(self) -> Iterator[Source[Any, Any]]:
        yield Source(
            feeds.CURVE,
            self._knob,
            self._view,
            lambda knob: self.of(*knob),
            0.1,
            2000,
            thins_first=True,
            turns_skipped=2,
        )

    def of(self, room: Room, param: Param) -> Sweep | None:
        """The newest, and a newer one is asked for if need be. Turning the knob itself leaves its curve as it is."""
        run = room.run
        known = self._known.get(run, {}).get(param)
        if known is None:
            self._missing[room, run, param] = None
            return None
        values = known.sweep.values
        if known.others_edits != run.edits_beside(param) or not values[0] <= run.network.get(param) <= values[-1]:
            self._outdated[room, run, param] = known.at
        return known.sweep

    def tick(self) -> None:
        if self._lane == "thread" and len(self._boards.by_id) > _FEW_BOARDS:
            self._lane = "curves"
            self._jobs.submit(self._lane, sweep_all, [])
        if self._under_way:
            return
        wanted = len(self._missing) + len(self._outdated)
        before = self._clock.now - max(_LEAST_AGE_SECONDS, wanted / _CURVES_PER_SECOND)
        old = sorted((knob for knob, at in self._outdated.items() if at <= before), key=self._outdated.__getitem__)
        requests: list[Sweeping] = []
        for knob in [*self._missing, *old][:_MOST_IN_JOB]:
            self._forget(knob)
            room, run, param = knob
            if room.run is run:
                if isinstance(run.task, WorldTask):
                    self._lane = "curves"  # on a thread, trial runs would hold up the rooms' own
                    requests.append(TrialSweepRequest(TrialRuns.of(room, run.task), param))
                else:
                    requests.append(SweepRequest.of(with_cases(run.task), run, param, wanted))
                self._under_way.append(knob)
                if sum(each.work for each in requests) > _JOB_WORK:
                    break
        if requests:
            edits = [run.edits_beside(param) for _, run, param in self._under_way]
            self._jobs.spawn(self._work_out(requests, edits))

    async def _work_out(self, requests: list[Sweeping], edits: list[int]) -> None:
        try:
            sweeps = await self._jobs.run(self._lane, sweep_all, requests)
        finally:
            knobs, self._under_way = self._under_way, []
        for (room, run, param), sweep, others_edits in zip(knobs, sweeps, edits, strict=True):
            known = self._known.setdefault(run, {})
            known.pop(param, None)
            known[param] = _Known(sweep, others_edits, self._clock.now)
            if len(known) > _MOST_KEPT:
                del known[next(iter(known))]
            self._forget((room, run, param))
            room.changed()
        self.tick()

    def _forget(self, knob: Knob) -> None:
        self._missing.pop(knob, None)
        self._outdated.pop(knob, None)

    def _knob(self, room_id: str, place: str) -> tuple[Room, Param] | None:
        room = self._rooms.by_id.get(room_id)
        if room is None or not room.gives_gradients or not isinstance(room.run.task, Challenge):
            return None
        places = room.run.places
        return (room, places.param(int(place))) if place.isdigit() and int(place) < places.size else None

    def _view(self, knob: tuple[Room, Param]) -> KnobCurve | None:
        room, param = knob
        if sweep := self.of(room, param):
            value = room.run.network.get(param)
            return KnobCurve(room.run.id, param, label(param), value, sweep.values, sweep.losses, sweep.sample)
        return None
