import base64
import json
import re
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from knobnet.accounts import pinned
from knobnet.cli import main
from knobnet_edge.api import Board
from knobnet_edge.board_file import BoardFile, read_board_file
from knobnet_edge.hardware import classic
from knobnet_edge.pairing import dashboard_url, pair
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import Login
from tests.support.pairing import PairingHost
from tests.support.system import Launcher, knobnet
from tests.support.waiting import wait_for

LOGIN = Login("127.0.0.1", 1884, "kitchen-pi", "s3cret", tls=True)
CODE = r"\w{4}-\w{4}-\w{4}"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("knobnet_edge.pairing.ASK_SECONDS", 0.01)
    monkeypatch.setattr("knobnet_edge.pairing.POLL_SECONDS", 0.01)


@pytest.fixture
def host(tmp_path):
    return PairingHost(tmp_path / "key.pem", LOGIN)


def test_the_code_is_on_the_lcd_until_the_host_approves_and_the_account_is_saved(kit, host, tmp_path, capsys):
    with ThreadPoolExecutor() as pool, host.serving() as address:
        pairing = pool.submit(main, ["board", "pair", "--data", str(tmp_path), "--host", address])
        [applicant] = wait_for(host.pairing.waiting)
        try:
            wait_for(lambda: applicant.code in kit.lcd.text)
        finally:
            host.answer(applicant.code)
        pairing.result()
    assert applicant.name == socket.gethostname()
    login = replace(LOGIN, certificate=host.certificate)
    assert read_board_file(tmp_path / "board.toml") == BoardFile(classic(), login, "class-a")
    assert (tmp_path / "board.toml").read_text().startswith("version = 2")
    assert stat.S_IMODE((tmp_path / "board.toml").stat().st_mode) == 0o600
    assert "s3cret" not in capsys.readouterr().out
    assert "kitchen-pi" in kit.lcd.text
    records = [base64.b64decode(json.loads(body or "{}").get("tls", "")) for body in host.traffic]
    assert not re.search(b"s3cret|kitchen-pi", b"".join(host.traffic + records))


def test_it_says_why_it_is_waiting_and_keeps_trying(host):
    shown = []

    def show(lines):
        shown.append(lines[0])
        if shown.count("Pair code") == 2:
            host.answer(lines[1])
        elif lines[0] == "Pair code":
            host.now += 1000
            host.pairing.open()

    approved_in_the_clear = {"state": "approved", "ticket": "t", "tls": "AAAAAAAAAAAA", "password": "theirs"}
    first = [(403, {}), (429, {}), (409, {}), (400, {}), (200, b"<html>"), (200, approved_in_the_clear)]
    with host.serving(first) as address:
        assert pair(show, f"http://{address}/") == (replace(LOGIN, certificate=host.certificate), "class-a")
    refusals = ["Host: please", "The host is busy", "The host needs", "Upgrade Knobnet", *["No Knobnet at"] * 2]
    assert shown[1:] == [*refusals, "Pair code", "The code ran out", "Pair code"]


@pytest.mark.parametrize(("room", "message"), [(None, "did not approve"), ("main", "The host's answer")])
def test_a_denial_or_a_broken_approval_changes_no_file(tmp_path, room, message):
    (tmp_path / "board.toml").write_text("version = 1")
    host = PairingHost(tmp_path / "key.pem", replace(LOGIN, username="No Id"))
    with ThreadPoolExecutor() as pool, host.serving() as address:
        pool.submit(lambda: host.answer(wait_for(host.pairing.waiting)[0].code, room))
        with pytest.raises(SystemExit, match=message):
            main(["board", "pair", "--data", str(tmp_path), "--host", address])
    assert (tmp_path / "board.toml").read_text() == "version = 1"


def test_addresses_are_read_as_people_give_them():
    assert dashboard_url("192.168.1.20").geturl() == "http://192.168.1.20:8501"
    assert dashboard_url("https://school.example/knobnet").geturl() == "https://school.example/knobnet"
    for wrong in ("ftp://host", "host:port", "a b", "a..b", ":80"):
        with pytest.raises(KnobnetError, match="is no address"):
            dashboard_url(wrong)


def test_board_run_pairs_by_itself_joins_and_stops_cleanly(shared_system, room, tmp_path):
    path = tmp_path / "board.toml"
    path.write_text("version = 1")
    login = pinned(shared_system.data, shared_system.account(room, room))
    host = PairingHost(shared_system.data.host_key, login)
    with host.serving() as address, Launcher("board", "run", "--config", path, "--host", address) as board:
        host.answer(wait_for(lambda: re.search(CODE, board.output), what=lambda: board.output)[0])
        wait_for(lambda: "Ready" in board.output, what=lambda: board.output)
    assert board.process.returncode == 0
    assert read_board_file(path).login == login


def test_board_run_names_a_missing_file(tmp_path):
    failed = knobnet("board", "run", "--config", tmp_path / "typo.toml", check=False)
    assert failed.returncode == 1
    assert "no board file at" in failed.stderr


def test_a_host_approves_in_the_dashboard_the_code_that_the_lcd_shows(kit, system, open_page, tmp_path):
    page = open_page(system.links["host"])
    page.get_by_role("link", name="Boards").click()
    page.get_by_role("button", name="Open pairing").click()
    page.get_by_role("button", name="Close pairing").wait_for()
    path = tmp_path / "board.toml"
    words = ["board", "pair", "--config", str(path), "--host", f"127.0.0.1:{system.web_port}"]
    threading.Thread(target=main, args=(words,), daemon=True).start()
    code = wait_for(lambda: re.search(CODE, kit.lcd.text))[0]
    page.get_by_text(code, exact=True).wait_for()
    page.get_by_role("button", name="Approve").click()
    wait_for(lambda: "Paired as" in kit.lcd.text and not kit.bus.handles)
    with Board(path):
        wait_for(lambda: "w1.1.1" in kit.lcd.text)
