"""A backend for mido whose controllers the test plugs in and plays."""

import threading
from contextlib import contextmanager

import mido
from mido.ports import BaseInput

plugged_in = []
open_ports = []
_first_thread = []
_first_list = []


class Input(BaseInput):
    def _open(self, **_options):
        if self.name not in plugged_in:
            raise OSError(f"unknown port {self.name!r}")
        open_ports.append(self)

    def _close(self):
        open_ports.remove(self)


def get_devices(**_options):
    """As on macOS, only the thread that first asked sees devices come and go."""
    _first_thread[:] = _first_thread or [threading.current_thread()]
    names = plugged_in if _first_thread == [threading.current_thread()] else _first_list
    return [{"name": name, "is_input": True, "is_output": False} for name in ["Midi Through 14:0", *names]]


def send(*data):
    """Raw bytes, as they come down the cable."""
    for port in open_ports:
        port._parser.feed(data)


@contextmanager
def installed(*names):
    before = mido.backend
    plugged_in[:] = _first_list[:] = names
    mido.set_backend(__name__)
    try:
        yield
    finally:
        mido.set_backend(before)
