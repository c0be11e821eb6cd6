"""Newcomers who come through the tunnel wait here until the host lets them in."""

import asyncio
import itertools
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from knobnet_dashboard.incoming import address_of
from knobnet_dashboard.pages import notice, page, redirect, remember
from knobnet_dashboard.seating import directory_with, hand_over
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import find_link
from knobnet_shared.commands.classroom import Seated, TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.names import clean_name
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Directory

MOST_WAITING = 400
REQUESTS_AT_ONCE = 200  # from one address, which a whole school may share; then one in five seconds
ABSENT_SECONDS = 600  # a page that has not asked for this long is forgotten, unless a seat waits for it
_SEATED_TOGETHER = 20
_COOKIE = "knobnet-waiting"


@dataclass
class Newcomer:
    number: int
    ticket: str
    command: TakeSeat
    code: str  # the class's when they came
    classroom: str
    seen: float
    seat: Seated | None = None
    turned_away: bool = False

    @property
    def waits(self) -> bool:
        return not (self.seat or self.turned_away)

    def is_invited(self, directory: Directory) -> bool:
        """Whether the link or the code that they came with still holds."""
        link = self.command.link
        holds = find_link(directory, "player", link) if link else self.code == directory.code
        return bool(holds) and self.classroom == directory.classroom


class Admissions:
    """Lives in memory only. Until one is admitted, the service knows nothing of them."""

    def __init__(self, uplink: Uplink, clock: Callable[[], float] = time.monotonic) -> None:
        self._uplink, self._clock = uplink, clock
        self._newcomers: dict[str, Newcomer] = {}  # by ticket
        self._numbers = itertools.count(time.time_ns() // 1_000_000)  # none that a page has from before a restart
        self._limit = RateLimit(1 / 5, REQUESTS_AT_ONCE, clock)
        self.routes = [Route("/wait", self._wait), Route("/wait/over", self._is_over)]

    def waiting(self) -> list[Newcomer]:
        return [one for one in self._present().values() if one.waits]

    async def answer(self, numbers: Collection[int], admit: bool) -> None:
        """The seats are taken now, as a phone may be asleep. If that is refused, they go on waiting."""
        chosen = [one for one in self.waiting() if one.number in numbers]
        if admit:
            for first in range(0, len(chosen), _SEATED_TOGETHER):
                await asyncio.gather(*map(self._seat, chosen[first : first + _SEATED_TOGETHER]))
        else:
            for one in chosen:
                one.turned_away = True

    def forget_waiting(self) -> None:
        for one in self.waiting():
            del self._newcomers[one.ticket]

    def apply(self, request: Request, command: TakeSeat, ticket: str) -> Response:
        clean_name(command.name)
        if ticket not in self._present():
            if len(self.waiting()) >= MOST_WAITING or not self._limit.allow(address_of(request)):
                raise KnobnetError("Too many people are waiting. Try again in a moment.", "busy")
            known, earlier = self._uplink.known(), self._of(request)
            if earlier and earlier.seat and earlier.command.name == command.name:
                return redirect(request, "/wait")
            self._newcomers.pop(request.cookies.get(_COOKIE, ""), None)
            number, now = next(self._numbers), self._clock()
            self._newcomers[ticket] = Newcomer(number, ticket, command, known.code, known.classroom, now)
        return remember(request, redirect(request, "/wait"), _COOKIE, ticket, days=1)

    async def _seat(self, one: Newcomer) -> None:
        if self._uplink.known().locked:
            raise KnobnetError("The class is locked. Untick Lock on the Class page, and let them in again.")
        one.seat = await self._uplink.ask(one.command, key=str(one.number) + one.ticket[:32])

    async def _wait(self, request: Request) -> Response:
        one = self._of(request)
        if one is None:
            return redirect(request, "/join")
        if one.seat:
            del self._newcomers[one.ticket]
            directory = await directory_with(one.seat, self._uplink)
            return hand_over(request, redirect(request, "/play"), directory, one.seat)
        if one.turned_away:
            return notice(request, 403, "Not this time", "The host has not let you in.")
        return page(request, "waiting.html")

    async def _is_over(self, request: Request) -> Response:
        one = self._of(request)
        return JSONResponse(not (one and one.waits))

    def _of(self, request: Request) -> Newcomer | None:
        directory, one = self._uplink.known(), self._newcomers.get(request.cookies.get(_COOKIE, ""))
        if one is None or not self._stays(one, directory):
            return None
        one.seen = self._clock()
        return one

    def _present(self) -> dict[str, Newcomer]:
        directory = self._uplink.known()
        self._newcomers = {ticket: one for ticket, one in self._newcomers.items() if self._stays(one, directory)}
        return self._newcomers

    def _stays(self, one: Newcomer, directory: Directory) -> bool:
        if one.seat:
            return one.classroom == directory.classroom
        return one.seen > self._clock() - ABSENT_SECONDS and one.is_invited(directory)
