"""A small model of the form that Teachable Machine exports, as it is downloaded and as it is unpacked."""

import io
import json
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from knobnet import challenge, cli
from knobnet_service.network import AvgPool2D, Conv2D, Flatten, Network, Transpose
from knobnet_service.rooms.records import RoomRecord
from knobnet_service.rooms.views.layout import room_layout
from knobnet_service.tasks.challenges import Library, imported
from knobnet_service.tasks.formats import decode, encode, load, own_format
from knobnet_service.tasks.formats.teachable_machine import class_names
from knobnet_shared.errors import KnobnetError
from tests.formats.support import FIXTURES, SAMPLES, refusal

MODEL = SAMPLES / "models" / "keras2-mobile" / "keras_model.h5"
LABELS = "0 Cat\n1 Hot dog\n2 Bär\n".encode()
CLASSES = ["Cat", "Hot dog", "Bär"]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture(scope="module")
def network():
    files = {"mine/keras_model.h5": MODEL.read_bytes(), "mine/labels.txt": LABELS, "__MACOSX/._keras_model.h5": b""}
    return decode(zipped(files), "converted_keras.zip")


def test_its_classes_and_pixels_go_with_it_into_our_files_and_into_a_challenge(network, tmp_path):
    task = Library(tmp_path).keep("Kept", imported(network, "mine", challenge("xor")))
    copies = [decode(encode(network, extension), f"mine{extension}") for extension in (".safetensors", ".onnx")]
    for each in (network, *copies, task.start()):
        assert (list(each.classes), each.pixels) == (CLASSES, (-1, 1))
    assert task.output_names == CLASSES
    assert task.image_shape == (12, 12, 3)


def test_predict_names_the_class_of_a_photos_centre(network, tmp_path, capsys):
    shutil.copy(MODEL, tmp_path)
    (tmp_path / "labels.txt").write_bytes(LABELS)
    photo = np.random.default_rng(0).integers(256, size=(12, 30, 3), dtype=np.uint8)
    Image.fromarray(photo).save(tmp_path / "photo.png")
    cli.main(["predict", str(tmp_path / MODEL.name), str(tmp_path / "photo.png"), "--json"])
    answer, expected = json.loads(capsys.readouterr().out), network.predict([photo[:, 9:21] / 127.5 - 1])
    np.testing.assert_allclose(answer["outputs"], expected, atol=1e-9)
    assert answer["labels"] == [CLASSES[expected.argmax()]]


def test_labels_beside_another_kind_of_model_are_not_its_own(tmp_path):
    (tmp_path / "labels.txt").write_bytes(LABELS)
    other = load(shutil.copy(FIXTURES / "nested.h5", tmp_path / MODEL.name))
    assert (other.output_size, other.classes, other.pixels) == (3, (), None)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("\ufeff1 7 up\r\n0 Class 1\r\n\r\n", ["Class 1", "7 up"]),
        ("Cat\nDog", ["Cat", "Dog"]),
        ("10 cents\n20 cents", ["10 cents", "20 cents"]),
    ],
)
def test_labels_as_people_edit_them(text, names):
    assert class_names(text.encode(), 2) == names


def test_labels_of_another_model_and_its_other_exports_are_refused():
    with pytest.raises(KnobnetError, match=r"it has 2 classes, but the labels\.txt with it names 3"):
        class_names(LABELS, 2)
    assert "Tensorflow, and then Keras" in refusal(zipped({"model.json": "{}", "weights.bin": ""}), "tm-my-model.zip")


def test_a_saved_network_has_the_higher_version_only_if_it_needs_it(network):
    def version(each):
        return json.loads(own_format.metadata(each)[own_format.KEY])["version"]

    plain, knows_pixels = Network.dense([4, 2], output="softmax"), Network.dense([4, 2])
    knows_pixels.pixels = (-1, 1)
    assert [version(each) for each in (plain, knows_pixels, Network.dense([2, 2, 1], "gelu"), network)] == [1, 2, 2, 2]


def test_a_page_gets_large_pictures_as_thumbnails():
    layers = [Transpose((2, 0, 1)), Conv2D(np.ones((2, 3, 1, 1))), AvgPool2D(224), Flatten()]
    network = Network((224, 224, 3), layers)
    task = imported(network, "large", challenge("xor"))
    layout = room_layout(RoomRecord("main", "key", "class", "Main", 1, "off"), 1, task, network)
    assert (layout.image_shape, layout.thumbnails, layout.input_names) == ([3, 16, 16], True, [])
    first = task.train.inputs[0].reshape(224, 224, 3)
    np.testing.assert_allclose(layout.train.inputs[0][::256], first[:14, :14].mean(axis=(0, 1)), atol=1e-3)
