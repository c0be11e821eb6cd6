"""What stands before all routes: the Origin check, and the safety headers."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from knobnet_dashboard.visitors import FROM_AFAR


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
