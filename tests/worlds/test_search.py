"""Training in a world."""

import copy
import json
from dataclasses import replace

import pytest

from knobnet import cli
from knobnet_service.tasks import formats
from knobnet_service.tasks.worlds import drive
from tests.worlds.support import ANGLE, CAREFUL, PEDAL, wired


def test_knobnet_train_laps_the_track_with_its_defaults(library, tmp_path, capsys):
    cli.main(["train", "track", "--out", str(tmp_path / "driver.safetensors"), "--data", str(tmp_path), "--json"])
    result = json.loads(capsys.readouterr().out)
    (score,) = drive(library.load("track").world, [formats.load(tmp_path / "driver.safetensors")])
    assert (result["solved"], score.solved) == (True, True)
    assert (result["train"]["loss"], result["train"]["lap_seconds"]) == (score.loss, score.lap_seconds)


@pytest.mark.parametrize(("name", "method"), [("track-hidden", "evolve"), ("track", "swap"), ("balance", "swap")])
def test_it_solves_with_a_loss_that_never_rises(library, name, method):
    task = library.load(name)
    trainer = task.trainer(task.start(), replace(task.recipe, method=method, target=task.solving_loss / 1.2))
    trainer.keeps_history = True
    trainer.run()
    losses = [each.train for each in trainer.history]
    (score,) = drive(task.world, [trainer.network])
    assert (score.solved, losses[-1], losses) == (True, score.loss, sorted(losses, reverse=True))


def test_gradient_descent_is_refused_with_the_reason(tmp_path):
    with pytest.raises(SystemExit, match="no gradient, so it is learnt by evolve or swap"):
        cli.main(["train", "track", "--method", "adam", "--out", str(tmp_path / "x.onnx"), "--data", str(tmp_path)])


@pytest.mark.parametrize("method", ["evolve", "swap"])
def test_it_goes_on_from_its_state_as_it_would_have_and_leaves_what_is_frozen(library, method):
    task = library.load("balance")
    recipe = replace(task.recipe, method=method, target=None, population=8)
    whole, first = (task.trainer(wired(task, {ANGLE: -0.1}), recipe, [ANGLE]) for _ in range(2))
    whole.step(6)
    first.step(3)
    second = task.trainer(first.network, recipe, [ANGLE], copy.deepcopy(first.state))
    second.step(3)
    assert second.network.vector().tolist() == whole.network.vector().tolist()
    assert (whole.network.get(ANGLE), whole.network.vector()[[0, 1, 3, 4]].any()) == (-0.1, True)


def test_evolution_goes_on_from_what_a_hand_has_turned_and_shows_its_whole_population(library):
    task = library.load("track")
    trainer = task.trainer(task.start(), replace(task.recipe, mutation=0.01))
    trainer.step()
    trainer.network.load_vector(wired(task, CAREFUL | {PEDAL: 0.3}).vector())
    trainer.step()
    population = trainer.picture()
    assert (population.generation, len(population.episodes)) == (2, 40)
    assert all(episode.lap_seconds for episode in population.episodes[:30])
    assert (population.losses[0], population.losses) == (trainer.loss, sorted(population.losses))
