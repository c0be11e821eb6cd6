"""Each layer against numbers from elsewhere: a worked example, a plain loop, or onnxruntime."""

import math

import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from knobnet_service.network import Activation, AvgPool2D, Conv2D, MaxPool2D, Network, Param
from knobnet_shared.errors import KnobnetError
from tests.network.examples import XOR, example


def test_the_textbook_xor():
    network = Network.dense([2, 2, 1])
    network.load_vector([1, 1, 1, 1, 0, -1, 1, -2, 0])
    assert network.predict(XOR.inputs).tolist() == XOR.targets.tolist()


def test_every_stage_of_mccaffreys_forward_pass():
    network, values = Network.dense([3, 4, 2], "tanh", "softmax"), np.arange(1, 27) / 100
    first, second = values[:12].reshape(3, 4).T, values[16:24].reshape(4, 2).T
    network.load_vector([*first.flat, *values[12:16], *second.flat, *values[24:]])
    hidden, output = network.trace([1, 2, 3])
    assert hidden.sums[0] == pytest.approx([0.51, 0.58, 0.65, 0.72])
    assert hidden.activations[0] == pytest.approx([0.469945, 0.522665, 0.571670, 0.616909], abs=1e-6)
    assert output.sums[0] == pytest.approx([0.691137, 0.722949], abs=1e-6)
    assert output.activations[0] == pytest.approx([0.492048, 0.507952], abs=1e-6)
    assert output.attention is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("linear", [-2, 0, 1]),
        ("relu", [0, 0, 1]),
        ("leaky-relu", [-0.02, 0, 1]),
        ("relu-20", [0, 0, 0.05]),
        ("step", [0, 0, 1]),
        ("tanh", [-0.964028, 0, 0.761594]),
        ("sigmoid", [0.119203, 0.5, 0.731059]),
        ("sine", [-0.909297, 0, 0.841471]),
        ("softmax", [0.035119, 0.259496, 0.705385]),
        ("log-softmax", [-3.349012, -1.349012, -0.349012]),
    ],
)
def test_activations(name, expected):
    assert Network((3,), [Activation(name)]).predict([-2, 0, 1])[0] == pytest.approx(expected, abs=1e-6)


RNG = np.random.default_rng(0)
FILTERS, BIASES = RNG.normal(size=(4, 2, 3, 2)).astype(np.float32), RNG.normal(size=4).astype(np.float32)


@pytest.mark.parametrize("padding", [(0, 0, 0, 0), (1, 1, 1, 1), (0, 1, 2, 0)])
@pytest.mark.parametrize("stride", [(1, 1), (2, 3)])
@pytest.mark.parametrize(
    ("make", "operator", "tensors", "attributes"),
    [
        (lambda *window: Conv2D(FILTERS, BIASES, *window), "Conv", {"w": FILTERS, "b": BIASES}, {}),
        (lambda *window: MaxPool2D((3, 2), *window), "MaxPool", {}, {}),
        (lambda *window: AvgPool2D((3, 2), *window), "AveragePool", {}, {}),
        (lambda *window: AvgPool2D((3, 2), *window, True), "AveragePool", {}, {"count_include_pad": 1}),
    ],
)
def test_windows_match_onnxruntime(make, operator, tensors, attributes, stride, padding):
    images = np.random.default_rng(1).normal(-1, 1, (3, 2, 7, 6)).astype(np.float32)
    window = {"kernel_shape": (3, 2), "strides": stride, "pads": padding}
    graph = helper.make_graph(
        [helper.make_node(operator, ["x", *tensors], ["y"], **window, **attributes)],
        "window",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, images.shape)],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(tensor, name) for name, tensor in tensors.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    [expected] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": images})
    [stage] = Network(images.shape[1:], [make(stride, padding)]).trace(images)
    np.testing.assert_allclose(stage.activations, expected, atol=1e-5)


def test_gelu_follows_the_error_function():
    z = np.random.default_rng(0).normal(0, 4, 2000)
    exact = [each * (1 + math.erf(each / math.sqrt(2))) / 2 for each in z]
    np.testing.assert_allclose(Network((2000,), [Activation("gelu")]).predict(z)[0], exact, rtol=0, atol=1e-12)


def test_embedding_and_attention_match_a_plain_loop():
    network, _ = example("transformer")
    tokens = [2, 0, 1, 1, 0]
    embedded, attended, *_ = network.trace(tokens)
    x = [embedded.layer.weight[token] + embedded.layer.bias[place] for place, token in enumerate(tokens)]
    weight, bias = attended.layer.weight, attended.layer.bias
    query, key, value = ([weight[part] @ row + bias[part] for row in x] for part in range(3))
    for here in range(5):
        interest = np.exp([query[here] @ key[there] / 2 for there in range(here + 1)])
        shares = interest / interest.sum()
        assert attended.attention[0, here] == pytest.approx([*shares, *[0] * (4 - here)])
        assert attended.activations[0, here] == pytest.approx(
            x[here] + weight[3] @ (shares @ value[: here + 1]) + bias[3]
        )


def test_the_future_stays_hidden_however_low_the_past_scores():
    network, _ = example("transformer")
    network.set(Param(1, "bias", (0, 0)), 1e6)
    network.set(Param(1, "bias", (1, 0)), -1e6)
    assert not np.triu(network.trace([0, 1, 2, 0, 1])[1].attention[0], 1).any()


@pytest.mark.parametrize("token", [-1, 3, 0.5])
def test_an_unknown_token_is_refused(token):
    with pytest.raises(KnobnetError, match="from 0 to 2"):
        example("transformer")[0].predict([0, 0, token, 0, 0])
