"""One system serves all these tests. Each test has a room of its own."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from knobnet_shared.commands.workshop import AddChallenge
from tests.room_page.pages import Room
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS


@pytest.fixture(scope="package")
def shared_system(tmp_path_factory):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with System(tmp_path_factory.mktemp("room-page")) as running:
        running.call(AddChallenge("test-xor", "test-xor.toml"), Path(__file__).with_name("xor.toml").read_bytes())
        yield running


@pytest.fixture
def make_room(shared_system, open_page):
    return lambda challenge="test-xor": Room(shared_system, open_page, challenge)
