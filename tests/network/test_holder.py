"""A layer that holds layers works wherever a plain one does. The holders here are defined by the test."""

from dataclasses import dataclass

import numpy as np
import pytest

from knobnet_service.features.teaching.chain_rule import explain
from knobnet_service.features.teaching.forward_pass import forward_steps
from knobnet_service.features.teaching.loss_surface import LossSurface
from knobnet_service.features.teaching.steps import Example
from knobnet_service.network import (
    LOSSES,
    MAX_LAYERS,
    Dataset,
    Dense,
    Holder,
    Network,
    Param,
    Scorer,
    gradients,
    measure,
)
from knobnet_service.network.layer import KINDS
from knobnet_service.tasks.formats import decode, encode
from knobnet_service.training import Recipe, Trainer
from knobnet_shared.errors import KnobnetError
from tests.network.examples import dense
from tests.network.test_backprop import finite_differences


@pytest.fixture
def network():
    @dataclass(eq=False)
    class Skip(Holder):
        kind = "skip"

        def sums(self, x):
            return x + super().sums(x)

        def backward(self, x, delta):
            return delta + super().backward(x, delta)

    inner = Skip([Dense(np.zeros((5, 5)), None, "sine")])
    held = [dense(4, 5, "tanh"), inner, dense(5, 4)]
    last = Skip([dense(3, 3)], activation="softmax")
    network = Network((3,), [dense(3, 4, "tanh"), Skip(held, activation="tanh"), dense(4, 3), last])
    network.randomize(np.random.default_rng(0))
    yield network
    del KINDS["skip"]


@pytest.fixture
def cases():
    rng = np.random.default_rng(1)
    return Dataset(rng.normal(size=(12, 3)), np.eye(3)[rng.integers(3, size=12)])


def test_parameters_are_counted_through_the_held_layers(network):
    assert [layer.weight.shape for layer in network.tunable] == [(4, 3), (5, 4), (5, 5), (4, 5), (3, 4), (3, 3)]
    assert network.depths == [0, 1, 1, 1, 2, 3]
    assert network.vector().all()
    network.set(Param(2, "weight", (1, 0)), 7)
    assert network.layers[1].layers[1].layers[0].weight[1, 0] == network.vector()[16 + 25 + 5] == 7
    assert network.cost == network.size
    assert not network.is_dense


def test_a_copy_has_parameters_of_its_own(network, cases):
    before, copy = network.predict(cases.inputs), network.copy()
    assert np.array_equal(copy.predict(cases.inputs), before)
    copy.set(Param(2, "weight", (1, 0)), 7)
    assert not np.allclose(copy.predict(cases.inputs), before)
    assert np.array_equal(network.predict(cases.inputs), before)


@pytest.mark.parametrize("loss", LOSSES)
def test_gradients_match_finite_differences(network, cases, loss):
    slopes = gradients(network, cases, loss).vector()
    np.testing.assert_allclose(slopes, finite_differences(network, cases, loss), rtol=1e-5, atol=1e-7)


def test_the_scorer_agrees_with_the_plain_pass(network, cases, precision):
    scorer, rng = Scorer(network, cases, "cross-entropy"), np.random.default_rng(2)
    for position in rng.permutation(network.size).tolist():
        scorer.set(network.param_at(position), rng.normal(0, 0.5))
        if rng.random() < 0.7:
            assert scorer.loss == pytest.approx(measure(network, cases, "cross-entropy").loss, rel=1e-4)


def test_training_moves_every_held_parameter_downhill(network, cases):
    start, before = network.vector(), measure(network, cases, "cross-entropy").loss
    Trainer(network, cases, "cross-entropy", Recipe(epochs=200)).run()
    assert measure(network, cases, "cross-entropy").loss < before / 2
    assert (network.vector() != start).all()


def test_it_is_saved_in_our_format_and_refused_by_name_in_others(network, cases):
    back = decode(encode(network, ".safetensors"), "net.safetensors")
    assert back.architecture() == network.architecture()
    assert np.array_equal(back.predict(cases.inputs), network.predict(cases.inputs))
    for extension in (".onnx", ".py"):
        with pytest.raises(KnobnetError, match="A skip layer cannot be written"):
            encode(network, extension)


def test_held_layers_count_towards_the_limits(network):
    for held, problem in [
        ([{"kind": "flatten"}] * MAX_LAYERS, "layers, not"),
        ([{"kind": "dense", "weight": [10**6, 10**6]}], "parameters, not"),
    ]:
        with pytest.raises(KnobnetError, match=problem):
            Network.from_architecture({"input_shape": [3], "layers": [{"kind": "skip", "layers": held}]})


def test_a_held_parameter_is_explained_and_has_a_loss_curve(network, cases):
    param, example = Param(2, "weight", (1, 0)), Example(cases.inputs[0], cases.targets[0], [], "mse")
    assert "Skip" in [step.title for step in forward_steps(network, example)]
    first = Dataset(cases.inputs[:1], cases.targets[:1])
    exact = gradients(network, first, "mse").get(param)
    assert explain(network, example, param).gradient == pytest.approx(exact, 1e-4) != 0  # from the printed numbers
    (loss,) = LossSurface(network, cases, "mse", {}, np.ones(network.size, bool), None).sweep(param, np.array([2.5]))
    network.set(param, 2.5)
    assert loss == pytest.approx(measure(network, cases, "mse").loss)
