import json
import re
import runpy
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import knobnet_edge.converters
from knobnet_edge.api import Board, Hardware, Pot, Source
from knobnet_edge.board_file import read_board_file
from knobnet_shared.errors import KnobnetError
from tests.support.waiting import wait_for

REPO = Path(__file__).parents[2]
SNIPPETS = re.findall(r"```python\n(.*?)```", (REPO / "docs/board-file.md").read_text(), re.DOTALL)


@pytest.fixture
def running(board_file, monkeypatch):
    """Runs an example on a thread until the `with` ends."""
    monkeypatch.setattr("sys.argv", ["example", str(board_file)])

    @contextmanager
    def run(name):
        over = []
        monkeypatch.setattr(Board, "stopped", lambda board, within: bool(wait_for(lambda: over)))
        with ThreadPoolExecutor() as pool:
            example = pool.submit(runpy.run_path, str(REPO / "examples" / name))
            try:
                yield
            finally:
                over.append(True)
            example.result()

    return run


def test_the_board_described_in_python_is_a_bank(kit, running):
    with running("board_in_python.py"):
        wait_for(lambda: "w1.1.1" in kit.lcd.text)
        kit.converter.pots[5] = 1.0
        wait_for(lambda: re.match(r"b1\.2 \+3\.00", kit.lcd.text), what=lambda: kit.lcd.text)


def test_a_function_turns_the_first_weight(shared_system, room, running):
    watcher = shared_system.board(f"{room}-watcher", room)
    with running("board_custom_input.py"):
        wait_for(lambda: len({lcd["value"] for lcd in watcher.lcds}) > 2)


def test_a_source_of_ones_own_is_polled_and_closed(board_file):
    class Clicker(Source):
        closed = False

        def __init__(self):
            self.clicks = []

        def poll(self, controls, now):
            while self.clicks:
                controls.nudge(0, self.clicks.pop())

        def close(self):
            self.closed = True

    clicker = Clicker()
    with Board(board_file, Hardware(["encoder"]), [clicker]) as board:
        board.wait()
        clicker.clicks.append(500)
        wait_for(lambda: board.wait().value == 3)
        with pytest.raises(KnobnetError, match="knob 0 is no pot"):
            board.turn(0, 0.5)
    assert clicker.closed


def test_a_script_that_never_waits_loses_nothing(shared_system, room, board_file):
    watcher = shared_system.board(f"{room}-watcher", room)
    with Board(board_file, Hardware(["encoder"])) as board:
        for _ in range(45):  # five times round the network
            board.press("param_next")
        board.nudge(0, 500)
    assert watcher.wait_lcd(lambda lcd: lcd["value"] == 3)


def test_the_manuals_script_runs(board_file, monkeypatch, capsys):
    monkeypatch.chdir(board_file.parent)
    exec(SNIPPETS[0], {})
    assert "w1.1.1" in capsys.readouterr().out


def test_the_manuals_converter_is_one_new_file(kit, tmp_path, monkeypatch):
    (tmp_path / "mychip.py").write_text(SNIPPETS[1])
    monkeypatch.setattr(knobnet_edge.converters, "__path__", [*knobnet_edge.converters.__path__, str(tmp_path)])
    kit.bus.devices[0x68] = SimpleNamespace(write=lambda data: None, read=lambda count: [77])
    pot = Pot("mychip", 3)
    converter = pot.driver(*pot.device[1:])
    assert converter.read(pot.channel) == 77
    converter.close()


class Wifi:
    """It tries once, as a Pico W does, and like an ESP32 takes no second `connect` before a `disconnect`."""

    in_reach, joined, trying = True, False, False

    def active(self, on):
        pass

    def isconnected(self):
        return self.joined

    def connect(self, name, password):
        if self.trying:
            raise OSError("Wifi Internal Error")
        self.trying, self.joined = True, self.in_reach

    def disconnect(self):
        self.trying = self.joined = False


def test_the_micropython_board_turns_steps_and_outlives_its_wifi(board_file, monkeypatch, capsys):
    device = SimpleNamespace(reading=30000, up=True, printed="")

    def read_pot():
        if device.reading is None:
            raise KeyboardInterrupt
        return device.reading

    def prints(words):
        def seen():
            device.printed += capsys.readouterr().out
            return words in device.printed

        wait_for(seen, what=lambda: device.printed)

    class Link(socket.socket):
        """Without Wi-Fi, what is sent goes nowhere and nothing says so."""

        def connect(self, address):
            links.append(self)
            super().connect(address)

        def sendall(self, data):
            if wifi.joined:
                super().sendall(data)

    links, wifi, machine = [], Wifi(), Mock()
    machine.ADC().read_u16, machine.Pin().value = read_pot, lambda: device.up
    monkeypatch.setitem(sys.modules, "machine", machine)
    monkeypatch.setitem(sys.modules, "network", Mock(WLAN=lambda interface: wifi))
    monkeypatch.setitem(sys.modules, "socket", Mock(socket=Link, getaddrinfo=socket.getaddrinfo))
    monkeypatch.setitem(
        sys.modules, "time", Mock(sleep=lambda seconds: time.sleep(seconds if wifi.in_reach else 0.001))
    )
    monkeypatch.chdir(board_file.parent)
    Path("board.json").write_text(json.dumps({**asdict(read_board_file(board_file).login), "wifi": ["name", "secret"]}))
    with ThreadPoolExecutor() as pool:
        example = pool.submit(runpy.run_path, str(REPO / "examples/board_micropython.py"))
        try:
            prints("w1.1.1")
            device.reading = 65535
            prints("w1.1.1 +3.00")
            device.up = False
            prints("w1.1.2")
            device.up, wifi.in_reach, wifi.joined = True, False, False
            prints("The Wi-Fi cannot be joined")
            assert [link.fileno() for link in links] == [-1] * len(links)
            device.printed, wifi.in_reach = "", True
            prints("w1.1.")
        finally:
            device.reading, wifi.in_reach = None, True
        assert isinstance(example.exception(), KeyboardInterrupt)
