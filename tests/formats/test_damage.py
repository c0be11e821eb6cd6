"""Files that are cut short, too large, damaged or of the wrong kind."""

import io
import re
import zipfile

import numpy as np
import pytest

from knobnet_service.tasks.formats import keras_process, load
from knobnet_shared import limits
from knobnet_shared.errors import KnobnetError
from tests.formats.fuzz import model_file
from tests.formats.support import FIXTURES, SAMPLES, refusal
from tests.support.fuzzing import fuzz

WEIGHTS = SAMPLES / "relu-neuron" / "weights.dbl"
FILES = [FIXTURES / name for name in ("checkpoint.pt", "stream.pt", "half.safetensors", "traced.onnx")]


@pytest.mark.parametrize("name", ["same.keras", "nested.h5"])
def test_a_keras_file_cut_short_is_refused(name):
    assert "cut short" in refusal((FIXTURES / name).read_bytes()[:-100], name)


def test_a_keras_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(keras_process, "MOST_SECONDS", 1e-4)
    assert "damaged" in refusal((FIXTURES / "nested.h5").read_bytes(), "nested.h5")


def test_a_damaged_heap_in_an_hdf5_file_is_refused():
    content = bytearray((FIXTURES / "nested.h5").read_bytes())
    for heap in re.finditer(b"GCOL", bytes(content)):
        content[heap.start() + 16 : heap.start() + 32] = bytes(16)  # its first object now has a length of 0
    assert "damaged" in refusal(bytes(content), "nested.h5")


@pytest.mark.parametrize("path", [*FILES, WEIGHTS], ids=lambda path: path.name)
def test_a_file_cut_short_anywhere_is_refused(path):
    content = path.read_bytes()
    for length in [*range(0, len(content), len(content) // 60), len(content) - 8, len(content) - 1]:
        message = refusal(content[:length], path.name, "tanh" if path in FILES[:3] else None)
        assert message.startswith(f"Cannot read {path.name}: ")


@pytest.mark.parametrize("path", [*FILES, WEIGHTS], ids=lambda path: path.name)
def test_damaged_files_are_read_or_refused_within_the_caps(path):
    assert min(fuzz(model_file, 300, path, *(["tanh"] if path in FILES[:3] else []))) > 0


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.onnx").open("wb") as file:
        file.truncate(100 * limits.FILE_BYTES)
    with pytest.raises(KnobnetError, match="limit of 64 MB"):
        load(tmp_path / "big.onnx")


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model/data.pkl", bytes(limits.FILE_BYTES + 1))
    for name in ("model.pt", "model.keras"):
        assert "unpacked, it is larger than the limit" in refusal(content.getvalue(), name)


@pytest.mark.parametrize("precision", ["<f8", "<f4"])
def test_a_dbl_file_in_the_wrong_byte_order_is_refused(precision):
    swapped = np.fromfile(WEIGHTS, ">f8").astype(precision).astype("<f8").tobytes()
    assert "byte order" in refusal(swapped, "weights.dbl")


def test_what_is_no_model_file_is_named(tmp_path):
    (tmp_path / "folder.onnx").mkdir()
    (tmp_path / "empty.onnx").touch()
    (tmp_path / "model.joblib").write_text("x")
    problems = {"folder.onnx": "not a file", "empty.onnx": "empty", "gone.pt": "no file", "model.joblib": "reads"}
    for name, problem in problems.items():
        with pytest.raises(KnobnetError, match=problem):
            load(tmp_path / name)
