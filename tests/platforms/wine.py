"""Wine 10, in a Debian of its own. Each command has its own mount namespace, so no mount is left behind."""

import os
import subprocess
from contextlib import contextmanager

from tests.platforms.tools import FOLDER, run, wine_root

PREFIX = FOLDER / "wine-prefix"
_ENTER = """
root=$1; shared=$2; shift 2
for folder in /dev /proc /etc/ssl/certs "$shared"; do
    mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
done
cp /etc/resolv.conf /etc/hosts "$root/etc"
exec chroot "$root" env --chdir="$PWD" "$@"
"""
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PIP_FIND_LINKS")} | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # Python's own C runtime, and no offer to download Mono
    "LC_ALL": "C.UTF-8",
}


def inside(*words):
    """The command that runs these words in Wine's Debian, from a folder under FOLDER."""
    return ["unshare", "--mount", "sh", "-ec", _ENTER, "sh", str(wine_root()), str(FOLDER), *map(str, words)]


def wine(*words, cwd=FOLDER):
    return run(*inside("wine", *words), cwd=cwd, env=ENVIRONMENT)


@contextmanager
def wine_running():
    """Wine's own services start here, as they would otherwise hold the first command's output open."""
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    PREFIX.mkdir(parents=True, exist_ok=True)
    try:
        for words in (["wineserver", "--persistent"], ["wine", "wineboot"]):
            subprocess.run(inside(*words), cwd=FOLDER, env=ENVIRONMENT, check=True, **quiet)
        yield
    finally:
        subprocess.run(inside("wineserver", "--kill"), cwd=FOLDER, env=ENVIRONMENT, **quiet)


def share(folder):
    """Make a folder a network share, and return its UNC path."""
    link = PREFIX / "dosdevices/unc/school/teachers"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    return r"\\school\teachers"
