"""The launcher's side of the password file, which the service writes and the broker reads."""

import contextlib
import re
from pathlib import Path

from knobnet.launcher.run_state import run_folder
from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.passwords import entry, write_passwords
from knobnet_shared.settings import BrokerSettings, DataFolder

_SOUND_ENTRY = re.compile(r"[\w.-]+:\$7\$[1-9]\d{0,5}\$[A-Za-z0-9+/]{16}\$[A-Za-z0-9+/]{86}==", re.ASCII)


def read_entries(path: Path) -> dict[str, str]:
    """Each username's line."""
    try:
        lines = read_shared(path).decode("ascii", errors="replace").splitlines()
    except FileNotFoundError:
        return {}
    return {line.partition(":")[0]: line for line in lines}


def admit_system(data: DataFolder, settings: BrokerSettings) -> None:
    """Let the service log in. It then adds the boards."""
    accounts = settings.accounts.values()
    if not set(read_entries(data.passwords).values()) >= {entry(account) for account in accounts}:
        write_passwords(data.passwords, accounts)


def copy_for_mosquitto(data: DataFolder, entries: dict[str, str]) -> None:
    """From 2.1 on, a bad line or a second one for a user ends Mosquitto at a reload. Its own copy has neither."""
    sound = "".join(f"{line}\n" for line in entries.values() if _SOUND_ENTRY.fullmatch(line))
    write_atomically(run_folder(data) / "passwords", sound.encode(), private=True)


def loaded_entries(data: DataFolder) -> set[str]:
    """The lines that the broker has been given."""
    return set(read_entries(_loaded(data)).values())


class PasswordWatch:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self._file_version: tuple[int, ...] | None = None
        self.entries: dict[str, str] = {}

    def changed(self) -> bool:
        """Read `entries` again if the file was replaced."""
        try:
            stat = self._data.passwords.stat()
            file_version = (stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size)
            if file_version == self._file_version:
                return False
            self.entries = read_entries(self._data.passwords)
        except OSError:  # on Windows, while it is being replaced
            return False
        self._file_version = file_version
        return True

    def mark_loaded(self) -> None:
        with contextlib.suppress(OSError):  # a full disk must not stop the broker
            write_atomically(_loaded(self._data), "\n".join(self.entries.values()).encode(), private=True)


def _loaded(data: DataFolder) -> Path:
    return run_folder(data) / "loaded-passwords"
