"""Pairing's limits, with a clock of the test's own. test_host_app.py pairs a board for real."""

from functools import partial

import pytest

from knobnet_dashboard.pairing import GREETING_SECONDS, MOST_APPLICANTS, OPEN_SECONDS, REQUESTS_AT_ONCE
from knobnet_shared.pairing import Session, pairing_code
from knobnet_shared.settings import Login
from tests.support.pairing import Application, PairingHost

LOGIN = Login("127.0.0.1", 8883, "pi", "s3cret")


@pytest.fixture
def host(tmp_path):
    return PairingHost(tmp_path / "key.pem", LOGIN)


def hello(host, /, **how):
    return host.request("POST", "/api/pair", {"tls": Session().seal()}, **how)[0]


def test_pairing_closes_by_itself(host):
    poll = Application(host.post).path
    host.now = OPEN_SECONDS - 1
    assert host.request("GET", poll) == (200, {"state": "waiting"})
    host.now = OPEN_SECONDS
    assert host.request("GET", poll) == (200, {"state": "expired"})
    assert hello(host) == 403


def test_requests_are_limited_by_address_and_in_all(host):
    assert [hello(host) for _ in range(REQUESTS_AT_ONCE + 1)] == [200] * REQUESTS_AT_ONCE + [429]
    assert host.pairing.waiting() == []
    host.now = GREETING_SECONDS  # those that went no further give up their places
    codes = [Application(partial(host.post, address=f"192.0.2.{n + 2}")).code for n in range(MOST_APPLICANTS)]
    assert [applicant.code for applicant in host.pairing.waiting()] == codes
    assert len(set(codes)) == MOST_APPLICANTS
    assert hello(host, address="192.0.2.200") == 429


def test_no_web_page_can_ask(host):
    assert hello(host, origin="http://rebound.test", host="rebound.test") == 403


def test_the_code_depends_on_the_certificate_and_on_both_ends(host, tmp_path):
    ours, other = host.certificate, PairingHost(tmp_path / "other.pem", LOGIN).certificate
    inputs = [(ours, "a", "b"), (other, "a", "b"), (ours, "c", "b"), (ours, "a", "c"), (ours, "ab", "")]
    assert len({pairing_code(*each) for each in inputs}) == len(inputs)


@pytest.mark.parametrize("how", [{"revealed": "chosen afterwards"}, {"name": "\ud800"}, {"name": 1}], ids=range(3))
def test_a_board_that_changes_its_nonce_or_has_no_name_gets_no_code(host, how):
    assert "error" in Application(host.post, **how).last
    assert host.pairing.waiting() == []


def test_whoever_sees_the_ticket_can_neither_spoil_nor_take_the_answer(host):
    board = Application(host.post)
    host.post(board.path, {"tls": Session().seal()})
    host.answer(board.code)
    overheard = host.request("GET", board.path)[1]["tls"]
    with pytest.raises(ValueError, match="SSL"):
        Application(host.post).session.open(overheard)
    assert board.session.open(host.request("GET", board.path)[1]["tls"])["password"] == LOGIN.password


@pytest.mark.parametrize("kind", ["embedded", "external"])
def test_there_is_no_pairing_without_a_tls_port(tmp_path, kind):
    assert hello(PairingHost(tmp_path / "key.pem", LOGIN, kind)) == 409


WRONG = [b"", b"[]", b'{"name": "pi"}', b'{"tls": ""}', b'{"tls": "AAAAAAAAAAAA"}', b'{"tls": "\\u00e9"}', b"\xff"]


@pytest.mark.parametrize("body", [*WRONG, b"[" * 4000, b" " * 5000], ids=range(9))
def test_a_request_of_another_form_is_refused(host, body):
    status, answer = host.request("POST", "/api/pair", body)
    assert status == 400
    assert "Upgrade" in answer["error"]
