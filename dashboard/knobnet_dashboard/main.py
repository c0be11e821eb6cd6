"""Runs the dashboard."""

import gc
import sys

import uvicorn

from knobnet_dashboard.app import build
from knobnet_dashboard.site import Site
from knobnet_shared import limits
from knobnet_shared.settings import DataFolder

_PING_SECONDS = 10


def serve(data: DataFolder, host: str, port: int, public_url: str | None = None) -> None:
    """Block until SIGINT or SIGTERM. `public_url` is a reverse proxy's address; its path is the sub-path."""
    sys.setswitchinterval(0.001)  # a Streamlit page being built must not hold up a knob for the default 5 ms
    app = build(Site(data.read_broker(), host, port, public_url))
    gc.freeze()  # or each full collection walks all of Streamlit's modules, while the phones wait
    gc.set_threshold(2000, 10, 100)  # in a hall it still takes long, so it comes only after much has piled up
    uvicorn.run(
        app,
        host=host,
        port=port,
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
    )
