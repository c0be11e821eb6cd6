"""One identity for the term, latecomers and absentees."""

import pytest

from knobnet_service.features.classroom.name_list import read_names
from knobnet_shared.commands import classroom as commands
from knobnet_shared.commands.classroom import AddStudents, DeleteRoom, MergeStudents, RemoveBoard, SendClass
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.phones import Phone

BIAS = Param(0, "bias", (0,))


def names(rig):
    return [learner.name for learner in rig.core.roster.learners(rig.core.classes.present.key)]


def run(rig, *actions):
    for action in actions:
        rig.give(RunContest("cup", action))
        rig.wait(3.5)


def test_a_personal_code_gets_the_same_seat_however_it_is_typed_and_past_the_lock(rig):
    rig.give(MakeRoom("Red"))
    amira = Phone.join(rig, "Amira")
    code = amira.code
    rig.give(commands.SetClass(locked=True, new_code=True))
    rig.restart()
    for typed in (code, code.lower().replace("-", " ").replace("0", "o").replace("1", "l")):
        again = Phone.with_code(rig, typed)
        assert (again.id, again.room) == (amira.id, "red")
    for wrong in ("", "Amira", code[:-1], "é" * 9):
        with pytest.raises(KnobnetError, match="nobody's code"):
            Phone.with_code(rig, wrong)
    assert code not in str(rig.core.directory())


def test_a_new_code_ends_the_old_one_and_its_seats_but_keeps_the_student(rig):
    amira = Phone.join(rig, "Amira")
    board, old = amira.id, amira.code
    rig.give(commands.ReplaceCode(board))
    assert amira.id is None
    with pytest.raises(KnobnetError, match="nobody's code"):
        Phone.with_code(rig, old)
    assert Phone.with_code(rig, rig.give(commands.ListCodes())["codes"][board]).id == board


@pytest.mark.parametrize(
    ("pasted", "found"),
    [
        ("Amira\r\n\r\n  Ben  Ode \n\t\n", ["Amira", "Ben Ode"]),
        ("1. Amira\n2) Ben\n3 Cy\n4 - Di\n• Eva\n- Flo\n10.Gus", ["Amira", "Ben", "Cy", "Di", "Eva", "Flo", "Gus"]),
        ("No\tFirst name\tSurname\n1\tAmira\tKhan\t7b\ta@school.example\n2\t\t\n3\tBen\t", ["Amira Khan", "Ben"]),
        ('1,Amira,Khan\n2;Ben;Ode\n"Diaz, Cy"', ["Amira Khan", "Ben Ode", "Diaz, Cy"]),
        ("Khan, Amira\nBen Ode <ben@school.example>\nSam 2", ["Khan, Amira", "Ben Ode", "Sam 2"]),
        ("Amira, Ben, Cy", ["Amira", "Ben", "Cy"]),
        ("\ufeffأميرة\n李雷\nO'Neil-Ray", ["أميرة", "李雷", "O'Neil-Ray"]),
    ],
)
def test_names_are_read_as_people_paste_them(pasted, found):
    assert read_names(pasted) == found


def test_a_pasted_student_is_listed_and_gets_in_only_by_code(rig):
    assert rig.give(AddStudents("Amira\nBen\namira")) == {"added": ["Amira", "Ben"], "repeated": ["amira"]}
    assert rig.give(AddStudents("Ben\nCy"))["added"] == ["Cy"]
    with pytest.raises(KnobnetError, match="Line 2"):
        rig.give(AddStudents("Di\n" + "x" * 41))
    Phone.join(rig, "amira")
    assert names(rig) == ["Amira", "Ben", "Cy", "amira 2"]
    rig.give(SendClass("nand", "teams", 2))
    ben = Phone.with_code(rig, list(rig.give(commands.ListCodes())["codes"].values())[1])
    assert (ben.student.name, ben.room, len(rig.room("team-1").members)) == ("Ben", "team-1", 2)


def test_merged_twins_are_one_student_who_plays_on_even_in_a_round(rig):
    first = Phone.join(rig, "Amira")
    first.hands.leave()
    twin, merges = Phone.join(rig, "Amira"), []
    rig.core.roster.merged.listen(lambda *keys: merges.append(keys))
    boards, codes = [twin.id, first.id], [first.code, twin.code]
    keys = tuple(rig.core.roster.learner(phone.id) for phone in (first, twin))
    rig.give(CreateContest("cup", ("xor",), ("a", "b"), 5, deal=True))
    run(rig, "start")
    team = twin.room
    rig.give(MergeStudents(first.id, twin.id))
    rig.restart()
    (learner,) = rig.core.roster.learners(rig.core.classes.present.key)
    assert (learner.key, learner.name, learner.boards, merges) == (keys[0], "Amira", boards, [keys])
    assert {first.id, twin.id, *(Phone.with_code(rig, code).id for code in codes)} == {boards[0]}
    assert (twin.room, twin.code) == (team, codes[0])


def test_twins_who_each_played_a_round_are_one_member_with_the_points_of_both(rig):
    first = Phone.join(rig, "Amira")
    rig.give(CreateContest("cup", ("xor", "and"), ("a",), 5, deal=True))
    run(rig, "start", "end")
    first.hands.leave()
    twin = Phone.join(rig, "Amira")
    run(rig, "start", "end")
    rig.give(MergeStudents(first.id, twin.id))
    assert [member["name"] for member in rig.give(ContestResults("cup"))["standings"][0]["members"]] == ["Amira"]
    assert [learner["points"] for learner in rig.feed("lessons")["learners"]] == [[2000]]


