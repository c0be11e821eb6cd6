"""Each name that an activation has in another framework is read as that activation."""

import numpy as np
import onnx
import pytest

from knobnet_service.network import ACTIVATIONS, Network
from knobnet_service.tasks.formats import decode, encode
from knobnet_service.tasks.formats.chain import Chain
from knobnet_service.tasks.formats.keras_layers import add_layer
from knobnet_service.tasks.formats.state_dict import activations
from knobnet_shared.errors import KnobnetError
from tests.formats.support import onnx_model, refusal, run_onnx

ROWS = np.random.default_rng(0).normal(0, 2, (5, 3))


def from_keras(kind, **config):
    chain = Chain([3])
    add_layer(chain, "Dense", {"use_bias": False}, lambda: [np.eye(3)])
    add_layer(chain, kind, config, list)
    return chain.network().layers[-1]


@pytest.mark.parametrize("name", [name for name, function in ACTIVATIONS.items() if len(function.onnx) == 1])
def test_its_onnx_operator_is_read_with_its_defaults_and_as_we_write_it(name):
    written = onnx.load_from_string(encode(Network.dense([3, 3], output=name), ".onnx"))
    del written.metadata_props[:]
    for model in (written, onnx_model(f"y = {ACTIVATIONS[name].onnx[0].name}(x)", [3])):
        network = decode(model.SerializeToString(), "model.onnx")
        assert network.layers[-1].activation == name
        np.testing.assert_allclose(network.predict(ROWS), run_onnx(model.SerializeToString(), ROWS), atol=1e-5)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_its_keras_and_torch_names_are_read(name):
    function = ACTIVATIONS[name]
    for keras in function.keras[:1]:
        assert from_keras("Activation", activation=keras.name).activation == name
    for keras in function.keras[1:]:
        assert from_keras(keras.name, **keras.options).activation == name
        assert from_keras("Activation", activation={"class_name": keras.name, "config": {}}).activation == name
    assert activations(function.torch or function.__name__) == [name]


def test_a_keras_leak_has_the_default_of_the_way_it_is_written():
    assert from_keras("Activation", activation="leaky_relu").slope == 0.2
    assert from_keras("LeakyReLU").slope == 0.3
    for kind, option in [("LeakyReLU", "alpha"), ("LeakyReLU", "negative_slope"), ("ReLU", "negative_slope")]:
        layer = from_keras(kind, **{option: 0.5})
        assert (layer.activation, layer.slope) == ("leaky-relu", 0.5)


def test_an_elu_with_another_alpha_is_refused_by_name():
    content = onnx_model("y = Elu<alpha=0.5>(x)", [3]).SerializeToString()
    assert "operator Elu: alpha=0.5 is not supported" in refusal(content, "model.onnx")
    with pytest.raises(KnobnetError, match=r"alpha=0\.5 is not supported"):
        from_keras("ELU", alpha=0.5)
