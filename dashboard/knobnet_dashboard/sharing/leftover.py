"""The tunnel's program outlives a dashboard that is killed. A note in the data folder lets the launcher end it."""

import contextlib

import psutil

from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.settings import DataFolder


def note_program(data: DataFolder, pid: int) -> None:
    with contextlib.suppress(psutil.Error, OSError):  # it has ended already, or the disk is full
        write_atomically(data.tunnel_file, _identity(psutil.Process(pid)))


def noted_program(data: DataFolder) -> list[psutil.Process]:
    """With its children, if it still runs."""
    with contextlib.suppress(psutil.Error, OSError, ValueError):
        note = read_shared(data.tunnel_file)
        if _identity(process := psutil.Process(int(note.partition(b" ")[0]))) == note:
            return [process, *process.children(recursive=True)]
    return []


def _identity(process: psutil.Process) -> bytes:
    """An id alone may since have been given to another program."""
    return f"{process.pid} {process.create_time()}".encode()
