"""Installs the programs that the tests drive, where apt can do so without a password. Otherwise it says how."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from knobnet.launcher.mosquitto import find_mosquitto
from tests.support.browser import find_chromium

# Each program's Debian package.
PACKAGES = {
    "caddy": "caddy",
    "git": "git",
    "ip": "iproute2",
    "nginx": "nginx",
    "node": "nodejs",
    "npm": "npm",
    "nsenter": "util-linux",
    "ssh": "openssh-client",
    "sshd": "openssh-server",
    "systemd-analyze": "systemd",
}
UNITS = {"caddy": "caddy", "mosquitto": "mosquitto", "nginx": "nginx", "openssh-server": "ssh"}  # of the servers


def missing_packages() -> list[str]:
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/sbin"])
    found = {package: shutil.which(program, path=path) for program, package in PACKAGES.items()}
    found |= {"mosquitto": find_mosquitto(), "chromium": find_chromium()}
    return [package for package, program in found.items() if not program]


def as_root() -> list[str] | None:
    """The words to put before a command, if there are any that need no password."""
    if os.geteuid() == 0:
        return []
    can_sudo = shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0
    return ["sudo", "-n"] if can_sudo else None


def install(root: list[str], packages: list[str]) -> None:
    print("Installing", *packages, flush=True)
    apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"])
    subprocess.run([*apt, "install", "--yes", "--no-install-recommends", *packages])
    # Debian starts a server as it installs it. The tests run their own, so leave no port open.
    if (servers := [UNITS[name] for name in packages if name in UNITS]) and Path("/run/systemd/system").exists():
        subprocess.run([*root, "systemctl", "disable", "--now", *servers])


def main() -> None:
    if sys.platform != "linux":
        sys.exit("The tests need Linux, for its network namespaces. Use WSL, or a virtual machine with Debian.")
    if (missing := missing_packages()) and shutil.which("apt-get") and (root := as_root()) is not None:
        install(root, missing)
    if missing := missing_packages():
        sys.exit(f"The tests need more programs. On Debian or Ubuntu, run:\n  sudo apt install {' '.join(missing)}")


if __name__ == "__main__":
    main()
