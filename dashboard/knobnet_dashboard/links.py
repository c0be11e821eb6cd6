"""What a host, play or view link opens."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guard import address_of
from knobnet_dashboard.pages import notice, page, redirect, remember
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import Visitor, find_link, host_cookie, seat_cookie
from knobnet_shared.commands.classroom import RevokeLink, TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit

SEATS_AT_ONCE = 200  # from one address; then one a second


class Seating:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self._limit = RateLimit(1, SEATS_AT_ONCE)

    async def take(self, request: Request, command: TakeSeat, response: Response) -> Response:
        """Take a seat, and have `response` hand it to the browser."""
        if not self._limit.allow(address_of(request)):
            raise KnobnetError("Too many people have joined from this address. Try again in a moment.", "busy")
        token = (await self._uplink.give(command)).token
        return remember(request, response, seat_cookie(self._uplink.known(), command.link), token)


class LinkRoutes:
    def __init__(self, uplink: Uplink, seating: Seating) -> None:
        self._uplink = uplink
        self._seating = seating
        self.public = [
            Route("/h/{token}", self._host),
            Route("/p/{token}", self._play_link),
            Route("/play", self._play),
            Route("/v/{token}", self._view),
        ]
        self.for_host = [Route("/renew", self._renew, methods=["POST"])]

    async def _host(self, request: Request) -> Response:
        token = request.path_params["token"]
        return self._admit_host(request, token) if find_link(self._uplink.known(), "host", token) else _unknown(request)

    async def _renew(self, request: Request) -> Response:
        """Replace the host link. Every other browser loses it; this one gets the new cookie."""
        directory = self._uplink.known()
        revoke = RevokeLink(request.cookies[host_cookie(directory)])
        renewed = await self._uplink.give(revoke, Visitor.of(request, "host").actor(directory))
        return self._admit_host(request, renewed.token or "")

    def _admit_host(self, request: Request, token: str) -> Response:
        return remember(request, redirect(request, "/host/"), host_cookie(self._uplink.known()), token, "/host")

    async def _play_link(self, request: Request) -> Response:
        directory, token = self._uplink.known(), request.path_params["token"]
        if not find_link(directory, "player", token):
            return _unknown(request)
        response = page(request, "live.html", door=f"p/{token}")
        if Visitor.of(request, "player").actor(directory):
            return response
        return await self._seating.take(request, TakeSeat(link=token), response)

    async def _play(self, request: Request) -> Response:
        seated = Visitor.of(request, "player").actor(self._uplink.known())
        return page(request, "live.html", door="play") if seated else redirect(request, "/join")

    async def _view(self, request: Request) -> Response:
        if not Visitor.of(request, "viewer").actor(self._uplink.known()):
            return _unknown(request)
        return page(request, "live.html", door=f"v/{request.path_params['token']}")


def _unknown(request: Request) -> Response:
    return notice(request, 404, "This link does not work", "It was revoked, or mistyped. Ask the host for a new one.")
