"""The one process in which the model runs, for all rooms. It holds nothing that cannot be computed again."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from pathlib import Path
from threading import Lock

from knobnet_service.runtime.worker import BELOW_NORMAL, become_worker
from knobnet_service.tasks.language.reader import Answer, Question, Reader
from knobnet_shared.errors import KnobnetError


class Worker:
    """It starts with the first question, and again if it has ended."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._pool: ProcessPoolExecutor | None = None

    def answer(self, model: Path, questions: Sequence[Question]) -> list[Answer | KnobnetError]:
        """Waits for them, so ask from a thread."""
        for _ in range(2):
            try:
                with self._lock:
                    spawning = multiprocessing.get_context("spawn")
                    pool = self._pool = self._pool or ProcessPoolExecutor(1, spawning, become_worker, (BELOW_NORMAL,))
                    job = pool.submit(_answer, model, questions)
                return job.result()
            except BrokenProcessPool:
                with self._lock:
                    self._pool = None if self._pool is pool else self._pool
            except OSError as error:
                raise KnobnetError(f"The language model could not be started: {error}.", "busy") from None
        raise KnobnetError("The language model stopped before it had answered. It needs 600 MB of memory.", "busy")

    def stop(self) -> None:
        """Give its memory back, once it has answered what it was asked."""
        with self._lock:
            if self._pool:
                self._pool.shutdown(wait=False)
            self._pool = None


WORKER = Worker()


@lru_cache(maxsize=1)
def _reader(model: Path) -> Reader:
    try:
        return Reader(model)
    except Exception as error:  # the tokenizer's library raises nothing narrower
        raise KnobnetError(f"{model} cannot be read ({error}). Delete it, and fetch it again.", "damaged") from None


def _answer(model: Path, questions: Sequence[Question]) -> list[Answer | KnobnetError]:
    return _reader(model).answer(questions)
