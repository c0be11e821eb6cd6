"""What these checks need, each set up once in the folder that PLATFORMS names."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from scripts.install_test_tools import as_root, install

FOLDER = Path(os.environ.get("PLATFORMS", ".platforms")).resolve()


def run(*words, **how):
    """Returns what it has printed."""
    how = {"stdin": subprocess.DEVNULL, "text": True, "errors": "replace"} | how
    done = subprocess.run(list(map(str, words)), capture_output=True, **how)
    assert done.returncode == 0, f"{words} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def from_debian(program, package):
    if not shutil.which(program) and shutil.which("apt-get") and (root := as_root()) is not None:
        install(root, [package])
    assert shutil.which(program), f"This check needs {program}: sudo apt install {package}"
    return shutil.which(program)


@contextmanager
def _whole_or_gone(folder):
    FOLDER.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def from_conda(name, *wanted):
    if not (folder := FOLDER / name).exists():
        assert shutil.which("micromamba"), "This check needs micromamba on the path."
        with _whole_or_gone(folder):
            run("micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", *wanted)
    return folder


def newest_programs():
    return from_conda("conda", "micropython", "mosquitto")


def _debootstrap(folder, release, *options):
    assert os.geteuid() == 0, "This check makes a Debian of its own, which only root may."
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    run(from_debian("debootstrap", "debootstrap"), *options, release, folder, *mirrors[:1])


def wine_root():
    """Debian 12's Wine 8 is too old for Python."""
    if not (folder := FOLDER / "wine-root").exists():
        with _whole_or_gone(folder):
            _debootstrap(folder, "trixie", "--include=wine,wine64")
    return folder


def windows_python():
    folder = from_conda("win-python", "--platform", "win-64", "python=3.12")
    (folder / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # it does not work under Wine, and Python can do without
    return folder / "python.exe"


def arm_root():
    """The packages are only unpacked, so nothing of ARM's runs, and the kernel need not know of qemu."""
    if not (folder := FOLDER / "arm-root").exists():
        with _whole_or_gone(folder):
            _debootstrap(folder, "bookworm", "--foreign", "--arch=armel", "--variant=minbase", "--include=python3")
            for package in folder.glob("var/cache/apt/archives/*.deb"):
                files = run("dpkg-deb", "--fsys-tarfile", package, text=False, errors=None)
                subprocess.run(["tar", "-x", "--keep-directory-symlink", "-C", folder], input=files, check=True)
    return folder
