"""What a running launcher tells the other commands, through the data folder."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import psutil

from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.settings import DataFolder

VERSION = 1

# `up` and `service` are "main": they own the database. `dashboard` may run beside either.
Slot = Literal["main", "dashboard"]


@dataclass(frozen=True)
class Web:
    """Where a dashboard listens."""

    port: int
    lan: bool = False
    public_url: str | None = None


@dataclass(frozen=True)
class RunState:
    ready: bool = False
    web: Web | None = None
    pid: int = field(default_factory=os.getpid)

    @property
    def alive(self) -> bool:
        try:
            return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        except (psutil.Error, ValueError):
            return False


def run_folder(data: DataFolder) -> Path:
    """Holds only what the next start makes again."""
    return data.root / "run"


def write_state(data: DataFolder, slot: Slot, state: RunState) -> None:
    write_atomically(run_folder(data) / f"{slot}.json", json.dumps({"version": VERSION, **asdict(state)}).encode())


def read_state(data: DataFolder, slot: Slot) -> RunState | None:
    """The last state written, whether or not its launcher still runs."""
    try:
        stored = json.loads(read_shared(run_folder(data) / f"{slot}.json"))
        if stored["version"] != VERSION:
            return None
        return RunState(stored["ready"], stored["web"] and Web(**stored["web"]), stored["pid"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def running(data: DataFolder, slot: Slot) -> RunState | None:
    state = read_state(data, slot)
    return state if state and state.alive else None
