"""After the upgrade, the service reports what commit 2209c5e did, and everything goes on."""

import json
import shutil

import pytest
from pydantic_core import to_json

from knobnet.cli import main
from knobnet_service.features.contests import ranking
from knobnet_service.features.teaching.markup import plain_text
from knobnet_service.service.migration import upgrade
from knobnet_service.tasks import formats
from knobnet_shared.commands import Actor, classroom, contests, rooms, teaching, workshop
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from knobnet_shared.settings import DataFolder
from tests.challenges.support import XOR
from tests.migration.old_folder import EXPECTED, FIXTURES, SPOILT, contents, unpacked
from tests.service.rig import Rig
from tests.support.system import System

WEIGHT, BIAS = Param(0, "weight", (0, 0)), Param(0, "bias", (0,))


def restored(root):
    main(["restore", str(FIXTURES / "backup.zip"), "--data", str(root)])
    return DataFolder(root)


def serving(data):
    upgrade(data)
    shutil.rmtree(data.challenges)  # no run needs them any more
    rig = Rig(data.root)
    for board in EXPECTED["directory"]["boards"].values():
        if board["online"]:
            rig.attach(board["id"]).seq = 1000
    yield rig
    rig.close()


@pytest.fixture(scope="module", params=[unpacked, restored])
def unchanged(request, tmp_path_factory):
    """For tests that only look."""
    yield from serving(request.param(tmp_path_factory.mktemp("data")))


@pytest.fixture
def rig(tmp_path):
    yield from serving(unpacked(tmp_path))


