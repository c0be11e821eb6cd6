"""One system serves all these tests. Each test has a room of its own."""

from pathlib import Path

import pytest

from knobnet_shared.commands.workshop import AddChallenge
from tests.room_page.pages import Room
from tests.support.system import System


@pytest.fixture(scope="package")
def shared_system(tmp_path_factory):
    with System(tmp_path_factory.mktemp("room-page")) as running:
        file = Path(__file__).with_name("xor.toml").read_bytes()
        running.xor = running.call(AddChallenge("", "test-xor.toml"), file).result["challenge"]
        yield running


@pytest.fixture
def make_room(shared_system, open_page):
    return lambda challenge=shared_system.xor: Room(shared_system, open_page, challenge)
