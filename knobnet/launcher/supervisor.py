"""Keeps some parts running on a data folder until it is told to stop."""

import contextlib
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from knobnet.launcher.crashes import EXIT_FATAL, STOPPED_FROM_OUTSIDE, describe_death
from knobnet.launcher.open_files import allow_many_open_files
from knobnet.launcher.processes import Child, end_leftovers
from knobnet.launcher.restoring import finish_restore, restore_is_pending
from knobnet.launcher.run_state import RunState, Slot, Web, write_state
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder

T = TypeVar("T")

_POLL_SECONDS = 0.03
_RESTART_GAP_SECONDS = 0.5  # from one start of a part to its next
QUICK_SECONDS = 60  # a part that crashes sooner than this after its start has died quickly,
QUICK_KILL_SECONDS = 10  # and so has one that is killed sooner than this, for lack of memory perhaps
MOST_QUICK_DEATHS = 3


class Stopped(BaseException):
    """SIGINT or SIGTERM has arrived. This is a normal end."""


def say(text: str) -> None:
    with contextlib.suppress(OSError):  # the terminal may be gone
        print(text, flush=True)


class Supervisor:
    def __init__(self, data: DataFolder, slot: Slot, web: Web | None = None) -> None:
        self._data = data
        self._slot: Slot = slot
        self.web = web
        self._children: list[Child] = []
        self._quick_deaths = Counter[str]()  # in a row, by part
        self._was_ready = False
        self._stopping = False

    def run(self, start: Callable[[], None], start_again: Callable[[], bool] = lambda: False) -> None:
        """Until SIGINT or SIGTERM. `start` brings the parts up: at first, after a restore, and at `start_again`."""
        allow_many_open_files()
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
                signal.signal(getattr(signal, name), self._on_signal)
        try:
            while True:
                write_state(self._data, self._slot, RunState(ready=False, web=self.web))
                self._stop_children()
                self._quick_deaths.clear()
                if self._restore_is_pending():
                    say(f"Restored a backup. What it replaced is in {finish_restore(self._data)}.")
                start()
                self._was_ready = True
                write_state(self._data, self._slot, RunState(ready=True, web=self.web))
                self._supervise(until=lambda: self._restore_is_pending() or start_again())
        except Stopped:
            pass
        finally:
            with contextlib.suppress(OSError):
                write_state(self._data, self._slot, RunState(web=self.web, pid=-1))
            self._stop_children()

    def add(self, child: Child) -> None:
        self._children.append(child)
        if child.process is None:
            child.start()

    def wait(self, work: Callable[[], T]) -> T:
        """Do slow work while still watching the parts and the signals."""
        outcome = Future[T]()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        self._supervise(until=outcome.done)
        return outcome.result()

    def _supervise(self, until: Callable[[], bool]) -> None:
        while not self._stopping:
            for child in self._children:
                exit_code = child.exit_code()
                if exit_code is not None and time.monotonic() > child.started + _RESTART_GAP_SECONDS:
                    self._restart(child, exit_code)
            if until():
                return
            time.sleep(_POLL_SECONDS)
        raise Stopped

    def _restart(self, child: Child, exit_code: int) -> None:
        if exit_code == EXIT_FATAL:
            sys.exit(1)  # the part has printed the cause
        crashed = exit_code not in STOPPED_FROM_OUTSIDE
        quick = time.monotonic() < child.started + (QUICK_SECONDS if crashed else QUICK_KILL_SECONDS)
        self._quick_deaths[child.name] = self._quick_deaths[child.name] + 1 if quick or not self._was_ready else 0
        cause = describe_death(self._data, child.name, exit_code)
        if self._quick_deaths[child.name] >= MOST_QUICK_DEATHS:
            raise KnobnetError(f"The {child.name} keeps dying, so Knobnet has stopped. Its last error: {cause}")
        say(f"The {child.name} has {f'crashed ({cause})' if crashed else 'stopped'}. Starting it again.")
        child.stop()
        end_leftovers(self._data, [child.name])
        child.start()

    def _stop_children(self) -> None:
        while self._children:
            self._children.pop().stop()

    def _restore_is_pending(self) -> bool:
        return self._slot == "main" and restore_is_pending(self._data)

    def _on_signal(self, _number: int, _frame: object) -> None:
        self._stopping = True
