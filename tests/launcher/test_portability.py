"""What other systems do differently, as far as Linux can show it. `make platforms` has the rest."""

import sqlite3
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from knobnet_service.store.schema import connect, sqlite_uri
from scripts import prepare_venv

THIS_PYTHON = range(sys.version_info.minor, sys.version_info.minor + 1)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\school\teachers\7 b\knobnet.db", "file:////school/teachers/7%20b/knobnet.db"),
        (r"C:\Users\Zoë\knobnet.db", "file:///C:/Users/Zo%C3%AB/knobnet.db"),
    ],
)
def test_a_database_on_windows_has_a_uri_with_no_host(path, uri):
    assert sqlite_uri(PureWindowsPath(path)) == uri


def test_a_database_opens_in_a_folder_with_any_name(tmp_path):
    (folder := tmp_path / "7b? #1 100%41 é").mkdir()
    with closing(sqlite3.connect(folder / "knobnet.db")) as database:
        database.execute("PRAGMA user_version = 7")
    with closing(connect(folder / "knobnet.db", "ro")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (7,)


def test_a_python_that_does_not_fit_gives_way_to_one_that_does_or_to_one_sentence(tmp_path, monkeypatch):
    name = f"python3.{THIS_PYTHON[0]}"
    (tmp_path / name).symlink_to(sys.executable)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert prepare_venv.find_python(THIS_PYTHON) == [sys.executable]
    with pytest.raises(SystemExit, match=r"^Install the standard 64-bit Python 3\.99, "):
        prepare_venv.find_python(range(98, 100))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    assert prepare_venv.find_python(THIS_PYTHON) == [name]


@pytest.mark.parametrize(
    ("library", "bits", "cure"),
    [("glibc", 32, "Install a 64-bit"), ("", 64, "with glibc"), ("glibc", 64, "check the internet")],
)
def test_a_failed_install_on_an_arm64_kernel_names_the_cure(monkeypatch, library, bits, cure):
    for name, answer in {"system": "Linux", "machine": "aarch64", "libc_ver": (library, "2.36")}.items():
        monkeypatch.setattr(prepare_venv.platform, name, lambda answer=answer: answer)
    monkeypatch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
    assert cure in prepare_venv.why_not_installed()


def test_a_broken_venv_is_made_anew_whatever_its_stamp_says_and_a_failed_install_leaves_none(tmp_path):
    for name in ("scripts/prepare_venv.py", "pyproject.toml", "requirements-run.lock"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((prepare_venv.ROOT / name).read_bytes())
    venv.create(tmp_path / ".venv", symlinks=True)  # it has no libraries, as after an upgrade of Python
    stamp = tmp_path / ".venv/runtime.stamp"
    code = "from prepare_venv import *; print(fingerprint('requirements-run.lock'), end='')"
    stamp.write_bytes(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "scripts"))
    offline = {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": "/dev/null"}
    done = subprocess.run([sys.executable, tmp_path / "scripts/prepare_venv.py"], env=offline, capture_output=True)
    assert done.returncode == 1
    assert b"check the internet connection" in done.stderr.splitlines()[-1]
    assert not stamp.exists()
