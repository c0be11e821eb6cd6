"""The service's time. It is handed in with each batch of messages, so nothing in the core reads a real clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Clock:
    now: float  # monotonic seconds: all durations and deadlines come from here
    date: Callable[[], float]  # Unix time, which may jump. It only labels things
    stopwatch: Callable[[], float]  # measures work, so that feeds get only their share of the time
    batch: int = 0  # counts the batches of messages
    work: Callable[[], float] = time.thread_time  # the processor seconds that the calling thread has used
