"""Which broker and which port `up` takes, and what it says about them."""

import os
import socket
from contextlib import ExitStack

import pytest

from knobnet.launcher import mosquitto, whole_system
from knobnet.launcher.ports import claim_port
from knobnet_shared.errors import KnobnetError
from tests.support.broker import Broker
from tests.support.client import Client
from tests.support.system import System
from tests.support.waiting import wait_for


@pytest.fixture
def claims():
    with ExitStack() as stack:
        yield stack


def free_port():
    with ExitStack() as claims:
        return claim_port(claims, "test", 0)


def test_a_busy_default_port_is_stepped_around(claims):
    default = free_port()
    with socket.create_server(("127.0.0.1", default)):
        assert default < claim_port(claims, "broker", None, default) < default + 50


def test_the_last_port_comes_before_the_default(claims):
    last = free_port()
    assert claim_port(claims, "broker", None, free_port(), last) == last


def test_two_starts_never_take_one_port(claims):
    default = free_port()
    assert claim_port(claims, "broker", None, default) != claim_port(claims, "broker", None, default)


def test_mosquitto_is_found_off_the_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert mosquitto.find_mosquitto()


def test_without_mosquitto_auto_is_embedded(monkeypatch):
    monkeypatch.setattr(whole_system, "find_mosquitto", lambda: None)
    assert whole_system.choose_broker("auto") == "embedded"
    with pytest.raises(KnobnetError, match="Mosquitto is not installed"):
        whole_system.choose_broker("mosquitto")


def test_a_mosquitto_that_does_not_start_is_replaced(tmp_path):
    (tmp_path / "mosquitto").write_text("#!/bin/sh\nexit 3\n")
    (tmp_path / "mosquitto").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    with System(tmp_path / "data", "auto", dashboard=False, env=environment) as system:
        assert system.settings.kind == "embedded"
        assert "the embedded broker takes its place" in system.output


def test_without_sighup_mosquitto_is_restarted_for_a_new_account(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import signal\ndel signal.SIGHUP\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with Broker(tmp_path / "data") as broker, Client(broker.login("service")) as earlier:
        with Client(broker.add_account("pi")) as board:
            assert board.connected
        wait_for(lambda: not earlier.connected)


def test_the_embedded_broker_says_when_it_is_outgrown(tmp_path, capfd):
    with Broker(tmp_path, "embedded") as broker, Client(broker.add_account("busy")) as board:
        assert "outgrowing" not in capfd.readouterr().err

        def complains():
            for _ in range(0 if board.paho.want_write() else 500):
                board.send("knobnet/boards/busy/knob", bytes(100), qos=0)
            return "outgrowing the embedded broker" in capfd.readouterr().err

        wait_for(complains)
