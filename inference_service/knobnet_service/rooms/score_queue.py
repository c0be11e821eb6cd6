"""Scores the runs that have changed: quick ones in place, slow ones on a thread, in turn."""

import asyncio
import logging
import math
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from knobnet_service.rooms.run import Run
from knobnet_service.rooms.scoring_share import LONG_SECONDS, SHARE, TURN_SECONDS, Line
from knobnet_service.runtime import Clock, Jobs
from knobnet_service.tasks.scoring import Changes, Score, Scoring
from knobnet_service.tasks.task import Task
from knobnet_shared.errors import KnobnetError

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0  # after a second failure in a row


@dataclass(frozen=True)
class _Job:
    runs: list[Run]
    line: Line
    began: float
    lone: bool  # no other run has needed scoring since this one's last job, or it has a lane of its own
    outcome: Future[tuple[list[Score], float]]  # and the processor seconds that they took


class ScoreQueue:
    """However many changes a run has had, they cost one pass. Slow runs keep to a share, unless there is only one."""

    def __init__(self, jobs: Jobs, clock: Clock) -> None:
        self._jobs, self._clock = jobs, clock
        self._changed: dict[Run, None] = {}  # and in no line yet
        self._sharing = Line("short passes"), Line("long passes")
        self._lines = {line.lane: line for line in self._sharing}  # and those of tasks that another process scores
        self._under_way: dict[Run, _Job] = {}
        self._retired: set[Run] = set()  # their last score is still to come
        self._seconds: WeakKeyDictionary[Task, float] = WeakKeyDictionary()  # that one run took lately
        self._last_scored: list[int] = []  # the ids of the newest job's runs
        self._arrival = asyncio.Event()

    @property
    def next_turn(self) -> float:
        """When `settle` is due, even if nothing else happens."""
        idle = (line for line in self._sharing if line.waiting and not line.busy)
        return min((max(line.rests_until, line.retry_at) for line in idle), default=math.inf)

    def add(self, run: Run) -> None:
        if not any(run in line.waiting for line in self._lines.values()):
            self._changed[run] = None

    def settle(self) -> None:
        """Once in each batch, before the commit."""
        for run in [run for run in self._changed if run not in self._under_way]:
            if run.scoring.is_slow:
                del self._changed[run]
                self._line_of(run.task).waiting[run] = None
            else:
                self.finish(run)
        for line in self._lines.values():
            if line.waiting and not line.busy and line.retry_at <= self._clock.now:
                lone = line not in self._sharing or self._is_lone(next(iter(line.waiting)))
                if lone or line.rests_until <= self._clock.now:
                    self._start(line, lone)

    def finish(self, run: Run) -> None:
        """Bring a run's score up to date now, even if that holds the service up."""
        if run in self._under_way:
            self._collect(self._under_way[run])
        for waiting in (self._changed, *(line.waiting for line in self._lines.values())):
            if run in waiting:
                del waiting[run]
                try:
                    self._accept(run, run.scoring.score(run.take_changes()))
                except KnobnetError as error:  # its worker is away, so the last score stands for now
                    self._try_again([run], error)
                self._announce()
                return

    def retire(self, run: Run) -> None:
        """Its room has left it, so its memory is freed. A slow run first gets its last score, in its turn."""
        if run.scoring.is_slow and run.edits_scored < run.edits:
            self._retired.add(run)
        else:
            self.finish(run)
            run.scoring.release()

    def finish_retired(self, room_key: str) -> None:
        """After this, none of the runs that the room has left is written to any more."""
        for run in [run for run in self._retired if run.info.room == room_key]:
            self.finish(run)

    async def scored(self, run: Run) -> Score:
        """The score that includes all changes so far."""
        if not run.scoring.is_slow:
            self.finish(run)
        edits = run.edits
        while run.edits_scored < edits:
            await self._arrival.wait()
        return run.score

    def _line_of(self, task: Task) -> Line:
        if task.lane:
            return self._lines.setdefault(task.lane, Line(task.lane))
        return self._sharing[self._seconds.get(task, 0) > LONG_SECONDS]

    def _is_lone(self, run: Run) -> bool:
        waiting = sum(len(line.waiting) for line in self._sharing)
        return waiting == 1 and not any(line.busy for line in self._sharing) and self._last_scored == [run.id]

    def _start(self, line: Line, lone: bool) -> None:
        task = next(iter(line.waiting)).task
        fitting = 0 if task.lane else int(TURN_SECONDS / max(self._seconds.get(task, TURN_SECONDS), 1e-4))
        runs = [run for run in line.waiting if run.task is task][: max(task.rooms_per_batch, fitting)]
        batch = [(run.scoring, run.take_changes()) for run in runs]
        job = _Job(
            runs, line, self._clock.now, lone, self._jobs.submit(line.lane, _timed, self._clock.work, task, batch)
        )
        line.busy, self._last_scored = True, self._last_scored if task.lane else [run.id for run in runs]
        for run in runs:
            del line.waiting[run]
            self._under_way[run] = job
        self._jobs.spawn(self._collect_later(job))

    async def _collect_later(self, job: _Job) -> None:
        with suppress(Exception):  # _collect deals with it
            await self._jobs.result(job.outcome)
        if self._under_way.get(job.runs[0]) is job:
            self._collect(job)

    def _collect(self, job: _Job) -> None:
        error = job.outcome.exception()
        job.line.busy = False
        for run in job.runs:
            del self._under_way[run]
        if error:
            self._try_again(job.runs, error)
            job.line.retry_at = self._clock.now + (_RETRY_SECONDS if job.line.has_failed else 0)
        else:
            scores, seconds = job.outcome.result()
            self._seconds[job.runs[0].task] = seconds / len(scores)
            if not job.lone:
                others = sum(line.in_use(self._clock.now) for line in self._sharing if line is not job.line)
                job.line.charge(job.began, seconds, SHARE / (1 + others))
            for run, score in zip(job.runs, scores, strict=True):
                self._accept(run, score)
        job.line.has_failed = bool(error)
        self._announce()

    def _try_again(self, runs: list[Run], error: BaseException) -> None:
        log.warning("Scoring failed, and is tried again: %r", error)
        for run in runs:
            run.take_back()
            self.add(run)

    def _accept(self, run: Run, score: Score) -> None:
        run.accept(score)
        if run in self._retired and run.edits_scored == run.edits:
            self._retired.remove(run)
            run.scoring.release()

    def _announce(self) -> None:
        self._arrival.set()
        self._arrival.clear()


def _timed(work: Callable[[], float], task: Task, batch: list[tuple[Scoring, Changes]]) -> tuple[list[Score], float]:
    began, size = work(), task.rooms_per_batch
    parts = [task.score_together(batch[first : first + size]) for first in range(0, len(batch), size)]
    return [score for part in parts for score in part], work() - began
