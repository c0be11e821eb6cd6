"""Tuned state dicts in real PyTorch. `make frameworks` runs this."""

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from knobnet_service.tasks.formats import as_imported, load
from knobnet_shared.errors import KnobnetError

SAVE = {".pt": torch.save, ".safetensors": safetensors.torch.save_file}
LOAD = {".pt": lambda path: torch.load(path, weights_only=True), ".safetensors": safetensors.torch.load_file}


class Named(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(5, 2)
        self.body = nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 5, bias=False), nn.Tanh())

    def forward(self, x):
        return self.head(self.body(x))


def exported(network, path):
    path.write_bytes(as_imported.write(network, network.saved_keys, path.suffix))
    return LOAD[path.suffix](path)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("source", SAVE)
@pytest.mark.parametrize("target", SAVE)
def test_load_state_dict_takes_it(dtype, source, target, tmp_path):
    torch.manual_seed(0)
    model = Named().to(dtype)
    model.head.double()
    before = {key: tensor.clone() for key, tensor in model.state_dict().items()}
    SAVE[source](model.state_dict(), tmp_path / f"model{source}")
    network = load(tmp_path / f"model{source}", "tanh")
    first = network.tunable[0]
    first.weight[:] = np.random.default_rng(0).normal(size=first.weight.shape)

    tuned = exported(network, tmp_path / f"tuned{target}")
    expected = before | {"body.0.weight": torch.tensor(first.weight).to(dtype)}
    torch.testing.assert_close(dict(tuned), expected, rtol=0, atol=0)
    assert source != ".pt" or target != ".pt" or list(tuned) == list(before)
    model.load_state_dict(tuned, strict=True)
    x = torch.randn(6, 3, dtype=torch.float64)
    np.testing.assert_allclose(model.double()(x).detach(), network.predict(x.numpy()), atol=torch.finfo(dtype).eps * 8)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("target", SAVE)
def test_tied_weights_load_unless_they_were_tuned_apart(transposed, target, tmp_path):
    model = nn.Sequential(nn.Linear(3, 3), nn.Tanh(), nn.Linear(3, 3))
    model[2].weight = nn.Parameter(model[0].weight.t()) if transposed else model[0].weight
    torch.save({"epoch": 3, "model": model.state_dict()}, tmp_path / "checkpoint.pt")
    network = load(tmp_path / "checkpoint.pt", "tanh")
    network.tunable[0].weight[0, 1] = 2
    with pytest.raises(KnobnetError, match="tuned apart"):
        exported(network, tmp_path / f"tuned{target}")
    network.tunable[1].weight[(1, 0) if transposed else (0, 1)] = 2
    model.load_state_dict(exported(network, tmp_path / f"tuned{target}"), strict=True)
    x = torch.randn(6, 3)
    np.testing.assert_allclose(model(x).detach(), network.predict(x.numpy()), atol=1e-5)


@pytest.mark.parametrize("source", SAVE)
def test_a_state_dict_with_buffers_is_refused_and_so_never_comes_back_without_them(source, tmp_path):
    model = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4), nn.ReLU(), nn.Linear(4, 2))
    SAVE[source](model.state_dict(), tmp_path / f"model{source}")
    with pytest.raises(KnobnetError, match=r"torch\.onnx\.export"):
        load(tmp_path / f"model{source}", "relu")
