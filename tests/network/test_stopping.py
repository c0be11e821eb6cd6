"""Early stopping, and the limit of work."""

from dataclasses import replace

import numpy as np
import pytest

from knobnet_service.network import Dataset, Network, Param, measure
from knobnet_service.training import CASE_METHODS, Recipe, Trainer

RECIPE = Recipe(rate=0.05, batch=8, epochs=300)


def noisy(cases, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (cases, 3))
    return Dataset(x, x[:, :1] + rng.normal(0, 0.4, (cases, 1)))


TRAIN, HELD_OUT = noisy(20, 0), noisy(100, 1)


def new_trainer(recipe=RECIPE, **options):
    network = Network.dense([3, 12, 1], "tanh")
    network.randomize(np.random.default_rng(0))
    return Trainer(network, TRAIN, "mse", recipe, **options)


def test_held_out_cases_are_measured_after_each_epoch_and_change_nothing():
    plain, watched = new_trainer(), new_trainer(held_out=HELD_OUT)
    plain.run()
    watched.step(RECIPE.epochs * watched.steps_per_epoch)
    assert np.array_equal(plain.network.vector(), watched.network.vector())
    assert [losses.epoch for losses in watched.history] == list(range(301))
    assert watched.history[-1].test == pytest.approx(measure(plain.network, HELD_OUT, "mse").loss)
    assert watched.history[-1].train == pytest.approx(plain.loss)


@pytest.mark.parametrize(("patience", "stops_early"), [(20, True), (1000, False)])
def test_patience_keeps_the_best_epoch(patience, stops_early):
    trainer = new_trainer(replace(RECIPE, patience=patience), held_out=HELD_OUT)
    trainer.run()
    best = min(trainer.history, key=lambda losses: losses.test)
    assert trainer.epochs == (best.epoch + patience if stops_early else RECIPE.epochs)
    assert trainer.state.best.losses == best
    assert trainer.test_loss == best.test < trainer.history[-1].test


def test_the_best_epoch_leaves_what_was_frozen_since():
    first, param = new_trainer(held_out=HELD_OUT), Param(0, "bias", (0,))
    first.run()
    first.network.set(param, 0.125)
    second = Trainer(first.network, TRAIN, "mse", RECIPE, [param], first.state, HELD_OUT)
    second.return_to_best()
    assert first.network.get(param) == 0.125
    assert np.count_nonzero(first.network.vector() != first.state.best.weights) == 1


@pytest.mark.parametrize("method", CASE_METHODS)
def test_training_stops_at_the_last_case_that_the_work_pays_for(method):
    trainer = new_trainer(replace(RECIPE, method=method))
    size = trainer.network.size
    trainer.work_limit = size * 103 + 5
    trainer.run()
    assert trainer.spent
    assert trainer.state.work == size * (100 if method == "swap" else 103)


@pytest.mark.parametrize("batch", [1, 20])
def test_another_size_of_batch_keeps_the_count_of_epochs(batch):
    first = new_trainer()
    first.step(10 * first.steps_per_epoch + 1)
    second = Trainer(first.network, TRAIN, "mse", replace(RECIPE, batch=batch), state=first.state)
    assert second.epochs == 10
    work = second.state.work
    second.epoch()
    assert (second.epochs, second.state.work - work) == (11, len(TRAIN) * first.network.size)
