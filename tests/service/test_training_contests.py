"""Teams build and train under one budget, and the hidden cases rank them."""

import json

import pytest

from knobnet_service.network import measure
from knobnet_shared.commands import Actor
from knobnet_shared.commands.building import FreshWeights
from knobnet_shared.commands.contests import CreateContest, ExportResults, RunContest
from knobnet_shared.commands.workshop import BuildNetwork, Train
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import Param
from tests.service.test_contests import LAST, lobby, results, start

SMALL = """
version = 1
title = "Small"
loss = "cross-entropy"
data = { source = "circle", count = 100, noise = 0.3, test = 0.1, hidden = 0.4 }
network = { hidden = [3], activation = "tanh", output = "sigmoid" }
training = { rate = 0.05, epochs = 20 }
"""
WORK = 3 * 13 * 50 * 20  # trainings × parameters × cases × epochs


@pytest.fixture(autouse=True)
def small(rig):
    rig.data.challenges.mkdir(exist_ok=True)
    (rig.data.challenges / "small.toml").write_text(SMALL)


def player(team):
    return Actor("player", team, board=f"pi-{team}")


def train(rig, team, **recipe):
    rig.give(Train(team, "play", recipe), player(team))
    while rig.feed(f"rooms/{team}/training")["playing"]:
        rig.wait(1, 0.1)
    rig.wait(1.5)


def test_the_test_loss_leads_and_the_hidden_cases_decide(rig):
    lobby(rig, "abc", ("small",), 10, training=True)
    start(rig)
    rig.give(BuildNetwork("a", hidden=(8,)), player("a"))
    train(rig, "a")
    train(rig, "b")
    live = results(rig)["standings"]
    for standing in live:
        run = rig.room(standing["room"]).run
        assert standing["loss"] == pytest.approx(measure(run.network, run.task.test, run.task.loss).loss)
        assert (standing["parameters"], standing["public_rank"]) == (run.network.size, None)
    assert [each["loss"] for each in live] == sorted(each["loss"] for each in live)

    rig.restart()
    rig.give(RunContest("cup", "stop"))
    final, secret = results(rig), rig.core.contests.get("cup").record.current_round.secret
    assert {each["room"]: each["public_rank"] for each in final["standings"]} == {s["room"]: s["rank"] for s in live}
    runs = [rig.room(each["room"]).run for each in final["standings"]]
    hidden = [run.task.hidden_score(run.network, secret).loss for run in runs]
    assert [each["loss"] for each in final["standings"]] == pytest.approx(sorted(hidden))
    assert final == results(rig, recompute=True)
    rig.give(ExportResults("cup", "json"))
    assert str(secret) not in rig.file.decode() + json.dumps(rig.feeds)


def test_the_budget_binds_through_a_rebuild_and_a_restart_and_each_round_has_its_own(rig):
    lobby(rig, "ab", ("small", "small"), 10, training=True, parameters=40)
    assert rig.room("a").allowance.budget.work == WORK
    start(rig)
    for actor in (player("a"), None):
        with pytest.raises(KnobnetError, match="40"):
            rig.give(BuildNetwork("a", hidden=(10,)), actor)
        with pytest.raises(KnobnetError):
            rig.give(BuildNetwork("a", noise=0.0), actor)
    train(rig, "a", epochs=1000)
    rig.give(BuildNetwork("a", hidden=(4,)), player("a"))
    rig.restart()
    with pytest.raises(KnobnetError, match="used"):
        rig.give(Train("a", "step"), player("a"))
    rig.give(RunContest("cup", "end"))
    start(rig)
    before = rig.weights("a")
    rig.give(Train("a", "step"), player("a"))
    assert rig.weights("a") != before


def test_moves_and_being_solved_outlast_builds_and_a_restart_but_not_the_round(rig):
    (rig.data.challenges / "easy.toml").write_text(SMALL + "solved = { accuracy = 0.7 }\n")
    hands, _ = lobby(rig, "ab", ("easy", "easy"), 10, training=True, effort=50)
    start(rig)

    def standing(**how):
        return next(each for each in results(rig, **how)["rounds"][0]["standings"] if each["room"] == "a")

    for hidden, value in ((4, 1), (5, -1)):
        hands.dial(Param(0, "bias", (0,)), value)
        rig.wait(1.5)
        rig.give(BuildNetwork("a", hidden=(hidden,)), player("a"))
    assert (standing()["moves"], standing()["members"][0]["moves"], standing()["solved"]) == (2, 2, False)
    train(rig, "a", epochs=200)
    solved = standing()
    assert (solved["solved"], solved["moves"]) == (True, 3)
    rig.restart()
    rig.give(FreshWeights("a"), player("a"))
    rig.give(RunContest("cup", "end"))
    kept = ("solved", "seconds", "moves", "members")
    assert [standing()[key] for key in kept] == [solved[key] for key in kept]
    assert standing() == standing(recompute=True)
    start(rig)
    assert [(each["moves"], each["solved"]) for each in results(rig)["rounds"][1]["standings"]] == [(0, False)] * 2


def test_a_typed_value_is_refused_with_what_does_tune(rig):
    board, _ = lobby(rig, "ab", ("small",), training=True)
    start(rig)
    assert board.tune(LAST, 1.0)["error"] == "In this contest, only knobs, buttons and the trainer tune."


def test_teams_build_and_train_only_while_the_clock_runs(rig):
    lobby(rig, "ab", ("small",), training=True)
    for action in (None, "pause", "stop"):
        if action == "pause":
            start(rig)
        if action:
            rig.give(RunContest("cup", action))
        for command in (BuildNetwork("a", hidden=(4,)), Train("a", "step")):
            with pytest.raises(KnobnetError):
                rig.give(command, player("a"))
        assert rig.room("a").run.count == 0


@pytest.mark.parametrize(
    ("challenge", "settings", "cause"),
    [
        ("xor", {}, "no hidden cases"),
        ("small", {"parameters": 5}, "starts with 13"),
        ("small", {"effort": 0}, "above 0"),
    ],
)
def test_a_training_contest_that_cannot_work_is_refused(rig, challenge, settings, cause):
    with pytest.raises(KnobnetError, match=cause):
        rig.give(CreateContest("cup", (challenge,), ("a", "b"), 1, training=True, **settings))


def test_a_phone_that_sleeps_while_the_trainer_works_gets_its_teams_points(rig):
    sleeper, absent = lobby(rig, "ab", ("small",), training=True)
    absent.leave()
    start(rig)
    train(rig, "a")
    sleeper.leave()
    rig.give(RunContest("cup", "stop"))
    assert rig.core.contests.get("cup").scoreboard.points_by_board() == [{"pi-a": 1000}]
