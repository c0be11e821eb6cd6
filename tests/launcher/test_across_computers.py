"""`up --lan`, and the parts on computers of their own. Each computer is a network namespace."""

import json
import signal
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import pytest
import trustme

from knobnet.launcher.mosquitto import find_mosquitto
from knobnet_edge.board_file import read_board_file
from tests.support.network import Computer, Network
from tests.support.system import KNOBNET, Launcher, System, knobnet
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]


def visit(computer, *words):
    program = [*computer.enter, sys.executable, "-m", "tests.launcher.visitor"]
    return json.loads(knobnet(*words, program=program, cwd=ROOT).stdout)


def listening(computer):
    lines = knobnet("-Hltn", program=[*computer.enter, "ss"]).stdout.splitlines()
    return {line.split()[3] for line in lines}


def test_lan_lets_a_phone_and_a_pi_in_on_the_default_ports(tmp_path):
    with Network() as network:
        laptop, visitor = network.computer(), network.computer()
        how = {"args": ["--lan"], "program": [*laptop.enter, *KNOBNET], "broker_port": None, "web_port": None}
        with System(tmp_path / "data", **how) as system:
            assert system.links["play"].startswith(f"http://{laptop.address}:8501/p/")
            assert system.links["host"].startswith("http://127.0.0.1:8501/h/")
            assert system.links["view"] in system.output
            assert visit(visitor, "page", system.links["play"]) == 200
            system.cli("board", "add", "pi", "--out", tmp_path / "pi.toml")
            board_file = read_board_file(tmp_path / "pi.toml")
            login = board_file.login
            assert (login.host, login.port) == (laptop.address, 8883)
            assert visit(visitor, "board", json.dumps(asdict(login)), 0.5) == 0.5
            assert wait_for(lambda: visit(visitor, "hosts")) == [[laptop.address, 8501, 8883, board_file.instance]]


def test_the_host_opens_a_running_class_to_the_network(tmp_path):
    with Network() as network:
        laptop, visitor = network.computer(), network.computer()
        with System(tmp_path / "data", program=[*laptop.enter, *KNOBNET]) as system:
            assert all(address.startswith("127.0.0.1:") for address in listening(laptop))
            assert visit(laptop, "give", system.links["host"], "OpenToNetwork") == 200
            wait_for(lambda: f"http://{laptop.address}:{system.web_port}/p/" in system.output)
            system.wait_ready()
            assert visit(visitor, "page", system.links["play"]) == 200
            assert {f"0.0.0.0:{system.broker_port}", f"0.0.0.0:{system.settings.tls_port}"} < listening(laptop)
            system.restart()
            assert all(address.startswith("127.0.0.1:") for address in listening(laptop))


def test_the_embedded_broker_stays_on_loopback_under_lan(tmp_path):
    with Network() as network:
        laptop = network.computer()
        with System(tmp_path, "embedded", args=["--lan"], program=[*laptop.enter, *KNOBNET]) as system:
            assert listening(laptop) == {f"127.0.0.1:{system.broker_port}", f"0.0.0.0:{system.web_port}"}
            assert "wired boards need Mosquitto" in system.output


@dataclass
class Folder:
    """A data folder on a computer."""

    computer: Computer
    path: Path

    def cli(self, *words, **how):
        return knobnet(*words, "--data", self.path, program=[*self.computer.enter, *KNOBNET], **how)

    def launch(self, *words):
        return Launcher(*words, "--data", self.path, program=[*self.computer.enter, *KNOBNET])

    def status(self):
        return json.loads(wait_for(lambda: self.cli("status", "--json", check=False).stdout, what="knobnet status"))


