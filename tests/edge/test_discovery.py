"""mDNS, in network namespaces, so that no multicast reaches this machine's own interfaces."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from knobnet_edge.board_file import read_board_file
from knobnet_edge.board_writer import save_account
from knobnet_edge.discovery import Host
from tests.support.network import Network
from tests.support.system import KNOBNET, Launcher, System, knobnet
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
NEW_ADDRESS = "10.77.0.99"
WITHOUT_TLS = {"tls": False, "certificate": None}


def says(board, words, times=1):
    wait_for(lambda: board.output.count(words) >= times, what=lambda: f"{words!r} in:\n{board.output}")


def test_a_board_sends_an_impostor_no_password_and_finds_its_real_host_again(tmp_path):
    ours, old = tmp_path / "ours.toml", tmp_path / "old.toml"
    for path in (ours, old):
        path.write_text("version = 1")
    with Network() as network:
        laptop, pi, other = network.computer(), network.computer(), network.computer()

        def board(path):
            return Launcher("board", "run", "--config", path, program=[*pi.enter, *KNOBNET])

        with System(tmp_path / "data", args=["--lan"], program=[*laptop.enter, *KNOBNET]) as system:
            with board(ours) as unpaired:
                says(unpaired, "allow pairing")  # it has reached the dashboard
            search = [*pi.enter, sys.executable, "-m", "knobnet_edge.discovery"]
            host = Host(*wait_for(lambda: json.loads(knobnet(program=search).stdout))[0])
            assert host[:3] == (laptop.address, system.web_port, system.settings.tls_port)

            system.cli("board", "add", "pi", "--out", ours)
            login = read_board_file(ours).login
            save_account(old, replace(login, **system.cli_json("board", "add", "old") | WITHOUT_TLS), host.instance)
            pose = [host.instance, host.web_port, system.broker_port, host.tls_port, tmp_path / "impostor.pem"]
            program = [*other.enter, sys.executable, "-m", "tests.edge.impostor"]
            with board(ours) as paired, Launcher(*pose, program=program, cwd=ROOT) as impostor:
                with board(old) as from_an_earlier_knobnet:
                    says(paired, "Ready")
                    says(from_an_earlier_knobnet, "Ready")
                    assert "board pair" in from_an_earlier_knobnet.output
                    laptop.ip(f"address del {laptop.address}/24 dev eth0")
                    says(impostor, "was turned down", times=2)  # two searches have found only the impostor
                other.ip(f"address add {laptop.address}/24 dev eth0")
                pi.ip("neighbour flush all")
                says(paired, f"Not my host at / {laptop.address}")
                laptop.ip(f"address add {NEW_ADDRESS}/24 dev eth0")
                says(paired, "Ready", times=2)
                wait_for(lambda: read_board_file(ours).login == replace(login, host=NEW_ADDRESS))
            assert "was told" not in impostor.output
            assert read_board_file(old).login.host == laptop.address
