"""Runs a parser on seeded, damaged inputs, in a process whose memory and time are capped."""

import importlib
import json
import os
import random
import resource
import signal
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

from knobnet_shared.errors import KnobnetError

MEMORY_BYTES = 2**30
CPU_SECONDS = 5  # for one input; a busy machine does not shorten it


def damage(content, rng):
    damaged = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(damaged))
        patch = rng.choice([rng.randbytes(1), rng.randbytes(1), b"\xff\xff\xff\x7f", b"\0", b""])
        damaged[place : place + (len(patch) if rng.random() < 0.9 else 1)] = patch
    return bytes(damaged)


def fuzz(attempt, rounds, *words):
    """How many inputs were read, and how many refused. Any other outcome fails.

    `attempt(rng, *words)` makes up one input and reads it. It must be at the top of a module.
    """
    done = subprocess.run(
        [sys.executable, "-m", __name__, attempt.__module__, attempt.__name__, str(rounds), *words],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode != -signal.SIGPROF, f"One input took more than {CPU_SECONDS} seconds."
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    outcomes = Counter(json.loads(done.stdout))
    return outcomes["read"], outcomes["refused"]


def _run(module, name, rounds, *words):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    attempt, outcomes = getattr(importlib.import_module(module), name), Counter()
    for seed in range(int(rounds)):
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            attempt(random.Random(seed), *words)
            outcomes["read"] += 1
        except KnobnetError as error:
            if isinstance(error.__cause__, MemoryError):
                raise
            outcomes["refused"] += 1
    print(json.dumps(outcomes))


if __name__ == "__main__":
    _run(*sys.argv[1:])