def test_a_merge_keeps_the_first_own_room(rig):
    rig.give(commands.SetClass(joining="alone"))
    first = Phone.join(rig, "Amira")
    first.hands.dial(BIAS, 2)
    first.hands.leave()
    room, twin = first.room, Phone.join(rig, "Amira")
    rig.give(MergeStudents(first.id, twin.id))
    assert (twin.room, rig.value(BIAS, room)) == (room, 2)
    assert [each.name for each in rig.core.directory().rooms.values()] == ["Main", "Amira"]
    rig.give(SendClass("and", "alone"))
    assert twin.room == room


@pytest.mark.parametrize("again", [None, "keep"])
def test_a_newcomer_never_lands_in_a_leftover_team(rig, again):
    phones = [Phone.join(rig) for _ in range(8)]
    rig.give(SendClass("and", "teams", 2))
    rig.give(RemoveBoard(phones.pop().id))
    rig.give(SendClass("or", "teams", 3))
    if again:
        rig.give(SendClass("or", again))
    for late in (Phone.join(rig), Phone.join(rig), Phone.join(rig)):
        assert (late.challenge, late.room in {phone.room for phone in phones}) == ("or", True)


def test_nor_in_a_team_that_a_contest_has_emptied(rig):
    Phone.join(rig)
    rig.give(SendClass("and", "teams"))
    rig.give(CreateContest("cup", ("or",), ("a",), 5, deal=True))
    run(rig, "start", "stop")
    assert Phone.join(rig).room == "main"


@pytest.mark.parametrize("grouping", ["alone", "teams", "together"])
def test_whoever_joins_while_the_class_is_being_sent_goes_with_it(rig, grouping):
    early = Phone.join(rig)
    rig.give(MakeRoom("Red"))
    rig.jobs.held = []
    sending = rig.send(SendClass("or", grouping))
    reading, rig.jobs.held = rig.jobs.held, []
    reading[0]()
    rig.turn()
    late = Phone.join(rig)
    rig.jobs.let_go()
    rig.turn()
    rig.result(sending)
    assert (early.challenge, late.challenge, early.room == late.room) == ("or", "or", grouping != "alone")


def test_a_latecomer_waits_for_the_end_of_the_round_and_joins_at_once_between_rounds(rig):
    rig.give(CreateContest("cup", ("xor", "and"), ("a", "b", "c"), 5))
    Phone.join(rig, room="a")
    link = rig.give(commands.MakeLink("player", "a"))["token"]
    run(rig, "start")
    late, linked, placed = Phone.join(rig), Phone.join(rig, link=link), Phone.join(rig)
    rig.restart()
    assert [(phone.room, phone.student.waiting) for phone in (late, linked)] == [(None, True)] * 2
    run(rig, "pause")
    rig.give(commands.MoveBoard(placed.id, "a"))
    run(rig, "end")
    assert [phone.room for phone in (late, linked, placed, Phone.join(rig))] == ["b", "a", "a", "c"]
    assert not late.student.waiting


def test_a_play_link_moves_a_seated_student_once_and_never_out_of_a_contest(rig):
    amira = Phone.join(rig)
    red, blue = (rig.give(commands.MakeLink("player", rig.give(MakeRoom(name))["room"]))["token"] for name in "rb")
    for link in (red, rig.give(commands.GetLinks())["play"]):
        rig.give(commands.FollowLink(amira.id, link))
        assert amira.room == "r"
    rig.give(commands.MoveBoard(amira.id, "main"))
    rig.give(commands.FollowLink(amira.id, red))
    assert amira.room == "main"
    rig.give(CreateContest("cup", ("xor",), ("a",), 5, deal=True))
    rig.give(commands.FollowLink(amira.id, blue))
    assert amira.room == "a"


@pytest.mark.parametrize("guest", [None, "host", "Ben"])
def test_a_removed_students_name_leaves_the_projector(rig, guest):
    amira, ben = Phone.join(rig, "Amira"), Phone.join(rig, "Ben")
    rig.give(SendClass("and", "alone"))
    if guest:
        rig.give(commands.MoveBoard("host" if guest == "host" else ben.id, amira.room))
    rig.give(RemoveBoard(amira.id))
    rig.restart()
    assert "Amira" not in str([rig.core.directory(), rig.feed("overview"), rig.feed("lessons")])


@pytest.mark.parametrize("last", ["pause", "stop"])
def test_and_leaves_the_leaderboard_and_the_podium_but_not_the_file(rig, last):
    amira, _ = Phone.join(rig, "Amira"), Phone.join(rig, "Ben")
    rig.give(SendClass("and", "alone"))
    rig.give(CreateContest("cup", ("xor",), ("Amira", "Ben"), 5))
    run(rig, "start")
    amira.hands.solve()
    run(rig, last)
    rig.give(RemoveBoard(amira.id))
    assert "Amira" not in str(rig.feed("contests/cup"))
    assert rig.give(ContestResults("cup"))["standings"][0]["members"][0]["name"] == "Amira"


def test_only_an_empty_room_is_deleted_and_its_results_stay(rig):
    rig.give(CreateContest("cup", ("xor",), ("a", "b"), 5))
    amira = Phone.join(rig, room="a")
    link = rig.give(commands.MakeLink("player", "b"))["token"]
    for room, why in (("main", "main room"), ("a", "not empty"), ("b", "contest")):
        with pytest.raises(KnobnetError, match=why):
            rig.give(DeleteRoom(room))
    run(rig, "start")
    amira.hands.solve()
    run(rig, "stop")
    results = rig.give(ContestResults("cup"))
    rig.give(DeleteRoom("b"))
    rig.restart()
    assert (list(rig.core.rooms.by_id), link in str(rig.core.directory())) == (["a", "main"], False)
    assert rig.give(ContestResults("cup", recompute=True)) == results
    assert rig.give(MakeRoom("b")) == {"room": "b"}
