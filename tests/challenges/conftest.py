import pytest

from knobnet_service.tasks.challenges import Library


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "challenges")
