"""Our exports in real PyTorch and onnxruntime, and PyTorch's in Knobnet. `make frameworks` runs this."""

import json

import numpy as np
import pytest
import torch
from torch import nn

from knobnet_service.network import Dataset, gradients
from knobnet_service.tasks.formats import encode, load, save
from tests.formats.support import SAMPLES, run_onnx
from tests.formats.test_writers import NETWORKS, rows_for
from tests.frameworks.in_torch import InTorch

FOLDERS = {folder.name: folder for folder in sorted((SAMPLES / "models").iterdir())}


@pytest.fixture(params=[*NETWORKS, *FOLDERS])
def tuned(request):
    """A network of every kind, and every sample, with all its parameters moved; and rows to try it on."""
    if folder := FOLDERS.get(request.param):
        case = json.loads((folder / "case.json").read_text())
        network = load(folder / case["model"], *case["args"][1:])
        rows = np.loadtxt(folder / "inputs.csv", delimiter=",", ndmin=2)
    else:
        network = NETWORKS[request.param].copy()
        rows = rows_for(network)
    network.load_vector(network.vector() * np.random.default_rng(0).uniform(0.9, 1.1, network.size))
    return network, rows


def test_onnxruntime_gives_our_outputs(tuned):
    network, rows = tuned
    np.testing.assert_allclose(run_onnx(encode(network, ".onnx"), rows), network.predict(rows), atol=1e-4, rtol=0)


def test_pytorch_gives_our_outputs_and_our_gradients(tuned, tmp_path):
    network, rows = tuned
    save(network, tmp_path / "tuned.safetensors")
    theirs = InTorch(tmp_path / "tuned.safetensors")
    outputs = theirs(rows)
    np.testing.assert_allclose(outputs.detach(), network.predict(rows), atol=1e-8)
    (outputs - 1).square().mean().backward()
    for layer, kind, ours in gradients(network, Dataset(rows, np.ones(outputs.shape)), "mse").tensors():
        np.testing.assert_allclose(ours, theirs.tensors[f"{layer}.{kind}"].grad, rtol=1e-6, atol=1e-7)


class Block(nn.Module):
    def __init__(self, channels, filters, stride, activation):
        super().__init__()
        depthwise = nn.Conv2d(channels, channels, 3, stride, 1, groups=channels)
        self.through = nn.Sequential(depthwise, nn.BatchNorm2d(channels), activation, nn.Conv2d(channels, filters, 1))
        self.around = nn.Identity() if stride == 1 else nn.Conv2d(channels, filters, 1, stride)

    def forward(self, x):
        return torch.relu(self.through(x) + self.around(x))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("dynamo", "opset"), [(False, 9), (False, 13), (False, 17), (False, 20), (True, 18), (True, 23)]
)
def test_each_exporter_and_opset_is_read(dynamo, opset, tmp_path):
    torch.manual_seed(0)
    kept = nn.GELU(), nn.GELU("tanh"), nn.ELU(), nn.SELU(), nn.SiLU(), nn.PReLU(4), nn.ReLU6(), nn.Softplus()
    blocks = Block(3, 4, 2, nn.Hardswish()), *(Block(4, 4, 1, activation) for activation in kept)
    model = nn.Sequential(*blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.LayerNorm(4), nn.Linear(4, 3)).eval()
    x = 5 * torch.randn(4, 3, 6, 6)
    free = {"dynamic_shapes": [{0: "batch"}]} if dynamo else {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    torch.onnx.export(model, (x,), tmp_path / "model.onnx", dynamo=dynamo, opset_version=opset, **free)
    network = load(tmp_path / "model.onnx")
    assert [layer.kind for layer in network.layers].count("skip") == len(blocks)
    np.testing.assert_allclose(network.predict(x.numpy()), model(x).detach(), atol=1e-4, rtol=0)