class School:
    """A Mosquitto with TLS, set up as docs/deployment.md says, and two classes that each run a service."""

    def __init__(self, network, folder):
        self.network, self.folder = network, folder
        self.server, self.ca_file = network.computer(), folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert(self.server.address).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        (folder / "mosquitto.conf").write_text(
            "listener 8883\ncertfile server.pem\nkeyfile server.pem\nuser root\nallow_anonymous false\n"
            "password_file passwords\nacl_file acl\nuse_username_as_clientid true\nset_tcp_nodelay true\n"
        )
        self.classes = {name: Folder(network.computer(), folder / name) for name in ("a", "b")}
        for name, each in self.classes.items():
            each.cli("connect", self.server.address, "--prefix", f"school/{name}", "--ca-file", self.ca_file)
        self._write_access()
        program = [*self.server.enter, find_mosquitto()]
        self.broker = network.enter_context(Launcher("-c", "mosquitto.conf", program=program, cwd=folder))
        wait_for(lambda: listening(self.server))
        self.services = {name: network.enter_context(each.launch("service")) for name, each in self.classes.items()}
        self.boards = {name: self._add_board(name) for name in self.classes}
        self._write_access()
        self.broker.process.send_signal(signal.SIGHUP)

    def _add_board(self, name):
        self.classes[name].status()
        login = json.loads(self.classes[name].cli("board", "add", f"pi-{name}", "--json").stdout)
        return login | {"prefix": f"school/{name}", "tls": True, "ca_file": str(self.ca_file)}

    def _write_access(self):
        for file, words in {"acl": ["acl"], "passwords": ["acl", "--passwords"]}.items():
            (self.folder / file).write_text("".join(each.cli(*words).stdout for each in self.classes.values()))

    def first_weight(self, name, *value):
        return visit(self.server, "board", json.dumps(self.boards[name]), *value)


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with Network() as network:
        yield School(network, tmp_path_factory.mktemp("school"))


def test_two_classes_share_a_broker_and_nothing_else(school):
    assert (school.first_weight("a", 1.5), school.first_weight("b", -2.5)) == (1.5, -2.5)
    assert school.first_weight("a") == 1.5
    assert school.classes["a"].status()["links"] != school.classes["b"].status()["links"]
    assert visit(school.server, "overhear", *map(json.dumps, school.boards.values())) == ["school/a/service/status"]


def test_a_dashboard_runs_on_a_computer_of_its_own(school, tmp_path):
    screen = Folder(school.network.computer(), tmp_path / "screen")
    school.classes["a"].cli("connect", "--export", tmp_path / "a.json")
    screen.cli("connect", "--import", tmp_path / "a.json")
    assert "no broker account for service" in screen.cli("service", check=False).stderr
    with screen.launch("dashboard", "--lan") as dashboard:
        wait_for(lambda: "/v/" in dashboard.output, what=lambda: dashboard.output)
        play = screen.status()["links"]["play"]
        assert play == f"http://{screen.computer.address}:8501{school.classes['a'].status()['links']['play']}"
        assert visit(school.server, "page", play) == 200


def test_a_second_service_on_a_prefix_stops_and_writes_nothing(school, tmp_path):
    twin = Folder(school.network.computer(), tmp_path / "twin")
    school.classes["b"].cli("backup", tmp_path / "b.zip")
    twin.cli("restore", tmp_path / "b.zip")
    before = (twin.path / "knobnet.db").read_bytes()
    failed = twin.cli("service", check=False)
    assert failed.returncode == 1
    assert "service" in failed.stderr
    assert (twin.path / "knobnet.db").read_bytes() == before
    assert school.first_weight("b", 0.25) == 0.25
    assert "has stopped" not in school.services["b"].output


@pytest.mark.parametrize(
    ("host", "trusted", "cause"),
    [
        (None, False, "certificate that could not be verified"),
        ("127.0.0.1", True, "certificate that could not be verified"),
        (None, True, "refused the username or password"),
    ],
    ids=["unknown authority", "another name", "unknown account"],
)
def test_a_broker_that_cannot_be_used_is_named(school, tmp_path, host, trusted, cause):
    folder = Folder(school.server, tmp_path)
    folder.cli("connect", host or school.server.address, *(["--ca-file", school.ca_file] if trusted else []))
    assert cause in folder.cli("service", check=False).stderr
