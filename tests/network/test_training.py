import pickle
from dataclasses import replace

import numpy as np
import pytest

from knobnet_service.network import Dataset, Network, Param, gradients, measure
from knobnet_service.training import CASE_METHODS, Recipe, Trainer
from knobnet_shared.errors import KnobnetError
from tests.network.examples import XOR, example


@pytest.mark.parametrize("method", CASE_METHODS)
def test_each_method_solves_xor_and_stops_at_the_target(method, precision):
    network = Network.dense([2, 6, 1], "tanh")
    network.randomize(np.random.default_rng(0))
    trainer = Trainer(network, XOR, "mse", Recipe(method, rate=0.05, momentum=0.8, epochs=2000, target=0.01))
    trainer.run()
    assert trainer.epochs < 2000
    assert trainer.loss == pytest.approx(measure(network, XOR, "mse").loss, abs=1e-6)
    assert trainer.loss <= 0.01


@pytest.mark.parametrize("name", ["cnn", "transformer"])
def test_images_and_sequences_are_learned(name, precision):
    network, dataset = example(name, cases=10)
    trainer = Trainer(network, dataset, "cross-entropy", Recipe(rate=0.02, epochs=150))
    trainer.run()
    assert (trainer.epochs, measure(network, dataset, "cross-entropy").accuracy) == (150, 1)


def test_sgd_follows_the_formula_with_momentum_and_penalties():
    network, dataset = example("tanh")
    expected, velocity = network.vector(), 0
    is_weight = np.array([network.param_at(position).kind == "weight" for position in range(network.size)])
    for _ in range(3):
        slopes = gradients(network.viewing(expected), dataset, "mse").vector()
        velocity = 0.9 * velocity + slopes + is_weight * (0.02 * np.sign(expected) + 0.3 * expected)
        expected = expected - 0.1 * velocity
    Trainer(network, dataset, "mse", Recipe("sgd", 0.1, 0.9, l1=0.02, l2=0.3)).step(3)
    np.testing.assert_allclose(network.vector(), expected)


def test_adam_follows_the_paper():
    network, dataset = example("tanh")
    expected, m, v = network.vector(), 0, 0
    for t in (1, 2, 3):
        g = gradients(network.viewing(expected), dataset, "mse").vector()
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        expected = expected - 0.1 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    Trainer(network, dataset, "mse", Recipe("adam", 0.1)).step(3)
    np.testing.assert_allclose(network.vector(), expected)


def test_an_epoch_sees_each_case_once():
    network = Network.dense([7, 1])
    frozen = [Param(0, "bias", (0,))]
    trainer = Trainer(network, Dataset(np.eye(7), np.full(7, 100)), "mae", Recipe("sgd", 3, batch=3), frozen)
    trainer.step()
    trainer.epoch()
    assert (trainer.steps, sorted(network.tensor(0, "weight")[0])) == (3, [1] * 6 + [3])


def test_swapping_never_makes_things_worse():
    network, dataset = example("relu")
    trainer, losses = Trainer(network, dataset, "mse", Recipe("swap")), []
    for _ in range(100):
        trainer.step()
        losses.append(trainer.loss)
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < losses[0]


def test_a_penalty_makes_swapping_pull_useless_wires():
    network = Network.dense([3, 1])
    network.load_vector([0.5, 0.5, 0.5, 0])
    Trainer(network, Dataset([[0, 0, 0]], [0]), "mse", Recipe("swap", l1=0.1, epochs=5)).run()
    assert not network.vector().any()


@pytest.mark.parametrize("method", CASE_METHODS)
def test_frozen_parameters_keep_their_exact_values(method, precision):
    network, dataset = example("tanh")
    before = network.vector()
    frozen = [network.param_at(position) for position in range(0, network.size, 2)]
    Trainer(network, dataset, "mse", Recipe(method, l2=0.1), frozen).step(40)
    assert (network.vector()[::2] == before[::2]).all()
    assert np.abs(network.vector() - before).max() > 0.01


@pytest.mark.parametrize("method", CASE_METHODS)
def test_training_in_slices_equals_training_at_once(method, precision):
    recipe = Recipe(method, momentum=0.5, batch=4)
    (whole, dataset), (sliced, _), (other, _) = (example("tanh", cases=10) for _ in range(3))
    Trainer(whole, dataset, "mse", recipe).step(20)
    Trainer(other, dataset, "mse", replace(recipe, seed=1)).step(20)
    state = None
    for _ in range(5):
        trainer = Trainer(sliced, dataset, "mse", recipe, state=state)
        trainer.step(4)
        sliced, state = pickle.loads(pickle.dumps((sliced, trainer.state)))
    assert sliced.vector().tolist() == whole.vector().tolist() != other.vector().tolist()


def test_a_knob_turned_between_steps_counts():
    network, dataset = example("tanh")
    trainer, param = Trainer(network, dataset, "mse", Recipe()), Param(0, "bias", (0,))
    trainer.step()
    network.set(param, 7)
    trainer.step()
    assert network.get(param) == pytest.approx(7, abs=0.05)


@pytest.mark.parametrize(
    "setting",
    [
        {"method": "magic"},
        {"rate": 0},
        {"rate": float("nan")},
        {"momentum": 1},
        {"batch": 0},
        {"epochs": 0},
        {"l1": -1},
        {"target": -1},
        {"seed": -1},
    ],
)
def test_a_bad_recipe_is_refused_by_name(setting):
    with pytest.raises(KnobnetError, match=next(iter(setting))):
        Recipe(**setting)


def test_all_frozen_is_refused():
    network = Network.dense([2, 1])
    with pytest.raises(KnobnetError, match="frozen"):
        Trainer(network, XOR, "mse", Recipe(), [network.param_at(position) for position in range(3)])
