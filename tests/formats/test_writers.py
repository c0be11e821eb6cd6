"""Each written format gives the network's own outputs, for every kind of layer and activation."""

import json
import subprocess
import sys

import numpy as np
import onnx
import pytest
import safetensors.numpy

from knobnet_service.network import (
    ACTIVATIONS,
    Activation,
    Attention,
    AvgPool2D,
    Conv2D,
    Dense,
    DepthwiseConv2D,
    Embedding,
    Features,
    Flatten,
    LastToken,
    LayerNorm,
    MaxPool2D,
    Network,
    PReLU,
    Reshape,
    Scale,
    Skip,
    Transpose,
)
from knobnet_service.network.layer import KINDS
from knobnet_service.tasks.formats import decode, encode, load, own_format, save
from knobnet_shared.errors import KnobnetError
from tests.formats.support import SAMPLES, refusal, run_onnx

rng = np.random.default_rng(0)


def values(*shape):
    return rng.uniform(-1, 1, shape)


NETWORKS = {
    **{
        name: Network([3], [Dense(values(4, 3), values(4), name, slope=0.3), Dense(values(2, 4))])
        for name in ACTIVATIONS
    },
    "plane": Network(
        [2], [Scale(values(2), 1), Features(), Dense(values(2, 7)), Activation("tanh"), Scale(2, values(2))]
    ),
    "flattened": Network([2, 3], [Flatten(), Dense(values(2, 6), values(2))]),
    "image": Network(
        [7, 6, 2],
        [
            Transpose([2, 0, 1]),
            Conv2D(values(3, 2, 2, 3), values(3), (1, 2), (1, 0, 2, 3), "tanh"),
            MaxPool2D(2, 1, (1, 0, 0, 1)),
            Conv2D(values(2, 3, 1, 1)),
            AvgPool2D((3, 2), 1, 1),
            AvgPool2D(2, padding=1, count_include_pad=True, activation="softmax"),
        ],
    ),
    "sequence": Network(
        [5],
        [
            Embedding(values(3, 4), values(5, 4)),
            Attention(values(4, 4, 4), values(4, 4)),
            Attention(values(4, 4, 4)),
            Dense(values(3, 4), values(3), "softmax"),
            LastToken(),
        ],
    ),
    "skips": Network(
        [2, 5, 4],
        [
            Skip(
                [
                    DepthwiseConv2D(values(4, 1, 3, 3), values(4), 2, 1, "relu6", per_channel=2),
                    Skip([PReLU(values(4), axis=-3), Scale(2, 1)], activation="gelu"),
                ],
                [Scale(3, -1), Conv2D(values(4, 2, 1, 1), None, 2)],
                activation="silu",
            ),
            Flatten(),
            Skip([LayerNorm(values(24), values(24)), PReLU(values(1)), LayerNorm(values(24), None, 0.1)]),
        ],
    ),
    "tokens": Network([4], [Embedding(values(3, 2)), Reshape([2, 4]), Dense(values(1, 4))]),
}
each_network = pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)


def rows_for(network):
    draws = np.random.default_rng(1).uniform(-3, 3, (6, network.input_size))
    return np.abs(draws) // 1 if isinstance(network.layers[0], Embedding) else draws


def test_these_networks_use_every_kind_of_layer():
    assert {layer.kind for network in NETWORKS.values() for layer in network.every_layer} == set(KINDS) - {"head_gains"}


@each_network
def test_safetensors_reads_back_exactly(network, tmp_path):
    save(network, tmp_path / "net.SafeTensors")
    back = load(tmp_path / "net.SafeTensors")
    assert back.architecture() == network.architecture()
    assert np.array_equal(back.vector(), network.vector())


@each_network
def test_onnx_runs_in_onnxruntime_and_reads_back(network):
    content, rows = encode(network, ".onnx"), rows_for(network)
    onnx.checker.check_model(content, full_check=True)
    np.testing.assert_allclose(run_onnx(content, rows), network.predict(rows), atol=1e-5)
    back = decode(content, "net.onnx")
    assert back.architecture() == network.architecture()
    np.testing.assert_allclose(back.vector(), network.vector(), atol=1e-7)


@each_network
def test_the_script_predicts_the_same(network):
    script, rows = {}, rows_for(network)
    exec(encode(network, ".py"), script)
    np.testing.assert_allclose(script["predict"](rows), network.predict(rows), atol=1e-12)


def test_the_script_runs_alone_and_holds_only_what_it_uses(tmp_path):
    network = NETWORKS["relu"]
    save(network, tmp_path / "net.py")
    printed = subprocess.check_output([sys.executable, tmp_path / "net.py", "1", "-2", "3"], text=True)
    np.testing.assert_allclose([np.float64(printed.split())], network.predict([[1, -2, 3]]))
    lines = (tmp_path / "net.py").read_text().splitlines()
    outline = [line for line in lines if line.startswith(("import", "from", "def"))]
    assert outline == ["import sys", "import numpy as np", "def predict(rows):", "def relu(z):"]


@pytest.mark.parametrize("name", ["relu", "flattened"])
def test_a_dense_networks_onnx_has_one_input_of_batch_by_inputs(name):
    (source,) = onnx.load_from_string(encode(NETWORKS[name], ".onnx")).graph.input
    sizes = [axis.dim_param or axis.dim_value for axis in source.type.tensor_type.shape.dim]
    assert sizes == ["batch", NETWORKS[name].input_size]


def test_an_edited_onnx_graph_outweighs_its_metadata():
    model = onnx.load_from_string(encode(NETWORKS["relu"], ".onnx"))
    model.graph.node[1].op_type = "Tanh"
    assert decode(model.SerializeToString(), "net.onnx").layers[0].activation == "tanh"


def test_a_newer_safetensors_version_is_refused_by_name():
    content = safetensors.numpy.save({}, {own_format.KEY: json.dumps({"version": own_format.VERSION + 1})})
    assert "newer Knobnet" in refusal(content, "net.safetensors")


def test_dbl_is_written_byte_for_byte_as_java_writes_it():
    path = SAMPLES / "relu-neuron" / "weights.dbl"
    assert encode(load(path), ".dbl") == path.read_bytes()


@pytest.mark.parametrize(("name", "problem"), [("net.dbl", "only the lab's neuron"), ("net.pt", "Knobnet writes")])
def test_a_refused_save_leaves_the_old_file(tmp_path, name, problem):
    (tmp_path / name).write_text("old")
    with pytest.raises(KnobnetError, match=problem):
        save(NETWORKS["relu"], tmp_path / name)
    assert (tmp_path / name).read_text() == "old"
