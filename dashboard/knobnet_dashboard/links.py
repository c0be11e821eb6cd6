"""What a host, play or view link opens."""

from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guessing import mark_browser
from knobnet_dashboard.pages import notice, page, redirect, remember
from knobnet_dashboard.seating import Seating, keep_seats
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import FROM_AFAR, Visitor, find_link, host_cookie
from knobnet_shared.commands.classroom import FollowLink, RevokeLink, TakeSeat


class LinkRoutes:
    def __init__(self, uplink: Uplink, seating: Seating, ask_name: Callable[[Request, str], Response]) -> None:
        self._uplink, self._seating, self._ask_name = uplink, seating, ask_name
        self.host_link = Route("/h/{token}", self._host)
        self.public = [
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
        seat = Visitor.of(request, "player").actor(directory)
        if not find_link(directory, "player", token):
            return redirect(request, "/play") if seat else _unknown(request)
        response = page(request, "live.html", door=f"p/{token}")
        if seat is None or seat.classroom != directory.classroom:
            if FROM_AFAR in request.scope:
                return self._ask_name(request, token)
            return await self._seating.take(request, TakeSeat(link=token), response)
        if self._uplink.ready and not directory.problem:
            await self._uplink.ask(FollowLink(seat.board or "", token))
        return keep_seats(request, response, directory)

    async def _play(self, request: Request) -> Response:
        directory = self._uplink.known()
        if not Visitor.of(request, "player").actor(directory):
            return redirect(request, "/join")
        return keep_seats(request, page(request, "live.html", door="play"), directory)

    async def _view(self, request: Request) -> Response:
        if not Visitor.of(request, "viewer").actor(self._uplink.known()):
            return _unknown(request)
        return mark_browser(request, page(request, "live.html", door=f"v/{request.path_params['token']}"))


def _unknown(request: Request) -> Response:
    return notice(request, 404, "This link does not work", "It was revoked, or mistyped. Ask the host for a new one.")
