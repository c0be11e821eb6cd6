import csv
import io

import numpy as np
import pytest

from knobnet_service.network import Network, measure
from knobnet_service.tasks import formats
from knobnet_shared.commands.rooms import FreezeParams, SwitchChallenge
from knobnet_shared.commands.workshop import (
    AddChallenge,
    BuildNetwork,
    ContinueFrom,
    DeleteSnapshot,
    ExportMoves,
    ExportRoom,
    ImportModel,
    ListMoves,
    Race,
    RenameSnapshot,
    ReplayMove,
    RestoreSnapshot,
    SaveSnapshot,
    Train,
)
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.rig import XOR

W = Param(0, "weight", (0, 0))


def test_training_lowers_the_loss_spares_what_is_frozen_and_can_be_undone(rig):
    board, start = rig.board(), rig.weights()
    loss = board.lcd["loss"]
    rig.give(FreezeParams("main", (W,), (1,)))
    assert "frozen" in board.tune(W, 1.0)["error"]
    rig.give(Train("main", "step"))
    assert rig.feed("rooms/main/training")["steps"] == 1
    rig.give(Train("main", "play", {"rate": 0.05}))
    rig.wait(3)
    rig.give(Train("main", "pause"))
    trained = rig.weights()
    rig.wait(1)
    assert board.lcd["loss"] < loss
    assert rig.weights() == trained
    assert [trained[0], *trained[6:]] == [start[0], *start[6:]]
    rig.give(Train("main", "undo"))
    rig.give(Train("main", "undo"))
    assert rig.weights() == start


def test_a_turn_during_training_is_kept_and_all_of_it_survives_a_restart(rig):
    board = rig.board()
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    rig.jobs.held = []
    rig.wait(0.25)
    board.tune(W, 2.5)
    board.dial(Param(1, "bias", (0,)), 1.0)
    rig.jobs.let_go()
    rig.turn()
    assert rig.value(W) == 2.5
    board.event("knob", knob=1, delta=1)
    weights, tally = rig.weights(), rig.room().run.tally()
    rig.restart()
    assert (rig.weights(), rig.room().run.tally()) == (weights, tally)


@pytest.mark.parametrize(
    ("recipe", "cause"), [({"rate": -1}, "rate"), ({"speed": 1}, "no setting"), ({"batch": "x"}, "batch")]
)
def test_a_bad_recipe_is_named(rig, recipe, cause):
    with pytest.raises(KnobnetError, match=cause):
        rig.give(Train("main", "play", recipe))


def test_a_heavy_network_is_scored_off_the_loop_and_its_reply_waits(rig):
    rig.give(SwitchChallenge("main", "car"))
    board, other = rig.board(), rig.board("other", "side")
    rig.give(SwitchChallenge("side", "xor"))
    run = rig.room().run
    assert run.scoring.is_slow
    rig.jobs.held = []
    for value in (1.0, 2.0):
        board.send("tune", {"id": value.hex(), "layer": 2, "kind": "bias", "index": [0], "value": value})
    assert other.tune(W, 1.0)["ok"]
    assert "pi" not in rig.replies
    rig.jobs.let_go()
    rig.turn()
    assert [reply["value"] for reply in rig.replies["pi"]] == [1.0, 2.0]
    assert rig.replies["pi"][1]["loss"] == pytest.approx(measure(run.network, run.task.train, "mse").loss, rel=1e-4)


@pytest.mark.parametrize("turned", ["never", "during the slice", "just after it"])
def test_a_heavy_networks_loss_is_right_after_training(rig, turned):
    rig.give(SwitchChallenge("main", "car"))
    board, run = rig.board(), rig.room().run
    start, tune = rig.weights(), b'{"id": 1, "layer": 2, "kind": "bias", "index": [0], "value": 2}'
    rig.jobs.held = []
    rig.send(Train("main", "step"))
    if turned == "during the slice":
        board.send("tune", tune)
    rig.jobs.let_go()
    rig._jobs.run_ready()
    if turned == "just after it":
        board.send("tune", tune)
    rig.turn()
    assert rig.weights()[:-10] != start[:-10]
    assert run.score.loss == pytest.approx(measure(run.network, run.task.train, "mse").loss, rel=1e-4)
    assert board.tune(W, 0.5)["loss"] == pytest.approx(measure(run.network, run.task.train, "mse").loss, rel=1e-4)


def test_the_race_starts_from_the_same_loss_and_goes_on_with_time(rig):
    rig.give(Race("main"))
    rig.wait(10)
    history = rig.feed("rooms/main/history")
    assert history["rival"][0] == pytest.approx(history["curve"][0])
    assert history["rival"][-1][0] == 10
    assert history["rival"][-1][1] < history["rival"][0][1]


