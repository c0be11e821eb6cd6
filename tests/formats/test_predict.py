"""`knobnet predict`"""

import json

import numpy as np
import pytest
from PIL import Image

from knobnet.cli import main
from knobnet_service.network import Dense, Flatten, Network
from knobnet_service.tasks.formats import save
from tests.formats.support import SAMPLES
from tests.support.system import knobnet


@pytest.fixture
def adder(tmp_path):
    save(Network([2], [Dense([[1, 10]])]), tmp_path / "adder.safetensors")
    return tmp_path / "adder.safetensors"


@pytest.fixture
def predict(capsys):
    def predict(*words):
        main(["predict", *map(str, words), "--json"])
        return json.loads(capsys.readouterr().out)["outputs"]

    return predict


def test_it_prints_one_json_document_with_nothing_running():
    folder = SAMPLES / "models" / "torch-mnist-pt"
    done = knobnet("predict", folder / "mnist_model.pt", "--activation", "relu", folder / "inputs.csv", "--json")
    document = json.loads(done.stdout)
    assert (list(document), done.stderr) == (["outputs"], "")
    np.testing.assert_allclose(document["outputs"], np.loadtxt(folder / "expected.csv", delimiter=","), atol=1e-4)


def test_a_failure_is_one_line_on_standard_error():
    folder = SAMPLES / "models" / "torch-safetensors"
    done = knobnet("predict", folder / "model.safetensors", folder / "inputs.csv", "--json", check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "--activation" in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.5,0.25\n1,0\n",
        "\ufeffMy sums\r\n\r\nA;B\r\n0,5;0,25\r\n\r\n1;0\r\n",
        "5e-1\t.25\n1\t0",
        ",a,b\n0,0.5,0.25\n1,1,0\n",
    ],
    ids=["header", "european", "tabs", "pandas index"],
)
def test_inputs_as_people_save_them(predict, adder, tmp_path, text):
    (tmp_path / "real.csv").write_bytes(text.encode())
    assert predict(adder, tmp_path / "real.csv") == [[3], [1]]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1,2,3\n", "takes 2 inputs, but in.csv has 3 columns"),
        ("1,2\n3,x\n5,6\n", "line 2"),
        ("1,2\nnan,1\n", "line 2"),
    ],
)
def test_bad_inputs_are_named(predict, adder, tmp_path, text, problem):
    (tmp_path / "in.csv").write_text(text)
    with pytest.raises(SystemExit, match=problem):
        predict(adder, tmp_path / "in.csv")


def test_the_labs_data_file_is_an_input(predict, tmp_path):
    folder = SAMPLES / "relu-neuron"
    np.savetxt(tmp_path / "in.csv", [np.fromfile(folder / "NNTrainData0000.dbl", ">f8")[:500]], delimiter=",")
    expected = predict(folder / "weights.dbl", tmp_path / "in.csv")
    np.testing.assert_allclose(predict(folder / "weights.dbl", folder / "NNTrainData0000.dbl"), expected)


def test_a_picture_is_an_input(predict, tmp_path):
    save(Network([8, 8], [Flatten(), Dense(np.ones((1, 64)))]), tmp_path / "sum.onnx")
    picture = Image.new("L", (8, 8), 255)
    picture.paste(0, (2, 2, 4, 5))
    picture.save(tmp_path / "mark.PNG")
    files = tmp_path / "sum.onnx", tmp_path / "mark.PNG"
    assert predict(*files) == [[6]]
    assert predict(*files, "--as-is") == [[58]]
    assert predict(*files, "--pixels", "-1", "1") == [[6 - 58]]


@pytest.mark.parametrize("extension", [".safetensors", ".onnx"])
def test_a_model_from_a_spreadsheet_finds_its_columns_by_name(tmp_path, capsys, extension):
    def predict(text):
        (tmp_path / "new.csv").write_text(text)
        capsys.readouterr()
        main(["predict", model, str(tmp_path / "new.csv"), "--json"])
        return json.loads(capsys.readouterr().out)["outputs"]

    model, data = str(tmp_path / f"model{extension}"), ["--data", str(tmp_path)]
    (tmp_path / "flats.csv").write_text("rent,Rooms,Area\n5,1,30\n9,2,70\n12,4,90\n")
    main(["challenge", "add", "flats", "--csv", str(tmp_path / "flats.csv"), "--targets", "rent", *data])
    main(["train", "flats", "--epochs", "1", "--out", model, *data])
    plain = predict("2,50")
    assert predict("area;ROOMS\n50;2") == predict("rent,rooms,area\n7,2,50") == predict("a,b\n2,50") == plain
    assert predict("50,2") != plain
    with pytest.raises(SystemExit, match="needs one column 'Rooms'"):
        predict("area,beds\n50,2")
