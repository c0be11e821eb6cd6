"""The limits of the waiting list, on a clock that the test moves."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from starlette.requests import Request

from knobnet_dashboard.sharing.admissions import ABSENT_SECONDS, MOST_WAITING, REQUESTS_AT_ONCE, Admissions
from knobnet_shared.commands.classroom import TakeSeat
from knobnet_shared.errors import KnobnetError


class Door:
    def __init__(self):
        self.now, directory = 0.0, SimpleNamespace(code="123456", classroom="first")
        self._admissions = Admissions(SimpleNamespace(known=lambda: directory), lambda: self.now)

    def apply(self, name, address="203.0.113.7"):
        self._admissions.apply(_request(address), TakeSeat(name), _ticket(name))

    def names(self):
        return [one.command.name for one in self._admissions.waiting()]

    def is_over_for(self, name):
        """What the waiting page asks."""
        (route,) = (each for each in self._admissions.routes if each.path == "/wait/over")
        request = _request("203.0.113.7", f"knobnet-waiting={_ticket(name)}")
        return json.loads(asyncio.run(route.endpoint(request)).body)


def _ticket(name):
    return name.encode().hex()


def _request(address, cookie=""):
    app = SimpleNamespace(state=SimpleNamespace(base=""))
    scope = {"type": "http", "path": "/", "app": app, "client": (address, 1), "headers": [(b"cookie", cookie.encode())]}
    return Request(scope)


def test_one_address_cannot_fill_the_list():
    door = Door()
    for number in range(REQUESTS_AT_ONCE):
        door.apply(f"Pupil {number}")
    with pytest.raises(KnobnetError, match="Too many people are waiting"):
        door.apply("Late")
    door.apply("At home", "203.0.113.8")
    door.now += 5
    door.apply("Late")
    assert door.names()[REQUESTS_AT_ONCE:] == ["At home", "Late"]


def test_a_full_list_refuses_newcomers_but_not_one_who_presses_again():
    door = Door()
    for number in range(MOST_WAITING):
        door.apply(f"Pupil {number}", f"203.0.113.{number % 100}")
    with pytest.raises(KnobnetError, match="Too many people are waiting"):
        door.apply("Late", "203.0.113.200")
    door.apply("Pupil 0")
    assert len(door.names()) == MOST_WAITING
    door.now += ABSENT_SECONDS
    door.apply("Late", "203.0.113.200")
    assert door.names() == ["Late"]


def test_only_those_whose_page_has_stopped_asking_are_forgotten():
    door = Door()
    for name in ("Patient", "Gone"):
        door.apply(name)
    door.now += ABSENT_SECONDS - 1
    assert not door.is_over_for("Patient")
    assert door.names() == ["Patient", "Gone"]
    door.now += 1
    assert (door.is_over_for("Patient"), door.is_over_for("Gone")) == (False, True)
    assert door.names() == ["Patient"]
