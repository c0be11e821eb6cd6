"""Role by action, on the real server and broker. docs/access.md has the same table."""

from dataclasses import fields

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from knobnet_dashboard.site_commands import SITE_COMMANDS
from knobnet_shared.commands import COMMANDS
from knobnet_shared.commands.classroom import MakeLink, MoveBoard, RemoveBoard, RevokeLink
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.feeds import FEEDS
from tests.support.waiting import PATIENCE_SECONDS, wait_for

VIEWER = {op for op, command in COMMANDS.items() if command.who == "watcher"}
PLAYER = VIEWER | {"Undo", "RenameBoard", "StartLesson", "AnswerLesson", "ShowWayOut", "SetHomework"}
PLAYER |= {"MuteNeuron", "MuteHead", "ShowFooled", "ShowText", "UndoBuild"}
HOST = COMMANDS.keys() - {"Watch", "GetLinks", "AddBoard", "TakeSeat", "ComeBack", "FollowLink", "ListCodes"}
ROLES = [("host", HOST), ("play", PLAYER), ("view", VIEWER)]
HOST_PATHS = ["/host/", "/host/class", "/host/_stcore/health", "/host/media/x.png", "/host/networks/main.onnx"]
ELSEWHERE = {"Origin": "http://elsewhere.test"}


def let_through(client, door, room):
    """The arguments are wrong, so the service changes nothing and says 400. Only the server's own refusal is 403."""

    def status(op):
        """There are more commands than a guest may give at once, and 429 says nothing about the role."""
        arguments = {field.name: {} for field in fields(COMMANDS[op])} | {"room": room}
        return wait_for(lambda: (code := client.call(door, op, **arguments)[0]) != 429 and code)

    return {op for op in COMMANDS if status(op) != 403}


@pytest.mark.parametrize(("link", "allowed"), ROLES)
def test_each_role_may_give_only_its_own_commands(school, person, link, allowed):
    other = school.call(MakeRoom("Other")).result["room"]
    client = person()
    door = client.open(school.links[link])
    assert let_through(client, door, "main") == allowed
    assert let_through(client, door, other) == (allowed if link == "host" else allowed & {"SetHomework"})


@pytest.mark.parametrize("door", ["/host", "/play", "/p/guess", "/v/guess"])
def test_a_stranger_may_do_nothing(person, door):
    stranger = person()
    assert let_through(stranger, door, "main") == set()
    assert stranger.live(door).seen == {"status": {"link": "revoked"}}


@pytest.mark.parametrize("link", ["host", "play", "view"])
def test_each_role_reads_only_its_own_feeds(school, person, link):
    other = school.call(MakeRoom("Other")).result["room"]
    contest = school.call(CreateContest("Cup", ("xor",), ("a", "b"), 5)).result["contest"]
    client = person()
    live = client.live(client.open(school.links[link]))
    for_host = {f"rooms/{other}/frame", f"contests/{contest}", "overview", "class", "invitation", "pairing"}
    read = {feed for feed in {"rooms/main/frame", "catalog", "directory", *for_host} if live.watch(feed) is not None}
    assert read == {"rooms/main/frame", "catalog"} | (for_host if link == "host" else set())


@pytest.mark.parametrize("link", ["play", "view"])
def test_only_the_host_opens_pairing_or_picks_the_address(school, person, link):
    guest = person()
    door = guest.open(school.links[link])
    for op in SITE_COMMANDS:
        status, answer = guest.call(door, op, open=True)
        assert (status, answer["kind"]) == (403, "forbidden")


def test_no_feed_holds_the_host_links_token(school, host):
    live = host.live("/host")
    views = [live.watch(name) for name in FEEDS if "*" not in name]
    assert school.tokens["play"] in str(views)
    assert school.tokens["host"] not in str(views)


def test_a_viewer_cannot_tune(school, person):
    viewer = person()
    viewer.open(school.links["play"])  # not even with a seat in another tab
    live = viewer.live(viewer.open(school.links["view"]))
    before = live.watch("rooms/main/frame")["weights"]
    live.send("knob", knob=0, delta=5)
    live.send("tune", id="t", layer=0, kind="weight", index=[0, 0], value=2.5)
    assert live.until("reply")["ok"] is False
    assert live.watch("rooms/main/frame")["weights"] == before


@pytest.mark.parametrize("link", ["play", "view"])
def test_streamlit_is_for_the_host_alone(school, person, host, link):
    guest = person()
    guest.open(school.links[link])
    (name,) = host.http.cookies.keys()
    guest.http.cookies.set(name, school.tokens[link])
    assert {guest.get(path).status_code for path in HOST_PATHS} == {403}
    assert 403 not in {host.get(path).status_code for path in HOST_PATHS}
    assert guest.http.put(f"{school.url}/host/_stcore/upload_file/a/b").status_code == 403
    assert guest.post("/host/renew").status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        guest.dial("/host/_stcore/stream")


