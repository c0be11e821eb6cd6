"""Slow work runs in executors. Coroutines await it, and asyncio resumes them between batches, so no lock is needed."""

import asyncio
import logging
import multiprocessing
import selectors
from collections.abc import Callable, Coroutine
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Literal, ParamSpec, TypeVar

from knobnet_service.runtime.worker import BELOW_NORMAL, LOWER, LOWEST, become_worker
from knobnet_shared.errors import KnobnetError

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# thread: waits on disk, or on numpy, which lets go of the interpreter. urgent: the same, for syncing the disk, which
# must not queue behind what pages ask for. short passes, long passes: for scoring, with one thread each, since every
# thread holds on to the memory that it once needed. curves, plans: a process each for the coach, so that a simple hint
# never waits for a plan. slow: processes of low priority, for files and heavy training. training: for light training.
# drives: a process for scoring worlds, whose many small steps would keep the interpreter from the knobs.
# language passes, language questions: a thread each, which waits for the language model's own process.
Lane = Literal[
    "thread",
    "urgent",
    "short passes",
    "long passes",
    "curves",
    "plans",
    "slow",
    "training",
    "drives",
    "language passes",
    "language questions",
]
_PROCESSES: dict[Lane, tuple[int, int]] = {  # how many, and their priority
    "curves": (1, BELOW_NORMAL),
    "plans": (1, LOWER),
    "training": (1, BELOW_NORMAL),
    "drives": (1, BELOW_NORMAL),
    "slow": (2, LOWEST),
}


def new_executor(lane: Lane) -> Executor:
    if lane not in _PROCESSES:
        return ThreadPoolExecutor(3 if lane == "thread" else 1, lane)
    workers, priority = _PROCESSES[lane]
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), become_worker, (priority,))


class _NeverWaiting(selectors.DefaultSelector):
    """asyncio asks its selector to wait when no coroutine can go on. This one calls `idle` instead."""

    def __init__(self, idle: Callable[[], None]) -> None:
        super().__init__()
        self._idle = idle

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout != 0:
            self._idle()
        return super().select(0)


class Jobs:
    """`wake` is called, from any thread, when `run_ready` has something to do."""

    def __init__(self, wake: Callable[[], None], executor_for: Callable[[Lane], Executor] = new_executor) -> None:
        self._wake, self._executor_for = wake, executor_for
        self._executors: dict[Lane, Executor] = {}
        self._loop: asyncio.AbstractEventLoop = asyncio.SelectorEventLoop(_NeverWaiting(lambda: self._loop.stop()))
        self._tasks: set[asyncio.Task[None]] = set()
        self._next_batch: asyncio.Event | None = None

    def submit(self, lane: Lane, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Start a job. Its arguments must not change meanwhile: pass copies of what the service goes on changing."""
        try:
            if lane not in self._executors:
                self._executors[lane] = self._executor_for(lane)
            return self._executors[lane].submit(function, *args, **kwargs)
        except BrokenProcessPool:
            del self._executors[lane]
            return self.submit(lane, function, *args, **kwargs)
        except OSError as error:  # no process can be started now, which must not end the service
            failed = Future[T]()
            failed.set_exception(KnobnetError(f"No worker process could be started: {error}.", "busy"))
            return failed

    async def result(self, job: Future[T]) -> T:
        awaited = asyncio.wrap_future(job)
        job.add_done_callback(lambda _: self._wake())
        try:
            return await awaited
        except BrokenProcessPool:
            raise KnobnetError("The worker process ended before it was done. Try again.", "busy") from None

    async def run(self, lane: Lane, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.result(self.submit(lane, function, *args, **kwargs))

    async def committed(self) -> None:
        """Wait for the next batch. The database then has everything up to now, and a job may read it."""
        self._next_batch = self._next_batch or asyncio.Event()
        self._wake()
        await self._next_batch.wait()

    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        """It starts in the next `run_ready`."""
        task = self._loop.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        self._wake()

    def begin_batch(self) -> None:
        if self._next_batch:
            self._next_batch.set()
            self._next_batch = None

    def run_ready(self) -> None:
        """Run the coroutines until all have ended, or wait for something."""
        if self._tasks:
            self._loop.run_forever()

    def cancel_all(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.run_ready()

    def close(self) -> None:
        self.cancel_all()
        for worker in multiprocessing.active_children():
            worker.kill()
        for executor in self._executors.values():
            executor.shutdown(cancel_futures=True)
        self._loop.close()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and task.exception():
            log.error("A task failed", exc_info=task.exception())
