import json
import os
import subprocess
from pathlib import Path

import pytest

REPO = Path(__file__).parents[2]
HEAVY = {"numpy", "pydantic", "streamlit", "onnx", "pyfive", "pillow", "amqtt", "psutil"}
EVERY_MODULE = """
import importlib, pkgutil, knobnet_edge
for module in pkgutil.walk_packages(knobnet_edge.__path__, "knobnet_edge."):
    importlib.import_module(module.name)
import gpiozero, smbus2, zeroconf
"""


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, cwd=cwd, env=environment | {"CC": "false"}, capture_output=True, text=True)


@pytest.mark.timeout(600)
def test_the_light_install_runs_the_board_commands_and_its_units_verify(tmp_path):
    stage = tmp_path / "my board & co"
    installed = run("sh", REPO / "edge_node/install.sh", "--stage", stage, cwd=tmp_path)
    assert installed.returncode == 0, installed.stderr
    [packages] = stage.glob("venv/lib/*/site-packages")
    names = {path.name.split("-")[0].lower() for path in packages.glob("*.dist-info")}
    assert {"knobnet", "smbus2", "rplcd"} <= names
    assert not names & HEAVY
    compiled = {path.relative_to(packages).parts[0] for path in packages.rglob("*.so")}
    assert compiled <= {"zeroconf", "wcwidth"}  # both are optional speed-ups of plain Python
    assert run(stage / "venv/bin/python", "-c", EVERY_MODULE, cwd=tmp_path).stderr == ""

    knobnet = stage / "venv/bin/knobnet"
    for command in ("run", "setup", "pair", "terminal", "prompt"):
        assert "--config" in run(knobnet, "board", command, "--help", cwd=tmp_path).stdout
    assert "with --config" in run(knobnet, "board", "prompt", "--data", tmp_path, cwd=tmp_path).stderr
    assert "Run it on the host" in run(knobnet, "status", "--data", tmp_path, cwd=tmp_path).stderr
    (tmp_path / "board.toml").write_text("version = 1")
    examined = run(knobnet, "board", "doctor", "--json", "--data", tmp_path, cwd=tmp_path)
    assert "no account yet" in json.loads(examined.stdout)["findings"][-1]["text"]

    host_unit = (REPO / "edge_node/knobnet-host.service").read_text()
    (stage / "knobnet-host.service").write_text(host_unit.replace("@USER@", "root").replace("@KNOBNET@", str(knobnet)))
    for unit in ("knobnet-board.service", "knobnet-host.service"):
        verified = run("systemd-analyze", "verify", stage / unit, cwd=tmp_path)
        assert verified.returncode == 0, verified.stderr
        assert unit not in verified.stderr
