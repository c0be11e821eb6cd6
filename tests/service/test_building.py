"""Who may build, what a change keeps and drops, and taking it back."""

import numpy as np
import pytest

from knobnet_service.features.workshop import building
from knobnet_service.network import Network
from knobnet_service.tasks import formats
from knobnet_shared.allowance import Budget
from knobnet_shared.commands import Actor
from knobnet_shared.commands.building import FreezeNeuron, FreshWeights, UndoBuild
from knobnet_shared.commands.classroom import SendClass, SetPermits, TakeSeat
from knobnet_shared.commands.rooms import FreezeParams, MakeRoom, SwitchChallenge
from knobnet_shared.commands.teaching import StartLesson
from knobnet_shared.commands.workshop import BuildNetwork, ImportModel, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param

BOTH = ("build", "train")
LESSON = """version = 2
title = "Enough"
challenge = "circle"
text = "How few will do?"
[workshop]
build = true
train = true
parameters = 30
[goal]
text = "Solve it."
solved = true
"""


def seat(rig, name="Ana", room="main"):
    board = rig.give(TakeSeat(name, room))["board"]
    return Actor("player", rig.core.boards.by_id[board].room.id, board=board)


@pytest.fixture
def player(rig):
    rig.give(SwitchChallenge("main", "circle"))
    rig.give(FreshWeights("main"))
    rig.give(SetPermits(BOTH, budget=Budget(parameters=60)))
    return seat(rig)


def refusal(rig, command, actor=None):
    """Nothing may have changed, in the room or on disk."""
    before = rig.room().run.id, rig.weights(), set(rig.data.tasks.iterdir())
    with pytest.raises(KnobnetError) as refused:
        rig.give(command, actor)
    assert (rig.room().run.id, rig.weights(), set(rig.data.tasks.iterdir())) == before
    return refused.value.kind, str(refused.value)


def shape(rig):
    return [layer.weight.shape for layer in rig.room().run.network.tunable]


def test_the_classes_switch_reaches_latecomers_and_own_rooms_and_a_room_can_differ(rig):
    assert rig.feed("rooms/main/frame")["allowance"] is None
    seat(rig)
    rig.give(SetPermits(BOTH, budget=Budget(40, 90)))
    rig.give(SendClass("xor", "alone"))
    late = seat(rig, "Ben", None)
    rig.give(MakeRoom("side"))
    rig.give(SetPermits((), "side"))
    rig.restart()
    assert late.room != "main"
    assert rig.feed(f"rooms/{late.room}/frame")["allowance"]["budget"] == {
        "parameters": 40,
        "seconds": 90,
        "work": None,
    }
    assert {room.id for room in rig.core.rooms if room.allowance.permits != BOTH} == {"side"}
    rig.give(BuildNetwork(late.room, hidden=(3,)), late)
    rig.give(SetPermits(()))
    assert not any(room.allowance.permits for room in rig.core.rooms)


def test_an_account_outlasts_building_but_not_a_new_budget_or_challenge(rig, player):
    accounts = [rig.room().allowance.account]
    for command in (BuildNetwork("main", (5,)), SetPermits(BOTH, "main", Budget()), SwitchChallenge("main", "xor")):
        rig.give(command)
        accounts.append(rig.room().allowance.account)
    assert accounts[0] == accounts[1]
    assert len(set(accounts)) == 3


def test_the_budget_binds_players_and_not_the_host(rig, player):
    assert "61 parameters, and the budget is 60" in refusal(rig, BuildNetwork("main", (15,)), player)[1]
    assert "budget is 60" in refusal(rig, BuildNetwork("main", (100_000,) * 16), player)[1]
    rig.give(BuildNetwork("main", (20,)), Actor("host"))
    rig.give(BuildNetwork("main", (19,), drop=True), player)
    assert "budget" in refusal(rig, BuildNetwork("main", (20,)), player)[1]


def test_growing_keeps_every_weight_and_shrinking_asks_first(rig, player):
    rig.give(Train("main", "step"), player)
    trained = rig.room().run.network.copy()
    rig.give(BuildNetwork("main", (5,)), player)
    first, last = rig.room().run.network.tunable
    assert np.array_equal(first.weight[:4], trained.tunable[0].weight)
    assert np.array_equal(last.weight[:, :4], trained.tunable[1].weight)
    rig.give(FreezeNeuron("main", 0, 4), player)
    asked = refusal(rig, BuildNetwork("main", (4,)), player)
    assert asked == ("unconfirmed", "This drops 4 of the 21 weights and biases, and 3 freezes.")
    rig.give(BuildNetwork("main", (4,), drop=True), player)
    assert (rig.weights(), rig.room().record.frozen_params) == (trained.vector().tolist(), frozenset())


