"""`knobnet up`, `status` and `board add`, as the contract describes them."""

import json
import signal
import socket
import stat
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from knobnet.accounts import pinned
from knobnet.launcher.processes import is_alive, kill_all
from knobnet_edge.board_file import read_board_file
from knobnet_shared.commands.classroom import RemoveBoard
from knobnet_shared.settings import Login
from tests.support.board import Board
from tests.support.broker import KINDS
from tests.support.client import Client
from tests.support.system import System, knobnet
from tests.support.waiting import wait_for


@pytest.fixture(scope="module", params=KINDS)
def running(request, tmp_path_factory):
    with System(tmp_path_factory.mktemp("up") / "my class", request.param, dashboard=False) as system:
        yield system


def message_of(failed):
    assert failed.returncode != 0
    assert failed.stdout == ""
    (line,) = failed.stderr.splitlines()
    return line


def test_a_new_board_logs_in_at_once(running, tmp_path):
    file = tmp_path / "pi.toml"
    added = running.cli_json("board", "add", "pi", "--room", "red", "--out", file)
    secure = added.pop("tls", None)
    assert bool(secure) == (running.settings.kind == "mosquitto")
    login = Login(**added)
    assert login == Login("127.0.0.1", running.broker_port, "pi", login.password)
    with Board(login) as board:
        assert board.wait_lcd()["param"] == {"layer": 0, "kind": "weight", "index": [0, 0]}
    assert read_board_file(file).login == (replace(login, tls=True, **secure) if secure else login)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_board_file_keeps_its_own_wiring_when_it_gets_an_account(running, tmp_path):
    file = tmp_path / "box.toml"
    file.write_text('version = 1\n\n[[knob]]  # the red one\ntype = "encoder"\npin_a = 17\npin_b = 27\n')
    wiring = read_board_file(file).hardware
    running.cli("board", "add", "box", "--out", file)
    login = pinned(running.data, running.account("box"))
    assert (read_board_file(file).hardware, read_board_file(file).login) == (wiring, login)
    assert "the red one" in file.read_text()


def test_a_board_file_with_a_slip_in_it_is_not_written_over(running, tmp_path):
    file = tmp_path / "box.toml"
    file.write_text(typed := 'version = 1\n\n[[knob]]\ntype = "ads1115"\nchanel = 2\n')
    assert "Did you mean `channel`?" in message_of(running.cli("board", "add", "slip", "--out", file, check=False))
    assert file.read_text() == typed


def test_boards_can_be_added_side_by_side(running):
    with ThreadPoolExecutor(6) as pool:
        logins = list(pool.map(running.account, [f"side-{number}" for number in range(6)]))
    for login in logins:
        with Client(login) as client:
            assert client.connected


def test_adding_a_board_again_leaves_it_connected(running):
    board = running.board("again")
    assert running.account("again") == board.login
    assert board.predict([[0, 1]])["ok"]
    assert board.connections == 1


def test_a_removed_board_is_cut_off(running):
    with Client(running.account("leaving")) as board:
        running.call(RemoveBoard("leaving"))
        wait_for(lambda: not board.connected)
    with pytest.raises(PermissionError):
        Client(board.login)


@pytest.mark.parametrize("name", ["knobnet.service", "a/#"])
def test_a_bad_id_is_refused(running, name):
    assert "cannot be a board's id" in message_of(running.cli("board", "add", name, "--json", check=False))


def test_secrets_are_private(running):
    password = running.account("secret").password.encode()
    assert stat.S_IMODE(running.data.root.stat().st_mode) == 0o700
    files = [path for path in running.data.root.rglob("*") if path.is_file()]
    secret = [path for path in files if any(word in path.read_bytes() for word in (password, b"$7$", b'"password"'))]
    assert {running.data.broker_file, running.data.passwords} < set(secret)
    assert {stat.S_IMODE(path.stat().st_mode) for path in secret} == {0o600}


