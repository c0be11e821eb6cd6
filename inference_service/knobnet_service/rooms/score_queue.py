"""Scores the runs that have changed: quick ones in place, slow ones on a thread, several rooms at a time."""

import asyncio
import logging
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from knobnet_service.rooms.run import Run
from knobnet_service.runtime import Jobs
from knobnet_service.tasks.scoring import Score
from knobnet_service.tasks.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    runs: list[Run]
    scores: Future[list[Score]]


class ScoreQueue:
    """However many changes a run has had, they cost one pass. A run is in one job at a time."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._waiting: dict[Run, None] = {}
        self._under_way: dict[Run, _Job] = {}
        self._arrival = asyncio.Event()

    def add(self, run: Run) -> None:
        self._waiting[run] = None

    def settle(self) -> None:
        """Once in each batch, before the commit."""
        slow: defaultdict[Task, list[Run]] = defaultdict(list)
        for run in [run for run in self._waiting if run not in self._under_way]:
            if run.scoring.is_slow:
                slow[run.task].append(run)
            else:
                self.finish(run)
        for task, runs in slow.items():
            for first in range(0, len(runs), task.rooms_per_batch):
                self._start(task, runs[first : first + task.rooms_per_batch])

    def finish(self, run: Run) -> None:
        """Bring a run's score up to date now, even if that holds the service up."""
        if run in self._under_way:
            self._collect(self._under_way[run])
        if run in self._waiting:
            del self._waiting[run]
            run.accept(run.scoring.score(run.take_changes()))
            self._announce()

    async def scored(self, run: Run) -> Score:
        """The score that includes all changes so far."""
        if not run.scoring.is_slow:
            self.finish(run)
        edits = run.edits
        while run.edits_scored < edits:
            await self._arrival.wait()
        return run.score

    def _start(self, task: Task, runs: list[Run]) -> None:
        batch = [(run.scoring, run.take_changes()) for run in runs]
        job = _Job(runs, self._jobs.submit("urgent", task.score_together, batch))
        for run in runs:
            del self._waiting[run]
            self._under_way[run] = job
        self._jobs.spawn(self._collect_later(job))

    async def _collect_later(self, job: _Job) -> None:
        with suppress(Exception):  # _collect deals with it
            await self._jobs.result(job.scores)
        if self._under_way.get(job.runs[0]) is job:
            self._collect(job)

    def _collect(self, job: _Job) -> None:
        if error := job.scores.exception():
            log.warning("Scoring failed, and is tried again: %r", error)
        for number, run in enumerate(job.runs):
            del self._under_way[run]
            if error:
                run.take_back()
                self.add(run)
            else:
                run.accept(job.scores.result()[number])
        self._announce()

    def _announce(self) -> None:
        self._arrival.set()
        self._arrival.clear()
