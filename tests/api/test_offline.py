"""The Python API, with nothing running."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import knobnet
from knobnet import Dataset, KnobnetError, Param, Recipe, build, connect, load, train

ROOT = Path(__file__).parents[2]
XOR = Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def test_a_board_imports_neither_numpy_nor_pydantic():
    code = "import sys; from knobnet import Board, Param, KnobnetError; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_public_name_exists_and_is_in_the_guide():
    guide = (ROOT / "docs" / "python-api.md").read_text()
    for name in knobnet.__all__:
        assert getattr(knobnet, name).__name__ == name
        assert re.search(rf"`{name}\b", guide), name
    assert not hasattr(knobnet, "Netwerk")


def test_training_reaches_its_target_and_leaves_frozen_parameters():
    network, frozen = build([2, 8, 1], "tanh"), Param(0, "weight", (0, 0))
    before = network.get(frozen)
    losses = train(network, XOR, recipe=Recipe(rate=0.05, epochs=1000, target=0.001), frozen=[frozen])
    assert losses[-1] <= 0.001 < losses[-2]
    assert network.predict(XOR.inputs).round().tolist() == XOR.targets.tolist()
    assert network.get(frozen) == before


def test_the_example_by_hand_solves_xor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(ROOT / "examples" / "network_by_hand.py")
    assert load("xor.onnx").predict(XOR.inputs).tolist() == XOR.targets.tolist()


def test_the_training_example_learns_the_digits(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    runpy.run_path(ROOT / "examples" / "network_training.py")
    assert float(capsys.readouterr().out.partition("%")[0]) > 93
    assert load("digits.safetensors").output_size == 10


def test_connecting_says_how_to_start_the_system(tmp_path):
    with pytest.raises(KnobnetError, match="knobnet up"):
        connect(data=tmp_path)


def test_parameters_go_by_their_names_on_screen():
    network = build([2, 3, 1])
    network.set("w1.3.2", 0.5)
    assert network.get(Param(0, "weight", (2, 1))) == network.get(" W1.3.2") == 0.5
    train(network, XOR, frozen=["w1.3.2"], recipe=Recipe(epochs=3))
    assert network.get("w1.3.2") == 0.5
    for name, cause in {"w1.4.1": "there is no w1.4.1", "b0.1": "not a name such as", "b1.1.1": "there is no"}.items():
        with pytest.raises(KnobnetError, match=cause):
            network.get(name)


def test_test_losses_are_reported_and_change_no_result():
    plain, watched = build([2, 8, 1], "tanh"), build([2, 8, 1], "tanh")
    opposite, recipe = Dataset(XOR.inputs, 1 - XOR.targets), Recipe(rate=0.05, epochs=200)
    losses = train(watched, XOR, recipe=recipe, test=opposite)
    assert losses == train(plain, XOR, recipe=recipe)
    assert len(losses.test) == len(losses) == 200
    assert losses.test[-1] == pytest.approx(knobnet.measure(watched, opposite, "mse").loss)
    assert losses.test[losses.best_epoch - 1] == min(losses.test) < losses.test[-1] / 2


def test_a_network_prints_and_draws_itself(tmp_path):
    network = build([2, 3, 1], "tanh")
    network.input_names = ["<b>&", "plain"]
    assert repr(network).splitlines()[0] == "Network: 2 in, 1 out, 13 parameters"
    texts = [each.text for each in ElementTree.fromstring(network._repr_svg_()).iter() if each.text]
    assert {"<b>&", "tanh", f"w1.3.2 = {network.get('w1.3.2'):.4g}"} <= set(texts)
    assert sum(" = " in text for text in texts) == network.size
    large = knobnet.challenge("digits-cnn", tmp_path).start()
    assert "conv2d, relu" in repr(large)
    assert len(ElementTree.fromstring(large._repr_svg_()).findall("{*}rect")) == len(large.layers)