def test_a_second_up_is_refused_and_harms_nothing(running):
    before = running.part("broker"), running.part("service")
    assert "already running" in message_of(running.cli("up", "--no-browser", check=False))
    assert all(map(is_alive, before))
    assert running.cli_json("status")["broker"]["port"] == running.broker_port


@pytest.mark.parametrize("part", ["broker", "service"])
def test_a_part_that_dies_comes_back(running, part):
    board = running.board(f"sees-{part}-die", room=part)
    assert board.tune(0, "weight", [0, 0], 1.25)["ok"]
    board.lcds.clear()
    running.kill(part)
    board.lcds.clear()
    wait_for(lambda: board.connected)
    board.announce()
    assert board.wait_lcd()["value"] == 1.25


def test_the_whole_system_is_on_loopback_and_leaves_nothing_behind(system):
    status = system.cli_json("status")
    assert (status["broker"]["host"], status["broker"]["port"]) == ("127.0.0.1", system.broker_port)
    assert all(link in system.output for link in status["links"].values())
    assert urllib.request.urlopen(status["links"]["view"]).status == 200
    system.kill("dashboard")
    processes = system.processes()
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN} == {
        system.broker_port,
        system.settings.tls_port,
        system.web_port,
    }
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    system.process.send_signal(signal.SIGINT)
    assert system.process.wait() == 0
    assert not any(map(is_alive, processes))
    assert "Traceback" not in system.output
    assert "not running" in message_of(system.cli("status", "--json", check=False))


def test_the_parts_end_when_up_is_killed(tmp_path, broker_kind):
    with System(tmp_path, broker_kind, dashboard=False) as system:
        processes = system.processes()
        system.kill("up")
        wait_for(lambda: not any(map(is_alive, processes)))


def test_after_kill_9_the_room_and_the_port_resume_despite_a_stale_broker(tmp_path):
    with System(tmp_path, challenge="negation", dashboard=False) as system:
        with Board(system.account("pi")) as board:
            board.wait_lcd()
            assert board.tune(0, "weight", [0, 0], -0.75)["ok"]
            outputs = board.predict([[1]])["outputs"]
        stale = system.part("broker")
        doomed = [process for process in system.processes() if process != stale]
        for process in doomed:
            process.suspend()  # so that none of them clears up
        kill_all(doomed)
        assert is_alive(stale)
    with System(tmp_path, challenge="negation", dashboard=False, broker_port=None) as again:
        assert not is_alive(stale)
        assert (again.broker_port, again.tokens) == (system.broker_port, system.tokens)
        with Board(board.login) as board:
            board.wait_lcd()
            assert board.predict([[1]])["outputs"] == outputs


def test_a_busy_port_that_was_asked_for_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        failed = knobnet("up", "--data", tmp_path, "--broker-port", 0, "--web-port", port, check=False)
    assert f"Port {port}, asked for the dashboard, is in use" in message_of(failed)


def failed_start(folder, *words):
    failed = knobnet("up", "--data", folder, "--broker-port", 0, "--no-dashboard", *words, check=False)
    assert not [each for each in psutil.process_iter(["cmdline"]) if str(folder) in (each.info["cmdline"] or [])]
    return message_of(failed)


def test_an_unknown_challenge_fails_the_start(tmp_path):
    assert "no-such" in failed_start(tmp_path, "--challenge", "no-such")


def test_a_damaged_database_fails_the_start_and_is_kept(tmp_path):
    (tmp_path / "knobnet.db").write_bytes(b"not a database" * 100)
    assert "is damaged" in failed_start(tmp_path)
    assert (tmp_path / "knobnet.db").read_bytes() == b"not a database" * 100


def test_newer_broker_settings_are_refused(tmp_path):
    (tmp_path / "broker.json").write_text(json.dumps({"version": 99}))
    assert "newer Knobnet" in failed_start(tmp_path)


def test_status_says_that_nothing_runs(tmp_path):
    assert "not running" in message_of(knobnet("status", "--data", tmp_path / "none", "--json", check=False))
    assert not (tmp_path / "none").exists()
