"""Muting is one move that goes through the gate, and nothing of the neuron is lost."""

import random

import numpy as np
import pytest

from knobnet_service.network import Network, Param
from knobnet_service.rooms.muting import Mutes
from knobnet_shared.commands import Actor
from knobnet_shared.commands.bench import RecordCase
from knobnet_shared.commands.building import UndoBuild
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.commands.inside import MuteNeuron
from knobnet_shared.commands.rooms import FreezeParams, ShareRoom, SwitchChallenge, Undo
from knobnet_shared.commands.workshop import (
    BuildNetwork,
    ContinueFrom,
    ListMoves,
    ReplayMove,
    RestoreSnapshot,
    SaveSnapshot,
    Train,
)
from knobnet_shared.errors import KnobnetError
from tests.teaching.learning import seat

WEIGHT = Param(0, "weight", (1, 1))


def muted(rig):
    return rig.feed("rooms/main/frame")["muted"]


def test_a_muted_filter_gives_nothing_and_comes_back_exactly_after_a_restart(rig):
    rig.give(SwitchChallenge("main", "digits-reader"))
    _, ada = seat(rig, "Ada")
    before, loss = rig.weights(), rig.room().run.score.loss
    for _ in range(2):
        rig.give(MuteNeuron("main", 0, 2), ada)
    rig.restart()
    run = rig.room().run
    peaks = run.network.trace(run.task.train.inputs)[0].activations.max(axis=(0, 2, 3))
    assert (list(peaks == 0), muted(rig), run.count) == ([False, False, True, False, False, False], [[0, 2]], 1)
    assert run.score.loss > loss
    rig.give(MuteNeuron("main", 0, 2, muted=False), ada)
    rig.wait(0.5)
    assert (rig.weights(), muted(rig), run.score.loss) == (before, [], pytest.approx(loss, abs=1e-5))
    moves = [(move["name"], move["how"], move["label"]) for move in rig.give(ListMoves("main"))["moves"]]
    assert moves == [("Ada", "mute", "filter 1.3"), ("Ada", "unmute", "filter 1.3")]


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid", "softplus", "step", "softmax"])
def test_it_is_silent_whatever_its_activation(activation):
    network = Network.dense([2, 3], output=activation)
    network.randomize(np.random.default_rng(0))
    Mutes(network).set((0, 1), True)
    assert network.predict([[1, -2], [0, 3]])[:, 1] == pytest.approx(0, abs=1e-9)


def test_undo_and_redo_go_through_mutes_and_turns_in_order(rig):
    board, ada = seat(rig, "Ada")
    states = [(rig.weights(), muted(rig))]
    for act in (
        lambda: board.tune(Param(0, "weight", (1, 0)), 2),
        lambda: rig.give(MuteNeuron("main", 0, 1), ada),
        lambda: rig.give(MuteNeuron("main", 0, 1, muted=False), ada),
    ):
        act()
        states.append((rig.weights(), muted(rig)))
    for redo, expected in [*((False, each) for each in states[-2::-1]), *((True, each) for each in states[1:])]:
        rig.restart()
        rig.give(Undo("main", redo), ada)
        assert (rig.weights(), muted(rig)) == expected


def test_every_moment_is_replayed_as_it_was_and_can_be_gone_on_from(rig):
    board, dice, seen = rig.board(), random.Random(1), {}
    for _ in range(60):
        if dice.random() < 0.5:
            rig.give(MuteNeuron("main", 0, dice.randrange(2), dice.random() < 0.5))
        else:
            board.tune(rig.room().run.places.param(dice.randrange(9)), dice.randint(-3, 3))
        if dice.random() < 0.1:
            rig.give(Train("main", "step"))
            rig.wait(0.5)
        seen[rig.room().run.count] = rig.weights(), muted(rig), rig.room().run.mutes.all_back().vector().tolist()
    first = rig.room().run.id
    for number, (weights, neurons, all_back) in seen.items():
        frame = rig.give(ReplayMove("main", first, number))["frame"]
        assert (frame["weights"], frame["muted"]) == (pytest.approx(weights, abs=1e-6), neurons)
        rig.give(ContinueFrom("main", first, number))
        assert rig.room().run.mutes.all_back().vector().tolist() == all_back


def test_neither_knob_nor_trainer_moves_it_and_other_weights_end_it(rig):
    before = rig.value(WEIGHT)
    rig.give(SaveSnapshot("main", "start"))
    rig.give(MuteNeuron("main", 0, 1))
    silent = rig.weights()
    assert "muted" in rig.board().tune(WEIGHT, 1)["error"]
    rig.give(Train("main", "play"))
    rig.wait(1)
    assert (rig.value(WEIGHT), muted(rig)) == (0, [[0, 1]])
    assert rig.weights() != silent
    rig.give(RestoreSnapshot("main", 1))
    assert (rig.value(WEIGHT), muted(rig)) == (before, [])
    rig.give(MuteNeuron("main", 0, 1))
    rig.give(BuildNetwork("main", hidden=(3,)))
    assert (rig.value(WEIGHT), muted(rig)) == (before, [])


def test_it_needs_a_free_hand_on_the_whole_neuron(rig):
    (_, ada), (bo, _) = seat(rig, "Ada"), seat(rig, "Bo")

    def refusal(command, actor=ada):
        with pytest.raises(KnobnetError) as refused:
            rig.give(command, actor)
        return refused.value.kind

    second = MuteNeuron("main", 0, 1)
    rig.give(FreezeParams("main", (Param(0, "bias", (1,)),)))
    assert refusal(second) == "frozen"
    rig.give(FreezeParams("main"))
    bo.dial(WEIGHT, 3)
    assert refusal(second) == "held"
    rig.wait(2)
    rig.give(ShareRoom("main", "neurons"))
    assert refusal(second) == "owned"
    assert refusal(second, Actor("viewer", "main")) == "forbidden"
    assert {refusal(MuteNeuron("main", *neuron)) for neuron in ((0, 2), (2, 0), (-1, 0), (0, -1))} == {"stale"}
    rig.give(MuteNeuron("main", 0, 0), ada)
    assert muted(rig) == [[0, 0]]
    rig.give(CreateContest("Cup", ("xor",), ("red", "blue"), 5))
    assert refusal(MuteNeuron("red", 0, 0), Actor("host")) == "closed"


@pytest.mark.parametrize(
    "commands",
    [
        [RecordCase("main", "pi", (1.0,))],
        [SwitchChallenge("main", "xor", keep_weights=True)],
        [BuildNetwork("main", hidden=(3,)), UndoBuild("main")],
    ],
    ids=["recording a case", "keeping the weights", "undoing a build"],
)
def test_a_new_run_from_the_same_weights_has_a_muted_neurons_own(rig, commands):
    board = rig.board()
    board.tune(WEIGHT, 1.5)
    board.event("inputs", values=[0.5, 1])
    before, run = rig.weights(), rig.room().run
    rig.give(MuteNeuron("main", 0, 1))
    for command in commands:
        rig.give(command)
    assert (rig.weights(), muted(rig), rig.room().run is run) == (before, [], False)
