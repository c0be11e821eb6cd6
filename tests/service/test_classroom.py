import pytest

from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import (
    AddBoard,
    GetLinks,
    MoveBoard,
    RemoveBoard,
    RenameBoard,
    RevokeLink,
    SendClass,
    SetClass,
    TakeSeat,
)
from knobnet_shared.commands.contests import CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom, RotateShares, ShareRoom, SwitchChallenge
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param


def seat(rig, name="", **how):
    return rig.attach(rig.give(TakeSeat(name, **how))["board"], knobs=["encoder", "encoder", "pot"], layout="classic")


def room_of(rig, board):
    return rig.core.directory().boards[board.id].room


def test_adding_a_board_again_keeps_its_password_and_moves_it_only_if_asked(rig):
    first = rig.give(AddBoard("pi", "red"))
    assert rig.give(AddBoard("pi")) == first
    assert rig.core.boards.get("pi").room.id == "red"
    assert rig.give(AddBoard("pi", "blue")) == first
    assert rig.core.boards.get("pi").room.id == "blue"


@pytest.mark.parametrize("board_id", ["Pi", "a/#", "", "a b", "x" * 41, "pi\n", "host"])
def test_a_bad_board_id_is_refused(rig, board_id):
    with pytest.raises(KnobnetError, match="id"):
        rig.give(AddBoard(board_id))


def test_phones_start_on_free_parameters_and_get_different_names(rig):
    phones = [seat(rig, "Sam") for _ in range(3)]
    assert len({phone.param for phone in phones}) == 3
    assert [rig.core.boards.name_of(phone.id) for phone in phones] == ["Sam", "Sam 2", "Sam 3"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Zoë 🎛", "by Zoe"),
        ("a/#", "by a/#"),
        ("=1+1", "by =1+1"),
        ("Дима", "by Dima"),
        ("🎛", "by control_knobs"),
    ],
)
def test_names_are_legible_on_an_lcd(rig, name, shown):
    board, phone = rig.board(), seat(rig, name)
    phone.dial(board.param, 2.5)
    rig.wait(0.3)
    assert shown in board.text
    assert rig.core.directory().boards[phone.id].name == name


def test_a_player_renames_only_their_own_board(rig):
    ana, bob = seat(rig, "Ana"), seat(rig, "Bob")
    actor = Actor("player", "main", board=ana.id)
    rig.give(RenameBoard("main", ana.id, " Ana\n  B "), actor)
    assert rig.core.boards.name_of(ana.id) == "Ana B"
    with pytest.raises(KnobnetError, match="own name"):
        rig.give(RenameBoard("main", bob.id, "x"), actor)
    with pytest.raises(KnobnetError, match="does not allow"):
        rig.give(SwitchChallenge("main", "nand"), actor)


def test_joining_follows_the_class_setting_and_the_lock(rig):
    for name in ("Red", "Blue"):
        rig.give(MakeRoom(name))
    assert room_of(rig, seat(rig, room="blue")) == "blue"
    rig.give(SetClass(joining="deal"))
    assert room_of(rig, seat(rig, room="blue")) == "red"
    rig.give(SetClass(joining="alone"))
    assert rig.room(room_of(rig, seat(rig, "Eva"))).record.name == "Eva"
    rig.give(SetClass(locked=True))
    with pytest.raises(KnobnetError, match="locked"):
        seat(rig)


def test_revoking_the_play_link_ends_its_seats_and_makes_a_new_one(rig):
    old = rig.give(GetLinks())["play"]
    by_link, by_code = seat(rig, link=old), seat(rig)
    assert rig.give(RevokeLink(old))["token"] == rig.give(GetLinks())["play"] != old
    assert (by_link.id in rig.core.boards.by_id, by_code.id in rig.core.boards.by_id) == (False, True)
    with pytest.raises(KnobnetError, match="no longer works"):
        seat(rig, link=old)


