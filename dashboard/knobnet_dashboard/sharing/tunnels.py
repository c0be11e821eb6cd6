"""The programs that give a local port an HTTPS address."""

import asyncio
import contextlib
import http.client
import json
import re
import shutil
import socket
import tempfile
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from knobnet_dashboard.sharing.leftover import note_program
from knobnet_shared.errors import KnobnetError
from knobnet_shared.reach import Reach
from knobnet_shared.settings import DataFolder

LOOPBACK = "127.0.0.1"
_ASKING_SECONDS = 0.5
_PATIENCE_SECONDS = 40  # cloudflared tries again by itself, but for ever if its tunnel has expired
_LONGEST_PROBLEM = 200

# Told the address when the tunnel is open, and None when it has dropped.
Report = Callable[[str | None], None]


class Tunnel(ABC):
    program: str
    missing: str  # what to say if it is not installed
    client_header: str  # whose last entry the far end sets to the visitor's address

    def __init__(self, data: DataFolder) -> None:
        self._data = data

    def find(self) -> str:
        if path := shutil.which(self.program):
            return path
        raise KnobnetError(self.missing)

    @abstractmethod
    async def carry(self, port: int, report: Report) -> str:
        """Keep the tunnel open for as long as it lasts, and then say why it has ended."""

    @contextlib.asynccontextmanager
    async def _running(self, *arguments: str) -> AsyncIterator[AsyncIterator[str]]:
        """Gives the lines that the program prints."""
        pipes = asyncio.subprocess
        process = await asyncio.create_subprocess_exec(
            self.find(), *arguments, stdin=pipes.DEVNULL, stdout=pipes.PIPE, stderr=pipes.STDOUT
        )

        async def lines() -> AsyncIterator[str]:
            while process.stdout and (line := await process.stdout.readline()):
                yield "".join(filter(str.isprintable, line.decode(errors="replace")))[:_LONGEST_PROBLEM]

        try:
            note_program(self._data, process.pid)
            yield lines()
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


class OwnServer(Tunnel):
    """`ssh -R`. It asks nothing, so the server's key must be known and one's own accepted."""

    program = "ssh"
    missing = "Sharing through your own server needs ssh. Install the OpenSSH client."
    client_header = "x-forwarded-for"
    _OPTIONS = (
        "BatchMode=yes",
        "ExitOnForwardFailure=yes",
        "ConnectTimeout=10",
        "ServerAliveInterval=5",
        "ServerAliveCountMax=3",
        "ControlPath=none",
    )
    _CHATTER = ("debug", "OpenSSH", "Authenticated", "Transferred", "Bytes per second")

    def __init__(self, data: DataFolder, server: str, server_port: int) -> None:
        super().__init__(data)
        self._server, self._server_port = server, server_port

    async def carry(self, port: int, report: Report) -> str:
        options = [word for option in self._OPTIONS for word in ("-o", option)]
        forward, problem = f"{LOOPBACK}:{self._server_port}:{LOOPBACK}:{port}", "ssh has ended."
        async with self._running("-v", "-N", *options, "-R", forward, self._server) as lines:
            async for line in lines:
                if "remote forward success" in line:
                    report(f"https://{self._server.partition('@')[2].lower()}")
                elif line and not line.startswith(self._CHATTER):
                    problem = line
        return problem


class QuickTunnel(Tunnel):
    """Cloudflare's, which needs no account. Its state is asked of cloudflared's own status server."""

    program = "cloudflared"
    missing = "Sharing needs cloudflared, which is not installed, or a server of your own."
    client_header = "cf-connecting-ip"

    async def carry(self, port: int, report: Report) -> str:
        with socket.create_server((LOOPBACK, 0)) as probe:
            status_port = probe.getsockname()[1]
        with tempfile.TemporaryDirectory() as folder:
            settings = Path(folder) / "config.yml"  # the user's own might name a tunnel, which rules a quick one out
            settings.write_text("no-autoupdate: true\n", encoding="utf-8")
            words = ["--config", str(settings), "--metrics", f"{LOOPBACK}:{status_port}"]
            async with self._running("tunnel", *words, "--url", f"http://{LOOPBACK}:{port}") as lines:
                watchers = [asyncio.create_task(each) for each in (_last_of(lines), self._follow(status_port, report))]
                try:
                    return await next(asyncio.as_completed(watchers))
                finally:
                    for watcher in watchers:
                        watcher.cancel()

    async def _follow(self, status_port: int, report: Report) -> str:
        clock = asyncio.get_running_loop().time
        last_open = clock()
        while clock() < last_open + _PATIENCE_SECONDS:
            address = await asyncio.to_thread(_address_if_ready, status_port)
            last_open = clock() if address else last_open
            report(address)
            await asyncio.sleep(_ASKING_SECONDS)
        return "Cloudflare cannot be reached."


def tunnel_for(data: DataFolder, reach: Reach) -> Tunnel:
    return OwnServer(data, reach.server, reach.server_port) if reach.server else QuickTunnel(data)


async def _last_of(lines: AsyncIterator[str]) -> str:
    last = "cloudflared has ended."
    async for line in lines:
        last = line or last
    return last


def _address_if_ready(status_port: int) -> str | None:
    def ask(path: str) -> tuple[int, bytes]:
        with contextlib.closing(http.client.HTTPConnection(LOOPBACK, status_port, timeout=2)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

    with contextlib.suppress(OSError, http.client.HTTPException, ValueError):
        match ask("/ready")[0], json.loads(ask("/quicktunnel")[1]):
            case http.HTTPStatus.OK, {"hostname": str(name)} if re.fullmatch(r"[a-z0-9.-]+", name):
                return f"https://{name}"
    return None
