"""Runs the dashboard."""

import gc
import sys

import uvicorn

from knobnet_dashboard.app import build
from knobnet_dashboard.server import server_settings
from knobnet_dashboard.site import Site
from knobnet_shared.settings import DataFolder


def serve(data: DataFolder, host: str, port: int, public_url: str | None = None) -> None:
    """Block until SIGINT or SIGTERM. `public_url` is a reverse proxy's address; its path is the sub-path."""
    sys.setswitchinterval(0.001)  # a Streamlit page being built must not hold up a knob for the default 5 ms
    site = Site(data, host, port, public_url)
    app, control = build(site), site.uplink.control
    gc.freeze()  # or each full collection walks all of Streamlit's modules, while the phones wait
    gc.set_threshold(2000, 10, 100)  # in a hall it still takes long, so it comes only after much has piled up

    async def stop_if_deaf() -> None:
        if control.connection.refused_topics or control.bulk.connection.refused_topics:
            server.should_exit = True

    server = uvicorn.Server(server_settings(app, host=host, port=port, callback_notify=stop_if_deaf, timeout_notify=0))
    server.run()
    control.require_subscriptions()
    if not server.started:
        raise RuntimeError("its web server did not start")
