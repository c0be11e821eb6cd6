"""The gate before the host's routes."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from knobnet_dashboard.guard import content_policy
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import Visitor

_POLICY_VIOLATION = 1008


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
