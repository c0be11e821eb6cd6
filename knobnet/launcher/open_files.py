"""Each connection is an open file, and a process starts with room for 256 on macOS, or 1,024 on Linux."""

import contextlib
import sys

OPEN_FILES = 10_240  # the most that every macOS grants


def allow_many_open_files() -> None:
    """For this process and those that it starts, as far as the system lets it."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
