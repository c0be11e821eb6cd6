"""A tunnel's far end on loopback: a real sshd, and Caddy with the manual's Caddyfile."""

import getpass
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psutil
import trustme

from knobnet.launcher.ports import claim_port, is_listening
from knobnet.launcher.processes import kill_all
from tests.support.browser import CLASSROOM
from tests.support.waiting import wait_for

MANUAL = Path(__file__).parents[2] / "docs" / "sharing.md"


def find(program):
    path = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin")
    assert path, f"{program} is not installed. `make test` says how to get it."
    return path


def with_program(folder, name, script):
    """An environment in which that name runs the script."""
    (folder / name).write_text(script)
    (folder / name).chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}


class OwnServer(ExitStack):
    """`environment` has an ssh that knows only this server, and `arguments` share through it."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._sshd = folder, None
        self._ssh_port, self._tunnel_port, self.https_port = (claim_port(self, "test", 0) for _ in range(3))
        self.arguments = ["--share", f"{getpass.getuser()}@{CLASSROOM}", "--share-port", self._tunnel_port]
        for key in ("host", "user"):
            subprocess.run([find("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "known").write_text(f"[127.0.0.1]:{self._ssh_port} {(folder / 'host.pub').read_text()}")
        (folder / "ssh_config").write_text(
            f"HostName 127.0.0.1\nPort {self._ssh_port}\nIdentityFile {folder}/user\nIdentitiesOnly yes\n"
            f"UserKnownHostsFile {folder}/known\n"
        )
        self.environment = with_program(folder, "ssh", f'#!/bin/sh\nexec {find("ssh")} -F {folder}/ssh_config "$@"\n')
        self._start_caddy()
        self.callback(self.cut)
        self.mend()

    def mend(self):
        folder = self._folder
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self._ssh_port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
            "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        )
        self._sshd = subprocess.Popen([find("sshd"), "-D", "-e", "-f", folder / "sshd_config"])
        wait_for(lambda: is_listening(self._ssh_port), what="sshd")

    def cut(self):
        if self._sshd and self._sshd.poll() is None:
            sshd = psutil.Process(self._sshd.pid)
            kill_all([sshd, *sshd.children(recursive=True)])
            self._sshd.wait()

    def _start_caddy(self):
        folder = self._folder
        trustme.CA().issue_cert(CLASSROOM).private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
        site = re.search(r"class\.example\.org \{.*?\}", MANUAL.read_text(), re.DOTALL)[0]
        own = f"https://{CLASSROOM}:{self.https_port} {{\nbind 127.0.0.1\ntls {folder}/site.pem {folder}/site.pem"
        site = site.replace("class.example.org {", own).replace("8600", str(self._tunnel_port))
        overall = "admin off\nauto_https off\nservers {\nprotocols h1 h2\n}"  # the port's claim holds its UDP twin
        (folder / "Caddyfile").write_text(f"{{\n{overall}\n}}\n{site}\n")
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        caddy = self.enter_context(subprocess.Popen([find("caddy"), "run"], cwd=folder, env=homes))
        self.callback(caddy.kill)
        wait_for(lambda: is_listening(self.https_port), what="Caddy")
