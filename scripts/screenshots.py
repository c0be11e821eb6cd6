"""Retake the screenshots in docs/images, from a real running system.

python -m scripts.screenshots [classroom] [rooms] [driving]
"""

# The test helpers that this drives have no annotations.
# mypy: allow-untyped-calls

import itertools
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, ViewportSize

from knobnet_shared.commands.classroom import MakeLink, MoveBoard, RenameBoard
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import SetHints, SwitchChallenge
from knobnet_shared.commands.workshop import Train
from tests.dashboard.host_page import click, go
from tests.dashboard.test_contest import ENCODERS, XOR, dial
from tests.support.board import Board
from tests.support.browser import PHONE, chromium
from tests.support.network import Network
from tests.support.system import System

IMAGES = Path(__file__).parent.parent / "docs" / "images"
LAPTOP: ViewportSize = {"width": 1440, "height": 810}
SETTLE_MS = 4000  # long enough for the confetti to fall

# Most of the way to XOR's textbook weights: layer, kind, index, value.
MOVES = [
    (0, "weight", (0, 1), 1),
    (0, "weight", (1, 0), 1),
    (0, "bias", (1,), -1),
    (1, "weight", (0, 1), -1.4),
    (0, "weight", (1, 1), 1),
    (0, "bias", (0,), 0),
    (1, "bias", (0,), 0),
    (1, "weight", (0, 0), 0.9),
    (0, "weight", (0, 0), 0.9),
]
# Each team's steering, pedal and brake.
DRIVERS = {
    "Foxes": (2, 1, 1.45),
    "Owls": (1.5, 0.8, 1.1),
    "Otters": (1, 0.6, 0.6),
    "Pandas": (1, 0.3, 0),
    "Herons": (2, 0.5, 0.5),
    "Lynxes": (1, 0.6, 0),
    "Badgers": (1.5, 0.2, 0),
    "Geckos": (1.5, 0.6, 0.95),
}


def main() -> None:
    if "--inside" not in sys.argv:
        # The QR code needs --lan, so everything runs on a network of its own (Linux only).
        with Network() as network:
            again = [sys.executable, "-m", __spec__.name, "--inside", *sys.argv[1:]]
            subprocess.run([*network.computer().enter, *again], check=True)
        return
    with chromium() as browser:
        for scene, args in ((_classroom, ["--lan"]), (_rooms, []), (_driving, [])):
            if sys.argv[2:] and scene.__name__.lstrip("_") not in sys.argv[2:]:
                continue
            with tempfile.TemporaryDirectory() as folder, System(folder, args=args) as system:
                scene(system, browser)


def _rooms(system: System, browser: Browser) -> None:
    page = _player(system, browser, "Laptop", viewport=LAPTOP)
    pi = system.board("pi")
    system.call(RenameBoard("main", "pi", "Pi board"))
    _tune_xor(page, pi)
    _save(page, "room")

    system.call(SetHints("full", "main"))
    page.locator('[data-param="w1.1.1"]').click()
    click(page, "Backpropagation")
    for _ in range(3):
        page.get_by_role("region", name="Backpropagation").get_by_role("button", name="Next").click()
    _save(page, "backpropagation")
    click(page, "Backpropagation")
    system.call(SetHints("warmer", "main"))

    page.mouse.move(0, 0)
    page.emulate_media(color_scheme="dark")
    _train(system, page, "spirals")
    pi.cursor(3, "weight", (0, 6))
    _save(page, "room-spirals")

    page.emulate_media(color_scheme="light")
    _train(system, page, "digits")
    _draw_seven(page)
    _save(page, "room-digits")
    system.call(SwitchChallenge("main", "digits-reader"))
    click(page, "Inside")
    page.get_by_test_id("pixel-sum").get_by_text("bias").wait_for()
    _save(page, "inside")

    page.close()
    phone = _player(system, browser, "Phone", device_scale_factor=2, **PHONE)
    system.call(CreateContest("cup", ("xor",), ("main", "blue", "green"), minutes=5))
    system.call(RunContest("cup", "start"))
    phone.wait_for_selector("[data-phase=running]")
    phone.locator('[data-param="w2.1.1"]').tap()
    _save(phone, "room-phone")
    phone.close()


