"""A lecture: phones on real lessons, with real processes on loopback. The generator shares their cores.

Phones join by the code, 30 a second, with an empty cache. Each then watches the feeds that the real page does, and
drags at 20 moves a second for 2 s and rests for 2 s, from a random start and whatever comes back. After 4 s the host
puts the coach at its top level, and the next 24 s are measured. A move has reached the picture when both the frame
that holds it and, where there are any, pictures at least as new have come. The browser's painting is `paint`'s figure.
"""

from collections.abc import Iterator

from benchmarks.lecture import memory, phones, training
from benchmarks.report import Row


def run() -> Iterator[Row]:
    yield from phones.rows()
    yield from memory.rows()
    yield from training.rows()
