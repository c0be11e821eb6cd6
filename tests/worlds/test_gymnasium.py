"""`balance` against the real CartPole-v1, with exported networks run by onnxruntime."""

import json

import gymnasium
import numpy as np
import onnxruntime
import pytest

from knobnet import cli
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import ExportRoom
from tests.worlds.support import ANGLE, SPIN, STEADY, score_of


def mean_steps(model, episodes=30):
    session, world, steps = onnxruntime.InferenceSession(model), gymnasium.make("CartPole-v1"), 0
    (given,) = session.get_inputs()
    for seed in range(episodes):
        seen, over = world.reset(seed=seed)[0], False
        while not over:
            seen, _, fell, lasted, _ = world.step(int(session.run(None, {given.name: seen[None]})[0][0, 0] > 0))
            steps, over = steps + 1, fell or lasted
    return steps / episodes


@pytest.mark.parametrize(("wires", "steps"), [({ANGLE: 1}, 39), ({SPIN: 1}, 193), (STEADY, 500)])
def test_a_room_that_is_wired_by_hand_holds_the_pole_as_long_there_as_here(rig, wires, steps):
    rig.give(SwitchChallenge("main", "balance"))
    board = rig.board()
    board.solve(wires)
    rig.wait(1)
    rig.give(ExportRoom("main", ".onnx"))
    close = pytest.approx(steps, rel=0.12 if steps < 500 else 0)  # the starts differ
    assert 500 * (1 - board.lcd["loss"]) == close
    assert mean_steps(rig.file) == close
    assert board.lcd["solved"] == (steps == 500)


def test_what_knobnet_train_saves_solves_it_there(tmp_path, capsys):
    cli.main(["train", "balance", "--out", str(tmp_path / "pole.onnx"), "--data", str(tmp_path), "--json"])
    assert json.loads(capsys.readouterr().out)["solved"]
    assert mean_steps((tmp_path / "pole.onnx").read_bytes()) >= 475


@pytest.mark.parametrize("wires", [{}, {ANGLE: 1}, {SPIN: 1}])
def test_an_episode_is_the_same_step_for_step(library, wires):
    task, world = library.load("balance"), gymnasium.make("CartPole-v1")
    episode = score_of(task, wires).episode
    world.reset()
    world.unwrapped.state = task.world.starts[:, 0].copy()
    seen, _, fell, _, _ = zip(*(world.step(int(push > 0)) for (push,) in episode.outputs), strict=True)
    assert np.array(seen) == pytest.approx(episode.states[1:], abs=1e-5)
    assert fell.index(True) == episode.steps - 1
