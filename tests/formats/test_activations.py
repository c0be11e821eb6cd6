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


@pytest.mark.parametrize("name", sorted(set(ACTIVATIONS) - {"linear", "relu-20", "step"}))
def test_its_onnx_operators_are_read_with_their_defaults_and_as_we_write_them(name):
    written = onnx.load_from_string(encode(Network.dense([3, 3], output=name), ".onnx"))
    del written.metadata_props[:]
    first, *more = ACTIVATIONS[name].onnx
    for model in (written, *([] if more or first.operands else [onnx_model(f"y = {first.name}(x)", [3])])):
        network = decode(model.SerializeToString(), "model.onnx")
        assert network.layers[-1].activation == name
        np.testing.assert_allclose(network.predict(ROWS), run_onnx(model.SerializeToString(), ROWS), atol=1e-5)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_its_keras_and_torch_names_are_read(name):
    function = ACTIVATIONS[name]
    for keras in (each for each in function.keras if each.name.islower()):
        assert from_keras("Activation", activation=keras.name).activation == name
    for keras in (each for each in function.keras if not each.name.islower()):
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


NUMBERS = {"zero": 0, "tenth": 0.1, "half": 0.5, "one": 1, "three": 3, "six": 6, "twenty": 20, "million": 1e6}


def spelt(body):
    return onnx_model(body, [3], 20, **{name: np.float32(value) for name, value in NUMBERS.items()}).SerializeToString()


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("y = Gelu(x)", "gelu"),
        ('y = Gelu<approximate="tanh">(x)', "gelu-tanh"),
        ("a = Relu(x) y = Min(a, six)", "relu6"),
        ("y = Clip(x, zero)", "relu"),
        ("a = Mul(x, tenth) y = Max(x, a)", "leaky-relu"),
        ("a = Add(x, three) b = Clip(a, zero, six) c = Mul(x, b) y = Div(c, six)", "hard-swish"),
        ("a = Neg(x) b = Exp(a) c = Add(b, one) y = Div(x, c)", "silu"),
        ("a = Softplus(x) b = Greater(x, twenty) y = Where(b, x, a)", "softplus"),
    ],
)
def test_an_activation_is_known_however_it_is_spelt(body, name):
    network = decode(spelt(body), "model.onnx")
    assert [layer.activation for layer in network.layers] == [name]
    np.testing.assert_allclose(network.predict(4 * ROWS), run_onnx(spelt(body), 4 * ROWS), atol=1e-5)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("y = Clip(x, zero, three)", "Clip"),
        ("y = Clip(x, zero, million)", "Clip"),
        ("y = HardSigmoid(x)", "HardSigmoid"),
        ("a = HardSigmoid(x) y = Mul(x, a)", "Mul"),
        ("a = Softplus(x) b = Tanh(a) y = Mul(x, b)", "Mul"),
        ("a = Softplus(x) b = Greater(x, three) y = Where(b, x, a)", "Where"),
        ('y = Gelu<approximate="roughly">(x)', "Gelu"),
    ],
)
def test_what_only_resembles_an_activation_is_refused_by_name(body, named):
    assert f"operator {named}: " in refusal(spelt(body), "model.onnx")


def test_a_keras_relu_may_be_capped_at_six_only():
    assert from_keras("ReLU", max_value=6.0).activation == "relu6"
    for options in ({"max_value": 1.0}, {"max_value": 0.0}, {"max_value": 6.0, "negative_slope": 0.1}):
        with pytest.raises(KnobnetError, match="max_value"):
            from_keras("ReLU", **options)
