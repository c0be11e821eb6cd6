"""A lecture hall behind one address. It has a system of its own, since it uses up much of what an address may do."""

import asyncio
import json
import resource
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.request import urlopen

import psutil
import pytest
from websockets.sync.client import connect

from benchmarks.lecture.joining import join
from knobnet.launcher.open_files import OPEN_FILES
from knobnet_shared.commands.classroom import ListCodes
from knobnet_shared.commands.teaching import SendLesson
from tests.dashboard.web_client import Live, WebClient
from tests.support.system import System

PHONES = 300
MACOS_OPEN_FILES = 256
HARD_LIMIT = resource.getrlimit(resource.RLIMIT_NOFILE)[1]


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    def as_on_macos():
        resource.setrlimit(resource.RLIMIT_NOFILE, (MACOS_OPEN_FILES, HARD_LIMIT))

    with ExitStack() as stack:
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, HARD_LIMIT), HARD_LIMIT))
        system = stack.enter_context(System(tmp_path_factory.mktemp("hall"), preexec_fn=as_on_macos))
        host = WebClient(system)
        code = host.live(host.open(system.links["host"])).watch("invitation")["code"]
        host.close()
        system.call(SendLesson("06-xor", "alone"))

        async def join_all():
            return await asyncio.gather(*(join(system.url, code, f"Student {number}") for number in range(PHONES)))

        system.cookies = asyncio.run(join_all())
        yield system


def test_all_join_at_once_and_each_has_a_room_and_a_socket(hall):
    address, rooms = hall.url.replace("http", "ws", 1) + "/play/live", set()
    with ExitStack() as sockets:
        for cookies in hall.cookies:
            socket = sockets.enter_context(connect(address, additional_headers={"Cookie": cookies}, proxy=None))
            rooms.add(Live(socket).until("status", lambda status: status["room"])["room"])
    assert len(rooms) == PHONES
    for process in (psutil.Process(hall.process.pid), *map(hall.part, ("broker", "service", "dashboard"))):
        assert process.rlimit(psutil.RLIMIT_NOFILE)[0] == min(OPEN_FILES, HARD_LIMIT)


def all_at_once(hall, requests):
    """Sends every request before it reads any answer, and gives each status."""
    with ExitStack() as stack:
        connections = [stack.enter_context(closing(HTTPConnection("127.0.0.1", hall.web_port))) for _ in requests]
        dashboard = hall.part("dashboard")
        dashboard.suspend()  # so that all are under way together
        try:
            for connection, request in zip(connections, requests, strict=True):
                connection.request(*request)
        finally:
            dashboard.resume()
        return [connection.getresponse().status for connection in connections]


def prediction(number):
    return json.dumps({"id": f"ask-{number}", "op": "PredictRoom", "args": {"room": "main", "inputs": [[0, 1]]}})


def test_all_come_back_at_once_with_their_personal_codes(hall):
    codes = hall.call(ListCodes(None)).result["codes"].values()
    assert all_at_once(hall, [("GET", f"/me/{code}") for code in codes]) == [303] * PHONES


def test_all_give_a_command_at_once(hall):
    door = f"/v/{hall.tokens['view']}/call"
    asked = [("POST", door, prediction(number), {"Cookie": each}) for number, each in enumerate(hall.cookies)]
    assert all_at_once(hall, asked) == [200] * PHONES


def test_viewers_who_share_an_address_do_not_share_one_viewers_allowance(hall):
    door = f"/v/{hall.tokens['view']}"
    marks = [urlopen(hall.url + door).headers["set-cookie"].partition(";")[0] for _ in range(PHONES)]
    asked = [("POST", f"{door}/call", "{}", {"Cookie": mark}) for mark in marks]
    assert 429 not in all_at_once(hall, asked)
    assert 429 in all_at_once(hall, asked[:1] * 2 * PHONES)