def test_split_rooms_give_each_board_its_neurons_and_rotate(rig):
    ana, bob = rig.board("ana"), rig.board("bob")
    first, second = Param(0, "weight", (0, 0)), Param(0, "weight", (1, 0))
    rig.give(ShareRoom("main", "neurons", rotate_seconds=30))
    rig.wait(0.3)
    assert (ana.param, bob.param) == (first, second)
    assert ana.tune(second, 1.0)["error"] == "This parameter belongs to bob."
    frame = rig.feed("rooms/main/frame")
    assert frame["owners"] == [["ana", "bob"], ["ana"]]
    assert [member["owns"] for member in frame["members"]] == ["neurons 1.1, 2.1", "neuron 1.2"]
    rig.wait(30)
    assert (ana.tune(second, 1.0)["ok"], ana.tune(first, 1.0)["ok"]) == (True, False)
    rig.give(RotateShares("main"))
    bob.leave()
    assert ana.tune(second, 2.0)["ok"]


def test_with_more_boards_than_layers_everyone_still_owns_one(rig):
    boards = [rig.board(f"b{number}") for number in range(5)]
    rig.give(ShareRoom("main", "layers"))
    rig.wait(0.3)
    assert [board.param.layer for board in boards] == [0, 1, 0, 1, 0]
    assert all(board.tune(board.param, 1.0)["ok"] for board in boards)


def test_the_class_is_sent_in_teams_alone_and_together(rig):
    phones = [seat(rig) for _ in range(7)]
    rig.give(SendClass("nand", "teams", 3))
    rooms = [room_of(rig, phone) for phone in phones]
    assert sorted(map(rooms.count, set(rooms))) == [2, 2, 3]
    assert {rig.room(room).run.task.name for room in rooms} == {"nand"}
    rig.give(SendClass("negation", "alone"))
    assert len({room_of(rig, phone) for phone in phones}) == 7
    count = len(rig.core.rooms.by_id)
    rig.give(SendClass("xor", "together"))
    assert {room_of(rig, phone) for phone in phones} == {"main"}
    rig.give(SendClass("xor", "alone"))
    assert len(rig.core.rooms.by_id) == count


def test_the_overview_says_who_is_stuck(rig):
    rig.board("ana", "red").solve()
    rig.board("bob", "blue").tune(Param(1, "bias", (0,)), 3.0)
    rig.wait(70, step=1)
    assert {room["id"]: room["stuck"] for room in rig.feed("overview")["rooms"]} == {
        "main": False,
        "red": False,
        "blue": True,
    }


def test_a_removed_board_is_refused_but_its_moves_keep_its_name(rig):
    board = rig.board()
    board.tune(board.param, 1.0)
    rig.give(RemoveBoard("pi"))
    assert "no board" in board.tune(board.param, 2.0)["error"]
    assert rig.core.boards.name_of("pi") == "pi"


def test_a_board_moves_from_a_deep_network_into_a_shallow_split_room(rig):
    board = rig.board("pi", "deep")
    rig.give(SwitchChallenge("deep", "adder"))
    board.event("cursor", param=Param(2, "weight", (0, 0)))
    board.event("knob", knob=0, delta=1)
    rig.give(ShareRoom("main", "neurons"))
    rig.give(MoveBoard("pi", "main"))
    rig.wait(0.3)
    assert board.param == Param(0, "weight", (0, 0))


def test_alone_means_alone_whatever_the_ids(rig):
    boards = [rig.board("red", "red"), rig.board("red-2", "red")]
    rig.give(SendClass("xor", "alone"))
    assert len({room_of(rig, board) for board in boards}) == 2


def test_after_a_contest_a_newcomer_gets_a_room_that_moves(rig):
    rig.give(CreateContest("cup", ("xor",), ("red",), 1))
    rig.board("pi", "red")
    for action in ("start", "stop"):
        rig.give(RunContest("cup", action))
        rig.wait(6)
    assert room_of(rig, seat(rig)) == "main"
