"""Slow work runs off the loop. A coroutine awaits it, and is resumed on the loop, so the core needs no locks."""

import logging
import multiprocessing
import queue
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, Literal, ParamSpec, TypeVar

from knobnet_service.runtime.worker import BELOW_NORMAL, LOWEST, become_worker
from knobnet_service.tasks.challenges import Library
from knobnet_shared.errors import KnobnetError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Task = Coroutine[Any, Any, None]

# thread: waits on disk, or on numpy, which lets go of the interpreter. urgent: the same, for scoring and for syncing
# the disk, which must not queue behind what pages ask for. quick: a process for what a person is waiting for, such as
# the coach. slow: processes of low priority, for training and files.
Lane = Literal["thread", "urgent", "quick", "slow"]


@dataclass(frozen=True)
class Pending(Generic[T]):
    future: Future[T]

    def __await__(self) -> Generator[Future[T], None, T]:
        if not self.future.done():
            yield self.future
        try:
            return self.future.result()
        except BrokenProcessPool:
            raise KnobnetError("The worker process ended before it was done. Try again.") from None


class Jobs:
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._pools: dict[Lane, Executor] = {}
        self._waiting: set[Task] = set()
        self._resumable: queue.SimpleQueue[Task] = queue.SimpleQueue()

    def run(self, lane: Lane, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Pending[T]:
        """Start a job. Its arguments must not change meanwhile: pass copies of what the loop goes on changing."""
        if lane not in self._pools:
            self._pools[lane] = _new_pool(lane)
        try:
            return Pending(self._pools[lane].submit(function, *args, **kwargs))
        except BrokenProcessPool:
            del self._pools[lane]
            return self.run(lane, function, *args, **kwargs)

    def spawn(self, task: Task) -> None:
        """Run a coroutine up to the first job that it must wait for."""
        try:
            future = task.send(None)
        except StopIteration:
            return
        except Exception:
            log.exception("A task failed")
            return

        def done(_: object) -> None:
            self._resumable.put(task)
            self._wake()

        self._waiting.add(task)
        future.add_done_callback(done)

    def resume(self) -> None:
        while not self._resumable.empty():
            if (task := self._resumable.get()) in self._waiting:
                self._waiting.remove(task)
                self.spawn(task)

    def abandon(self, problem: str) -> None:
        """End every waiting task with this error, so that whoever asked for it is told."""
        waiting, self._waiting = self._waiting, set()
        for task in waiting:
            with suppress(StopIteration, KnobnetError):
                task.throw(KnobnetError(problem))

    def close(self) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)


@cache
def library_at(folder: Path) -> Library:
    """A worker's own library, so that a job carries a challenge's name instead of its data."""
    return Library(folder)


def _new_pool(lane: Lane) -> Executor:
    if lane in ("thread", "urgent"):
        return ThreadPoolExecutor(3, lane)
    workers, priority = (1, BELOW_NORMAL) if lane == "quick" else (2, LOWEST)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), become_worker, (priority,))
