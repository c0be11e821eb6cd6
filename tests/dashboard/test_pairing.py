"""Pairing's limits, with a clock of the test's own. test_host_app.py pairs a board for real."""

import asyncio
import json

import pytest
from starlette.routing import Router

from knobnet_dashboard.pairing import MOST_APPLICANTS, OPEN_SECONDS, REQUESTS_AT_ONCE, Pairing


class Rig:
    def __init__(self):
        self.now = 0
        self.pairing = Pairing(uplink=None, clock=lambda: self.now)
        self.pairing.open()

    def request(self, method, path, body=b"", address="192.0.2.1", **headers):
        sent = []

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message)

        headers = [
            (name.encode(), value.encode()) for name, value in {"content-length": str(len(body)), **headers}.items()
        ]
        scope = {"type": "http", "method": method, "path": path, "headers": headers, "client": (address, 1)}
        asyncio.run(Router(self.pairing.public)(scope, receive, send))
        return sent[0]["status"], json.loads(sent[1]["body"])

    def apply(self, body=b'{"name": "pi"}', **how):
        return self.request("POST", "/api/pair", body, **how)


def test_pairing_closes_by_itself():
    rig = Rig()
    poll = f"/api/pair/{rig.apply()[1]['ticket']}"
    rig.now = OPEN_SECONDS - 1
    assert rig.request("GET", poll) == (200, {"state": "waiting"})
    rig.now = OPEN_SECONDS
    assert rig.request("GET", poll) == (200, {"state": "expired"})
    assert rig.apply()[0] == 403


def test_requests_are_limited_by_address_and_in_all():
    rig = Rig()
    assert [rig.apply()[0] for _ in range(REQUESTS_AT_ONCE + 1)] == [200] * REQUESTS_AT_ONCE + [429]
    statuses = [rig.apply(address=f"192.0.2.{number + 2}")[0] for number in range(MOST_APPLICANTS)]
    assert statuses.count(429) == REQUESTS_AT_ONCE
    assert len({applicant.code for applicant in rig.pairing.waiting()}) == MOST_APPLICANTS


def test_no_web_page_can_ask():
    assert Rig().apply(origin="http://rebound.test", host="rebound.test")[0] == 403


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"name": 1}', b'{"name": "\\ud800"}', b"\xff", b"[" * 4000, b" " * 5000], ids=range(7)
)
def test_a_wrong_request_is_told_the_right_one(body):
    status, answer = Rig().apply(body)
    assert status == 400
    assert '{"name"' in answer["error"]
