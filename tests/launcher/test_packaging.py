"""An installed Knobnet runs away from the checkout, on only the libraries that it declares."""

import os
import subprocess
import sys
import tomllib
import urllib.request
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from knobnet_dashboard.web_files import WebFiles
from tests.support.checkout import copy_of_repository
from tests.support.system import System

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
UNUSED = {line for line in (ROOT / "scripts/unused_libraries.txt").read_text().splitlines() if line[:1].isalpha()}
OFFLINE_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*words, cwd=None):
    return subprocess.run(list(map(str, words)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed(requirements):
    """The installed distributions that these requirements bring in, without those that `make run` leaves out."""
    found, waiting = {}, [(Requirement(text), {""}) for text in requirements]
    while waiting:
        requirement, extras = waiting.pop()
        applies = not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in extras)
        applies = applies and canonicalize_name(requirement.name) not in UNUSED
        if applies and (key := (requirement.name, frozenset(requirement.extras))) not in found:
            found[key] = distribution(requirement.name)
            waiting += [(Requirement(text), {"", *requirement.extras}) for text in found[key].requires or []]
    return list(found.values())


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return copy_of_repository(tmp_path_factory.mktemp("repository"))


@pytest.mark.parametrize(("source", "broker"), [("wheel", "mosquitto"), ("git", "embedded")])
def test_an_installed_knobnet_runs(repository, tmp_path, source, broker):
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/*/site-packages")
    for library in needed(PROJECT["dependencies"]):  # linked, not downloaded
        for name in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (packages / name).exists():
                (packages / name).symlink_to(library.locate_file(name))
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)  # by way of an sdist
        (what,) = tmp_path.glob("*.whl")
    else:
        what = f"git+{repository.as_uri()}"
    alone = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(*OFFLINE_PIP, "install", *alone, "--no-warn-script-location", "--prefix", home, what)
    python = home / "bin/python"
    assert run(python, "-c", "import knobnet; print(knobnet.__file__)", cwd=tmp_path).startswith(str(packages))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with System(
        tmp_path / "data", broker, program=[python, home / "bin/knobnet"], cwd=tmp_path, env=environment
    ) as system:
        assert system.board("pi").predict([[0, 1]])["ok"]
        page = urllib.request.urlopen(system.links["view"]).read().decode()
        assert f"{WebFiles().path}/pack.js" in page
        assert urllib.request.urlopen(f"{system.url}{WebFiles().path}/pack.js").status == 200


def pins(lock):
    return {(canonicalize_name(each.name), each.specifier) for each in map(Requirement, lock.splitlines())}


def test_a_checkout_on_windows_has_the_same_bytes(repository, tmp_path):
    run("git", "clone", "--quiet", "--config", "core.autocrlf=true", repository, tmp_path)
    names = run("git", "ls-files", "-z", cwd=tmp_path).split("\0")[:-1]
    assert "edge_node/install.sh" in names
    assert [name for name in names if (tmp_path / name).read_bytes() != (repository / name).read_bytes()] == []


def test_the_lock_pins_every_dependency_and_names_no_registry():
    text = (ROOT / "requirements.lock").read_text()
    pinned = {canonicalize_name(Requirement(line).name) for line in text.splitlines()}
    wanted = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]
    assert {canonicalize_name(Requirement(each).name) for each in wanted} <= pinned, "run `make lock`"
    for_running = (ROOT / "requirements-run.lock").read_text()
    assert pins(for_running) <= pins(text), "run `make lock`"
    run_with = {name for name, _ in pins(for_running)}
    assert {canonicalize_name(Requirement(each).name) for each in PROJECT["dependencies"]} <= run_with
    assert not run_with & UNUSED
    assert "://" not in text + for_running
    assert '"resolved"' not in (ROOT / "package-lock.json").read_text()
