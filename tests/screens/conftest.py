"""One system serves these tests."""

import pytest
from playwright.sync_api import expect

from tests.screens.school import School
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with System(tmp_path_factory.mktemp("screens")) as system:
        yield system


@pytest.fixture
def school(running, open_page):
    return School(running, open_page)
