"""These checks download much and take minutes, so only `make platforms` runs them."""

from pathlib import Path

import pytest


def pytest_itemcollected(item):
    if item.path.is_relative_to(Path(__file__).parent):
        item.add_marker(pytest.mark.platforms)
        item.add_marker(pytest.mark.timeout(1800))
