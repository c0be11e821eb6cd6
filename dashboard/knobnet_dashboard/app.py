"""Every route of the dashboard, in one place."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router, request_response
from starlette.types import Lifespan

from knobnet_dashboard.guard import SameOrigin
from knobnet_dashboard.guessing import Guesses
from knobnet_dashboard.handouts import Handouts
from knobnet_dashboard.host.app import FRONTEND_SETTINGS, host_app
from knobnet_dashboard.host_gate import HostGate
from knobnet_dashboard.join import JoinRoutes
from knobnet_dashboard.links import LinkRoutes
from knobnet_dashboard.live import LiveRoutes
from knobnet_dashboard.pages import notice, redirect
from knobnet_dashboard.personal import PersonalRoutes
from knobnet_dashboard.relay import Relay
from knobnet_dashboard.site import Site
from knobnet_dashboard.site_feeds import view_makers
from knobnet_shared.errors import KnobnetError


def build(site: Site) -> Starlette:
    uplink = site.uplink
    relay = Relay(uplink, view_makers(site))
    live, guesses = LiveRoutes(site, relay), Guesses()
    personal = PersonalRoutes(site, guesses)
    join = JoinRoutes(site, guesses, personal)
    links = LinkRoutes(uplink, site.seating, join.ask_name)
    streamlit = host_app(site)
    streamlit_lifespan = streamlit.lifespan()

    async def health(_request: Request) -> Response:
        return JSONResponse({"ready": uplink.ready}, 200 if uplink.ready else 503)

    async def not_the_host(request: Request) -> Response:
        uplink.known()
        text = "Open the host link. It opens when you stop and start Knobnet, and `knobnet status` prints it."
        return notice(request, 403, "This page is for the host", text)

    async def to_host(request: Request) -> Response:
        return redirect(request, "/host/")

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with uplink.running(relay), streamlit_lifespan(app), site.sharing.running(from_afar):
            refreshing = asyncio.create_task(relay.keep_refreshing())
            yield
            refreshing.cancel()

    host_routes = [*links.for_host, *personal.for_host, *Handouts(uplink).for_host, FRONTEND_SETTINGS]
    for_host = Router([*host_routes, Mount("", streamlit)])
    for_guests: list[BaseRoute] = [
        site.files.route,
        *links.public,
        *personal.public,
        *join.public,
        *live.under("/play", "player"),
        *live.under("/p/{token}", "player"),
        *live.under("/v/{token}", "viewer"),
    ]
    routes: list[BaseRoute] = [
        *for_guests,
        Route("/api/health", health),
        links.host_link,
        *site.pairing.public,
        *live.under("/host", "host"),
        Route("/host", to_host),
        Mount("/host", HostGate(for_host, uplink, request_response(not_the_host))),
    ]
    from_afar = _app(site, [*for_guests, *site.admissions.routes], lambda: site.sharing.reach.address)
    return _app(site, routes, lambda: site.public_url, lifespan)


def _app(
    site: Site,
    routes: list[BaseRoute],
    public_url: Callable[[], str | None],
    lifespan: Lifespan[Starlette] | None = None,
) -> Starlette:
    app = Starlette(
        routes=[Mount(site.base, routes=routes)] if site.base else routes,
        middleware=[Middleware(SameOrigin, public_url)],
        exception_handlers={KnobnetError: _explain},
        lifespan=lifespan,
    )
    app.state.base, app.state.files = site.base, site.files
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, KnobnetError) and error.kind in ("unreachable", "unanswered"):
        return notice(request, 503, "One moment", f"{error} This page tries again by itself.")
    return notice(request, 409, "That did not work", str(error))