def test_replay_shows_every_state_and_continues_from_any_without_losing_history(rig):
    board, states = rig.board(), [rig.weights()]
    for param, value in XOR.items():
        board.tune(param, value)
        states.append(rig.weights())
    rig.give(SwitchChallenge("main", "negation"))
    first = rig.give(ListMoves("main"))["runs"][0]["run"]
    listed = rig.give(ListMoves("main", first))
    assert [move["name"] for move in listed["moves"]] == ["pi"] * 9
    assert any(move["breakthrough"] for move in listed["moves"])
    assert rig.give(ListMoves("main", first, count=3))["moves"] == listed["moves"][-3:]
    assert [rig.give(ReplayMove("main", first, number))["frame"]["weights"] for number in range(10)] == states
    rig.give(ContinueFrom("main", first, 4))
    assert rig.weights() == states[4]
    rig.give(ExportMoves("main"))
    rows = list(csv.DictReader(io.StringIO(rig.file.decode("utf-8-sig"))))
    assert [float(row["after"]) for row in rows] == [*XOR.values(), *list(XOR.values())[:4]]


def test_another_rooms_run_cannot_be_replayed(rig):
    rig.board("pi", "side")
    with pytest.raises(KnobnetError, match="no run"):
        rig.give(ReplayMove("main", rig.room("side").run.id, 0))


def test_snapshots_and_runs_are_listed_by_title_and_a_snapshot_is_renamed_and_deleted(rig):
    rig.board("pi", "side")
    for challenge in ("xor", "forward-pass"):
        rig.give(SwitchChallenge("main", challenge))
        rig.give(SaveSnapshot("main", "Mine"))
    rig.give(RenameSnapshot("main", 1, "Zoë's"))
    rig.restart()
    listed = [(each["name"], each["title"]) for each in rig.feed("rooms/main/snapshots")["snapshots"]]
    assert listed == [("Mine", "The forward pass"), ("Zoë's", "XOR")]
    assert [run["title"] for run in rig.give(ListMoves("main"))["runs"]] == ["XOR", "XOR", "The forward pass"]
    rig.give(DeleteSnapshot("main", 2))
    rig.give(SaveSnapshot("main", "Newer"))
    for command in (DeleteSnapshot("main", 2), DeleteSnapshot("side", 1), RenameSnapshot("main", 2**70, "x")):
        with pytest.raises(KnobnetError, match="no such snapshot"):
            rig.give(command)
    assert [each["name"] for each in rig.feed("rooms/main/snapshots")["snapshots"]] == ["Newer", "Zoë's"]


def test_a_snapshot_comes_back_even_from_another_challenge(rig):
    rig.board().solve()
    rig.give(SaveSnapshot("main", "it works"))
    rig.give(SwitchChallenge("main", "negation"))
    rig.restart()
    [snapshot] = rig.feed("rooms/main/snapshots")["snapshots"]
    assert (snapshot["name"], snapshot["challenge"], snapshot["loss"]) == ("it works", "xor", 0)
    rig.give(RestoreSnapshot("main", snapshot["id"]))
    assert rig.weights() == list(XOR.values())


def test_a_model_goes_in_is_tuned_and_comes_out(rig):
    network = Network.dense([3, 5, 2], "tanh")
    network.randomize(np.random.default_rng(1))
    added = rig.give(ImportModel("main", "My Model.safetensors"), file=formats.encode(network, ".safetensors"))
    assert added["challenge"] == "my-model-imported"
    rig.board().tune(W, 0.25)
    network.set(W, 0.25)
    rig.restart()
    rig.give(ExportRoom("main"))
    assert formats.decode(rig.file, "x.safetensors").vector().tolist() == network.vector().tolist()


def test_the_builder_and_an_uploaded_table_work(rig):
    rig.give(BuildNetwork("main", hidden=(4, 3), activation="tanh"))
    assert [tensor["shape"] for tensor in rig.feed("rooms/main/layout")["tensors"][::2]] == [[4, 2], [3, 4], [1, 3]]
    added = rig.give(AddChallenge("sums", "sums.csv", ("c",)), file=b"a;b;c\n1;2;3\n2;2,5;4,5\n0;1;1\n")
    assert added == {"challenge": "sums", "rows": 3, "inputs": ["a", "b"], "targets": ["c"]}
    assert "sums" in [each.name for each in rig.core.directory().challenges]
