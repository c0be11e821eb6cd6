"""Files that Keras, PyTorch and scikit-learn saved give those frameworks' own outputs."""

import json

import numpy as np
import pytest

from knobnet_service.tasks.formats import load
from tests.formats.support import CASES, FIXTURES, SAMPLES

BLOCKS = (
    "depthwise-conv2d:linear prelu:linear activation:silu conv2d:linear skip:relu6 conv2d:linear skip:hard-swish "
    "reshape:linear layer-norm:linear flatten:linear dense:gelu dense:gelu-tanh dense:selu dense:softplus "
    "dense:linear prelu:linear dense:linear layer-norm:linear dense:linear"
)


@pytest.mark.parametrize("folder", sorted((SAMPLES / "models").iterdir()), ids=lambda folder: folder.name)
def test_a_sample_matches_its_framework(folder):
    case = json.loads((folder / "case.json").read_text())
    inputs, expected = (np.loadtxt(folder / name, delimiter=",", ndmin=2) for name in ("inputs.csv", "expected.csv"))
    network = load(folder / case["model"], *case["args"][1:])
    np.testing.assert_allclose(network.predict(inputs), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", CASES)
def test_a_fixture_matches_its_framework(name):
    case = CASES[name]
    network = load(FIXTURES / name, case["activation"])
    np.testing.assert_allclose(network.predict(case["inputs"]), case["outputs"], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("binary.onnx", "dense:relu dense:softmax"),
        ("nested.keras", "scale:linear dense:relu dense:linear"),
        ("traced.onnx", "scale:linear conv2d:linear max-pool2d:relu flatten:linear dense:log-softmax"),
        *((f"blocks-opset{opset}.onnx", BLOCKS) for opset in (9, 17, 18)),
    ],
)
def test_a_frameworks_steps_merge_into_the_layers_a_person_would_draw(name, layers):
    assert [f"{layer.kind}:{layer.activation}" for layer in load(FIXTURES / name).every_layer] == layers.split()


def test_the_labs_neuron_follows_the_labs_formula():
    folder = SAMPLES / "relu-neuron"
    *weights, bias = np.fromfile(folder / "weights.dbl", ">f8")
    inputs = np.fromfile(folder / "NNTrainData0000.dbl", ">f8")[:500] * [[1], [-1]]
    expected = np.maximum(0, (inputs @ weights + bias) / 20)
    assert expected.max() > 0
    np.testing.assert_allclose(load(folder / "weights.dbl").predict(inputs).ravel(), expected)