def test_freezes_follow_their_weights_to_another_layer_and_column(rig, player):
    rig.give(FreezeParams("main", (Param(0, "weight", (2, 1)), Param(1, "bias", (0,)))))
    values = sorted(map(rig.value, rig.room().record.frozen_params))
    rig.give(BuildNetwork("main", (4, 4), features=("xy", "x", "y")), player)
    assert rig.room().record.frozen_params == {Param(0, "weight", (2, 2)), Param(2, "bias", (0,))}
    assert sorted(map(rig.value, rig.room().record.frozen_params)) == values
    assert refusal(rig, BuildNetwork("main", (2, 4), drop=True), player)[0] == "frozen"


@pytest.mark.parametrize("challenge", ["xor", "circle", "digits-cnn", "imported"])
def test_a_build_that_changes_nothing_changes_nothing(rig, challenge):
    rig.give(SwitchChallenge("main", "digits-cnn" if challenge == "imported" else challenge))
    if challenge == "imported":
        rig.give(ImportModel("main", "cnn.onnx"), file=formats.encode(rig.room().run.network, ".onnx"))
    rig.give(FreezeParams("main", layers=(0,)))
    run, view = rig.room().run, rig.feed("rooms/main/building")
    same = tuple(view["hidden"]), view["activation"], view["output"], ("y", "x"), view["noise"], view["test_share"]
    assert rig.give(BuildNetwork("main", *same, run.task.loss))["run"] == run.id
    assert (rig.room().run, rig.room().record.frozen_layers) == (run, {0})


def test_dropping_an_imported_convolution_is_named_and_undone_after_a_restart(rig):
    rig.give(SwitchChallenge("main", "digits-cnn"))
    rig.give(ImportModel("main", "cnn.onnx"), file=formats.encode(rig.room().run.network, ".onnx"))
    rig.give(FreezeParams("main", layers=(0,)))
    before = shape(rig), rig.weights(), rig.room().run.task.key
    assert "the convolution layers" in refusal(rig, BuildNetwork("main", (7,)))[1]
    rig.give(BuildNetwork("main", (7,), drop=True))
    assert not rig.room().freeze.covers_any
    rig.restart()
    rig.give(UndoBuild("main"))
    assert (shape(rig), rig.weights(), rig.room().run.task.key) == before
    assert rig.room().record.frozen_layers == {0}


def test_one_setting_of_an_imported_network_leaves_its_layers(rig):
    network = Network.dense([2, 5, 3, 1], "tanh")
    network.randomize(np.random.default_rng(0))
    rig.give(ImportModel("main", "mine.safetensors"), file=formats.encode(network, ".safetensors"))
    rig.give(BuildNetwork("main", activation="relu"))
    assert rig.weights() == network.vector().tolist()


def test_players_undo_their_own_changes_one_by_one(rig, player):
    states = []
    for command in (BuildNetwork("main", (6,)), FreshWeights("main"), BuildNetwork("main", noise=0.3, split=0.5)):
        states.append((rig.weights(), rig.room().run.task.key))
        rig.give(command, player)
    assert len(rig.room().run.task.train) == 100
    rig.give(Train("main", "step"), player)
    assert refusal(rig, UndoBuild("main"), player)[0] == "unconfirmed"
    for state in reversed(states):
        assert rig.feed("rooms/main/building")["players_can_undo"]
        rig.give(UndoBuild("main", drop=True), player)
        assert (rig.weights(), rig.room().run.task.key) == state
    assert refusal(rig, UndoBuild("main"), player)[0] == "forbidden"


def test_a_player_keeps_a_test_set(rig, player):
    assert "at least 5%" in refusal(rig, BuildNetwork("main", split=0), player)[1]


def test_a_players_freeze_holds_against_trainer_and_fresh_weights_and_the_hosts_against_players(rig, player):
    rig.give(FreezeNeuron("main", 0, 1), player)
    rig.give(FreezeNeuron("main", 1, 0))
    frozen, before = rig.room().freeze.mask(), np.array(rig.weights())
    assert frozen.sum() == 8
    for command in (Train("main", "step"), FreshWeights("main")):
        rig.give(command, player)
        assert np.array_equal(np.array(rig.weights())[frozen], before[frozen])
        assert rig.weights() != before.tolist()
    assert refusal(rig, FreezeNeuron("main", 1, 0, frozen=False), player)[0] == "frozen"
    assert refusal(rig, FreezeNeuron("main", 0, 4), player)[0] == "stale"
    rig.give(FreezeNeuron("main", 0, 1, frozen=False), player)
    assert rig.room().freeze.mask().sum() == 5
    rig.give(SetPermits(("build",)))
    assert refusal(rig, FreezeNeuron("main", 0, 1), player)[0] == "forbidden"


