"""A full hall: real processes, real Mosquitto, loopback.

Boards sit four to a room in a running contest, and each sends 20 knob events a second that all change a weight. A
wait is from an event to the first LCD message that has handled it. 50 WebSocket viewers read along: half the
leaderboard, half a team's room. The yardstick is a paho client that sends each event straight back.
"""

from collections.abc import Iterator

from benchmarks.hall import load, trouble
from benchmarks.report import Row


def run() -> Iterator[Row]:
    yield from load.rows()
    yield load.five_runs()
    yield load.echo_limit()
    yield from trouble.rows()
