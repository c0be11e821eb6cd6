"""Makes .venv, with the locked versions. When that is done already, it needs no network.

`--dev` adds what the tests and linters need. This file must start on old Pythons too, to find a newer one.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# The Pythons 3.x for which every locked library has a wheel. `make platforms` checks these against the lock.
PYTHONS = {
    ("Windows", "amd64"): range(11, 16),
    ("Windows", "arm64"): range(12, 16),
    ("Darwin", "arm64"): range(11, 16),
    ("Darwin", "x86_64"): range(11, 15),
    ("Linux", "x86_64"): range(11, 16),
    ("Linux", "aarch64"): range(11, 16),
}
DEVELOPMENT_PYTHONS = range(11, 15)
OLDEST_MACOS = (12, 0)
OLDEST_GLIBC = (2, 28)

_DESCRIBE = "import sys, sysconfig as s; print(sys.version_info[1], s.get_platform(), s.get_config_var('SOABI'))"


def output_of(*command: str | Path) -> str | None:
    """None if it fails, or does not start."""
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    except OSError:
        return None
    return None if done.returncode else done.stdout


def fitting_pythons(development: bool) -> range:
    """A computer that is not listed may still have wheels from elsewhere, as a 32-bit Raspberry Pi does."""
    listed = PYTHONS.get((platform.system(), platform.machine().lower()), DEVELOPMENT_PYTHONS)
    return DEVELOPMENT_PYTHONS if development else listed


def fits(python: list[str], minors: range) -> bool:
    """There are no wheels for 32-bit Python on Windows, nor for the free-threaded builds, such as cpython-314t."""
    words = (output_of(*python, "-I", "-c", _DESCRIBE) or "").split()
    if len(words) != 3:
        return False
    minor, system, abi = words
    return int(minor) in minors and system != "win32" and f"3{minor}t" not in abi


def find_python(minors: range) -> list[str]:
    """This one, or else the newest on this computer that fits."""
    others = [["py", f"-3.{minor}"] if os.name == "nt" else [f"python3.{minor}"] for minor in reversed(minors)]
    if os.name == "nt":  # asked for a Python that is not there, `py` may download it
        listed = output_of("py", "-0") or ""
        others = [python for python in others if python[1][1:] in listed]
    for python in [[sys.executable], *others]:
        if fits(python, minors):
            return python
    sys.exit(f"Install the standard 64-bit Python 3.{minors[-1]}, from python.org or your system, and run this again.")


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def why_not_installed() -> str:
    macos, (library, glibc) = numbers(platform.mac_ver()[0]), platform.libc_ver()
    if macos and macos < OLDEST_MACOS:
        return f"Install macOS {OLDEST_MACOS[0]} or newer, which Knobnet's libraries need, and run this again."
    if library == "glibc" and numbers(glibc) < OLDEST_GLIBC:
        return "Install a newer Linux, such as Debian 12 or Ubuntu 24.04: Knobnet's libraries do not run on this one."
    if platform.system() == "Linux" and library != "glibc":
        return "Install a Linux with glibc, such as Debian or Ubuntu: Knobnet's libraries need it."
    narrow = platform.system() == "Linux" and sys.maxsize < 2**32  # a 32-bit Raspberry Pi OS has a 64-bit kernel
    if narrow or (platform.system(), platform.machine().lower()) not in PYTHONS:
        return "Install a 64-bit Windows, macOS or Linux: Knobnet's libraries are not all made for this system."
    return (
        "The libraries could not be installed, so check the internet connection and the free disk, and run this again."
    )


def create(minors: range) -> None:
    python = find_python(minors)
    if output_of(*python, "-c", "import ensurepip") is None:
        name = "python3" if python == [sys.executable] else python[0]
        sys.exit(f"Install Python's venv module, with `sudo apt install {name}-venv`, and run this again.")
    if Path(sys.prefix) == VENV:  # an activated .venv cannot replace itself
        sys.exit("Run `deactivate`, and then this again, so that .venv can be made anew.")
    shutil.rmtree(VENV, ignore_errors=True)
    if subprocess.run([*python, "-m", "venv", "--clear", str(VENV)]).returncode:
        sys.exit(f"{VENV} could not be made, so stop any Knobnet that runs, delete that folder, and run this again.")


def install(lock: str) -> None:
    """The lock is complete, so pip need not work out what depends on what. Nothing is ever compiled."""
    print("Installing Knobnet's libraries into .venv. This happens once, and needs the internet.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"]
    if subprocess.run([*pip, "--no-deps", "--requirement", lock, "--editable", "."], cwd=ROOT).returncode:
        sys.exit(why_not_installed())


def works() -> bool:
    """It stops working when the Python that made it is upgraded or removed."""
    return output_of(PYTHON, "-I", "-c", "import knobnet, numpy, pydantic_core") is not None


def fingerprint(lock: str) -> str:
    """Changes with the dependencies, and when the checkout is moved."""
    sources = [(ROOT / name).read_bytes() for name in ("pyproject.toml", lock)]
    return hashlib.sha256(b"".join([*sources, bytes(ROOT)])).hexdigest()


def main() -> None:
    development = "--dev" in sys.argv
    locks = {"runtime.stamp": "requirements-run.lock", **({"dev.stamp": "requirements.lock"} if development else {})}
    stamps = {VENV / name: fingerprint(lock) for name, lock in locks.items()}
    if all(stamp.exists() and stamp.read_text() == text for stamp, text in stamps.items()) and works():
        return
    lock, minors = list(locks.values())[-1], fitting_pythons(development)
    reusable = fits([str(PYTHON)], minors) and output_of(PYTHON, "-I", "-c", "import pip") is not None
    if reusable:  # which keeps what its owner has added
        install(lock)
    if not (reusable and works()):
        create(minors)
        install(lock)
    for stamp, text in stamps.items():
        stamp.write_text(text)


if __name__ == "__main__":
    main()
