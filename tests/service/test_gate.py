"""Frozen means that nothing moves it, and a trainer never overwrites what the host has just put in place."""

import random

import pytest

from knobnet_service.network import Network
from knobnet_service.tasks import formats
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import SetPermits
from knobnet_shared.commands.rooms import FreezeParams, SwitchChallenge
from knobnet_shared.commands.workshop import (
    BuildNetwork,
    ContinueFrom,
    ImportModel,
    RestoreSnapshot,
    SaveSnapshot,
    Train,
)
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import encode
from tests.service.rig import TOPICS, XOR

PARAMS = list(XOR)
PUT_BACK = {
    "restore": lambda rig: rig.give(RestoreSnapshot("main", 1)),
    "continue": lambda rig: rig.give(ContinueFrom("main", rig.room().run.id, 0)),
    "import": lambda rig: rig.give(
        ImportModel("main", "zeros.safetensors"), file=formats.encode(Network.dense([2, 2, 1]), ".safetensors")
    ),
}


def train_with_a_slice_in_flight(rig):
    """Gives the function that lets the slice land."""
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    rig.jobs.held = []
    rig.wait(0.25)
    in_flight, rig.jobs.held = rig.jobs.held, None
    return lambda: ([land() for land in in_flight], rig.turn())


@pytest.mark.parametrize("way", ["undo", "restore", "continue", "slice"])
def test_no_way_of_setting_all_weights_moves_a_frozen_one(rig, way):
    rig.give(SaveSnapshot("main", "start"))
    land = train_with_a_slice_in_flight(rig)
    rig.give(FreezeParams("main", (PARAMS[0],), (1,)))
    before = rig.weights()
    if way == "undo":
        rig.give(Train("main", "undo"))
        assert rig.feed("rooms/main/training")["notice"]["kind"] == "frozen-kept"
    elif way in PUT_BACK:
        assert PUT_BACK[way](rig)["notices"][-1]["kind"] == "frozen-kept"
    land()
    after = rig.weights()
    assert [after[0], *after[6:]] == [before[0], *before[6:]]
    assert after[1:6] != before[1:6]


@pytest.mark.parametrize("way", PUT_BACK)
def test_putting_weights_in_place_pauses_the_trainer_and_says_so(rig, way):
    expected = [0.0] * 9 if way == "import" else rig.weights()
    rig.give(SaveSnapshot("main", "start"))
    land = train_with_a_slice_in_flight(rig)
    [notice] = PUT_BACK[way](rig)["notices"]
    land()
    rig.wait(1)
    training = rig.feed("rooms/main/training")
    assert (rig.weights(), training["playing"]) == (expected, False)
    assert training["notice"] == notice
    assert notice["kind"] == "trainer-paused"


def test_a_setting_changes_without_stopping_the_trainer_and_one_undo_takes_all_back(rig):
    start = rig.weights()
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    rig.give(Train("main", "set", {"rate": 0.001}))
    rig.wait(0.5)
    training = rig.feed("rooms/main/training")
    assert (training["playing"], training["recipe"]["rate"]) == (True, 0.001)
    rig.give(Train("main", "undo"))
    assert rig.weights() == start


@pytest.mark.parametrize("seed", range(5))
def test_whatever_happens_a_frozen_parameter_keeps_its_value(rig, seed):
    rng, board, frozen = random.Random(seed), rig.board(), {}
    rig.give(SaveSnapshot("main", "start"))
    actions = [
        lambda: board.tune(rng.choice(PARAMS), rng.uniform(-2, 2)),
        lambda: board.dial(rng.choice(PARAMS), 1.0),
        lambda: board.press("action", "long"),
        lambda: rig.give(Train("main", rng.choice(["play", "step", "undo"]))),
        lambda: rig.give(RestoreSnapshot("main", 1)),
        lambda: rig.give(ContinueFrom("main", rig.room().run.id, rng.randint(0, rig.room().run.count))),
        lambda: rig.wait(0.5),
        rig.restart,
    ]
    for step in range(60):
        if step % 10 == 0:
            frozen = {param: rig.value(param) for param in rng.sample(PARAMS, 3)}
            rig.give(FreezeParams("main", tuple(frozen)))
        try:
            rng.choice(actions)()
        except KnobnetError as error:
            assert "no training to undo" in str(error)  # noqa: PT017
        assert {param: rig.value(param) for param in frozen} == frozen


def test_a_freeze_takes_effect_before_a_tune_that_came_after_it(rig):
    rig.board()
    tune = TOPICS.board("pi", "tune"), encode({"id": 1, **vars(PARAMS[0]), "value": 7}), False
    rig.turn(rig.request(FreezeParams("main", (PARAMS[0],)))[1], tune)
    assert "frozen" in rig.replies["pi"][0]["error"]


def test_a_freeze_goes_along_to_a_child_run_of_the_same_shape_and_else_says_that_it_ends(rig):
    board = rig.board()
    rig.give(SaveSnapshot("main", "start"))
    board.tune(PARAMS[0], 3.0)
    rig.give(FreezeParams("main", (PARAMS[0],)))
    assert rig.give(BuildNetwork("main", activation="tanh"))["notices"] == []
    assert [notice["kind"] for notice in rig.give(RestoreSnapshot("main", 1))["notices"]] == ["frozen-kept"]
    assert (rig.value(PARAMS[0]), board.tune(PARAMS[0], 0.0)["ok"]) == (3.0, False)
    rig.give(SetPermits(("build",)))
    with pytest.raises(KnobnetError, match="the host has frozen"):
        rig.give(BuildNetwork("main", hidden=(), drop=True, features=("xy",)), Actor("player", "main", board="pi"))
    assert [notice["kind"] for notice in rig.give(SwitchChallenge("main", "nand"))["notices"]] == ["thawed"]
