"""The worst cases of a room's network."""

import numpy as np
import pytest

from knobnet_service.network import measure
from knobnet_shared.commands import Actor
from knobnet_shared.commands.building import ListMistakes
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.teaching import ExplainCase
from knobnet_shared.commands.workshop import BuildNetwork, Train
from knobnet_shared.errors import KnobnetError

VIEWER = Actor("viewer", "main")


def every_case(rig, **asked):
    found = []
    while page := rig.give(ListMistakes("main", first=len(found), **asked), VIEWER)["worst"]:
        found += page
    return found


def test_the_lists_agree_with_the_confusion_matrix_and_follow_the_weights(rig):
    rig.give(SwitchChallenge("main", "circle"))
    for _ in range(2):
        confusion = rig.feed("rooms/main/metrics")["test"]["confusion"]
        wrong = every_case(rig, split="test")
        assert len(wrong) == confusion[0][1] + confusion[1][0] > 0
        run = rig.room().run
        losses = measure(run.network, run.task.test, run.task.loss).errors
        assert [each["loss"] for each in wrong] == sorted((losses[each["case"]] for each in wrong), reverse=True)
        for truth, said in np.ndindex(2, 2):
            cell = every_case(rig, split="test", cell=(truth, said))
            assert [(each["truth"], each["said"]) for each in cell] == [(truth, said)] * confusion[truth][said]
        rig.give(Train("main", "step"))


def test_a_regressions_worst_case_opens_in_the_forward_pass(rig):
    rig.give(SwitchChallenge("main", "bumps"))
    run, (worst, *others) = rig.room().run, rig.give(ListMistakes("main", "test"))["worst"]
    misses = np.abs(run.network.predict(run.task.test.inputs) - run.task.test.targets)
    assert (worst["case"], worst["said"]) == (misses.argmax(), None)
    steps = rig.give(ExplainCase("main", worst["case"], "test"))["steps"]
    assert steps[-1]["numbers"][-1] == pytest.approx(worst["outputs"], abs=0.02)
    again = rig.give(ListMistakes("main", "test", known=(worst["case"],)))["worst"]
    assert again == [worst | {"inputs": None}, *others]


def test_no_share_of_training_cases_uncovers_a_hidden_one(rig):
    rig.give(SwitchChallenge("main", "bumps"))
    hidden = {tuple(row) for row in rig.room().run.task.hidden.inputs.round(4).tolist()}
    for share in (0.05, 0.7):
        rig.give(BuildNetwork("main", split=share))
        shown = {tuple(each["inputs"]) for split in ("train", "test") for each in every_case(rig, split=split)}
        assert len(shown) == rig.room().run.task.rows - len(hidden)
        assert not shown & hidden
    for command in (ListMistakes("main", "hidden"), ExplainCase("main", 0, "hidden")):
        with pytest.raises(KnobnetError, match="split"):
            rig.give(command)
