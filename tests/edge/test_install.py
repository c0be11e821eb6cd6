import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from packaging.utils import canonicalize_name

REPO = Path(__file__).parents[2]
HEAVY = {"numpy", "pydantic", "streamlit", "onnx", "pyfive", "pillow", "amqtt", "psutil"}
OWN = {"knobnet", "pip", "setuptools"}  # the last two come with a venv
EVERY_MODULE = """
import importlib, pkgutil, knobnet_edge
for module in pkgutil.walk_packages(knobnet_edge.__path__, "knobnet_edge."):
    if module.name != "knobnet_edge.midi_supriya":  # its libraries are optional
        importlib.import_module(module.name)
import gpiozero, smbus2, zeroconf
"""


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        command, cwd=cwd, env=environment | {"CC": "false"} | variables, capture_output=True, text=True
    )


@pytest.mark.timeout(600)
def test_the_light_install_runs_the_board_commands_and_its_units_verify(tmp_path):
    stage = tmp_path / "my board & co"
    installed = run("sh", REPO / "edge_node/install.sh", "--stage", stage, cwd=tmp_path)
    assert installed.returncode == 0, installed.stderr
    [packages] = stage.glob("venv/lib/*/site-packages")
    names = {path.name.split("-")[0].lower() for path in packages.glob("*.dist-info")}
    assert {"knobnet", "smbus2", "rplcd"} <= names
    assert not names & HEAVY
    locked = {line.split()[0] for line in (REPO / "requirements.lock").read_text().splitlines() if "==" in line}
    versions = (path.stem.split("-") for path in packages.glob("*.dist-info"))
    assert {f"{canonicalize_name(name)}=={version}" for name, version in versions if name not in OWN} <= locked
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


def write_wheel(folder, name, version, *requirements):
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        info = f"{name}-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", "\n".join(lines + [f"Requires-Dist: {each}" for each in requirements]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any")
        wheel.writestr(f"{info}/RECORD", "")
    return path


def test_both_installs_follow_the_lock_also_when_it_changes(tmp_path):
    """On a project of two tiny wheels, as the whole of Knobnet is large."""
    repo = tmp_path / "my repo"
    shutil.copytree(REPO / "edge_node", repo / "edge_node", ignore=shutil.ignore_patterns("knobnet_edge", "wiring"))
    (repo / "edge_node/requirements.txt").write_text("part")
    project = write_wheel(repo, "project", "1", "part")
    (repo / "pyproject.toml").write_text('[build-system]\nrequires = []\nbuild-backend = "ready"\nbackend-path = ["."]')
    (repo / "ready.py").write_text(
        f"import shutil\ndef build_wheel(to, *_, **__): shutil.copy({project.name!r}, to); return {project.name!r}"
    )
    for version in "123":
        write_wheel(tmp_path, "part", version)
    for version, options in (("2", []), ("1", ["--everything"])):
        (repo / "requirements.lock").write_text(f"part=={version}")
        command = ("sh", repo / "edge_node/install.sh", "--stage", "stage", *options)
        installed = run(*command, cwd=tmp_path, PIP_NO_INDEX="1", PIP_FIND_LINKS=tmp_path.as_uri())
        assert installed.returncode == 0, installed.stderr
        assert [path.stem for path in tmp_path.glob("stage/venv/lib/*/site-packages/part-*")] == [f"part-{version}"]
