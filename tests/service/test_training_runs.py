"""A room's training runs: their curves, the best epoch, what one Undo takes back, and the budget."""

from pathlib import Path

import pytest

from knobnet_service.features.workshop.training_log import RUNS_KEPT
from knobnet_service.network import Param, measure
from knobnet_shared.allowance import Budget
from knobnet_shared.commands import Actor
from knobnet_shared.commands.classroom import SetPermits
from knobnet_shared.commands.rooms import FreezeParams, StartOver, SwitchChallenge
from knobnet_shared.commands.workshop import AddChallenge, BuildNetwork, Train
from knobnet_shared.errors import KnobnetError

W = Param(0, "weight", (0, 0))
PLAYER = Actor("player", "main", board="pi")
QUICK = {"rate": 0.05, "epochs": 150}


@pytest.fixture(autouse=True)
def board(rig):
    rig.give(SwitchChallenge("main", "noisy-circle"))
    return rig.board()


def training(rig):
    return rig.feed("rooms/main/training")


def newest(rig):
    return rig.feed("rooms/main/epochs")["newest"]


def earlier(rig):
    return rig.feed("rooms/main/earlier")["runs"]


def play(rig, recipe, actor=None, seconds=None):
    """For so long, or to its end."""
    rig.give(Train("main", "play", recipe), actor)
    if seconds:
        rig.wait(seconds)
        rig.give(Train("main", "pause"), actor)
    while training(rig)["playing"]:
        rig.wait(2)


def loss_on_test_cases(rig):
    run = rig.room().run
    return measure(run.network, run.task.test, run.task.loss).loss


def test_one_press_returns_to_the_best_epoch_after_a_restart_too(rig):
    task, start = rig.room().run.task, rig.room().run.network.copy()
    play(rig, QUICK)
    overfitted, run = rig.weights(), newest(rig)
    alone = task.trainer(start, type(task.recipe)(**run["recipe"]))
    alone.run()
    assert [(epoch, pytest.approx(alone.history[epoch].test, rel=1e-3)) for epoch, *_ in run["curve"]] == [
        (epoch, test) for epoch, _, test in run["curve"]
    ]
    assert (run["last"], run["best"]) == (alone.history[-1]._asdict(), alone.state.best.losses._asdict())
    assert (run["overfits"], run["network"], run["data"]) == (True, "2-8-8-1 Tanh", "100 cases, noise 0.3")
    rig.restart()
    rig.give(Train("main", "best"))
    assert rig.weights() == alone.state.best.weights.tolist()
    assert (newest(rig)["ending"], rig.feed("rooms/main/epochs")["can_return"]) == ("best", False)
    rig.give(Train("main", "undo"))
    assert (rig.weights(), newest(rig)["ending"]) == (overfitted, None)
    assert rig.feed("rooms/main/epochs")["can_return"]


def test_a_run_that_is_still_learning_does_not_overfit(rig):
    play(rig, {"epochs": 20})
    assert not newest(rig)["overfits"]


def test_the_best_epoch_stops_the_trainer_and_spares_what_is_frozen(rig):
    rig.give(Train("main", "play", QUICK))
    rig.wait(15)
    rig.give(FreezeParams("main", (W,)))
    frozen = rig.value(W)
    rig.give(Train("main", "best"))
    weights = rig.weights()
    rig.wait(1)
    assert (rig.weights(), rig.value(W), training(rig)["notice"]["kind"]) == (weights, frozen, "frozen-kept")


def test_a_recipe_with_patience_returns_by_itself(rig):
    play(rig, QUICK | {"patience": 10})
    run = newest(rig)
    assert (run["ending"], run["last"]["epoch"]) == ("best", run["best"]["epoch"] + 10)
    assert loss_on_test_cases(rig) == pytest.approx(run["best"]["test"])


@pytest.mark.parametrize("command", [SwitchChallenge("main", "xor"), BuildNetwork("main", hidden=(9, 8))])
def test_only_training_with_test_cases_on_this_network_has_a_best_epoch(rig, command):
    rig.give(Train("main", "step"))
    rig.give(command)
    if isinstance(command, SwitchChallenge):
        rig.give(Train("main", "step"))
    assert not rig.feed("rooms/main/epochs")["can_return"]
    with pytest.raises(KnobnetError, match="no best epoch"):
        rig.give(Train("main", "best"))


def test_pauses_other_settings_and_a_restart_are_one_run_and_one_undo(rig):
    start = rig.weights()
    play(rig, {"epochs": 5})
    play(rig, {"rate": 0.1, "epochs": 150}, seconds=1)
    paused = newest(rig)["last"]["epoch"]
    rig.restart()
    play(rig, {"batch": 50, "epochs": 5})
    run = newest(rig)
    assert [epoch for epoch, *_ in run["curve"]] == list(range(paused + 6))
    assert (paused > 5, run["first_recipe"]["rate"], run["recipe"]["rate"], earlier(rig)) == (True, 0.01, 0.1, [])
    rig.give(Train("main", "undo"))
    assert (rig.weights(), newest(rig)["ending"], training(rig)["can_undo"]) == (start, "undone", False)


