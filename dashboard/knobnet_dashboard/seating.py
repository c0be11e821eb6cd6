"""Taking a seat, and the cookies that hold seats."""

import asyncio
import contextlib

from starlette.requests import Request
from starlette.responses import Response

from knobnet_dashboard.incoming import address_of
from knobnet_dashboard.pages import base_of, remember
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import seat_cookie, seat_cookies
from knobnet_shared.commands.classroom import Seated, TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Directory

SEATS_AT_ONCE = 600  # from one address, which a whole hall may share; then one a second
SEAT_COOKIE_DAYS = 365  # from the last visit
_LISTING_SECONDS = 5


class Seating:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self._limit = RateLimit(1, SEATS_AT_ONCE)

    async def take(self, request: Request, command: TakeSeat, response: Response, key: str = "") -> Response:
        """Take a seat, and have `response` hand it to the browser. The same `key` gets the same seat."""
        if not self._limit.allow(address_of(request)):
            raise KnobnetError("Too many people have joined from this address. Try again in a moment.", "busy")
        try:
            seated = await self._uplink.ask(command, key=key)
        except KnobnetError:
            self._limit.spend(address_of(request), -1)
            raise
        return hand_over(request, response, await directory_with(seated, self._uplink), seated)


async def directory_with(seated: Seated, uplink: Uplink) -> Directory:
    """Waits until the seat is listed. In a crowd, the next directory to arrive may be older than the seat."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_LISTING_SECONDS):
            while seated.token not in uplink.known().seats:
                await uplink.changed()
    return uplink.known()


def hand_over(request: Request, response: Response, directory: Directory, seated: Seated) -> Response:
    return remember(request, response, seat_cookie(directory, seated.classroom), seated.token, days=SEAT_COOKIE_DAYS)


def keep_seats(request: Request, response: Response, directory: Directory) -> Response:
    for name, token in seat_cookies(directory, request.cookies).items():
        if token in directory.seats:
            remember(request, response, name, token, days=SEAT_COOKIE_DAYS)
    return response


def sign_out(request: Request, response: Response, directory: Directory) -> Response:
    for name in seat_cookies(directory, request.cookies):
        response.delete_cookie(name, f"{base_of(request)}/")
    return response