def _classroom(system: System, browser: Browser) -> None:
    boards = [system.board(f"pi-{number}", **ENCODERS) for number in range(1, 9)]
    page = browser.new_context(viewport=LAPTOP).new_page()
    page.goto(system.links["host"])
    go(page, "Class")
    _save(page, "class")

    go(page, "Lessons")
    click(page, "Send the class")
    page.get_by_text("The class is on lesson").wait_for()
    for board in boards[::2]:
        board.tune(0, "weight", (0, 0), 2)
        board.tune(0, "bias", (0,), -1)
    page.get_by_test_id("toast").wait_for(state="hidden")
    _save(page, "lessons")

    teams = ("Foxes", "Owls", "Otters", "Pandas")
    system.call(CreateContest("Friday cup", ("xor", "nand"), teams, minutes=5))
    for board, team in zip(range(1, 9), itertools.cycle(teams)):
        system.call(MoveBoard(f"pi-{board}", team.lower()))
    go(page, "Contests")
    click(page, "Start")
    page.get_by_role("button", name="Pause").wait_for()
    for step in range(len(XOR) + 1):
        for late, board in enumerate(boards[: len(teams)]):
            if 0 <= step - late < len(XOR):
                dial(board, [XOR[step - late]])
            time.sleep(0.4)
    _save(page, "leaderboard")
    page.close()


def _driving(system: System, browser: Browser) -> None:
    system.call(SwitchChallenge("main", "track"))
    page, pi = _player(system, browser, "Laptop", viewport=LAPTOP), system.board("pi")
    system.call(RenameBoard("main", "pi", "Pi board"))
    for move in [*_driver(1, 0.3, 0), (0, "bias", (1,), 0.4)]:
        pi.tune(*move)
        time.sleep(2)
    click(page, "Before the crash")
    _save(page, "room-track")
    page.close()

    system.call(CreateContest("Friday cup", ("track",), tuple(DRIVERS), minutes=5))
    boards = [system.board(f"pi-{team.lower()}", team.lower(), **ENCODERS) for team in DRIVERS]
    page = browser.new_context(viewport=LAPTOP).new_page()
    page.set_default_timeout(300_000)
    page.goto(f"{system.url}/v/{system.call(MakeLink('viewer', contest='friday-cup')).result['token']}")
    system.call(RunContest("friday-cup", "start"))
    page.get_by_test_id("race").wait_for()
    for board, driver in zip(boards, DRIVERS.values(), strict=True):
        dial(board, _driver(*driver))
    system.call(RunContest("friday-cup", "stop"))
    page.get_by_test_id("position").filter(has_text=re.compile(r"3\d\d m")).first.wait_for()
    _save(page, "race")
    page.close()


def _driver(steering: float, pedal: float, brake: float) -> list[tuple[int, str, tuple[int, ...], float]]:
    wires = {(0, 1): steering, (0, 3): -steering, (1, 2): -brake}
    return [*((0, "weight", index, value) for index, value in wires.items() if value), (0, "bias", (1,), pedal)]


def _player(system: System, browser: Browser, name: str, **options: Any) -> Page:
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(300_000)
    page.goto(system.links["play"])
    page.get_by_role("button", name="Change my name").click()
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Save").click()
    return page


def _tune_xor(page: Page, pi: Board) -> None:
    for move in MOVES:
        pi.tune(*move)
        time.sleep(2)  # at a person's pace, for the loss chart
    pi.cursor(0, "weight", (0, 0))
    page.locator('[data-param="w2.1.2"]').click()
    page.get_by_test_id("lcd").get_by_text("w2.1.2").wait_for()
    for _ in range(4):
        page.get_by_role("button", name="Weight one step down").click()
    page.mouse.move(0, 0)


def _train(system: System, page: Page, challenge: str) -> None:
    system.call(SwitchChallenge("main", challenge))
    solved = page.get_by_test_id("solved")
    solved.wait_for(state="hidden")
    while not solved.is_visible():  # the steps before the pause may lose the solution again
        system.call(Train("main", "play"))
        solved.wait_for()
        system.call(Train("main", "pause"))
        page.wait_for_timeout(SETTLE_MS)


def _draw_seven(page: Page) -> None:
    box = page.get_by_role("img", name="Drawing pad").bounding_box()
    assert box
    first, *rest = [
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in [(0.3, 0.2), (0.7, 0.2), (0.45, 0.85)]
    ]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    page.mouse.up()


def _save(page: Page, name: str) -> None:
    page.wait_for_timeout(SETTLE_MS)
    page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
