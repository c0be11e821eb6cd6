"""The Pico example, unchanged, in MicroPython's port to Linux."""

import json
import shutil
from pathlib import Path

from knobnet_shared.files import write_atomically
from tests.platforms.tools import newest_programs
from tests.support.checkout import ROOT
from tests.support.system import Launcher
from tests.support.waiting import wait_for

PICO_HEAP = "160K"


def test_the_example_turns_steps_and_comes_back_after_a_restart(headless, tmp_path):
    def set_level(name, level):
        write_atomically(device / name, b"%d" % level)

    def prints(words):
        wait_for(lambda: words in pico.output, what=lambda: f"{words} in:\n{pico.output}")

    device = shutil.copytree(Path(__file__).with_name("micropython"), tmp_path / "pico")
    shutil.copy(ROOT / "examples/board_micropython.py", device / "main.py")
    account = headless.cli_json("board", "add", "pico")
    (device / "board.json").write_text(json.dumps(account | {"wifi": ["name", "secret"]}))
    set_level("pot", 30_000)
    set_level("button", 1)
    micropython = [newest_programs() / "bin/micropython", "-X", f"heapsize={PICO_HEAP}"]
    with Launcher("main.py", program=micropython, cwd=device) as pico:
        prints("w1.1.1")
        set_level("pot", 65_535)
        prints("w1.1.1 +3.00")
        lcds = pico.output.count("w1.1.1")
        headless.restart()
        wait_for(lambda: pico.output.rpartition("No broker")[2].count("w1.1.1") and pico.output.count("w1.1.1") > lcds)
        set_level("button", 0)
        prints("w1.1.2")
