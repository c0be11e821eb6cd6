"""Marks outlast revoked links and removed boards. Names stay in their class, and go with their students."""

import pytest

from knobnet_shared.commands import classroom as commands
from knobnet_shared.commands.classroom import EraseClass, NewClass, OpenClass, RemoveBoard, RenameBoard, SendClass
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.teaching import ReportProgress, SendLesson
from knobnet_shared.errors import KnobnetError
from tests.service.phones import Phone
from tests.teaching.learning import LINE, WEIGHT, pass_questions

FIRST = "01-neuron"


def marks(rig, classroom=None):
    return {
        each["name"]: (each["finished"], each["points"]) for each in rig.give(ReportProgress(classroom))["learners"]
    }


def start_cup(rig, *teams):
    rig.give(CreateContest("cup", ("xor",), teams, 1, deal=len(teams) == 1))
    rig.give(RunContest("cup", "start"))
    rig.wait(4)


def test_revoking_shuts_students_out_and_keeps_their_progress(rig):
    link = rig.give(commands.GetLinks())["play"]
    amira = Phone.join(rig, "Amira", link=link)
    board, old = amira.id, amira.code
    rig.give(SendLesson(FIRST, "alone"))
    amira.hands.solve(LINE)
    pass_questions(rig, amira.actor)
    rig.give(SendClass("and", "together"))
    Phone.join(rig, "Stranger", link=link)
    rig.give(commands.RevokeLink(link))
    rig.restart()
    assert (marks(rig), amira.id, board in rig.core.boards.by_id) == ({"Amira": ([FIRST], [])}, None, False)
    with pytest.raises(KnobnetError, match="nobody's code"):
        Phone.with_code(rig, old)
    again = Phone.with_code(rig, rig.give(commands.ListCodes())["codes"][board])
    assert (again.id, again.room) == (board, "main")


@pytest.mark.parametrize("during", [True, False])
def test_revoking_keeps_points(rig, during):
    link = rig.give(commands.GetLinks())["play"]
    amira = Phone.join(rig, "Amira", link=link)
    start_cup(rig, "red")
    amira.hands.dial(WEIGHT, 3)
    steps = [commands.RevokeLink(link), RunContest("cup", "stop")]
    for step in steps if during else reversed(steps):
        rig.give(step)
    assert (marks(rig), amira.id) == ({"Amira": ([], [1000])}, None)


def test_a_wired_board_has_a_name_in_each_class(rig):
    rig.board("pi")
    rig.give(RenameBoard("", "pi", "Amira Khan"))
    rig.give(NewClass("B"))
    rig.give(SendClass("and", "alone"))
    assert (list(marks(rig)), list(marks(rig, "Class 1"))) == (["pi"], ["Amira Khan"])
    rig.give(EraseClass("Class 1"))
    rig.wait(1)
    assert not any(b"Amira Khan" in path.read_bytes() for path in rig.data.root.rglob("*") if path.is_file())
    rig.give(RenameBoard("", "pi", "Ben"))
    start_cup(rig, "red")
    rig.give(RunContest("cup", "stop"))
    rig.give(NewClass("C"))
    rig.give(RenameBoard("", "pi", "Cleo"))
    rig.restart()
    (cup,) = rig.core.directory().contests
    assert [each["name"] for each in rig.give(ContestResults(cup))["standings"][0]["members"]] == ["Ben"]
    rig.give(OpenClass("B"))
    assert rig.core.directory().boards["pi"].name == "Ben"
    rig.give(EraseClass("B"))
    assert (list(marks(rig)), rig.core.directory().boards["pi"].name) == (["Cleo"], "Cleo")


def test_a_removed_board_stays_only_in_other_classes_where_it_has_marks(rig):
    pi = rig.board("pi")
    rig.give(SendLesson(FIRST, "alone"))
    pi.solve(LINE)
    rig.wait(1)
    rig.give(NewClass("B"))
    rig.give(NewClass("C"))
    rig.give(RemoveBoard("pi"))
    rig.restart()
    rig.give(OpenClass("Class 1"))
    assert [marks(rig, name) for name in (None, "B", "C")] == [{"pi": ([FIRST], [])}, {}, {}]


@pytest.mark.parametrize("room_deleted", [False, True])
def test_a_removed_student_leaves_the_podium_of_an_earlier_contest(rig, room_deleted):
    amira, ben = Phone.join(rig, "Amira"), Phone.join(rig, "Ben")
    rig.give(SendClass("and", "alone"))
    own = amira.room
    start_cup(rig, "Amira", "Ben")
    rig.give(RunContest("cup", "stop"))
    rig.give(SendClass("or", "alone"))
    if room_deleted:
        rig.give(SendClass("or", "together"))
        rig.give(commands.DeleteRoom(own))
    rig.give(RemoveBoard(amira.id))
    rig.give(RenameBoard("", ben.id, "Benno"))
    rig.restart()
    assert sorted(each["team"] for each in rig.feed("contests/cup")["standings"]) == ["Benno", "Room 1"]
