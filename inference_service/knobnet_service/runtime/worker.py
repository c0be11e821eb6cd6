"""The first thing that a worker process does. It imports little, so that numpy is loaded at the low priority too."""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress

import psutil

BELOW_NORMAL: int = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 4)
LOWER: int = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 13)
LOWEST: int = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def become_worker(priority: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    with suppress(psutil.Error):
        psutil.Process().nice(priority)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
