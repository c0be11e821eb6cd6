"""What the tunnel's listener lets through, and to whom."""

import asyncio
import errno
import os
import re
import signal
import sys
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
import requests

from knobnet.launcher.processes import is_alive, kill_all
from knobnet_dashboard.guessing import ADDRESS_GUESSES
from knobnet_dashboard.sharing import tunnels
from knobnet_dashboard.sharing.leftover import note_program, noted_program
from knobnet_dashboard.sharing.sharing import Sharing
from knobnet_shared.commands.classroom import ListCodes, SetClass
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder
from tests.dashboard.web_client import WebClient
from tests.sharing.own_server import with_program
from tests.support.system import System, knobnet
from tests.support.waiting import wait_for


class Shared:
    def __init__(self, system, folder):
        self.system, self.folder, self._clients = system, folder, [WebClient(system)]
        self.host = self._clients[0]
        self.host.open(system.links["host"])

    def view(self, feed="sharing", condition=lambda view: view["is_open"]):
        live = self.host.live("/host")
        return live.watch(feed) and live.until(feed, condition)

    @property
    def tunnel(self):
        self.view()
        pid, url = (self.folder / "tunnel").read_text().split()
        return int(pid), url

    def stranger(self, address="203.0.113.7"):
        """As cloudflared passes one on. Its cookies are marked Secure, so they are carried over by hand."""
        client = WebClient(self.system)
        client.url, client.http.headers["cf-connecting-ip"] = self.tunnel[1], address
        client.http.hooks["response"] = [lambda response, **_: _keep_cookies(client, response)]
        self._clients.append(client)
        return client

    def close(self):
        for client in self._clients:
            client.close()


def _keep_cookies(client, response):
    jar = client.__dict__.setdefault("jar", {})
    jar.update(response.cookies.get_dict())
    client.http.headers["cookie"] = "; ".join(map("=".join, jar.items()))


def with_cloudflared(folder):
    script = f"#!{sys.executable}\n{Path(__file__).with_name('cloudflared.py').read_text()}"
    return with_program(folder, "cloudflared", script)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with System(folder / "data", args=["--share"], env=with_cloudflared(folder)) as system:
        running = Shared(system, folder)
        yield running
        running.close()


def apply(client, path, name):
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', client.get(path).text))
    return client.post("/join", data=fields | {"name": name}, allow_redirects=False)


def answer(shared, name, admit):
    waiting = shared.view("sharing", lambda view: name in dict(view["waiting"]).values())["waiting"]
    numbers = [number for number, each in waiting if each == name]
    return shared.host.call("/host", "AnswerNewcomers", numbers=numbers, admit=admit)


def leads_to(client, path):
    return client.get(path, allow_redirects=False).headers.get("location")


def test_nothing_is_listed_and_no_seat_is_taken_before_the_host_agrees(shared):
    system = shared.system
    for team in ("Secret foxes", "Secret owls"):
        system.call(MakeRoom(team))
    system.call(SetClass(joining="pick"))
    code = shared.view("invitation", bool)["code"]
    wait_for(lambda: "Secret" in shared.host.get(f"/j/{code}").text)
    ways = {"Ada": f"/j/{code}", "Bo": f"/p/{system.tokens['play']}", "Cy": f"/j/{code}"}
    people = {name: shared.stranger() for name in ways}
    for name, path in ways.items():
        assert "Secret" not in people[name].get(path).text
        assert apply(people[name], path, " ").status_code == 400
        assert apply(people[name], path, name).headers["location"] == "/wait"
        assert "let you in" in people[name].get("/wait").text
        assert people[name].call("/play", "ListMoves", room="main")[0] == 403
    assert not system.call(ListCodes()).result["codes"]
    for name, client in people.items():
        answer(shared, name, admit=name != "Cy")
        assert leads_to(client, "/wait") == (None if name == "Cy" else "/play")
    assert [leads_to(client, "/play") for client in people.values()] == [None, None, "/join"]
    assert len(system.call(ListCodes()).result["codes"]) == 2


def waiting_names(shared):
    return [name for _, name in shared.view()["waiting"]]


def test_a_newcomer_who_is_let_in_has_a_seat_even_if_the_class_is_then_locked(shared):
    system, sleeper = shared.system, shared.stranger()
    apply(sleeper, f"/p/{system.tokens['play']}", "Sleeper")
    seats = len(system.call(ListCodes()).result["codes"])
    system.call(SetClass(locked=True))
    shared.view("class", lambda view: view["locked"])
    assert "Untick Lock" in answer(shared, "Sleeper", admit=True)[1]["error"]
    assert sleeper.get("/wait/over").json() is False
    system.call(SetClass(locked=False))
    shared.view("class", lambda view: not view["locked"])
    answer(shared, "Sleeper", admit=True)
    assert len(system.call(ListCodes()).result["codes"]) == seats + 1
    system.call(SetClass(locked=True))
    assert (sleeper.get("/wait/over").json(), leads_to(sleeper, "/wait")) == (True, "/play")
    assert leads_to(sleeper, "/play") is None
    system.call(SetClass(locked=False))
    shared.view("class", lambda view: not view["locked"])


def test_a_new_code_and_the_end_of_sharing_forget_who_waits(shared):
    apply(shared.stranger(), f"/j/{shared.view('invitation', bool)['code']}", "By code")
    apply(shared.stranger(), f"/p/{shared.system.tokens['play']}", "By link")
    wait_for(lambda: waiting_names(shared) == ["By code", "By link"])
    shared.system.call(SetClass(new_code=True))
    wait_for(lambda: waiting_names(shared) == ["By link"])
    for on in (False, True):
        assert shared.host.call("/host", "SetSharing", on=on)[0] == 200
    assert waiting_names(shared) == []


