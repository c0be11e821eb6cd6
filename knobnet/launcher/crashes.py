"""Tells a part that crashed from one that was stopped from outside, and carries its error to the launcher."""

import signal
import sys
import traceback
from pathlib import Path

from knobnet.launcher.run_state import run_folder
from knobnet_shared.settings import DataFolder

EXIT_CRASHED = 70  # the part has written its crash file
EXIT_FATAL = 78  # the part has printed why a restart would not help

if sys.platform == "win32":
    STOPPED_FROM_OUTSIDE = (0, 1, signal.SIGTERM)  # taskkill and the Task Manager give 1
else:
    STOPPED_FROM_OUTSIDE = (0, -signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT)


def record_crash(data: DataFolder, part: str, error: BaseException) -> None:
    """The file has the error on its first line, and then the traceback."""
    summary = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    try:
        _crash_file(data, part).write_text("".join([summary, "\n\n", *traceback.format_exception(error)]), "utf-8")
    except OSError:
        traceback.print_exception(error)


def describe_death(data: DataFolder, part: str, exit_code: int) -> str:
    file = _crash_file(data, part)
    if exit_code == EXIT_CRASHED and file.exists() and (lines := file.read_text("utf-8", "replace").splitlines()):
        return f"{lines[0]}; details are in {file}"
    if exit_code in STOPPED_FROM_OUTSIDE:
        return "it was killed, by hand or for lack of memory"
    return f"signal {-exit_code}" if exit_code < 0 else f"exit code {exit_code}"


def _crash_file(data: DataFolder, part: str) -> Path:
    return run_folder(data) / f"{part}-crash.txt"
