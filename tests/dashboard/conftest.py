"""One system serves most of these tests, with a new class for each."""

import psutil
import pytest
from playwright.sync_api import expect

from knobnet.launcher.addresses import links
from knobnet.launcher.run_state import Web
from knobnet_shared.commands.classroom import GetLinks, NewClass, RemoveBoard
from tests.dashboard.web_client import WebClient
from tests.support.board import Board
from tests.support.browser import PROJECTOR
from tests.support.system import System


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with System(tmp_path_factory.mktemp("dashboard")) as system:
        yield system


@pytest.fixture
def school(running):
    running.call(NewClass())
    running.tokens = running.call(GetLinks()).result
    running.links = links(Web(running.web_port, lan=False), running.tokens)
    return running


@pytest.fixture
def wired(school):
    """`wired(id, room, **status)` is a board on the broker. Its account would outlive the class, so it is removed."""
    boards = []

    def wired(board_id, room=None, **status):
        boards.append(Board(school.account(board_id, room), **status))
        boards[-1].wait_lcd()
        return boards[-1]

    yield wired
    for board in boards:
        board.close()
        school.call(RemoveBoard(board.id))


@pytest.fixture
def person(school):
    """`person()` is someone new, with no cookies."""
    people = []

    def person():
        people.append(WebClient(school))
        return people[-1]

    yield person
    for one in people:
        one.close()


@pytest.fixture
def host(school, person):
    client = person()
    client.open(school.links["host"])
    return client


@pytest.fixture
def class_view(host):
    """`class_view()` is the host's view of the class, as it is now."""
    live = host.live("/host")
    return lambda condition=lambda view: True: live.watch("class") and live.until("class", condition)


@pytest.fixture
def invitation(host):
    """`invitation(condition)` is the join code and the links, once they meet the condition."""
    live = host.live("/host")
    return lambda condition=lambda view: True: live.watch("invitation") and live.until("invitation", condition)


@pytest.fixture
def main(host):
    """`main(leaf, condition)` is a feed of room main, once it meets the condition."""
    live = host.live("/host")
    return lambda leaf, condition=lambda view: True: (
        live.watch(f"rooms/main/{leaf}") and live.until(f"rooms/main/{leaf}", condition)
    )


@pytest.fixture(scope="module")
def host_tab(browser):
    """Shared, so that Streamlit's scripts come from the cache after the first test."""
    with browser.new_context(**PROJECTOR) as context:
        yield context.new_page()


@pytest.fixture
def page(host_tab, school):
    """On the room page. A script error, a Python error or a request to anywhere else fails the test."""
    errors, requests = [], []
    on_error, on_request = (lambda error: errors.append(error)), (lambda request: requests.append(request.url))
    host_tab.on("pageerror", on_error)
    host_tab.on("request", on_request)
    host_tab.goto(school.links["host"])
    expect(host_tab.get_by_test_id("live-loss")).to_be_visible()
    yield host_tab
    assert host_tab.get_by_test_id("stException").count() == 0
    host_tab.remove_listener("pageerror", on_error)
    host_tab.remove_listener("request", on_request)
    host_tab.goto("about:blank")
    assert not errors
    assert {url for url in requests if not url.removeprefix("blob:").startswith((school.url, "data:"))} == set()
    assert {link.raddr.ip for link in psutil.Process(school.part("dashboard").pid).net_connections() if link.raddr} == {
        "127.0.0.1"
    }
