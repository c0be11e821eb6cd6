"""Starting a part's process, and ending it with all that it started."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Iterable

import psutil

from knobnet.launcher import mosquitto, part
from knobnet_dashboard.sharing.leftover import noted_program
from knobnet_shared.settings import DataFolder


class Child:
    def __init__(self, name: str, data: DataFolder, *arguments: str) -> None:
        self.name = name
        self.data = data
        self._arguments = arguments
        self.process: subprocess.Popen[bytes] | None = None
        self.started = 0.0

    def start(self) -> None:
        """In a process group of its own, so that Ctrl-C reaches only the launcher, which stops the parts in order.

        Not in a session of its own: Linux shares the cores among sessions, whatever the priority of a worker in one.
        """
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", *_command_words(self.name, self.data), *self._arguments],
            stdin=subprocess.DEVNULL,
            env=os.environ | {part.LAUNCHER_PID: str(os.getpid())},
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def exit_code(self) -> int | None:
        return self.process.poll() if self.process else None

    def stop(self) -> None:
        """Also clears up after a part that has died."""
        process, self.process = self.process, None
        if process is None:
            return
        if sys.platform == "win32":
            end_leftovers(self.data, [self.name])
        else:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(part.STOP_SECONDS)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def end_leftovers(data: DataFolder, names: Collection[str]) -> None:
    """End these parts of an earlier launcher. They are known by their command lines, which name the data folder."""
    commands = [_command_words(name, data) for name in names]
    leftovers = noted_program(data) if "dashboard" in names else []
    for process in psutil.process_iter(["cmdline"]):
        words = process.info["cmdline"] or []
        if words[2:6] in commands or ("broker" in names and words[1:] == mosquitto.arguments(data)):
            with contextlib.suppress(psutil.Error):
                leftovers += [process, *process.children(recursive=True)]
    kill_all(leftovers)


def kill_all(processes: Iterable[psutil.Process]) -> None:
    """Return once their ports and files are free."""
    processes = list(processes)
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + part.STOP_SECONDS
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.Error:
        return False


def _command_words(name: str, data: DataFolder) -> list[str]:
    return ["-m", part.__name__, name, str(data.root)]
