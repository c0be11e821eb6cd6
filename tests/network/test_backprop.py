import numpy as np
import pytest

from knobnet_service.network import LOSSES, Dataset, Network, Param, arrays, deltas, gradients, measure
from knobnet_service.network.layer import KINDS
from tests.network.examples import EXAMPLES, example


def finite_differences(network, dataset, loss, nudge=1e-6):
    start = network.vector()

    def loss_at(vector):
        return measure(network.viewing(vector), dataset, loss).loss

    return [(loss_at(start + step) - loss_at(start - step)) / (2 * nudge) for step in np.eye(network.size) * nudge]


def test_the_examples_use_every_kind_of_layer():
    assert {layer.kind for network in EXAMPLES.values() for layer in network.every_layer} == set(KINDS) - {"head_gains"}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", EXAMPLES)
def test_gradients_match_finite_differences(name, loss):
    network, dataset = example(name)
    slopes = gradients(network, dataset, loss).vector()
    assert slopes.any()
    np.testing.assert_allclose(slopes, finite_differences(network, dataset, loss), rtol=1e-5, atol=1e-7)


def test_chunks_change_nothing(monkeypatch):
    network, dataset = example("cnn", cases=11)
    whole = gradients(network, dataset, "mse").vector(), network.predict(dataset.inputs)
    monkeypatch.setattr(arrays, "CHUNK_VALUES", 3 * network.width)
    np.testing.assert_allclose(gradients(network, dataset, "mse").vector(), whole[0])
    np.testing.assert_allclose(network.predict(dataset.inputs), whole[1])


def test_a_delta_is_the_slope_of_its_own_case_in_the_bias():
    network, dataset = example("softmax output")
    hidden, output = deltas(network, dataset, "cross-entropy")
    np.testing.assert_allclose(output, network.predict(dataset.inputs) - dataset.targets)
    third = Dataset(dataset.inputs[2:3], dataset.targets[2:3])
    np.testing.assert_allclose(hidden[2], gradients(network, third, "cross-entropy").tensor(0, "bias"))


def test_a_confidently_wrong_sigmoid_still_learns():
    network, bias = Network.dense([1, 1], output="sigmoid"), Param(0, "bias", (0,))
    network.set(bias, -1000)
    case = Dataset([[0]], [1])
    assert measure(network, case, "cross-entropy").loss == 1000
    assert gradients(network, case, "cross-entropy").get(bias) == -1
