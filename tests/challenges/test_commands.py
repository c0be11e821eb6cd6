"""`knobnet challenge add`, `challenge list` and `train`, with nothing running."""

import json
from pathlib import Path

import pytest

from knobnet import cli
from knobnet_service.tasks import formats
from knobnet_service.tasks.challenges import Library
from tests.challenges.support import XOR, csv_file, workbook
from tests.support.system import knobnet


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line):
        cli.main([*line.split(), "--data", "data"])
        return capsys.readouterr()

    return run


def test_add_as_in_the_contract():
    Path("t.csv").write_bytes(csv_file("a,b,y,z", [(n, -n, n % 2, 1) for n in range(150)]))
    done = knobnet("challenge", "add", "mine", "--csv", "t.csv", "--targets", "Y, 4", "--json", "--data", "data")
    assert (json.loads(done.stdout), done.stderr) == ({"rows": 150, "inputs": ["a", "b"], "targets": ["y", "z"]}, "")

    Path("t.csv").write_text("Title\n\na,y\n1,2\n3,x\n5,6\n")
    done = knobnet("challenge", "add", "bad", "--csv", "t.csv", "--targets", "y", "--data", "data", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "knobnet: t.csv, line 5, column 2 (y): 'x' is not a number.\n"


def test_add_takes_a_shape_a_split_and_a_workbook(run):
    Path("t.xlsx").write_bytes(workbook([["who", "x", "pet"], *(["Ann", n, ["cat", "dog"][n % 2]] for n in range(20))]))
    options = "--ignore who --hidden 3,2 --activation tanh --test-share 0.2 --hidden-share 0.1 --seed 4"
    assert "Classes: cat, dog" in run(f"challenge add pets --csv t.xlsx --targets pet {options}").out
    challenge = Library(Path("data/challenges")).load("pets")
    assert (len(challenge.train), len(challenge.test), len(challenge.hidden)) == (14, 4, 2)
    layers = [(len(layer.weight), layer.activation) for layer in challenge.start().tunable]
    assert layers == [(3, "tanh"), (2, "tanh"), (2, "softmax")]


def test_a_toml_file_joins_the_list(run):
    Path("t.toml").write_text(XOR, "utf-8")
    with pytest.raises(SystemExit, match="--seed is for a table"):
        run("challenge add mine --toml t.toml --seed 0")
    assert json.loads(run("challenge add mine --toml t.toml --json").out)["rows"] == 4
    last = json.loads(run("challenge list --json").out)["challenges"][-1]
    assert (last["name"], last["par"], last["built_in"]) == ("mine", 9, False)
    assert "first run: knobnet challenge fetch mnist" in run("challenge list").out


def test_train_shows_progress_and_never_replaces_a_file_unasked(run):
    printed = run("train xor")
    assert "epoch" in printed.err
    assert "Solved." in printed.out
    assert "Not solved" in run("train xor --epochs 1").out
    outputs = formats.load("xor.safetensors").predict([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert outputs.ravel() == pytest.approx([0, 1, 1, 0], abs=0.15)
    assert Path("xor-2.safetensors").exists()


def test_train_reports_the_test_set_but_not_the_hidden_one(run):
    printed = run("train blobs --method sgd --rate 0.5 --epochs 3 --out blobs.onnx --json")
    result = json.loads(printed.out)
    assert (set(result), printed.err) == ({"file", "epochs", "solved", "train", "test"}, "")
    assert (result["epochs"], result["test"]["accuracy"]) == (3, 1)
    assert formats.load("blobs.onnx").predict([[2, 2]])[0, 0] > 0.9


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--out x.txt", "Knobnet writes"), ("--out no/x.onnx", "no folder no"), ("--rate 0", "rate must be above 0")],
)
def test_train_refuses_before_it_starts(run, capsys, options, cause):
    with pytest.raises(SystemExit, match=cause):
        run(f"train xor {options}")
    assert capsys.readouterr().err == ""


def test_add_with_a_title_and_remove(run):
    Path("t.csv").write_text("a,y\n1,2\n3,4\n")
    Path("t.toml").write_text(XOR, "utf-8")
    run("challenge add table --csv t.csv --targets y --title Häuser·房子")
    run("challenge add file --toml t.toml --title Άλλο")
    library = Library(Path("data/challenges"))
    assert (library.load("table").title, library.load("file").title) == ("Häuser·房子", "Άλλο")
    assert json.loads(run("challenge remove table --json").out) == {"removed": "table"}
    assert [each.name for each in library.list() if not each.built_in] == ["file"]
    with pytest.raises(SystemExit, match="no challenge 'table'"):
        run("challenge remove table")
    with pytest.raises(SystemExit, match="xor is built in"):
        run("challenge remove xor")
