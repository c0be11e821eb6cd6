import json
import pickle

import numpy as np
import pytest

from knobnet_service.network import Dataset, Network, Param
from knobnet_shared.errors import KnobnetError
from tests.network.examples import EXAMPLES, dense, example


@pytest.mark.parametrize("name", EXAMPLES)
def test_json_and_a_vector_rebuild_the_network(name):
    network, dataset = example(name)
    rebuilt = Network.from_architecture(json.loads(json.dumps(network.architecture())))
    assert not rebuilt.vector().any()
    rebuilt.load_vector(network.vector())
    for twin in (rebuilt, pickle.loads(pickle.dumps(network))):
        np.testing.assert_allclose(twin.predict(dataset.inputs), network.predict(dataset.inputs), atol=1e-12)
    assert network.predict(np.empty((0, network.input_size))).shape == (0, network.output_size)


@pytest.mark.parametrize("name", ["no bias", "cnn", "transformer"])
def test_every_parameter_has_an_address(name):
    network, _ = example(name)
    untouched = network.copy()
    for position in range(network.size):
        param = network.param_at(position)
        network.set(param, position + 0.1)
        assert (network.position(param), network.get(param)) == (position, position + 0.1)
    assert network.vector().tolist() == [position + 0.1 for position in range(network.size)]
    assert untouched.vector().tolist() == example(name)[0].vector().tolist()


@pytest.mark.parametrize(
    ("param", "value", "message"),
    [
        (Param(2, "weight", (0, 0)), 1, "layers are 0 to 1"),
        (Param(0, "weight", (4, 0)), 1, r"from \[0, 0\] to \[3, 2\]"),
        (Param(0, "weight", (0,)), 1, r"from \[0, 0\] to \[3, 2\]"),
        (Param(0, "bias", (0,)), 1, "no bias"),
        (Param(0, "wait", (0,)), 1, "weight or a bias"),
        (Param(0, "weight", (0, 0)), float("nan"), "finite"),
    ],
)
def test_a_refused_change_says_why_and_changes_nothing(param, value, message):
    network, _ = example("no bias")
    before = network.vector()
    with pytest.raises(KnobnetError, match=message):
        network.set(param, value)
    assert (network.vector() == before).all()


def described(*layers, shape=(2,)):
    return {"input_shape": shape, "layers": layers}


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ([], "malformed"),
        ({}, "lacks 'input_shape'"),
        (described(), "1 to 256 layers"),
        (described(*[{"kind": "flatten"}] * 257), "1 to 256 layers"),
        (described({"kind": "lstm"}), "no layer 'lstm'"),
        (described({"kind": "flatten", "colour": 1}), "colour"),
        (described({"kind": "flatten"}, shape=[2.5]), "malformed"),
        (described({"kind": "flatten"}, shape=[10**5, 10**5]), "at most 8,000,000"),
        (described({"kind": "dense", "weight": [10**9, 10**9]}), "at most 16,000,000"),
        (described({"kind": "dense", "weight": [-1, 2]}), "above 0"),
        (described({"kind": "dense", "weight": [2]}), "unit × input"),
        (described({"kind": "dense", "weight": [1, 3]}), "takes 3 inputs, but gets 2"),
        (described({"kind": "dense", "weight": [1, 2], "bias": [2]}), "needs 1 biases"),
        (described({"kind": "activation", "activation": "mish"}), "no activation 'mish'"),
        (described({"kind": "conv2d", "weight": [1, 1, 3, 3]}, shape=[1, 2, 2]), "larger than"),
        (described({"kind": "conv2d", "weight": [1, 1, 1, 1], "stride": 0}, shape=[1, 2, 2]), "stride"),
        (described({"kind": "conv2d", "weight": [1, 1, 1, 1], "padding": 10**6}, shape=[1, 2, 2]), "at most"),
        (described({"kind": "max-pool2d", "padding": 2}, shape=[1, 4, 4]), "smaller than its window"),
        (described({"kind": "attention", "weight": [4, 2, 2]}), "positions × width"),
        (described({"kind": "reshape", "shape": [-1, -2]}), "do not make"),
        (described({"kind": "transpose", "axes": [1]}), "no order"),
        (described({"kind": "scale", "scale": [1, 2, 3]}), "do not fit"),
        (described({"kind": "features", "names": ["z"]}), "no feature 'z'"),
    ],
)
def test_a_bad_architecture_is_refused_by_name(description, message):
    with pytest.raises(KnobnetError, match=message):
        Network.from_architecture(description)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda network: network.predict([[1, 2, 3]]), "takes 2 inputs"),
        (lambda network: network.predict([[1, np.inf]]), "finite"),
        (lambda network: network.predict([[1, 2], [1]]), "equal length"),
        (lambda network: network.load_vector([1, 2]), "has 3 parameters"),
        (lambda network: network.load_vector([1, 2, np.nan]), "finite"),
        (lambda network: Network((2,), [dense(2, 2)] * 2), "only once"),
        (lambda network: Dataset([[1], [2]], [1]), "2 rows of inputs, but 1"),
        (lambda network: Dataset([], []), "no inputs"),
    ],
)
def test_bad_numbers_are_refused(attempt, message):
    with pytest.raises(KnobnetError, match=message):
        attempt(Network.dense([2, 1]))


def test_random_weights_keep_a_deep_signal_alive():
    network, rng = Network.dense([100] * 11), np.random.default_rng(0)
    network.randomize(rng)
    assert 0.3 < network.predict(rng.normal(size=(50, 100))).std() < 3
