"""Runs Mosquitto, and has it read the password file again whenever that changes."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from importlib.resources import files
from pathlib import Path

from knobnet.launcher.crashes import STOPPED_FROM_OUTSIDE
from knobnet.launcher.mosquitto_plugins import in_form_for
from knobnet.launcher.password_file import PasswordWatch, copy_for_mosquitto, read_entries
from knobnet.launcher.ports import EVERYWHERE, LOOPBACK, is_listening
from knobnet.launcher.rules import own_acl
from knobnet.launcher.run_state import run_folder
from knobnet_shared.errors import KnobnetError
from knobnet_shared.settings import BrokerSettings, DataFolder

HOW_TO_INSTALL = {
    "darwin": "brew install mosquitto",
    "win32": "winget install EclipseFoundation.Mosquitto",
}.get(sys.platform, "sudo apt install mosquitto")

_HANG_UP: int | None = getattr(signal, "SIGHUP", None)
_POLL_SECONDS = 0.03


def find_mosquitto() -> str | None:
    """Its installers put it in folders that are seldom on a user's PATH."""
    folders = ["/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", "/opt/local/sbin"]
    folders += ["/home/linuxbrew/.linuxbrew/sbin", os.environ.get("MOSQUITTO_DIR", "")]
    for programs in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)"))):
        folders.append(str(Path(programs, "mosquitto")))
    return shutil.which("mosquitto", path=os.pathsep.join(filter(None, [os.environ.get("PATH"), *folders])))


def arguments(data: DataFolder) -> list[str]:
    return ["-c", str(run_folder(data) / "mosquitto.conf")]


def configure(data: DataFolder, settings: BrokerSettings) -> None:
    """Write its files. This is done once per start, so that a full disk cannot prevent a restart."""
    address = EVERYWHERE if settings.lan else LOOPBACK
    common = files("knobnet.launcher").joinpath("mosquitto.conf").read_text("utf-8")
    lines = [
        f"listener {settings.tls_port} {address}",  # first, so that it is open by the time that the plain one is
        f"certfile {data.host_key.name}",
        f"keyfile {data.host_key.name}",
        "use_username_as_clientid true",
        f"listener {settings.port} {address}",
        in_form_for(find_mosquitto() or "mosquitto", common),
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        lines.append("user root")  # or it becomes another user first, who may not read the data folder
    (run_folder(data) / "mosquitto.conf").write_text("\n".join(lines) + "\n", "utf-8")
    acl = run_folder(data) / "acl"
    acl.touch(0o600)
    acl.write_text(own_acl(settings), "utf-8")
    copy_for_mosquitto(data, read_entries(data.passwords))


def serve(data: DataFolder) -> None:
    """Return if Mosquitto is stopped from outside, and raise if it crashes."""
    passwords = PasswordWatch(data)
    behind = passwords.changed() and not _copied(data, passwords)
    broker = _start(data)
    try:
        if not behind:
            passwords.mark_loaded()
        while broker.poll() is None:
            behind = passwords.changed() or behind
            if behind and _copied(data, passwords):
                behind = False
                if _HANG_UP:
                    broker.send_signal(_HANG_UP)
                else:  # Windows: every client reconnects by itself
                    _stop(broker)
                    broker = _start(data)
                passwords.mark_loaded()
            time.sleep(_POLL_SECONDS)
    finally:
        _stop(broker)
    if broker.returncode not in STOPPED_FROM_OUTSIDE:
        raise subprocess.CalledProcessError(broker.returncode, "mosquitto")


def _copied(data: DataFolder, passwords: PasswordWatch) -> bool:
    """On a full disk, the broker goes on with the accounts that it has."""
    try:
        copy_for_mosquitto(data, passwords.entries)
    except OSError:
        return False
    return True


def _start(data: DataFolder) -> subprocess.Popen[bytes]:
    port = data.read_broker().port
    command = [find_mosquitto() or "mosquitto", *arguments(data)]
    broker = subprocess.Popen(command, cwd=data.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    last_lines: deque[bytes] = deque(maxlen=2)
    reader = threading.Thread(target=last_lines.extend, args=[broker.stderr], daemon=True)
    reader.start()
    try:
        while broker.poll() is None and not is_listening(port):
            time.sleep(0.01)
    except BaseException:
        _stop(broker)
        raise
    if (broker.returncode or 0) > 0:
        reader.join()
        cause = " ".join(b" ".join(last_lines).decode(errors="replace").split())
        raise KnobnetError(f"Mosquitto could not start on port {port}. {cause}")
    return broker


def _stop(broker: subprocess.Popen[bytes]) -> None:
    broker.kill()  # it stores nothing
    broker.wait()