def test_a_lesson_decides_and_goes_on_while_its_network_is_built(rig):
    rig.data.lessons.mkdir(exist_ok=True)
    (rig.data.lessons / "enough.toml").write_text(LESSON)
    (rig.data.lessons / "by-hand.toml").write_text(LESSON.split("[workshop]")[0] + '[goal]\ntext = "x"\nsolved = true')
    player = Actor("player", "main", board=rig.board().id)
    rig.wait(5)
    rig.give(StartLesson("main", "enough"))
    began, account = rig.room().run.id, rig.room().allowance.account
    for hidden in ((2,), (3, 3)):
        rig.give(BuildNetwork("main", hidden, drop=True), player)
    rig.restart()
    assert (rig.feed("rooms/main/lesson")["lesson"]["run"], rig.room().allowance.account) == (began, account)
    assert "budget is 30" in refusal(rig, BuildNetwork("main", (5, 5)), player)[1]
    assert refusal(rig, BuildNetwork("main", noise=0.4), player)[0] == "forbidden"

    rig.give(SetPermits(BOTH))
    rig.give(StartLesson("main", "by-hand"))
    assert rig.room().allowance.permits == ()
    rig.give(StartLesson("main", "enough"))
    assert (shape(rig)[:2], rig.room().allowance.account) == ([(3, 2), (3, 3)], account)
    rig.give(SwitchChallenge("main", "xor"))
    assert (rig.room().allowance.permits, rig.room().allowance.budget) == (BOTH, Budget())


def test_presses_for_the_same_run_are_built_once(rig, player):
    rig.jobs.held = []
    requests = [rig.send(BuildNetwork("main", (5 + press % 5,)), player) for press in range(30)]
    assert len(rig.jobs.held) == 1
    rig.jobs.let_go()
    rig.turn()
    assert [rig.answers[request][0].get("kind") for request in requests] == [None] + ["stale"] * 29


def test_rooms_take_turns_and_a_refusal_holds_nobody_up(rig):
    rig.give(SendClass("circle", "alone"))
    rig.give(SetPermits(BOTH))
    players = [seat(rig, f"Student {number}", None) for number in range(4)]
    rig.jobs.held = []
    sizes = (5,), (900,), (1,), (6,)
    requests = [rig.send(BuildNetwork(each.room, hidden), each) for each, hidden in zip(players, sizes, strict=True)]
    assert len(rig.jobs.held) == 1
    rig.jobs.let_go()
    rig.turn()
    assert [rig.answers[request][0].get("kind") for request in requests] == [None, "invalid", "unconfirmed", None]


def test_building_rests_once_it_has_had_its_share_of_the_time(rig, player):
    rig.clock.each_look = 1
    requests = []
    while not requests or requests[-1] in rig.answers:
        requests.append(rig.send(BuildNetwork("main", (5 + len(requests),)), player))
    assert 5 <= len(requests) <= 8
    rig.wait(1)
    assert rig.result(requests[-1])["run"] == rig.room().run.id


def test_building_without_end_is_slowed_and_each_build_stores_little(rig, monkeypatch):
    monkeypatch.setattr(building, "BUILDS_AT_ONCE", 40)
    rig.restart()
    rig.give(SwitchChallenge("main", "spirals"))
    rig.give(SetPermits(BOTH))
    player = seat(rig)

    def stored():
        (pages,), (size,) = (rig.store.database.execute(f"PRAGMA page_{it}").fetchone() for it in ("count", "size"))
        return pages * size + sum(path.stat().st_size for path in rig.data.tasks.iterdir())

    before = stored()
    for press in range(40):
        rig.give(BuildNetwork("main", (2 + press // 8, 2 + press % 8), drop=True), player)
    assert stored() - before < 40 * 8000
    assert refusal(rig, BuildNetwork("main", (9, 9)), player)[0] == "busy"
    rig.give(BuildNetwork("main", (8, 9)))
    rig.wait(building.SECONDS_PER_BUILD + 1, step=1)
    rig.give(BuildNetwork("main", (9, 9)), player)
