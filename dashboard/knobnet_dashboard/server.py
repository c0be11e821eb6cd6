"""How the dashboard's listeners speak HTTP."""

from typing import Any

import uvicorn
from starlette.types import ASGIApp

from knobnet_shared import limits

_PING_SECONDS = 10


def server_settings(app: ASGIApp, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # addresses hold secrets
        server_header=False,
        loop="auto",  # uvloop, but for Windows
        http="h11",  # with httptools, uvicorn would read a request's headers however long they are
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=_PING_SECONDS,
        ws_ping_timeout=2 * _PING_SECONDS,
        timeout_graceful_shutdown=1,
        **more,
    )