def test_sharing_takes_the_place_of_an_address_that_was_picked(shared):
    shared.host.call("/host", "SetSharing", on=False)
    shared.host.call("/host", "PickAddress", address=shared.system.url)
    shared.host.call("/host", "SetSharing", on=True)
    address = shared.view()["address"]
    assert shared.view("invitation", bool)["address"] == address


def test_the_host_is_told_while_cloudflared_has_no_connection(shared):
    tunnel = shared.tunnel
    (offline := shared.folder / "offline").touch()
    assert shared.view("sharing", lambda view: not view["is_open"])["problem"] == "The connection was lost."
    offline.unlink()
    assert shared.tunnel == tunnel


def test_a_cloudflared_that_never_connects_is_ended_so_that_another_can_start(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", with_cloudflared(tmp_path)["PATH"])
    monkeypatch.setattr(tunnels, "_PATIENCE_SECONDS", 1)
    (tmp_path / "offline").touch()
    data, reports, started = DataFolder(tmp_path), [], []
    monkeypatch.setattr(tunnels, "note_program", lambda _, pid: started.append(psutil.Process(pid)))
    assert asyncio.run(tunnels.QuickTunnel(data).carry(1, reports.append)) == "Cloudflare cannot be reached."
    assert set(reports) == {None}
    assert [is_alive(each) for each in started] == [False]


def test_the_next_dashboard_takes_over_no_open_tunnel_and_no_sharing_that_was_stopped(tmp_path, monkeypatch):
    data = DataFolder(tmp_path)
    data.reach_file.parent.mkdir()
    Reach(shared=True, address="https://old.tunnel.test", is_open=True).write(data)
    sharing = Sharing(data)
    assert (Reach.read(data).shared, Reach.read(data).is_open) == (True, False)
    monkeypatch.setattr(Reach, "write", Mock(side_effect=OSError(errno.ENOSPC, "full")))
    sharing.switch(False, "")
    assert not Sharing(data).reach.shared


def test_wrong_codes_count_for_the_real_client(shared):
    def guess(address, **headers):
        headers |= {"cf-connecting-ip": address}
        return requests.get(f"{url}/j/0", headers=headers, timeout=30).status_code

    url = shared.tunnel[1]
    guesses = range(2 * ADDRESS_GUESSES)
    statuses = [guess(f"2001:db8::{n:x}", **{"x-forwarded-for": f"198.51.100.{n}"}) for n in guesses]
    assert set(statuses[:ADDRESS_GUESSES]) == {404}
    assert 429 in statuses
    assert guess("2001:db8:1::1") == guess("203.0.113.9") == shared.host.get("/j/0").status_code == 404


def test_links_and_the_origin_check_follow_a_new_address_and_a_personal_code_leads_back(shared):
    system, before = shared.system, shared.view()["address"]
    near = WebClient(system)
    near.join(shared.view("invitation", bool)["code"], "Dee")
    os.kill(shared.tunnel[0], signal.SIGKILL)
    view = shared.view("sharing", lambda view: view["is_open"] and view["address"] != before)
    address = view["address"]
    assert view["moves"] == 1
    assert shared.view("invitation", bool)["join_url"].startswith(address)
    wait_for(lambda: f"{address}/p/" in system.output)
    student = shared.stranger()
    assert leads_to(student, f"/me/{[*system.call(ListCodes()).result['codes'].values()][-1]}") == "/play"
    origins = {address: 200, before: 403, student.url: 403}
    assert {origin: student.get("/play", headers={"origin": origin}).status_code for origin in origins} == origins


def test_sharing_outlasts_a_crash_of_the_dashboard_but_not_a_start(shared):
    system, (pid, _) = shared.system, shared.tunnel
    system.kill("dashboard")
    assert shared.tunnel[0] != pid
    assert not Path(f"/proc/{pid}/fd/1").exists()
    system.stop()
    with System(system.data.root) as again:
        assert again.cli_json("status")["links"] == again.links


def test_a_start_ends_the_tunnel_that_a_killed_knobnet_has_left(tmp_path):
    with System(tmp_path / "data", args=["--share"], env=with_cloudflared(tmp_path)) as system:
        running = Shared(system, tmp_path)
        tunnel = psutil.Process(running.tunnel[0])
        running.close()
        kill_all(process for process in system.processes() if process != tunnel)
        assert is_alive(tunnel)
    with System(system.data.root):
        assert not is_alive(tunnel)


def test_a_program_that_has_since_got_the_tunnels_id_is_left_alone(tmp_path):
    data = DataFolder(tmp_path)
    data.tunnel_file.parent.mkdir()
    note_program(data, os.getpid())
    assert psutil.Process() in noted_program(data)
    data.tunnel_file.write_text(f"{os.getpid()} {psutil.Process().create_time() - 60}")
    assert noted_program(data) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--share"], "needs cloudflared"),
        (["--share=-oProxyCommand=x@y"], "is not like teacher@"),
        (["--share", "a@b", "--public-url", "https://c"], "not both"),
    ],
)
def test_sharing_that_cannot_work_stops_the_start(tmp_path, words, cause):
    done = knobnet(
        "up", "--data", tmp_path, "--broker-port=0", "--web-port=0", *words, check=False, env=os.environ | {"PATH": ""}
    )
    assert (done.returncode, cause in done.stderr) == (1, True)
