"""The largest weights that a knob can set give finite numbers everywhere, and no warning."""

import numpy as np
import pytest

from knobnet_service.network import ACTIVATIONS, LOSSES, Dataset, Network, Scorer, deltas, gradients, measure
from knobnet_service.training import CASE_METHODS, Recipe, Trainer
from knobnet_shared.limits import VALUE
from tests.network.examples import EXAMPLES, attention, dense, embedding, example

pytestmark = pytest.mark.filterwarnings("error")


def assert_finite_at_extremes(network, dataset):
    rng = np.random.default_rng(0)
    for signs, loss, method in zip(([1], [-1, 1], [-1, 0, 1]), LOSSES, CASE_METHODS, strict=True):
        network.load_vector(VALUE * rng.choice(signs, network.size))
        scorer = Scorer(network, dataset, loss)
        results = [scorer.loss, measure(network, dataset, loss).errors, network.predict(dataset.inputs)]
        scorer.set(network.param_at(0), -VALUE)
        results += [scorer.loss, scorer.outputs, scorer.metrics.errors]
        results += [gradients(network, dataset, loss).vector(), *deltas(network, dataset, loss)]
        results += [values for stage in network.trace(dataset.inputs) for values in (stage.sums, stage.activations)]
        assert all(np.isfinite(values).all() for values in results)
        Trainer(network, dataset, loss, Recipe(method, rate=1000, momentum=0.99, l1=1000, l2=1000)).step(3)
        assert np.abs(network.vector()).max() <= VALUE


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_layer(name, precision):
    assert_finite_at_extremes(*example(name))


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_eighty_layers(activation, precision):
    network = Network.dense([3] * 81, activation, activation)
    assert_finite_at_extremes(network, Dataset([[1e6, -1e6, 1], [0, 0, 0], [1e15, 1e15, 1e15]], np.eye(3)))


def test_a_deep_transformer(precision):
    network = Network((5,), [embedding(), *(attention() for _ in range(30)), dense(4, 3, "softmax")])
    assert_finite_at_extremes(network, example("answer at every position")[1])
