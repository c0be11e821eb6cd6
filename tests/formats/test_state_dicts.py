"""Files that hold weights and no architecture."""

import io
import os
import pickle
import zipfile

import numpy as np
import pytest
import safetensors.numpy

from knobnet_service.tasks.formats import decode, load
from tests.formats.support import FIXTURES, refusal


def state_dict(shapes):
    return safetensors.numpy.save({name: np.ones(shape) for name, shape in shapes.items()})


def torch_zip(pickled):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("model/data.pkl", pickled)
    return content.getvalue()


@pytest.mark.parametrize("name", ["deep.pt", "deep.safetensors", "dense.weights.h5"])
def test_the_activation_is_never_guessed(name):
    assert "Say which activation" in refusal((FIXTURES / name).read_bytes(), name)


@pytest.mark.parametrize("spelling", ["LeakyReLU", "leaky_relu", "leaky-relu"])
def test_an_activation_may_be_spelt_as_in_any_framework(spelling):
    assert [layer.activation for layer in load(FIXTURES / "half.pt", spelling).layers] == ["leaky-relu", "linear"]


@pytest.mark.parametrize(
    ("name", "activation", "named"),
    [
        ("half.pt", "mish", "no activation 'mish'"),
        ("half.pt", "relu,relu,relu", "2 layers, but 3 activations"),
        ("ends-in-sigmoid.pt", "tanh", "follows its last layer"),
        ("deep.keras", "relu", "states its own activations (tanh)"),
        ("whole-module.pt", "tanh", "torch.save(model.state_dict(), path)"),
    ],
)
def test_an_activation_that_cannot_be_right_is_refused(name, activation, named):
    assert named in refusal((FIXTURES / name).read_bytes(), name, activation)


def test_sizes_give_the_order_when_names_do_not():
    content = state_dict({"zeta.weight": (4, 3), "alpha.weight": (5, 4), "mid.weight": (2, 5)})
    assert decode(content, "model.safetensors", "relu").shapes == [(3,), (4,), (5,), (2,)]


@pytest.mark.parametrize(
    ("shapes", "named"),
    [
        ({"left.weight": (3, 3), "right.weight": (3, 3)}, "in which order"),
        ({f"{a}{b}.weight": (3, 3) for a in "abcd" for b in "wxyz"}, "in which order"),
        ({"fc1.weight": (4, 3), "fc2.weight": (2, 5)}, "do not fit together"),
        ({"conv.weight": (2, 1, 3, 3)}, "'conv.weight' belongs to a convolution"),
        ({"fc.weight": (2, 2), "norm.weight": (2,)}, "'norm.weight' belongs to a normalisation"),
        ({"fc.weight": (2, 2), "temperature": (1,)}, "'temperature' is no part"),
        ({"embedding.weight": (5, 2)}, "'embedding.weight' is no part"),
        ({"0.weight": (2, 2), "1.weight": (2, 2), "3.weight": (2, 2)}, "only some of its layers"),
    ],
)
def test_weights_that_leave_doubt_are_refused(shapes, named):
    assert named in refusal(state_dict(shapes), "model.safetensors", "relu")


@pytest.mark.parametrize("protocol", [0, 2, 4])
def test_code_in_a_pickle_does_not_run(tmp_path, protocol):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    pickled = pickle.dumps(MakesFolder(), protocol)
    for content in (pickled, torch_zip(pickled)):
        assert "mkdir', and Knobnet never runs code" in refusal(content, "model.pt", "relu")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "pickled",
    [
        pytest.param(b"\x80\x02}r\xff\xff\xff\x7f.", id="a memo index of two billion"),
        pytest.param(b"\x80\x02})" + b"\x85" * 100_000 + b"Ns.", id="a key nested 100,000 deep"),
        pytest.param(b"\x80\x02]q\x00h\x00a.", id="a list inside itself"),
    ],
)
def test_pickles_that_break_the_standard_reader_are_harmless(pickled):
    assert "no state dict" in refusal(torch_zip(pickled), "model.pt", "relu")