def test_undo_keeps_what_a_hand_did_during_a_pause(rig, board):
    play(rig, {}, seconds=1)
    board.tune(W, 2.0)
    by_hand = rig.weights()
    play(rig, {}, seconds=1)
    rig.give(Train("main", "undo"))
    assert rig.weights() == by_hand


def test_the_rest_learns_around_a_knob_that_is_held(rig, board):
    rig.give(Train("main", "play"))
    rig.wait(0.5)
    board.event("knob", knob=0, delta=1, held=True)
    held, before = rig.value(W), rig.weights()
    rig.wait(2)
    assert (rig.value(W), rig.weights() != before) == (held, True)
    rig.give(Train("main", "pause"))
    assert newest(rig)["best"]["test"] == pytest.approx(loss_on_test_cases(rig))


def test_earlier_runs_and_changed_settings_outlast_building_and_starting_over(rig):
    play(rig, {"rate": 0.2, "epochs": 3})
    rig.give(BuildNetwork("main", hidden=(9, 8)))
    play(rig, {})
    rig.give(StartOver("main"))
    play(rig, {})
    rig.restart()
    runs = [*earlier(rig), newest(rig)]
    assert [(run["number"], run["parameters"], run["recipe"]["rate"], run["last"]["epoch"]) for run in runs] == [
        (1, 105, 0.2, 3),
        (2, 116, 0.2, 3),
        (3, 116, 0.2, 3),
    ]
    rig.give(SwitchChallenge("main", "circle"))
    assert (earlier(rig), newest(rig), training(rig)["recipe"]["rate"]) == ([], None, 0.03)


def test_a_room_keeps_only_its_latest_runs(rig):
    for _ in range(RUNS_KEPT + 2):
        rig.give(Train("main", "step"))
        rig.give(Train("main", "undo"))
    assert [run["number"] for run in (*earlier(rig), newest(rig))] == list(range(3, RUNS_KEPT + 3))


def allow(rig, **budget):
    rig.give(SetPermits(("build", "train"), "main", Budget(**budget)))


def test_work_is_spent_to_the_last_case_and_nothing_gives_it_back(rig):
    allow(rig, seconds=None, work=105 * 3050)
    rig.give(Train("main", "step"), PLAYER)
    left = [105 * (3050 - 32), 105 * 3050]
    for command in (Train("main", "undo"), StartOver("main"), BuildNetwork("main", activation="relu")):
        rig.give(command)
        rig.restart()
        assert training(rig)["budget"] == {"seconds": None, "work": left}
    play(rig, {}, PLAYER)
    assert (newest(rig)["work"], training(rig)["budget"]["work"][0]) == (left[0], 0)
    assert training(rig)["notice"]["kind"] == "budget-spent"
    for action in ("play", "step"):
        with pytest.raises(KnobnetError, match="work for training is used up"):
            rig.give(Train("main", action), PLAYER)
    rig.give(Train("main", "best"), PLAYER)
    rig.give(Train("main", "step"))  # the host is not bound


def test_the_same_work_gives_the_same_weights_however_it_is_sliced_and_paused(rig):
    outcomes = []
    for pauses in (0, 3):
        allow(rig, seconds=None, work=105 * 4321)
        for _ in range(pauses):
            rig.give(Train("main", "play"), PLAYER)
            rig.wait(0.25)
            rig.jobs.held = []
            rig.wait(0.25)
            rig.give(Train("main", "pause"), PLAYER)
            rig.jobs.let_go()
        play(rig, {"epochs": 1000 if pauses else 500}, PLAYER)
        outcomes.append(rig.weights())
        rig.give(Train("main", "undo"))
    assert outcomes[0] == outcomes[1] != rig.weights()


def test_time_runs_only_while_a_player_trains(rig):
    allow(rig, seconds=3)
    play(rig, {}, seconds=2)
    play(rig, {}, PLAYER, seconds=2)
    rig.wait(5)
    rig.restart()
    assert training(rig)["budget"] == {"seconds": [1, 3], "work": None}
    rig.give(Train("main", "play"), PLAYER)
    rig.wait(1)
    shown = training(rig)
    assert (shown["playing"], shown["budget"]["seconds"], shown["notice"]["kind"]) == (False, [0, 3], "budget-spent")
    with pytest.raises(KnobnetError, match="time for training is used up"):
        rig.give(Train("main", "step"), PLAYER)


def test_a_players_training_stops_when_the_host_forbids_it(rig):
    allow(rig)
    rig.give(Train("main", "play"), PLAYER)
    rig.give(SetPermits((), "main"))
    rig.wait(0.25)
    assert (training(rig)["playing"], training(rig)["budget"]) == (False, None)


def test_default_play_on_a_table_stops_early_at_its_best_epoch(rig):
    content = (Path(__file__).parents[1] / "tables" / "no-header.csv").read_bytes()
    rig.give(SwitchChallenge("main", rig.give(AddChallenge("", "homes.csv", ("5",)), file=content)["challenge"]))
    play(rig, {})
    run = newest(rig)
    assert (run["ending"], run["last"]["epoch"]) == ("best", run["best"]["epoch"] + run["recipe"]["patience"])
    assert rig.feed("rooms/main/frame")["solved"]
