"""Several classes side by side, homework, and erasing."""

import pytest

from knobnet_service.features.classroom.homework import IDLE_SECONDS
from knobnet_service.store.schema import open_for_reading
from knobnet_shared.commands import classroom as commands
from knobnet_shared.commands.classroom import EraseClass, NewClass, OpenClass, RemoveBoard, SendClass
from knobnet_shared.commands.contests import ContestResults, CreateContest, RunContest
from knobnet_shared.commands.rooms import MakeRoom, PredictRoom
from knobnet_shared.commands.workshop import SaveSnapshot
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.phones import Phone

BIAS = Param(0, "bias", (0,))


def stored(rig):
    return b"".join(path.read_bytes() for path in rig.data.root.rglob("*") if path.is_file()).lower()


def test_each_class_keeps_its_code_links_students_rooms_and_results(rig):
    rig.give(commands.SetClass(name="7b"))
    rig.give(CreateContest("Cup", ("xor",), ("red",), 1))
    amira, pi = Phone.join(rig, "Amira"), rig.board("pi", "red")
    rig.give(RunContest("Cup", "start"))
    rig.wait(3.3)
    amira.hands.solve()
    rig.give(RunContest("Cup", "stop"))
    before, weights, results = rig.core.directory(), rig.weights("red"), rig.give(ContestResults("cup"))

    rig.give(NewClass("8c"))
    other = rig.core.directory()
    assert (list(other.rooms), other.boards[pi.id].room, amira.room) == (["main"], "main", None)
    assert [link.role for link in other.links if link in before.links] == ["host"]
    assert Phone.join(rig, "Amira").student.name == "Amira"
    assert rig.give(CreateContest("Cup", ("and",), ("red",), 1)) == {"contest": "cup"}
    rig.restart()

    rig.give(OpenClass("7B"))
    after = rig.core.directory()
    assert (after.code, after.links, after.boards[pi.id].room, amira.room) == (before.code, before.links, "red", "red")
    assert (rig.weights("red"), rig.give(ContestResults("cup"))) == (weights, results)


def test_a_class_has_a_name_of_its_own(rig):
    rig.give(NewClass("Class 3"))
    rig.give(NewClass())
    assert list(rig.core.directory().classes.values()) == ["Class 1", "Class 3", "Class 4"]
    for command in (NewClass("class 1"), commands.SetClass(name="Class 3")):
        with pytest.raises(KnobnetError, match="already"):
            rig.give(command)
    with pytest.raises(KnobnetError, match="There are: Class 1, Class 3, Class 4"):
        rig.give(OpenClass("9z"))


def test_an_unfinished_contest_waits_for_its_class(rig):
    rig.give(CreateContest("cup", ("xor",), ("a",), 1))
    amira = Phone.join(rig)
    rig.give(RunContest("cup", "start"))
    rig.wait(10)
    left = rig.give(ContestResults("cup"))["seconds"]
    rig.give(NewClass())
    assert Phone.join(rig).room == "main"
    rig.wait(100, step=1)
    rig.restart()
    rig.give(OpenClass("Class 1"))
    view = rig.give(ContestResults("cup"))
    assert (view["phase"], view["seconds"], amira.room) == ("paused", pytest.approx(left), "a")


def test_there_and_back_within_one_batch_loses_no_move(rig):
    rig.give(NewClass())
    pi = rig.board()
    rig.jobs.held = []
    requests = [rig.send(OpenClass(name)) for name in ("Class 1", "Class 2")]
    pi.tune(BIAS, 1.0)
    rig.jobs.let_go()
    pi.tune(BIAS, 2.0)
    assert [rig.result(request) for request in requests] == [{}, {}]
    assert (rig.core.classes.present.name, rig.value(BIAS)) == ("Class 2", 2)


def test_homework_is_in_the_same_room_all_term_and_leads_back_to_the_team(rig):
    amira, made = Phone.join(rig, "Amira"), []
    rig.core.roster.room_made.listen(lambda room, model: made.append((room.id, model.id)))
    rig.give(SendClass("nand", "teams"))
    amira.homework()
    own = amira.room
    amira.hands.dial(BIAS, 2)
    assert (made, amira.challenge, amira.student.homework) == ([(own, "team-1")], "nand", True)
    amira.homework(False)
    assert (amira.room, amira.student.homework) == ("team-1", False)
    assert own not in [room["id"] for room in rig.feed("overview")["rooms"]]
    amira.homework()
    rig.give(SendClass("or"))
    assert (amira.room, amira.challenge, rig.value(BIAS, own)) == ("team-1", "or", 2)
    rig.give(SendClass("and", "alone"))
    assert amira.room == own


