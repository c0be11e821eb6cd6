"""Runs the inference service until it is told to stop."""

import gc
import logging
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial

from filelock import BaseFileLock, FileLock, Timeout
from threadpoolctl import threadpool_limits

from knobnet_service.runtime import Clock, Jobs
from knobnet_service.service.migration import upgrade
from knobnet_service.service.service import Service
from knobnet_service.store import Store
from knobnet_service.transport.claim import claim_prefix
from knobnet_service.transport.loop import Loop
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

_LOCK_SECONDS = 5  # for a service that was just killed to be gone


def serve(data: DataFolder) -> None:
    """Raises a KnobnetError for what a restart cannot mend."""
    logging.basicConfig(format="service: %(message)s")
    settings = data.read_broker()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    threadpool_limits(1)  # BLAS threads spin while they wait, and would take the cores from the knobs
    sys.setswitchinterval(0.0005)  # how long a job's thread can keep the loop waiting
    lock = FileLock(data.lock_file("database"))
    with suppress(OSError):  # in a read-only folder it can still show the rooms; the store asks again before it writes
        _take(lock, data)
    shared_broker = settings.kind == "external"
    if shared_broker:
        claim_prefix(settings, None, stop.is_set)
    upgrade(data)
    store = Store(data.database, partial(_take, lock, data))
    loop = Loop(settings)
    jobs = Jobs(loop.wake)
    service = Service(data, settings, store, jobs, Clock(time.monotonic(), time.time, time.perf_counter))
    gc.freeze()  # or each full collection walks all the imported modules, and stalls the loop
    gc.set_threshold(2000, 10, 100)  # in a hall it still takes 0.1 s, so it comes only after much has piled up
    try:
        while not stop.is_set():
            loop.serve_one_connection(service, stop.is_set)
            if shared_broker:
                claim_prefix(settings, service.boot, stop.is_set)
    finally:
        jobs.close()
        store.close()
        lock.release()


def _take(lock: BaseFileLock, data: DataFolder) -> None:
    try:
        if not lock.is_locked:
            lock.acquire(_LOCK_SECONDS)
    except Timeout:
        raise KnobnetError(f"Another Knobnet service is already running on {data.root}.") from None
