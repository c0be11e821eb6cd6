"""Writing a file so that a crash leaves the old one or the new one, never half.

Windows refuses to rename or replace a file while any process has it open, and to open one while it is replaced.
Readers and virus scanners soon let go, so these functions wait for that.
"""

import os
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

BUSY_SECONDS = 3.0 if sys.platform == "win32" else 0.0


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace `path`. A private file has mode 0600 from its first byte."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def move(source: Path, target: Path) -> Path:
    """Rename a file or folder. A file at `target` is replaced."""
    return _when_free(lambda: source.replace(target))


def read_shared(path: Path) -> bytes:
    """Read a file that another process may be replacing."""
    return _when_free(path.read_bytes)


def _when_free(action: Callable[[], T]) -> T:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            return action()
        except PermissionError as error:
            if time.monotonic() >= deadline:
                if BUSY_SECONDS:
                    error.strerror = "It is open in another program, or may not be used"
                raise
            time.sleep(0.005)


def sync_folder(folder: Path) -> None:
    """Make new names in `folder` outlast a power cut. Windows and some file systems have no such call."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
