"""Lets only one launcher at a time use a data folder."""

import contextlib
from collections.abc import Collection, Iterator

from filelock import FileLock, Timeout

from knobnet.launcher.processes import end_leftovers
from knobnet.launcher.run_state import Slot, run_folder
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder


class AlreadyRunning(KnobnetError):
    """Another launcher has the data folder."""


@contextlib.contextmanager
def sole_use(data: DataFolder, slot: Slot, parts: Collection[str]) -> Iterator[None]:
    """Refuse a second launcher, and end the `parts` of one that was killed."""
    data.create()
    run_folder(data).mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(data.lock_file(slot), timeout=0.2, mode=0o600)
    try:
        held = lock.acquire()
    except Timeout:
        raise AlreadyRunning(f"Knobnet is already running on {data.root}. `knobnet status` prints its links.") from None
    with held:
        end_leftovers(data, parts)
        yield
