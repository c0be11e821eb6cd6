"""The language model, beside transformers on PyTorch and under eight teams: `make bench-language`.

That target puts the model into .language/ and PyTorch into .venv-torch/. KNOBNET_LANGUAGE_DATA names another data
folder with the model, and KNOBNET_TORCH_PYTHON another Python. Without them, nothing is measured, and nothing fetched.

One prompt of 20 tokens goes through both in turn, on one thread, from its tokens to the next token's chances, with
nothing cached. Then eight teams turn a head of the first block, the slowest, on `language-copying` in a real
`knobnet up`, each again within 0.2 s of seeing its new words on the LCD. Beside them a board turns a knob on `xor`.
"""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles
from subprocess import PIPE

import numpy as np
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from benchmarks.report import Row, show
from knobnet_service.tasks.language import model_file
from knobnet_service.tasks.language.cache import CachedModel, Text
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.settings import DataFolder
from tests.language.support import gains
from tests.support.board import Board
from tests.support.system import System

PROMPT = "Zorb flink quazzle. Zorb flink quazzle. Zorb flink"
PASSES = 30
TEAMS = 8
SECONDS = 15


class _TimedBoard(Board):
    arrivals: list[tuple[float, dict]]

    def __init__(self, *args, **status) -> None:
        self.arrivals = []
        super().__init__(*args, knobs=["encoder"], **status)

    def on_message(self, message) -> None:
        now, known = time.perf_counter(), len(self.lcds)
        super().on_message(message)
        self.arrivals += [(now, lcd) for lcd in self.lcds[known:]]

    def seconds_to_new_loss(self, delta: int) -> float:
        loss, known, began = self.lcd["loss"], len(self.arrivals), time.perf_counter()
        self.step(0, delta, wait=False)
        self.wait_lcd(lambda lcd: lcd["loss"] != loss and self.arrivals[-1][1] is lcd)
        return next(at for at, lcd in self.arrivals[known:] if lcd["loss"] != loss) - began


def run() -> Iterator[Row]:
    model = model_file.present(DataFolder(Path(os.environ.get("KNOBNET_LANGUAGE_DATA", ".language"))).models)
    if model is None:
        yield Row("The language model", "not measured: `make bench-language` fetches it")
        return
    yield from _one_prompt(model)
    yield from _eight_teams(model)


def _one_prompt(path: Path) -> Iterator[Row]:
    model, tokenizer = model_file.load(path)
    tokens = tuple(Tokenizer.from_str(tokenizer).compile().encode(PROMPT).ids)

    def timed(cached: CachedModel, text: Text) -> tuple[float, float]:
        began = time.perf_counter()
        (chances,) = cached.chances([(text, cached.stages([text])[0])])
        return time.perf_counter() - began, float(np.max(chances))

    python = Path(os.environ.get("KNOBNET_TORCH_PYTHON", ".venv-torch/bin/python"))
    what, whole, last, theirs = f"A prompt of {len(tokens)} tokens, one thread, median", [], [], []
    with ExitStack() as held:
        held.enter_context(threadpool_limits(1))
        if python.exists():
            words = [python, "-m", "tests.language.time_in_torch", path, *map(str, tokens)]
            torch = held.enter_context(subprocess.Popen(words, stdin=PIPE, stdout=PIPE, text=True))
        for _ in range(PASSES):
            cached = CachedModel(model)
            seconds, chance = timed(cached, Text(tokens, gains()))
            whole.append(seconds)
            last.append(timed(cached, Text(tokens, gains([(5, 0, 0)])))[0])
            if python.exists():
                print(file=torch.stdin, flush=True)
                seconds, their_chance = map(float, torch.stdout.readline().split())
                assert abs(chance - their_chance) < 0.001, "the two did not compute the same"
                theirs.append(seconds)
    if theirs:
        beside = f"transformers on PyTorch: {_ms(median(theirs))}"
        yield Row(what, _ms(median(whole)), beside, "no slower", median(whole) <= median(theirs))
    else:
        yield Row(what, _ms(median(whole)), "PyTorch is not installed: `make bench-language` does that")
    yield Row("The same after a turn in the last block", _ms(median(last)), f"the whole pass: {_ms(median(whole))}")


def _eight_teams(model: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as held:
        DataFolder(Path(folder)).models.symlink_to(model.parent.resolve())
        system = held.enter_context(System(folder))

        def board(name: str, challenge: str) -> _TimedBoard:
            room = system.call(MakeRoom(name, challenge)).result["room"]
            made = held.enter_context(closing(_TimedBoard(system.account(name, room))))
            made.wait_lcd()
            return made

        teams = [board(f"team-{number}", "language-copying") for number in range(TEAMS)]
        other = board("other", "xor")
        other.cursor(1, "bias", [0])
        alone = _keep_turning(other, 3, lambda: 0.02)
        for number, team in enumerate(teams):  # so that no two teams ever have the same gains
            team.tune(0, "weight", [11], 1 + (number + 1) / 100)
            team.cursor(0, "weight", [number])
            team.wait_lcd(lambda lcd, loss=team.replies[-1]["loss"]: lcd["loss"] == loss)
        with ThreadPoolExecutor(TEAMS) as hands:
            turning = [hands.submit(_keep_turning, team, SECONDS, lambda: random.uniform(0, 0.2)) for team in teams]
            beside = _keep_turning(other, SECONDS, lambda: 0.02)
            memory = sum(process.memory_full_info().pss for process in system.processes())
            waits = [seconds for each in turning for seconds in each.result()]
    measured = f"{_ms(max(waits))} at worst, median {_ms(median(waits))}"
    yield Row(
        f"{TEAMS} teams turning, from a turn to its words", measured, f"{len(waits)} turns", "1 s", max(waits) <= 1
    )
    yield Row("All of Knobnet meanwhile, with the model", f"{memory / 1e6:.0f} MB", "", "under 1 GB", memory < 1e9)
    busy, quiet = (quantiles(each, n=20)[-1] for each in (beside, alone))
    what, goal = "Another room's knob meanwhile, 95th percentile", "at most 10 ms more"
    yield Row(
        what, f"{1000 * busy:.1f} ms", f"with the teams at rest: {1000 * quiet:.1f} ms", goal, busy <= quiet + 0.01
    )


def _keep_turning(board: _TimedBoard, seconds: float, pause: Callable[[], float]) -> list[float]:
    """Round and round 31 values, so that the cache has forgotten each before it comes again."""
    waits, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        steps = round(board.lcd["value"] / board.lcd["grid"][2])
        waits.append(board.seconds_to_new_loss(10 + (steps - 10 + 7) % 31 - steps))
        time.sleep(pause())
    return waits


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


if __name__ == "__main__":
    show(run())
