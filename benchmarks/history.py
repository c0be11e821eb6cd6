"""A room with a million stored moves: how soon the system is ready, and how soon its replay opens.

The moves go through the real service core, with a clock that the benchmark moves. "Ready" is from starting
`knobnet up` until service and dashboard both answer; the yardstick is an empty data folder.
"""

import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.report import Row, show
from knobnet_service.rooms.room import SetOne
from knobnet_shared.commands.workshop import ListMoves, ReplayMove
from tests.service.rig import XOR, Rig
from tests.support.system import System

MOVES = 1_000_000
_MOVES_PER_COMMIT = 100


def _fill(folder: Path) -> None:
    rig, rng, params = Rig(folder), random.Random(1), list(XOR)
    board, room = rig.board(), rig.room()
    for _ in range(MOVES // _MOVES_PER_COMMIT):
        for _ in range(_MOVES_PER_COMMIT):
            room.change(SetOne("tune", board.id, rng.choice(params), rng.randint(-60, 60) / 20))
        rig.wait(1, step=1)
    rig.close()


def _seconds_to_ready(system: System) -> float:
    system.stop()
    began = time.perf_counter()
    system.start()
    return time.perf_counter() - began


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as empty, System(empty) as system:
        fresh = _seconds_to_ready(system)
    with tempfile.TemporaryDirectory() as folder:
        _fill(Path(folder))
        with System(folder) as system:
            ready, began = _seconds_to_ready(system), time.perf_counter()
            listed = system.call(ListMoves("main")).result
            frame = system.call(ReplayMove("main", listed["run"], MOVES // 2 - 1)).result["frame"]
            replay, size = time.perf_counter() - began, system.data.database.stat().st_size
    assert (listed["total"], frame["moves"]) == (MOVES, MOVES // 2 - 1), json.dumps(frame)
    return [
        Row("Ready, with a million stored moves", f"{ready:.1f} s", f"empty: {fresh:.1f} s", "3 s", ready <= 3),
        Row(
            "Replay opens and jumps to the middle",
            f"{replay:.2f} s",
            f"{size / MOVES:.0f} bytes a move",
            "1 s",
            replay <= 1,
        ),
    ]


if __name__ == "__main__":
    show(run())
