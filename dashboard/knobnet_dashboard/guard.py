"""What stands before the routes: the Origin check and safety headers for all, and the gate before the host's."""

import asyncio
import math
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import FROM_AFAR, Visitor

FORM_BYTES = 4096
_POLICY_VIOLATION = 1008


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def body_bytes(connection: HTTPConnection) -> float:
    """A body of unknown length counts as endless, so that it is never read."""
    headers = connection.headers
    return math.inf if "transfer-encoding" in headers else int(headers.get("content-length", 0))


class SameOrigin:
    """Refuses what another site's page sends, and tells the browser to load nothing from anywhere else.

    A request without an Origin is no page's doing: a link was followed, or a program is asking.
    """

    def __init__(self, app: ASGIApp, public_url: Callable[[], str | None]) -> None:
        self._app, self._public_url = app, public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = HTTPConnection(scope).headers
        origin, public = headers.get("origin"), (self._public_url() or "?").lower()
        if origin is None:
            is_own = True
        elif FROM_AFAR in scope:
            is_own = origin.lower() == public
        else:
            own = headers.get("host", "?").lower(), urlsplit(public).netloc or "?"
            is_own = origin.partition("://")[2].lower() in own
        if not is_own:
            refusal = PlainTextResponse("Another site may not use this dashboard.", 403)
            return await (refusal if scope["type"] == "http" else WebSocketClose())(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = MutableHeaders(scope=message)
                own.setdefault("content-security-policy", content_policy())
                own.setdefault("cache-control", "no-store")
                own["referrer-policy"] = "same-origin"
                own["x-content-type-options"] = "nosniff"
            await send(message)

        return await self._app(scope, receive, send_with_headers)


def content_policy(scripts: str = "") -> str:
    return (
        f"default-src 'self' data: blob:; script-src 'self' {scripts}; style-src 'self' 'unsafe-inline'; "
        "connect-src 'self' data: blob: ws: wss:; "  # to older iPhones, 'self' does not cover a WebSocket
        "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
    )


class HostGate:
    """Lets only the host through, to Streamlit's pages, stream, uploads and media alike."""

    def __init__(self, app: ASGIApp, uplink: Uplink, refusal: ASGIApp) -> None:
        self._app = app
        self._uplink = uplink
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = Visitor.of(HTTPConnection(scope), "host")
        if not self._admits(visitor):
            await (self._refusal if scope["type"] == "http" else WebSocketClose())(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._until_revoked(visitor, scope, receive, send)
        else:

            async def send_with_policy(message: Message) -> None:
                if message["type"] == "http.response.start":  # Streamlit builds code at run time
                    scripts = "blob: 'unsafe-inline' 'unsafe-eval'"
                    MutableHeaders(scope=message)["content-security-policy"] = content_policy(scripts)
                await send(message)

            await self._app(scope, receive, send_with_policy)

    def _admits(self, visitor: Visitor) -> bool:
        return self._uplink.directory is not None and visitor.actor(self._uplink.directory) is not None

    async def _until_revoked(self, visitor: Visitor, scope: Scope, receive: Receive, send: Send) -> None:
        async def close_when_revoked() -> None:
            while self._admits(visitor):
                await self._uplink.changed()
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})

        async def receive_while_admitted() -> Message:
            message = await receive()
            return message if self._admits(visitor) else {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

        async def send_while_admitted(message: Message) -> None:
            if self._admits(visitor):
                await send(message)

        watcher = asyncio.create_task(close_when_revoked())
        try:
            await self._app(scope, receive_while_admitted, send_while_admitted)
        finally:
            watcher.cancel()
