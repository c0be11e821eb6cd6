"""The tunnel's near end: a listener of its own, on which nothing is trusted for coming from this computer."""

import asyncio
import contextlib
import ipaddress
import socket
from collections.abc import AsyncIterator, Iterator

import uvicorn
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from knobnet_dashboard.server import server_settings
from knobnet_dashboard.sharing.tunnels import LOOPBACK
from knobnet_dashboard.visitors import FROM_AFAR

_SUBSCRIBER_BITS = 64  # of an IPv6 address. One household has all the addresses that begin alike


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are for the dashboard's main server."""
        yield


@contextlib.asynccontextmanager
async def listening(app: ASGIApp, client_header: str) -> AsyncIterator[int]:
    """Gives the port. Leaving closes every connection that came by it."""

    async def from_afar(scope: Scope, receive: Receive, send: Send) -> None:
        client = _visitor(",".join(Headers(scope=scope).getlist(client_header)).rpartition(",")[2])
        scheme = "https" if scope["type"] == "http" else "wss"
        await app({**scope, "client": (client, 0), "scheme": scheme, FROM_AFAR: True}, receive, send)

    with socket.create_server((LOOPBACK, 0)) as door:
        server = _Server(server_settings(from_afar, lifespan="off", proxy_headers=False))
        serving = asyncio.create_task(server.serve([door]))
        try:
            yield door.getsockname()[1]
        finally:
            server.should_exit = True
            await serving


def _visitor(forwarded: str) -> str:
    """All whose address the far end did not give count as one."""
    try:
        address = ipaddress.ip_address(forwarded.strip())
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), _SUBSCRIBER_BITS), strict=False))
