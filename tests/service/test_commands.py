"""Commands: applied once, for the run that the page saw, and by those who may."""

import pytest

from knobnet_shared.commands import COMMANDS, Actor
from knobnet_shared.commands.base import ReplacesRun
from knobnet_shared.commands.bench import RecordCase, TakeBackCase
from knobnet_shared.commands.building import FreshWeights, UndoBuild
from knobnet_shared.commands.classroom import NewClass, SetPermits, TakeSeat
from knobnet_shared.commands.rooms import MakeRoom, PredictRoom, StartOver, SwitchChallenge
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import (
    BuildNetwork,
    ContinueFrom,
    ImportModel,
    LoadWeights,
    RestoreSnapshot,
    ResumeRun,
    Train,
)
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import encode
from tests.service.rig import TOPICS

HOST = Actor("host")
REPLACING = [
    SwitchChallenge("main", "or", seen=1),
    StartOver("main", seen=1),
    StartLesson("main", "01-neuron", seen=1),
    BuildNetwork("main", (3,), seen=1),
    ImportModel("main", "model.onnx", seen=1),
    RestoreSnapshot("main", 1, seen=1),
    ContinueFrom("main", 1, 0, seen=1),
    ResumeRun("main", 1, seen=1),
    FreshWeights("main", seen=1),
    UndoBuild("main", seen=1),
    LoadWeights("main", seen=1),
    RecordCase("main", "pi", (1,), seen=1),
    TakeBackCase("main", 0, seen=1),
]


def refusal(action, *args, **kwargs):
    with pytest.raises(KnobnetError) as refused:
        action(*args, **kwargs)
    return refused.value.kind


def test_every_command_has_one_handler(rig):
    handled = [kind.__name__ for feature in rig.core.features for kind in feature.handlers()]
    assert sorted(handled) == sorted(COMMANDS)


def test_a_repeated_command_is_applied_once_also_while_under_way_and_after_a_restart(rig):
    rig.jobs.held = []
    for _ in range(2):
        rig.send(MakeRoom("Owls"), request="same")
    rig.jobs.let_go()
    rig.turn()
    answers = [rig.result("same"), rig.give(MakeRoom("Owls"), request="same")]
    rig.restart()
    assert [*answers, rig.give(MakeRoom("Owls"), request="same")] == [{"room": "owls"}] * 3
    assert list(rig.core.rooms.by_id) == ["main", "owls"]


def test_no_command_replaces_a_run_that_its_page_has_not_seen(rig):
    assert {type(each) for each in REPLACING} == {each for each in COMMANDS.values() if issubclass(each, ReplacesRun)}
    run = rig.give(SwitchChallenge("main", "nand"))["run"]
    assert {refusal(rig.give, command, HOST) for command in REPLACING} == {"stale"}
    unseen = {"id": "x", "op": "StartOver", "args": {"room": "main"}, "actor": HOST}
    rig.turn((TOPICS.request("dashboard"), encode(unseen), False))
    assert (refusal(rig.result, "x"), rig.room().run.id) == ("stale", run)


@pytest.mark.parametrize("command", REPLACING[:4])
def test_of_two_commands_for_the_same_run_only_the_first_to_finish_counts(rig, command):
    rig.jobs.held = []
    requests = [rig.send(command, HOST) for _ in range(2)]
    rig.jobs.let_go()
    rig.turn()
    rig.result(requests[0])
    assert (refusal(rig.result, requests[1]), rig.room().run.id) == ("stale", 2)


def test_permission_depends_on_the_room_and_the_class(rig):
    rig.give(MakeRoom("side"))
    player = Actor("player", "side", board=rig.give(TakeSeat("Ana", "side"))["board"])
    assert refusal(rig.give, Train("side", "step"), player) == "forbidden"
    rig.give(SetPermits(("train",), "side"))
    rig.give(Train("side", "step"), player)
    assert refusal(rig.give, BuildNetwork("side", (3,)), player) == "forbidden"
    rig.give(SetPermits(("build",)))
    rig.give(BuildNetwork("side", (3,)), player)
    assert refusal(rig.give, BuildNetwork("main", (3,)), player) == "forbidden"
    assert refusal(rig.give, Train("side", "step"), Actor("viewer", "side")) == "forbidden"


def test_a_guest_of_one_class_does_not_reach_the_next_ones_room(rig):
    viewer = Actor("viewer", "main", classroom=rig.core.rooms.classroom.key)
    assert rig.give(PredictRoom("main", [[0, 1]]), viewer)["outputs"]
    rig.give(NewClass())
    assert refusal(rig.give, PredictRoom("main", [[0, 1]]), viewer) == "forbidden"


def test_an_id_that_is_used_again_by_someone_else_gets_nobody_elses_answer(rig):
    rig.give(TakeSeat("Ana"), request="same")
    assert refusal(rig.give, MakeRoom("x"), Actor("viewer", "main"), request="same") == "forbidden"