def test_homework_goes_on_beside_another_class_and_out_of_its_sight(rig):
    amira, ben = Phone.join(rig, "Amira"), Phone.join(rig, "Ben")
    amira.homework()
    own = amira.room
    rig.give(NewClass())
    ben = Phone.with_code(rig, ben.code)
    ben.homework()
    rig.give(SendClass("and", "alone"))
    rig.give(CreateContest("cup", ("or",), ("Amira",), 1, deal=True))
    rig.restart()
    amira.hands.dial(BIAS, 2)
    assert (amira.room, amira.challenge, ben.challenge, rig.value(BIAS, own)) == (own, "xor", "xor", 2)
    assert own not in str(rig.feed("overview"))
    assert rig.give(PredictRoom(own, [[0, 1]]), amira.actor)["outputs"]
    for room in ("main", ben.room):
        with pytest.raises(KnobnetError, match="does not allow"):
            rig.give(PredictRoom(room, [[0, 1]]), amira.actor)
    with pytest.raises(KnobnetError, match="not on"):
        amira.homework(False)
    with pytest.raises(KnobnetError, match="another class"):
        rig.give(commands.MoveBoard(amira.id, "main"))

    ben.hands.leave()
    rig.give(OpenClass("Class 1"))
    assert (amira.room, ben.room) == (own, "main")
    amira.homework(False)
    assert amira.room == "main"


def test_an_idle_room_of_another_class_is_put_away_and_found_as_it_was(rig):
    amira = Phone.join(rig)
    rig.give(NewClass())
    amira.homework()
    amira.hands.dial(BIAS, 2)
    amira.hands.leave()
    rig.wait(2 * IDLE_SECONDS, step=600)
    assert (amira.room, list(rig.core.rooms.by_id)) == (None, ["main"])
    amira.homework()
    assert rig.value(BIAS, amira.room) == 2


def test_a_contestant_stays_with_the_team(rig):
    amira = Phone.join(rig)
    amira.homework()
    rig.give(CreateContest("cup", ("xor",), ("a",), 1, deal=True))
    with pytest.raises(KnobnetError, match="contest"):
        amira.homework()
    assert (amira.room, amira.student.homework) == ("a", False)


@pytest.mark.parametrize("present", [True, False])
def test_erasing_a_class_leaves_none_of_its_names_and_all_of_the_others(rig, present):
    keeper = Phone.join(rig, "Keeper")
    keeper.hands.dial(BIAS, 2)
    rig.give(NewClass("Quentin's class"))
    rig.give(
        commands.AddStudents(
            "\n".join(f"Quentin {letter * 20}{other}" for letter in "abcdef" for other in "abcdefghij")
        )
    )
    phones = [Phone.join(rig, "Quentin") for _ in range(4)]
    for board in (rig.board("pi", "quentins-desk").id, "host"):
        rig.give(commands.RenameBoard("main", board, "Quentin's board"))
    rig.give(RemoveBoard(rig.board("quentins-pi").id))
    phones[0].homework()
    rig.give(commands.MergeStudents(phones[0].id, phones[1].id))
    rig.give(RemoveBoard(phones[2].id))
    rig.give(commands.DeleteRoom(rig.give(MakeRoom("Quentin's corner"))["room"]))
    for title, action in (("Quentin's cup", "stop"), ("Quentin's final", "pause")):
        rig.give(CreateContest(title, ("xor",), ("Quentin's lot",), 1, deal=True))
        rig.give(RunContest(title, "start"))
        rig.wait(3.3)
        phones[3].hands.dial(BIAS, 3)
        rig.give(SaveSnapshot(phones[3].room, "Quentin's best"))
        rig.give(commands.MakeLink("viewer", phones[3].room))
        rig.give(RunContest(title, action))
    if not present:
        rig.give(OpenClass("Class 1"))
        phones[0].homework()
    rig.give(EraseClass("Quentin's class"))
    assert b"uentin" not in stored(rig)
    rig.restart()
    assert (keeper.room, rig.value(BIAS), [phone.id for phone in phones]) == ("main", 2, [None] * 4)
    assert rig.store.database.execute("SELECT count(*) FROM runs").fetchone() == (1,)


def test_erasing_the_only_class_opens_a_fresh_one_and_deletes_the_copies_if_asked(rig):
    copy, challenges = rig.data.new_replaced_folder("restore"), rig.data.replaced / "challenges"
    (copy / "knobnet.db").write_text("Quentin")
    challenges.mkdir()
    rig.give(EraseClass("Class 1"))
    assert copy.exists()
    rig.give(EraseClass(rig.core.classes.present.key, delete_copies=True))
    assert (list(rig.data.replaced.iterdir()), Phone.join(rig).room) == ([challenges], "main")


def test_names_that_are_erased_during_a_backup_are_gone_once_it_ends(rig):
    Phone.join(rig, "Quentin")
    with open_for_reading(rig.data.database) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM records").fetchall()
        rig.give(EraseClass("Class 1"))
    rig.turn()
    assert b"uentin" not in stored(rig)
