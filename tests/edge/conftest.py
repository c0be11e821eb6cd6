import secrets

import pytest

from knobnet_edge.board_writer import save_account
from tests.edge.simulated.kit import classic_kit
from tests.support.system import System


class Recorder:
    """Stands where a source's reports go."""

    def __init__(self):
        self.calls = []
        self.positions = {}

    def turn(self, knob, position):
        if self.positions.get(knob) != position:
            self.positions[knob] = position
            self.calls.append(("turn", knob, position))

    def nudge(self, knob, delta):
        self.calls.append(("nudge", knob, delta))

    def press(self, button, press="short"):
        self.calls.append(("press", button, press))

    def place(self, positions):
        self.positions.update(positions)
        self.calls.append(("place", dict(positions)))


@pytest.fixture
def controls():
    return Recorder()


@pytest.fixture
def kit():
    with classic_kit() as kit:
        yield kit


@pytest.fixture(scope="session")
def shared_system(tmp_path_factory):
    """One broker and service for the tests that leave them whole. Each takes a room of its own."""
    with System(tmp_path_factory.mktemp("edge"), dashboard=False) as system:
        yield system


@pytest.fixture
def room():
    return f"room-{secrets.token_hex(4)}"


@pytest.fixture
def board_file(shared_system, room, tmp_path):
    """The classic board's file, with an account in `room`, which is on XOR."""
    path = tmp_path / "board.toml"
    save_account(path, shared_system.account(room, room))
    return path
