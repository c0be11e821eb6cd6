"""Importing a model: its files, its data, and the state dict that comes back."""

import io
import zipfile

import numpy as np
import pytest
import safetensors
import safetensors.numpy

from knobnet_service.network import Network, Param
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Library
from knobnet_shared.commands.contests import CreateContest
from knobnet_shared.commands.rooms import SwitchChallenge
from knobnet_shared.commands.workshop import (
    Attached,
    BuildNetwork,
    ExportRoom,
    ImportModel,
    KeepChallenge,
    PreviewModel,
)
from knobnet_shared.errors import KnobnetError
from tests.formats.support import CASES, FIXTURES, SAMPLES
from tests.migration.old_folder import unpacked
from tests.support.system import System

W = Param(0, "weight", (0, 0))
ONNX, MOBILE = SAMPLES / "models" / "torch-cnn-onnx", SAMPLES / "models" / "keras2-mobile" / "keras_model.h5"
STATE_DICTS = [name for name in CASES if name.endswith((".pt", ".safetensors"))]


def attach(rig, kind, files, **more):
    first, *others = files
    command = kind("main", first, more=tuple(Attached(name, len(files[name])) for name in others), **more)
    return rig.give(command, file=b"".join(files.values()))


def read(*paths):
    return {path.name: path.read_bytes() for path in paths}


def model(*sizes):
    network = Network.dense(sizes, "tanh")
    network.randomize(np.random.default_rng(0))
    return {"mine.safetensors": formats.encode(network, ".safetensors")}


def as_imported(rig, extension):
    rig.give(ExportRoom("main", extension, as_imported=True))
    return rig.file


@pytest.mark.parametrize("names", [("model.onnx", "model.onnx.data"), ("model.onnx.data", "model.onnx")])
def test_a_model_comes_with_its_data_file_in_either_order(rig, names):
    for name in names:
        with pytest.raises(KnobnetError) as refused:
            attach(rig, PreviewModel, read(ONNX / name))
        assert refused.value.kind == "incomplete"
    assert attach(rig, ImportModel, read(*(ONNX / name for name in names)))["challenge"] == "model-imported"
    assert rig.weights() == formats.load(ONNX / "model.onnx").vector().tolist()


def test_labels_come_with_their_model(rig):
    assert attach(rig, PreviewModel, read(MOBILE))["lacks_labels"]
    attach(rig, ImportModel, {"labels.txt": b"0 Cat\n1 Dog\n2 Bear\n"} | read(MOBILE))
    assert rig.feed("rooms/main/layout")["output_names"] == ["Cat", "Dog", "Bear"]


def test_files_that_make_no_one_model_are_refused(rig):
    with pytest.raises(KnobnetError, match="one model at a time"):
        attach(rig, ImportModel, model(2, 1) | read(MOBILE))
    with pytest.raises(KnobnetError, match="cut short"):
        rig.give(ImportModel("main", "a.onnx", more=(Attached("a.onnx.data", 9),)), file=b"short")


@pytest.mark.parametrize(
    ("name", "question"), [("tokens.onnx", "stated"), ("half.pt", "between"), ("ends-in-sigmoid.pt", "each")]
)
def test_only_a_file_without_activations_is_asked_for_them(rig, name, question):
    assert attach(rig, PreviewModel, read(FIXTURES / name))["activations"] == question


def test_an_import_takes_the_data_that_it_is_told_to(rig):
    rig.give(SwitchChallenge("main", "spirals"))
    spirals, preview = rig.room().run.task.title, attach(rig, PreviewModel, model(2, 3, 1))
    offered = {each["name"] for each in preview["challenges"]}
    assert (preview["room_data"], offered & {"xor", "spirals", "digits"}) == (spirals, {"xor"})
    assert attach(rig, ImportModel, model(2, 3, 1))["data"] == spirals
    assert attach(rig, ImportModel, model(2, 3, 1), challenge="xor")["data"] == "XOR"
    assert rig.feed("rooms/main/layout")["train"]["targets"] == [[0], [1], [1], [0]]
    with pytest.raises(KnobnetError, match="does not suit this model, which has 2 inputs"):
        attach(rig, ImportModel, model(2, 3, 1), challenge="digits")
    assert attach(rig, ImportModel, model(2, 3, 1), use_data=False)["data"] is None
    assert attach(rig, PreviewModel, model(2, 3, 1))["room_data"] is None


def test_a_model_without_data_gets_no_verdict(rig):
    attach(rig, ImportModel, model(2, 3, 1), use_data=False)
    board = rig.board()
    assert (board.lcd["lines"][1].split(), board.lcd["solved"]) == (["Moved", "0.0000"], False)
    assert (rig.feed("rooms/main/layout")["rule"], rig.feed("rooms/main/frame")["solved"]) == ("", False)
    assert rig.feed("rooms/main/coach/pi")["hint"] is None
    board.tune(W, 2)
    assert rig.room().run.score.loss > 0
    rig.wait(400, step=100)
    (summary,) = rig.feed("overview")["rooms"]
    assert (summary["solved"], summary["stuck"], summary["has_verdict"]) == (False, False, False)

    kept = rig.give(KeepChallenge("main", "Kept"))["challenge"]
    with pytest.raises(KnobnetError, match="without data"):
        rig.give(CreateContest("Cup", challenges=(kept,), teams=("a", "b"), minutes=5))
    for command in (BuildNetwork("main", hidden=(4,)), SwitchChallenge("main", kept)):
        rig.give(command)
        rig.restart()
        assert rig.room().run.score.solved is None