def test_another_site_cannot_act_for_the_host(school, host):
    assert host.call("/host", "MakeRoom", ELSEWHERE, name="Theirs")[0] == 403
    assert host.call("/host", "MakeRoom", {"Origin": "http://127.0.0.1:1"}, name="Next door")[0] == 403
    assert host.call("/host", "MakeRoom", {"Origin": school.url}, name="Ours")[0] == 200
    assert {host.post(path, headers=ELSEWHERE).status_code for path in ("/host/renew", "/join")} == {403}
    for path in ("/host/live", "/host/_stcore/stream"):
        with pytest.raises(InvalidStatus, match="403"):
            host.dial(path, origin=ELSEWHERE["Origin"])


def test_a_wrong_command_is_answered_plainly(school, person):
    viewer = person()
    call = f"{viewer.open(school.links['view'])}/call"
    bodies = [b"", b"[" * 100_000, b'{"id": "a", "op": "PredictRoom", "args": {"room": "main", "inputs": [[NaN, 0]]}}']
    assert [viewer.post(call, data=body).status_code for body in bodies] == [400] * 3
    assert viewer.post(call, data=b" " * 300_000).status_code == 413
    assert viewer.post(call, data=b"", headers={"Transfer-Encoding": "chunked"}).status_code == 413


def test_the_host_link_becomes_a_cookie_and_leaves_the_address(school, person):
    response = person().get(f"/h/{school.tokens['host']}", allow_redirects=False)
    assert response.headers["location"] == "/host/"
    assert {"HttpOnly", "SameSite=lax", "Path=/host"} <= set(response.headers["set-cookie"].split("; "))
    assert school.tokens["instance"] in response.headers["set-cookie"].partition("=")[0]


def test_one_browser_holds_three_roles_at_once(school, person):
    client = person()
    doors = [client.open(school.links[link]) for link in ("host", "play", "view")]
    assert [client.live(door).seen["status"]["role"] for door in doors] == ["host", "player", "viewer"]


@pytest.mark.parametrize("link", ["play", "view"])
def test_revoking_a_link_ends_its_open_sockets(school, person, link):
    client = person()
    door = client.open(school.links[link])
    live = client.live(door)
    school.call(RevokeLink(school.tokens[link]))
    live.until("status", lambda status: status["link"] == "revoked")
    with pytest.raises(ConnectionClosed):
        live.until("nothing")
    assert client.get(door).status_code == 404


def test_removing_a_board_ends_its_socket(school, person):
    client = person()
    door = client.open(school.links["play"])
    live = client.live(door)
    school.call(RemoveBoard(live.seen["status"]["board"]))
    live.until("status", lambda status: status["link"] == "revoked")
    assert client.call(door, "Undo", room="main")[0] == 403


def test_replacing_the_host_link_ends_other_browsers_streamlit_sessions(school, person, host):
    other = person()
    other.open(school.links["host"])
    stream = other.dial("/host/_stcore/stream")
    assert host.post("/host/renew").status_code == 200
    with pytest.raises(ConnectionClosed):
        stream.recv(PATIENCE_SECONDS)
    assert other.get("/host/").status_code == 403


def test_a_round_seals_the_teams_from_every_link(school, person):
    school.call(CreateContest("Cup", ("xor",), ("a", "b"), 5))
    view_b = f"/v/{school.call(MakeLink('viewer', 'b')).result['token']}"
    contestant, viewer = person(), person()
    door = contestant.open(school.links["play"])
    playing, watching = contestant.live(door), viewer.live(view_b)
    school.call(MoveBoard(playing.seen["status"]["board"], "a"))
    second_tab = contestant.live(contestant.open(school.links["view"]))
    assert watching.watch("rooms/b/frame")
    assert second_tab.watch("rooms/main/frame")

    school.call(RunContest("Cup", "start"))
    watching.until("rooms/b/frame", lambda frame: frame is None)
    second_tab.until("rooms/main/frame", lambda frame: frame is None)
    assert playing.watch("rooms/b/frame") is None
    assert playing.watch("rooms/a/frame")
    assert let_through(contestant, door, "b") - {"SetHomework"} == let_through(viewer, view_b, "b") == set()

    school.call(RunContest("Cup", "stop"))
    assert watching.until("rooms/b/frame", lambda frame: frame is not None)["weights"]
