"""The data folder's certificate, and Mosquitto's TLS port."""

import socket
import stat
import subprocess
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from knobnet.accounts import pinned
from knobnet.cli import main
from knobnet.launcher.certificate import new_host_key
from knobnet.launcher.own_broker import prepare_broker
from knobnet_edge.board_file import parse_board_file
from knobnet_shared.connection import Connection, State
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import DataFolder, Login
from knobnet_shared.trust import host_certificate, proves_itself
from tests.support.board import Board
from tests.support.client import Client
from tests.support.system import System
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with System(tmp_path_factory.mktemp("tls"), dashboard=False) as system:
        yield system


@pytest.fixture
def login(running):
    return pinned(running.data, running.account("pi"))


def test_board_add_gives_a_port_that_its_certificate_alone_verifies(running):
    added = running.cli_json("board", "add", "maker")
    assert "PRIVATE" not in str(added)
    with Board(Login(added["host"], username="maker", password=added["password"], **added["tls"])) as board:
        assert board.wait_lcd()["param"]["layer"] == 0
    assert stat.S_IMODE(running.data.host_key.stat().st_mode) == 0o600


def test_the_tls_port_has_the_rules_of_the_plain_one(running, login):
    with pytest.raises(PermissionError):
        Client(replace(login, password="wrong"))
    with Client(running.account("other")) as other, Board(login) as board:
        board.wait_lcd()
        with Client(pinned(running.data, running.account("thief")), client_id="other"):
            assert board.tune(0, "weight", [0, 0], 0.5)["ok"]
        other.send("knobnet/boards/other/predict", {}).wait_for_publish()
        assert other.connected


@pytest.mark.parametrize("year", [1970, 2000, 2200])
def test_the_certificate_holds_whatever_the_clock_says(login, tmp_path, year):
    (tmp_path / "host.pem").write_text(login.certificate)
    moment = str(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()))
    words = ["openssl", "verify", "-x509_strict", "-attime", moment, "-CAfile", "host.pem", "host.pem"]
    assert subprocess.run(words, cwd=tmp_path, capture_output=True, text=True).stdout == "host.pem: OK\n"


def test_a_pinned_login_takes_neither_another_key_nor_the_plain_port(running, login, tmp_path):
    (tmp_path / "key.pem").write_bytes(new_host_key())
    assert proves_itself(login.host, login.port, login.certificate)
    for change in (
        {"certificate": host_certificate(tmp_path / "key.pem")},
        {"port": running.broker_port, "tls": False},
    ):
        wrong = replace(login, **change)
        assert not proves_itself(wrong.host, wrong.port, wrong.certificate)
        with closing(Connection(wrong)) as connection:
            connection.pump(0)
            assert connection.state in (State.UNTRUSTED, State.UNREACHABLE)


def test_a_restore_elsewhere_has_the_certificate_and_the_port_until_that_is_taken(running, login, tmp_path):
    main(["backup", str(tmp_path / "backup.zip"), "--data", str(running.data.root)])
    main(["restore", str(tmp_path / "backup.zip"), "--data", str(tmp_path / "data")])
    assert DataFolder(tmp_path / "data").read_broker().tls_port == login.port
    with System(tmp_path / "data", dashboard=False) as restored:  # the first one still holds the port
        moved = replace(login, port=restored.settings.tls_port)
        assert f"paired boards move to {moved.port}" in restored.output
        assert stat.S_IMODE(restored.data.host_key.stat().st_mode) == 0o600
        with closing(Connection(moved)) as connection:
            connection.start()
            connection.wait_ready(60)
            restored.stop()
            wait_for(lambda: connection.state is not State.READY)
            restored.start()
            connection.wait_ready(60)


def test_a_backup_with_a_damaged_key_is_refused(running, tmp_path):
    main(["backup", str(tmp_path / "good.zip"), "--data", str(running.data.root)])
    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name)[: 300 if name == "host-key.pem" else None])
    with pytest.raises(SystemExit, match="its key cannot be read"):
        main(["restore", str(tmp_path / "bad.zip"), "--data", str(tmp_path / "data")])


def test_a_damaged_key_is_named_and_kept(tmp_path):
    data = DataFolder(tmp_path)
    data.host_key.write_text("ruined")
    with pytest.raises(KnobnetError, match=r"host-key\.pem is damaged"):
        prepare_broker(data, "mosquitto", 1883, 8883)
    assert data.host_key.read_text() == "ruined"


def test_a_tls_port_that_was_asked_for_is_never_changed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit, match="TLS listener, is in use"):
        main(["up", f"--data={tmp_path}", "--broker-port=0", "--no-dashboard", f"--tls-port={busy.getsockname()[1]}"])


@pytest.mark.parametrize("certificate", ["", "é", "-----BEGIN CERTIFICATE-----\\nAAAA\\n-----END CERTIFICATE-----"])
def test_a_damaged_certificate_in_a_board_file_never_means_no_tls(certificate):
    text = f'version = 2\n[account]\nhost = "h"\nusername = "pi"\npassword = "p"\ncertificate = "{certificate}"'
    with pytest.raises(KnobnetError, match="`certificate` is damaged"):
        parse_board_file(text.encode())
