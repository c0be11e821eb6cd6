"""A notebook, the examples and `knobnet predict`, on a running system."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from knobnet import KnobnetError, Param, build, challenge, connect, measure, picture_input
from knobnet_shared.commands.workshop import ImportModel
from tests.support.pictures import colour_reader
from tests.support.system import System
from tests.support.waiting import wait_for

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_notebooks_tune_a_room_together(headless):
    folder, bias = headless.data.root, Param(1, "bias", (0,))
    cases = challenge("xor", folder).train
    with connect(data=folder) as room, connect("main", str(folder)) as other:
        before = other.predict(cases.inputs) - other.get(bias)
        loss = room.set(bias, 0.123456789)
        assert room.loss == other.loss == loss == pytest.approx(measure(other.network, cases, "mse").loss)
        assert other.get(bias) == 0.123456789
        np.testing.assert_allclose(other.predict(cases.inputs), before + 0.123456789)
        with pytest.raises(KnobnetError, match="layer 7"):
            room.set(Param(7, "bias", (0,)), 1)
        assert "notebook" in headless.data.passwords.read_text()
    wait_for(lambda: "notebook" not in headless.data.passwords.read_text())
    with pytest.raises(KnobnetError, match="mian"):
        connect("mian", folder)


def test_a_notebook_loads_a_whole_network_into_a_room(headless):
    with connect(data=headless.data.root) as room:
        before, xor = room.network, challenge("xor", headless.data.root)
        for network in (xor.start(5), build([2, 5, 1])):
            room.load(network)
            assert room.network.vector().tolist() == network.vector().tolist()
            network.set("w1.2.1", 0.5)
            assert room.set("w1.2.1", 0.5) == pytest.approx(measure(network, xor.train, "mse").loss)
        with pytest.raises(KnobnetError, match=r"b1\.6 was not set: layer 0 has no bias"):
            room.set("b1.6", 1)
        room.load(before)


def test_the_example_lowers_a_rooms_loss(headless):
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / "network_in_a_room.py", headless.data.root], text=True
    )
    before, after = map(float, printed.split()[1::2])
    assert after < before


def test_a_picture_reaches_a_room_and_its_lcd(tmp_path):
    picture, path = Image.new("L", (90, 90), 255), tmp_path / "seven.png"
    ImageDraw.Draw(picture).line([(20, 20), (60, 20), (35, 75)], 0, 9)
    picture.save(path)
    with System(tmp_path / "data", challenge="digits", dashboard=False) as system:
        network, board = challenge("digits", system.data.root).start(), system.board("screen")
        expected, lines = network.predict(picture_input(path.read_bytes(), network)), board.lcd["lines"]
        np.testing.assert_allclose(system.cli_json("predict", "room:main", path)["outputs"], expected)
        wait_for(lambda: board.lcd["lines"] != lines)

        login = system.account("camera")
        account = f'host = "{login.host}"\nport = {login.port}\nusername = "camera"\npassword = "{login.password}"\n'
        (tmp_path / "board.toml").write_text(f"version = 1\n[account]\n{account}")
        example = [sys.executable, EXAMPLES / "network_camera.py", tmp_path / "board.toml"]
        assert int(subprocess.check_output(example, input=f"{path}\n", text=True)) == expected.argmax()

        system.call(ImportModel("main", "colours.safetensors"), colour_reader())
        noise = np.random.default_rng(0).integers((256, 256, 128), size=(1500, 2000, 3), dtype=np.uint8)
        Image.fromarray(noise // np.array([2, 1, 1], np.uint8)).save(tmp_path / "seen.jpg")
        assert subprocess.check_output(example, input=f"{tmp_path / 'seen.jpg'}\n", text=True) == "Green\n"
