"""How soon `knobnet train` solves the worlds, and how far the coach's top level takes a player on `track`.

The command runs with its defaults, and is timed from its start to its end. The player is that of benchmarks/coach.py.
`track` always starts unwired, so the games are played on a copy whose 100 seeded starts have random weights within ±1.
"""

import json
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.report import Row, show
from tests.service.rig import Rig
from tests.support.system import knobnet
from tests.teaching.player import Driver, play
from tests.worlds.support import TANGLED_TRACK

STARTS = 100
MOST_SECONDS = 15


def _training(challenge: str, folder: Path) -> Row:
    began = time.monotonic()
    printed = knobnet("train", challenge, "--out", str(folder / "driver.onnx"), "--data", str(folder), "--json").stdout
    seconds, solved = time.monotonic() - began, json.loads(printed)["solved"]
    measured, goal = f"{'solved' if solved else 'not solved'} in {seconds:.1f} s", f"solved in under {MOST_SECONDS} s"
    return Row(f"`knobnet train {challenge}`", measured, "", goal, solved and seconds < MOST_SECONDS)


def run() -> list[Row]:
    with TemporaryDirectory() as folder:
        rows = [_training(challenge, Path(folder)) for challenge in ("track", "balance")]
    with TemporaryDirectory() as folder, closing(Rig(Path(folder))) as rig:
        rig.library.add_toml("tangled", TANGLED_TRACK)
        games = play(rig, "tangled", range(STARTS), kind=Driver)
    laps = sum(game.solved for game in games)
    measured = f"{laps} of {STARTS} lap, median {median(game.moves for game in games):g} moves"
    return [*rows, Row("Following the coach on track", measured, "", "at least 90 lap", laps >= 90)]


if __name__ == "__main__":
    show(run())
