"""A broker that answers a subscription with 0x80: Mosquitto, with its dynamic security plugin."""

import json
import runpy
import sys
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from unittest.mock import Mock

import pytest

from knobnet.launcher.mosquitto import find_mosquitto
from knobnet.launcher.mosquitto_plugins import find_plugin
from knobnet.launcher.ports import claim_port, is_listening
from knobnet.launcher.processes import Child
from knobnet.launcher.rules import new_accounts
from knobnet_edge.board_file import BoardFile
from knobnet_edge.board_writer import render
from knobnet_edge.hardware import Hardware
from knobnet_shared.connection import Connection, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.passwords import entry
from knobnet_shared.settings import Account, BrokerSettings, DataFolder
from tests.support.checkout import ROOT
from tests.support.client import Client
from tests.support.system import Launcher, knobnet
from tests.support.waiting import PATIENCE_SECONDS, wait_for

ACCOUNTS = new_accounts("knobnet") | {"pi": Account("pi", "secret")}


def client(account):
    salt, digest = entry(account).split("$")[3:]
    secret = {"password": digest, "salt": salt, "iterations": 101}
    return {"username": account.username, **secret, "roles": [{"rolename": "all"}]}


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """Anyone may subscribe to the service's presence, and to nothing else."""
    folder = tmp_path_factory.mktemp("strict")
    rules = {
        "defaultACLAccess": {"publishClientSend": True, "publishClientReceive": True, "subscribe": False},
        "clients": [client(account) for account in ACCOUNTS.values()],
        "roles": [
            {
                "rolename": "all",
                "acls": [{"acltype": "subscribeLiteral", "topic": "knobnet/service/status", "allow": True}],
            }
        ],
    }
    (folder / "rules.json").write_text(json.dumps(rules))
    with ExitStack() as stack:
        port, program = claim_port(stack, "broker", 0), find_mosquitto()
        (folder / "mosquitto.conf").write_text(
            f"listener {port} 127.0.0.1\nuser root\nplugin {find_plugin(program, 'dynamic_security')}\n"
            "plugin_opt_config_file rules.json\n"
        )
        broker = stack.enter_context(Launcher("-c", "mosquitto.conf", program=[program], cwd=folder))
        wait_for(lambda: is_listening(port), what=lambda: broker.output)
        yield BrokerSettings("127.0.0.1", port, ACCOUNTS, "external")


@pytest.fixture
def data(settings, tmp_path):
    DataFolder(tmp_path).write_broker(settings)
    return DataFolder(tmp_path)


def test_a_later_refusal_ends_the_connection_with_its_last_will(settings):
    login, presence = settings.login("service"), "knobnet/service/status"
    with (
        Client(settings.login("pi"), presence) as watcher,
        closing(Connection(login, [presence], will=(presence, b"{}"))) as connection,
    ):
        connection.start()
        connection.wait_ready(PATIENCE_SECONDS)
        connection.subscribe("knobnet/barred")
        assert watcher.wait_message(presence).payload == b"{}"
        wait_for(lambda: connection.state is State.DEAF)
        with pytest.raises(KnobnetError, match=r"subscribe to knobnet/barred\."):
            connection.wait_ready(PATIENCE_SECONDS)
        watcher.send(presence, b"", retain=True).wait_for_publish()


@pytest.mark.parametrize("name", ["service", "dashboard"])
def test_a_part_says_so_and_stops(data, capfd, name):
    with ExitStack() as stack:
        arguments = ["127.0.0.1", str(claim_port(stack, "dashboard", 0)), ""] if name == "dashboard" else []
        part = Child(name, data, *arguments)
        stack.callback(part.stop)
        part.start()
        wait_for(part.exit_code)
    said = capfd.readouterr().err
    assert f"does not let knobnet.{name}" in said
    assert "Traceback" not in said


def test_a_command_says_so(data):
    failed = knobnet("board", "add", "new", "--data", data.root, check=False)
    assert "subscribe to knobnet/control/cli/answer." in failed.stderr


@pytest.mark.parametrize("command", ["run", "prompt", "doctor"])
def test_a_board_says_so_and_stops(settings, tmp_path, command):
    login = replace(settings.login("pi"), prefix="elsewhere" if command == "doctor" else "knobnet")
    (tmp_path / "board.toml").write_text(render(BoardFile(Hardware(), login)))
    failed = knobnet("board", command, "--config", tmp_path / "board.toml", check=False, timeout=PATIENCE_SECONDS)
    assert failed.returncode == 1
    assert f"does not let pi subscribe to {login.prefix}/" in failed.stderr + failed.stdout


@pytest.mark.timeout(PATIENCE_SECONDS)
def test_the_pico_example_says_so_and_stops(settings, tmp_path, monkeypatch):
    machine = Mock()
    machine.ADC().read_u16.return_value = 0
    monkeypatch.setitem(sys.modules, "machine", machine)
    monkeypatch.setitem(sys.modules, "network", Mock())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.json").write_text(json.dumps({**asdict(settings.login("pi")), "wifi": ["name", "secret"]}))
    with pytest.raises(ValueError, match="refused a subscription"):
        runpy.run_path(str(ROOT / "examples/board_micropython.py"))
