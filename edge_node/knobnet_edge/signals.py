"""Lets a program that is told to end close its board first, so that its outputs come to rest."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def exit_on_signals() -> Iterator[None]:
    """Signals that the program handles itself are left alone. Only the main thread can handle any."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDING if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in taken if threading.current_thread() is threading.main_thread() else ():
            signal.signal(number, signal.SIG_DFL)
