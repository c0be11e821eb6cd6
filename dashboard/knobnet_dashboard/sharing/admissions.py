"""Newcomers who come through the tunnel wait here until the host lets them in."""

import itertools
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guard import address_of
from knobnet_dashboard.pages import notice, page, redirect, remember
from knobnet_dashboard.seating import Seating
from knobnet_dashboard.uplink import Uplink
from knobnet_shared.commands.classroom import TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name
from knobnet_shared.rates import RateLimit

MOST_WAITING = 400
REQUESTS_AT_ONCE = 200  # from one address, which a whole school may share; then one in five seconds
ABSENT_SECONDS = 600  # a page that has not asked for this long is forgotten
_COOKIE = "knobnet-waiting"


@dataclass
class Newcomer:
    number: int
    command: TakeSeat
    classroom: str
    seen: float
    admitted: bool | None = None


class Admissions:
    """Lives in memory only. Until one is admitted, the service knows nothing of them."""

    def __init__(self, uplink: Uplink, seating: Seating, clock: Callable[[], float] = time.monotonic) -> None:
        self._uplink, self._seating, self._clock = uplink, seating, clock
        self._newcomers: dict[str, Newcomer] = {}  # by ticket
        self._numbers = itertools.count(time.time_ns() // 1_000_000)  # none that a page has from before a restart
        self._limit = RateLimit(1 / 5, REQUESTS_AT_ONCE, clock)
        self.route = Route("/wait", self._wait)

    def waiting(self) -> list[Newcomer]:
        return [one for one in self._present().values() if one.admitted is None]

    def answer(self, numbers: Collection[int], admit: bool) -> None:
        for one in self.waiting():
            if one.number in numbers:
                one.admitted = admit

    def apply(self, request: Request, command: TakeSeat, ticket: str) -> Response:
        clean_name(command.name)
        if ticket not in self._present():
            if len(self.waiting()) >= MOST_WAITING or not self._limit.allow(address_of(request)):
                raise KnobnetError("Too many people are waiting. Try again in a moment.", "busy")
            self._newcomers.pop(request.cookies.get(_COOKIE, ""), None)
            classroom = self._uplink.known().classroom
            self._newcomers[ticket] = Newcomer(next(self._numbers), command, classroom, self._clock())
        return remember(request, redirect(request, "/wait"), _COOKIE, ticket, days=1)

    async def _wait(self, request: Request) -> Response:
        ticket = request.cookies.get(_COOKIE, "")
        one = self._present().get(ticket)
        if one is None:
            return redirect(request, "/join")
        if one.admitted is False:
            return notice(request, 403, "Not this time", "The host has not let you in.")
        if one.admitted is None:
            one.seen, text = self._clock(), "The host has to let you in. Keep this page open."
            return page(request, "notice.html", title="Nearly there", text=text, retry=True)
        response = await self._seating.take(request, one.command, redirect(request, "/play"), ticket)
        self._newcomers.pop(ticket, None)
        return response

    def _present(self) -> dict[str, Newcomer]:
        classroom, since = self._uplink.known().classroom, self._clock() - ABSENT_SECONDS
        kept = self._newcomers.items()
        self._newcomers = {ticket: one for ticket, one in kept if one.classroom == classroom and one.seen > since}
        return self._newcomers
