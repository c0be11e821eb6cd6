"""Every route of the dashboard, in one place."""

import asyncio
import contextlib
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router, request_response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from knobnet_dashboard.guard import HostGate, SameOrigin
from knobnet_dashboard.guessing import Guesses
from knobnet_dashboard.handouts import Handouts
from knobnet_dashboard.host.app import FRONTEND_SETTINGS, host_app
from knobnet_dashboard.join import JoinRoutes
from knobnet_dashboard.links import LinkRoutes
from knobnet_dashboard.live import LiveRoutes
from knobnet_dashboard.pages import notice, redirect
from knobnet_dashboard.personal import PersonalRoutes
from knobnet_dashboard.relay import Relay
from knobnet_dashboard.seating import Seating
from knobnet_dashboard.site import Site
from knobnet_dashboard.site_feeds import view_makers
from knobnet_shared.errors import KnobnetError


class _WebFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"  # kept, but checked, so an upgrade never mixes versions
        return response


def build(site: Site) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which no browser runs
    mimetypes.add_type("text/css", ".css")
    uplink = site.uplink
    relay = Relay(uplink, view_makers(site))
    seating, live = Seating(uplink), LiveRoutes(site, relay)
    links, guesses = LinkRoutes(uplink, seating), Guesses()
    personal = PersonalRoutes(site, guesses)
    streamlit = host_app(site)
    streamlit_lifespan = streamlit.lifespan()

    async def health(_request: Request) -> Response:
        return JSONResponse({"ready": uplink.ready}, 200 if uplink.ready else 503)

    async def not_the_host(request: Request) -> Response:
        uplink.known()
        text = "Open the host link that `knobnet up` printed. `knobnet status` prints it again."
        return notice(request, 403, "This page is for the host", text)

    async def to_host(request: Request) -> Response:
        return redirect(request, "/host/")

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with uplink.running(relay), streamlit_lifespan(app):
            refreshing = asyncio.create_task(relay.keep_refreshing())
            yield
            refreshing.cancel()

    host_routes = [*links.for_host, *personal.for_host, *Handouts(uplink).for_host, FRONTEND_SETTINGS]
    for_host = Router([*host_routes, Mount("", streamlit)])
    routes: list[BaseRoute] = [
        Route("/api/health", health),
        Mount("/web", GZipMiddleware(_WebFiles(directory=Path(__file__).with_name("web")), compresslevel=6)),
        *links.public,
        *personal.public,
        *JoinRoutes(uplink, seating, guesses, personal).public,
        *site.pairing.public,
        *live.under("/host", "host"),
        *live.under("/play", "player"),
        *live.under("/p/{token}", "player"),
        *live.under("/v/{token}", "viewer"),
        Route("/host", to_host),
        Mount("/host", HostGate(for_host, uplink, request_response(not_the_host))),
    ]
    app = Starlette(
        routes=[Mount(site.base, routes=routes)] if site.base else routes,
        middleware=[Middleware(SameOrigin, site.public_url)],
        exception_handlers={KnobnetError: _explain},
        lifespan=lifespan,
    )
    app.state.base = site.base
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, KnobnetError) and error.kind == "unreachable":
        return notice(request, 503, "One moment", f"{error} This page tries again by itself.")
    return notice(request, 409, "That did not work", str(error))
