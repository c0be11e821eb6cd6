"""Fixtures for every test."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.broker import KINDS, Broker
from tests.support.browser import chromium
from tests.support.system import System
from tests.support.waiting import PATIENCE_SECONDS

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run side by side


@pytest.fixture(params=KINDS)
def broker_kind(request):
    """Runs the test once for each broker."""
    return request.param


@pytest.fixture
def broker(tmp_path):
    """Mosquitto alone."""
    with Broker(tmp_path / "broker") as running:
        yield running


@pytest.fixture
def system(tmp_path):
    """A fresh system, with its dashboard."""
    with System(tmp_path / "data") as running:
        yield running


@pytest.fixture
def headless(tmp_path):
    """A fresh broker and service."""
    with System(tmp_path / "data", dashboard=False) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Per module: Playwright holds an event loop on this thread, which would be in the way of other tests."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(url, **PHONE)` is a new person's browser, with cookies of its own. A script error fails the test."""
    contexts, errors = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
