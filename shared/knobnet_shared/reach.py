"""How far the dashboard is open. The launcher writes this at its start, and the dashboard from then on."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Self

from knobnet_shared.errors import KnobnetError
from knobnet_shared.files import read_shared, write_atomically
from knobnet_shared.settings import DataFolder

SERVER_PORT = 8600
_SERVER = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}@[A-Za-z0-9][A-Za-z0-9.-]{0,252}")


@dataclass(frozen=True)
class Reach:
    lan: bool = False  # the host has asked the launcher to open the class to the network
    shared: bool = False
    server: str = ""  # USER@HOST. Without one, the tunnel is Cloudflare's
    server_port: int = SERVER_PORT  # where the tunnel begins, on that server's loopback
    address: str | None = None  # the tunnel's newest, also while it is down
    is_open: bool = False
    problem: str | None = None  # why it is down

    @classmethod
    def read(cls, data: DataFolder) -> Self:
        try:
            return cls(**json.loads(read_shared(data.reach_file)))
        except (OSError, ValueError, TypeError):
            return cls()

    def write(self, data: DataFolder) -> None:
        write_atomically(data.reach_file, json.dumps(asdict(self)).encode())


def checked_server(text: str) -> str:
    if text.strip() and not _SERVER.fullmatch(text.strip()):
        raise KnobnetError(f"{text[:80]!r} is not like teacher@class.example.org")
    return text.strip()