def test_a_model_that_the_first_release_stored_without_data_gets_none_either(tmp_path):
    library = Library(unpacked(tmp_path).challenges)
    models = [library.load(each.name) for each in library.list() if each.group == "Imported"]
    assert {task.start().input_size: task.has_verdict for task in models} == {2: True, 3: False}


@pytest.mark.parametrize("name", STATE_DICTS)
def test_a_state_dict_comes_back_tuned_with_its_keys_and_types(rig, name):
    activation = CASES[name]["activation"]
    original = formats.load(FIXTURES / name, activation)
    attach(rig, ImportModel, read(FIXTURES / name), activation=activation)
    rig.board().tune(W, 0.25)
    original.set(W, 0.25)
    rig.restart()
    for extension in {".safetensors", original.saved_keys.extension}:
        content = as_imported(rig, extension)
        if extension == original.saved_keys.extension:
            back = formats.decode(content, f"tuned{extension}", activation)
            assert (back.saved_keys, back.vector().tolist()) == (original.saved_keys, original.vector().tolist())
        else:
            assert dict(safetensors.deserialize(content)).keys() == {key.name for key in original.saved_keys.keys}
    rig.give(ExportRoom("main"))
    original.input_names = formats.decode(rig.file, "plain.safetensors").input_names
    assert rig.file == formats.encode(original, ".safetensors")


def test_a_state_dict_that_drives_in_a_world_comes_back(rig):
    rig.give(SwitchChallenge("main", "balance"))
    weights = {"weight": np.float16([[0.1, 0.2, 3, 1]])}
    assert attach(rig, ImportModel, {"pole.safetensors": safetensors.numpy.save(weights)}, activation="relu")["data"]
    rig.restart()
    assert safetensors.numpy.load(as_imported(rig, ".safetensors"))["weight"].tobytes() == weights["weight"].tobytes()


def test_what_cannot_come_back_as_imported_is_refused_with_the_cause(rig):
    with pytest.raises(KnobnetError, match="not imported from a state dict"):
        as_imported(rig, ".pt")
    attach(rig, ImportModel, read(FIXTURES / "half.pt"), activation="tanh")
    with pytest.raises(KnobnetError, match=r"not as '\.onnx'"):
        as_imported(rig, ".onnx")
    rig.board().tune(W, 70000)
    with pytest.raises(KnobnetError, match="the limit of its float16"):
        as_imported(rig, ".pt")
    rig.give(BuildNetwork("main", hidden=(9, 9), drop=True))
    with pytest.raises(KnobnetError, match="rebuilt"):
        as_imported(rig, ".pt")


def test_tied_weights_come_back_only_while_they_are_equal(rig):
    eye = np.eye(2, dtype=np.float32)
    attach(
        rig,
        ImportModel,
        {"a.safetensors": safetensors.numpy.save({"0.weight": eye, "1.weight": eye})},
        activation="relu",
    )
    tied = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_imported(rig, ".pt"))) as apart, zipfile.ZipFile(tied, "w") as archive:
        for name in apart.namelist():  # the second tensor is pointed at storage "0"
            archive.writestr(name, apart.read(name).replace(b"X\x01\0\0\x001", b"X\x01\0\0\x000"))
    attach(rig, ImportModel, {"tied.pt": tied.getvalue()}, activation="relu")
    board = rig.board()
    board.tune(W, 0.5)
    with pytest.raises(KnobnetError, match="tuned apart"):
        as_imported(rig, ".pt")
    board.tune(Param(1, "weight", (0, 0)), 0.5)
    assert formats.decode(as_imported(rig, ".pt"), "tuned.pt", "relu").vector().tolist() == [0.5, 0, 0, 1] * 2


def test_the_commands_say_which_data_and_give_the_state_dict_back_after_a_restore(headless, tmp_path):
    mine, weights = tmp_path / "mine.safetensors", {"fc.weight": np.float16([[1, 2]]), "fc.bias": np.float32([3])}
    safetensors.numpy.save_file(weights, mine)
    assert "no data" in headless.cli("import", ONNX / "model.onnx.data", ONNX / "model.onnx").stdout
    assert "“NAND”" in headless.cli("import", mine, "--activation", "relu", "--challenge", "nand").stdout
    assert headless.cli_json("import", mine, "--activation", "relu", "--no-data")["data"] is None
    headless.cli("backup", tmp_path / "backup.zip")
    restored = System(tmp_path / "restored", dashboard=False)
    restored.cli("restore", tmp_path / "backup.zip")
    with restored:
        restored.cli("export", "--as-imported", tmp_path / "tuned.safetensors")
    back = safetensors.numpy.load_file(tmp_path / "tuned.safetensors")
    assert {key: it.tobytes() for key, it in back.items()} == {key: it.tobytes() for key, it in weights.items()}
