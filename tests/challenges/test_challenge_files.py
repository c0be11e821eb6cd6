"""Challenge files that people write."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from knobnet_service.tasks import formats
from tests.challenges.support import XOR, is_solved, refusal, trained, write_folder

FROM_FILES = """version = 1
title = "Mine"
[data]
source = "table"
file = "cases.csv"
outputs = ["y"]
[network]
file = "model.onnx"
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 3\nnovelty = 1", "this file is version 3, but this Knobnet reads 2"),
        ("version = 1", "", "version is missing; make the first line: version = 1"),
        ('title = "XOR"', "", "title is missing; add it"),
        ('title = "XOR"', "title = XOR", "not valid TOML: Invalid value (at line 2"),
        ("title =", "Title =", "there is no key Title; did you mean title?"),
        ("hidden = [2]", "hiden = [2]", "there is no key network.hiden; did you mean hidden?"),
        ("step =", "grain =", "there is no key knobs.grain; the keys here are low, high, step"),
        ("hidden = [2]", 'front = [{ kind = "conv2d", sise = 3 }]', "network.front (item 1).sise; did you mean size?"),
        ("hidden = [2]", "hidden = 2", "network.hidden cannot be 2: it must be a list in [brackets]"),
        ("hidden = [2]", "hidden = [2, 0]", "network.hidden (item 2) cannot be 0: it must be greater than or equal"),
        ("hidden = [2]", 'front = [{ kind = "embedding" }]', "network: an embedding needs tokens"),
        ('"relu"', '"rleu"', "network.activation cannot be 'rleu': use one of linear, relu"),
        ("par = 9", 'par = "9"', "par cannot be '9': it must be a whole number"),
        ("par = 9", 'display = "curve"', "display 'curve' does not suit this data; use table or plane"),
        ("step = 0.05", "step = nan", "knobs.step cannot be nan"),
        ("step = 0.05", "step = 0.07", "knobs: make low and high multiples of step"),
        ("low = -3", "low = 4", "knobs: put high above low"),
        ("rate = 0.03", "rate = -1", "training: the rate must be above 0"),
        ("[1, 1, 0]", "[1, 1]", "data: case 4 has 2 values, but needs 3"),
        ("[1, 1, 0]", '[1, 1, "0"]', "data: case 4 has '0' that must be a number"),
        ("[data]", "[data]\nnoise = 0.1", 'data: source "cases" takes no noise; remove it'),
        ("[data]", "[data]\nimage = [3, 3]", "has 9 pixels, but a case has 2 inputs"),
        ("spread = 1", "values = [1, 2]", "start.values: the network has 9 parameters, but got 2"),
        ("hidden = [2]", 'file = "../model.onnx"', "network.file cannot be '../model.onnx': give only a file's name"),
        ("par = 9", "par = " + "[" * 5000, "nested too deeply"),
        ("par = 9", "a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("par = 9", "#" * 2**20, "at most 1 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_answered_with_its_key_and_the_cure(library, old, new, message):
    assert message in refusal(library.add_toml, "mine", XOR.replace(old, new))
    assert "mine" not in [each.name for each in library.list()]


def test_the_examples_in_the_manual_work(library):
    manual = (Path(__file__).parents[2] / "docs" / "challenge-files.md").read_text("utf-8")
    first, second = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    for name, text in (("first", first), ("second", second)):
        challenge = library.add_toml(name, text)
        assert is_solved(challenge, trained(challenge))


def test_a_file_from_notepad_keeps_its_comments(library):
    library.add_toml("mine", ("# For 9b\n" + XOR).replace("\n", "\r\n").encode("utf-8-sig"))
    assert (library.folder / "mine.toml").read_text("utf-8").startswith("# For 9b")
    assert library.load("mine").par == 9
    assert "UTF-8" in refusal(library.add_toml, "other", XOR.encode("utf-16"))


def test_the_files_that_it_names_are_copied(library, tmp_path):
    folder = write_folder(tmp_path / "desk", {"cases.csv": b"a;b;y\n0,5;1;2\n"})
    assert "no model file model.onnx" in refusal(library.add_toml, "mine", FROM_FILES, folder)
    model = library.load("xor").start()
    formats.save(model, folder / "model.onnx")
    assert "needs the file cases.csv" in refusal(library.add_toml, "mine", FROM_FILES)
    library.add_toml("mine", FROM_FILES, folder)
    shutil.rmtree(folder)
    challenge = library.load("mine")
    assert challenge.train.inputs.tolist() == [[0.5, 1]]
    assert challenge.start().vector() == pytest.approx(model.vector())


def test_a_broken_file_is_listed_with_its_problem_and_stops_nothing(library):
    files = {"good.toml": XOR, "bad.toml": "version = ", "xor.toml": XOR, "My file.toml": XOR, "lost.toml": FROM_FILES}
    write_folder(library.folder, {name: text.encode() for name, text in files.items()})
    own = {each.name: each for each in library.list() if not each.built_in}
    assert [name for name, each in own.items() if each.ready] == ["good"]
    causes = {"bad": "not valid TOML", "xor": "rename", "My file": "lowercase", "lost": "cases.csv is missing"}
    assert all(cause in own[name].problem for name, cause in causes.items())
    assert refusal(library.load, "bad").startswith("bad.toml: ")
    assert "Did you mean nand?" in refusal(library.load, "nnand")


def test_callers_share_a_challenge_until_one_of_its_files_changes(library):
    text = FROM_FILES.partition("[network]")[0]
    write_folder(library.folder, {"mine.toml": text.encode(), "cases.csv": b"x,y\n1,2\n"})
    assert library.load("mine") is library.load("mine")
    (library.folder / "cases.csv").write_text("x,y\n1,2\n3,4\n")
    assert library.load("mine").rows == 2
    (library.folder / "mine.toml").write_text(text.replace("Mine", "Ours"))
    assert library.load("mine").title == "Ours"


def test_stored_data_that_is_newer_or_damaged_is_named(library):
    library.add_table("mine", b"x,y\n1,2\n", "t.csv", ["y"])
    (path,) = library.folder.glob("*.npz")
    np.savez(path, version=2)
    assert f"{path.name} is version 2" in refusal(library.load, "mine")
    path.write_bytes(b"PK")
    assert f"{path.name} is damaged" in refusal(library.load, "mine")
