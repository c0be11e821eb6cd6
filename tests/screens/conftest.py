"""One system serves these tests."""

import pytest

from tests.screens.school import School
from tests.support.system import System


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with System(tmp_path_factory.mktemp("screens")) as system:
        yield system


@pytest.fixture
def school(running, open_page):
    return School(running, open_page)