def assert_says(found, expected, path="it"):
    """It may say more, and differ in a number's last digits."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_says(found[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), path
        for number, pair in enumerate(zip(found, expected, strict=True)):
            assert_says(*pair, f"{path}[{number}]")
    else:
        assert found == (pytest.approx(expected, abs=1e-12) if isinstance(expected, float) else expected), path


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def exported(rig, command):
    rig.give(command)
    return rig.file.decode()


def test_links_seats_passwords_and_lessons(unchanged):
    directory, expected = json.loads(to_json(unchanged.core.directory())), EXPECTED["directory"]
    listed = {room: without(entry, "joinable") for room, entry in expected["rooms"].items()}  # a rule, not a record
    assert_says(directory, without(expected, "seats") | {"rooms": listed})
    assert directory["seats"] == {token: board for token, board in expected["seats"].items() if board != "host"}
    assert_says(unchanged.give(classroom.GetLinks()), EXPECTED["links"])
    for board, password in EXPECTED["passwords"].items():
        assert unchanged.give(classroom.AddBoard(board))["password"] == password
    lessons, known = unchanged.feed("lessons"), {stop["id"] for stop in EXPECTED["lessons"]["path"]}
    assert_says(lessons | {"path": [stop for stop in lessons["path"] if stop["id"] in known]}, EXPECTED["lessons"])


@pytest.mark.parametrize("room", EXPECTED["rooms"])
def test_a_room_and_its_history(unchanged, room):
    rig, expected = unchanged, EXPECTED["rooms"][room]
    frame, layout = rig.feed(f"rooms/{room}/frame"), rig.feed(f"rooms/{room}/layout")
    assert rig.weights(room) == expected["weights"]
    assert_says(frame, expected["frame"])
    if expected["runs"][-1]["challenge"] not in SPOILT:
        assert_says(layout, expected["layout"] | {"rule": expected["layout"]["rule"].replace("4.8e+07", "4.80e7")})
    lesson = rig.feed(f"rooms/{room}/lesson")["lesson"]
    if lesson:
        lesson |= {"done": lesson["reached"], "goal": plain_text(lesson["goal"])}
    assert_says(lesson, expected["lesson"] and without(expected["lesson"], "text", "question", "afterwards"))
    assert_says(rig.feed(f"rooms/{room}/snapshots")["snapshots"], expected["snapshots"])
    assert exported(rig, workshop.ExportMoves(room)) == expected["csv"]
    runs = [without(run, "start_loss", "moves", "replay") for run in expected["runs"]]
    assert_says(rig.give(workshop.ListMoves(room))["runs"], runs)
    for run in expected["runs"]:
        assert_says(rig.give(workshop.ListMoves(room, run["run"])), {key: run[key] for key in ("start_loss", "moves")})
        for number, then in run["replay"].items():
            replayed = rig.give(workshop.ReplayMove(room, run["run"], int(number)))["frame"]
            verdict = {"solved": False} if run["challenge"] == "model-2" else {}  # it was solved on its own answers
            assert_says(replayed, without(then, "solved") if run["challenge"] in SPOILT else then | verdict)


def by_round(view):
    """Of the overall standings, 2209c5e took all but ranks and points from the last round."""
    standings = [{key: each[key] for key in ("rank", "team", "room", "points")} for each in view["standings"]]
    return view | {"standings": standings} if view["round"] else view


def test_a_lesson_that_was_under_way_can_be_left_and_taken_up(rig):
    for name in ("03-and", "02-negation"):
        rig.give(teaching.StartLesson("learners", name))
    assert rig.weights("learners") == EXPECTED["rooms"]["learners"]["weights"]


@pytest.mark.parametrize("name", EXPECTED["contests"])
def test_a_contests_results(unchanged, name):
    expected = EXPECTED["contests"][name]
    view = unchanged.give(contests.ContestResults(name))
    if expected["view"]["phase"] == "running":  # its clock has gone on while the tests looked
        assert_says(view, without(expected["view"], "seconds"))
    else:
        assert_says(view, by_round(expected["view"]))
        assert_says(unchanged.give(contests.ContestResults(name, recompute=True)), by_round(expected["view"]))
    changed = 1 + len(view["standings"]) if view["round"] else 0  # the header and the rows "all"
    rows = exported(unchanged, contests.ExportResults(name)).splitlines()
    assert rows[changed:] == expected["csv"].splitlines()[changed:]


def test_final_results_are_stored_by_the_old_rules_whatever_the_present_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_POINTS", 7)
    final = {name: each["view"] for name, each in EXPECTED["contests"].items() if each["view"]["phase"] == "final"}
    assert len(final) == 2
    for rig in serving(unpacked(tmp_path)):
        for name, view in final.items():
            assert_says(rig.give(contests.ContestResults(name)), by_round(view))


def test_rooms_go_on(rig):
    pi, before = rig.boards["pi"], rig.weights()
    assert pi.tune(BIAS, 0.123, boot="b1")["ok"]  # the same request as before the upgrade
    assert not pi.tune(Param(0, "weight", (1, 1)), 1.0)["ok"]
    assert rig.give(workshop.ListMoves("main"))["total"] == len(EXPECTED["rooms"]["main"]["runs"][-1]["moves"])
    assert rig.weights() == before
    rig.give(rooms.Undo("on-flats"), Actor("player", "on-flats", board="pi-flats"))
    assert rig.value(WEIGHT, "on-flats") == EXPECTED["rooms"]["on-flats"]["runs"][-1]["moves"][-1]["before"]
    rig.give(rooms.FreezeParams("main"))
    snapshot = next(each for each in EXPECTED["rooms"]["main"]["snapshots"] if each["challenge"] == "houses")
    rig.give(workshop.RestoreSnapshot("main", snapshot["id"]))
    rig.restart()
    assert rig.feed("rooms/main/frame")["loss"] == pytest.approx(snapshot["loss"])
    seat = rig.give(classroom.TakeSeat(link=EXPECTED["links"]["play"]))
    assert seat["board"] not in EXPECTED["directory"]["boards"]


@pytest.mark.parametrize(("name", "cause"), [("gone", "was gone"), ("misfit", "has 2 inputs"), ("typo", "valid TOML")])
def test_a_run_whose_file_is_spoilt_keeps_its_weights_and_says_so(rig, name, cause):
    room, board = f"on-{name}", rig.boards[f"pi-{name}"]
    assert cause in rig.feed(f"rooms/{room}/layout")["goal"]
    assert "Choose a challenge" in board.tune(BIAS, 1.0)["error"]
    rig.give(workshop.ExportRoom(room))
    assert formats.decode(rig.file, "a.safetensors").vector().tolist() == EXPECTED["rooms"][room]["weights"]
    rig.library.add_toml(name, XOR)
    rig.give(rooms.SwitchChallenge(room, name, if_different=True))
    assert board.tune(BIAS, 1.0)["ok"]


def test_contests_go_on(rig):
    def act(name, action):
        rig.give(contests.RunContest(name, action))
        rig.wait(4)
        return rig.give(contests.ContestResults(name))

    left = rig.give(contests.ContestResults("running"))["seconds"]
    assert left == pytest.approx(EXPECTED["contests"]["running"]["view"]["seconds"], abs=10)
    rig.boards["pi-running-a"].solve()
    winner = act("running", "end")["standings"][0]
    assert (winner["team"], winner["solved"]) == ("running-a", True)
    assert [act(name, "start")["phase"] for name in ("running", "between", "lobby")] == ["running"] * 3
    assert (act("sealed", "end")["frozen"], act("sealed", "reveal")["frozen"]) == (True, False)
    act("between", "end")
    with pytest.raises(KnobnetError, match=r"typo\.toml"):
        act("between", "start")
    assert [act(name, "stop")["phase"] for name in ("between", "broken")] == ["final"] * 2


def test_it_is_the_first_class_and_its_students_get_codes_that_last(rig):
    directory = rig.core.directory()
    assert list(directory.classes.values()) == [directory.classes[directory.classroom], "Earlier classes"]
    boards = [board for board in EXPECTED["directory"]["boards"].values() if board["id"] != "host"]
    assert [each.name for each in rig.core.roster.learners(directory.classroom)] == [each["name"] for each in boards]
    codes = rig.give(classroom.ListCodes())["codes"]
    rig.restart()
    seats = {rig.give(classroom.ComeBack(code))["token"]: board for board, code in codes.items()}
    assert seats == {token: board for token, board in EXPECTED["directory"]["seats"].items() if board != "host"}


def test_it_is_whole_after_a_visit_to_the_earlier_classes(rig):
    before, weights = rig.core.directory(), {room.id: rig.weights(room.id) for room in rig.core.rooms}
    rig.give(classroom.OpenClass("Earlier classes"))
    assert "Earlier Eve" in [each["name"] for each in rig.feed("lessons")["learners"]]
    assert [each["name"] for each in rig.feed("rooms/main/snapshots")["snapshots"]] == ["Last year"]
    (old,) = (each["view"] for each in EXPECTED["contests"].values() if each["view"]["name"] == "old")
    assert_says(rig.give(contests.ContestResults("old")), by_round(old))
    rig.restart()
    rig.give(classroom.OpenClass("Class 1"))
    after = rig.core.directory()
    assert {room.id: rig.weights(room.id) for room in rig.core.rooms} == weights
    assert (after.links, after.seats, list(after.contests)) == (before.links, before.seats, list(before.contests))
    assert {b.id: b.room for b in after.boards.values()} == {b.id: b.room for b in before.boards.values()}


def test_erasing_its_classes_leaves_no_name_in_the_folder(rig):
    rig.give(classroom.EraseClass("Earlier classes"))
    assert rig.weights() == EXPECTED["rooms"]["main"]["weights"]
    rig.give(classroom.EraseClass("Class 1", delete_copies=True))
    rig.restart()
    stored = b"".join(path.read_bytes() for path in rig.data.root.rglob("*") if path.is_file())
    assert not [name for name in (b"Earlier Eve", b"Leaver", b"Ada ", b"Last year", b"Player of") if name in stored]


def test_an_old_backup_is_restored_into_a_running_knobnet(tmp_path):
    with System(tmp_path / "data", dashboard=False) as system:
        tasks = contents(system.data)[1]
        replaced = DataFolder(tmp_path / system.cli_json("restore", FIXTURES / "backup.zip")["replaced"])
        assert system.account("pi").password == EXPECTED["passwords"]["pi"]
        assert system.board("new").lcd["value"] == EXPECTED["rooms"]["main"]["weights"][0]
        assert contents(replaced)[1] == tasks != {}
