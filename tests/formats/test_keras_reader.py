"""Keras files, edited into ones that must be refused."""

import io
import json
import shutil
import zipfile

import h5py
import numpy as np
import pytest

from knobnet_service.tasks.formats import keras_file
from knobnet_service.tasks.formats.containers import ModelFile
from knobnet_service.tasks.formats.hdf5 import Hdf5
from knobnet_shared.errors import KnobnetError
from tests.formats.support import CASES, FIXTURES, SAMPLES

KERNEL = "model_weights/b/b/kernel"


def load(path, activation=None):
    """In this process, to spare starting one for each case."""
    return keras_file.read(ModelFile(path.name, path.read_bytes(), activation, path.parent))


@pytest.fixture
def path(tmp_path):
    return shutil.copy(FIXTURES / "functional.h5", tmp_path / "model.h5")


def multiplied(model):
    first, second = (layer["inbound_nodes"][0]["args"] for layer in model["layers"][2:4])
    model["layers"][3].update(class_name="Multiply", inbound_nodes=[{"args": [[*first, *second]], "kwargs": {}}])


def called_twice(model):
    model["layers"][3]["inbound_nodes"] += model["layers"][1]["inbound_nodes"]


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda model: model["layers"][2].update(class_name="Lambda"), r"\(Lambda\): Knobnet has no such layer"),
        (lambda model: model["layers"][1].update(module="mine"), "your own making"),
        (lambda model: model["layers"][1]["config"].update(activation="mish"), "layer 'b'.*'mish'"),
        (lambda model: model["layers"][1]["config"].update(dtype="mixed_float16"), "mixed_float16"),
        (lambda model: model["layers"][1]["config"].update(sharpen=True), "sharpen=True"),
        (lambda model: model["layers"][1]["config"].update(use_bias=False), "holds 2"),
        (lambda model: model["layers"][2]["inbound_nodes"][0]["kwargs"].update(training=True), "training"),
        (lambda model: model["layers"][0]["config"].update(batch_shape=[None, None]), "no fixed size"),
        (lambda model: model.update(output_layers=["b", 0, 0]), "outputs"),
        (called_twice, "used twice"),
        (multiplied, r"\(Multiply\): it joins two branches"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(path, edit, named):
    with h5py.File(path, "r+") as file:
        model = json.loads(file.attrs["model_config"])
        edit(model["config"])
        file.attrs["model_config"] = json.dumps(model)
    with pytest.raises(KnobnetError, match=named):
        load(path)


def linked(file, other):
    file[KERNEL] = h5py.ExternalLink(other, "kernel")


def linked_through_a_soft_link(file, other):
    file["away"] = h5py.ExternalLink(other, "/")
    file[KERNEL] = h5py.SoftLink("/away/kernel")


def stored_elsewhere(file, other):
    file.create_dataset(KERNEL, (3, 4), "f4", external=[(other, 0, 48)])


def virtual(file, other):
    layout = h5py.VirtualLayout((3, 4), "f4")
    layout[:] = h5py.VirtualSource(other, "kernel", (3, 4))
    file.create_virtual_dataset(KERNEL, layout)


def huge(file, other):
    file.create_dataset(KERNEL, (10**6, 10**6), "f4", chunks=(10, 10))


@pytest.mark.parametrize(
    ("replace", "named"),
    [
        (linked, "is a link"),
        (linked_through_a_soft_link, "is a link"),
        (stored_elsewhere, "another file"),
        (virtual, "another file"),
        (huge, "limit"),
    ],
)
def test_weights_must_really_be_in_the_file(path, tmp_path, replace, named):
    with h5py.File(tmp_path / "other.h5", "w") as other:
        other["kernel"] = np.ones((3, 4), "f4")
    with h5py.File(path, "r+") as file:
        del file[KERNEL]
        replace(file, str(tmp_path / "other.h5"))
    with pytest.raises(KnobnetError, match=named):
        load(path)


@pytest.mark.parametrize("options", [{}, {"userblock_size": 512}], ids=str)
def test_tensors_are_read_as_the_hdf5_library_wrote_them(options):
    random, content = np.random.default_rng(0), io.BytesIO()
    tensors = {"wide": random.random((3, 700_001), "f4"), "one": np.float32(2), "none": np.zeros((0, 4))}
    tensors |= {f"層/{kind}": (100 * random.random((5, 3))).astype(kind) for kind in ("<f2", ">f4", "<f8", "i1", "<u4")}
    tensors |= {f"many/é{number}": np.arange(number + 1) for number in range(40)}
    with h5py.File(content, "w", **options) as file:
        file.update(tensors)
    tree = Hdf5(content.getvalue())
    for name, tensor in tensors.items():
        np.testing.assert_array_equal(tree.tensor(name), tensor.astype(float), strict=True)


def test_a_keras_2_file_from_windows_has_backslashes_in_its_paths(tmp_path):
    name, moved = "keras2.14-nested.keras", io.BytesIO()
    with zipfile.ZipFile(FIXTURES / name) as old, zipfile.ZipFile(tmp_path / name, "w") as new:
        with h5py.File(io.BytesIO(old.read("model.weights.h5"))) as source, h5py.File(moved, "w") as target:
            paths = []
            source.visit(paths.append)
            for path in (path.removesuffix("/vars") for path in paths if path.endswith("/vars")):
                source.copy(f"{path}/vars", target.create_group(path.replace("/", "\\")))
        new.writestr("model.weights.h5", moved.getvalue())
        new.writestr("config.json", old.read("config.json"))
    np.testing.assert_allclose(load(tmp_path / name).predict(CASES[name]["inputs"]), CASES[name]["outputs"], atol=1e-4)


def test_keras_2_weights_alone_are_refused_if_a_layer_without_weights_may_matter(tmp_path):
    path = shutil.copy(SAMPLES / "models" / "keras2-weights-only" / "weights.h5", tmp_path / "weights.h5")
    with pytest.raises(KnobnetError, match="Say which activation goes between its layers"):
        load(path)
    with h5py.File(path, "r+") as file:
        file.create_group("rescaling").attrs["weight_names"] = []
        file.attrs["layer_names"] = ["rescaling", *file.attrs["layer_names"]]
    with pytest.raises(KnobnetError, match=r"not the settings of its layers \(rescaling\)"):
        load(path, "tanh")
