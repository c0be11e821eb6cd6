"""Each computer and Python that we name can install the lock, with nothing to compile."""

import os
import subprocess

import pytest

from scripts.prepare_venv import DEVELOPMENT_PYTHONS, OLDEST_GLIBC, OLDEST_MACOS, PYTHONS, ROOT

MANYLINUX = "manylinux_{}_{}".format(*OLDEST_GLIBC)
TARGETS = {
    ("Windows", "amd64"): "x86_64-pc-windows-msvc",
    ("Windows", "arm64"): "aarch64-pc-windows-msvc",
    ("Darwin", "arm64"): "aarch64-apple-darwin",
    ("Darwin", "x86_64"): "x86_64-apple-darwin",
    ("Linux", "x86_64"): f"x86_64-{MANYLINUX}",
    ("Linux", "aarch64"): f"aarch64-{MANYLINUX}",
}


def missing_wheels(lock, target, minor, folder):
    """uv's words for what is missing, or nothing."""
    computer = ["--python-platform", target, "--python-version", f"3.{minor}", "--target", folder]
    command = ["uv", "pip", "install", "--dry-run", "--no-deps", "--only-binary", ":all:", *computer, "-r", ROOT / lock]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "{}.{}".format(*OLDEST_MACOS)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("computer", PYTHONS, ids="-".join)
def test_every_library_has_a_wheel(computer, tmp_path):
    for minor in PYTHONS[computer]:
        assert not missing_wheels("requirements-run.lock", TARGETS[computer], minor, tmp_path), f"3.{minor}"


def test_the_tools_for_development_have_wheels(tmp_path):
    for minor in DEVELOPMENT_PYTHONS:
        assert not missing_wheels("requirements.lock", TARGETS["Linux", "x86_64"], minor, tmp_path), f"3.{minor}"


def test_a_missing_wheel_is_noticed(tmp_path):
    assert "wheel" in missing_wheels("requirements-run.lock", "i686-pc-windows-msvc", 13, tmp_path)
