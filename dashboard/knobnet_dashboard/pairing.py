"""Gives a wired board its account with no secret typed: it shows a code, and the host approves that code."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from knobnet_dashboard.guard import FORM_BYTES, address_of, body_bytes
from knobnet_dashboard.uplink import Uplink
from knobnet_shared import limits
from knobnet_shared.commands.classroom import AddBoard
from knobnet_shared.names import new_id
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import HOST_BOARD

OPEN_SECONDS = 600
MOST_APPLICANTS = 60
REQUESTS_AT_ONCE = 10  # from one address; then one in five seconds


@dataclass
class Applicant:
    name: str
    address: str
    code: str
    expires: float
    answer: dict[str, Any] = field(default_factory=lambda: {"state": "waiting"})


class Pairing:
    """Lives in memory only: after a restart, pairing is closed and a waiting board is told "expired"."""

    def __init__(self, uplink: Uplink, clock: Callable[[], float] = time.monotonic) -> None:
        self._uplink = uplink
        self._clock = clock
        self._closes = 0.0
        self._approving = asyncio.Lock()  # two boards of one name must not be given one id
        self._applicants: dict[str, Applicant] = {}
        self._limit = RateLimit(1 / 5, REQUESTS_AT_ONCE, clock)
        self.public = [Route("/api/pair", self._apply, methods=["POST"]), Route("/api/pair/{ticket}", self._poll)]

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._closes - self._clock())

    def open(self) -> None:
        self._closes = self._clock() + OPEN_SECONDS

    def close(self) -> None:
        self._closes = 0
        for applicant in self.waiting():
            applicant.answer = {"state": "denied"}

    def waiting(self) -> list[Applicant]:
        everyone = list(self._applicants.values())
        return [one for one in everyone if one.answer["state"] == "waiting" and one.expires > self._clock()]

    async def answer(self, code: str, room: str | None) -> None:
        """Approve the board that shows this code, or with no room deny it. Does nothing if none is waiting."""
        async with self._approving:
            applicant = next((one for one in self.waiting() if one.code == code), None)
            if applicant and room:
                await self._add_board(applicant, room)
            elif applicant:
                applicant.answer = {"state": "denied"}

    async def _add_board(self, applicant: Applicant, room: str) -> None:
        """Its id is a new one, so no board can ask its way into another's account."""
        directory, settings = self._uplink.known(), self._uplink.settings
        taken = {HOST_BOARD, *directory.boards, *(account.username for account in settings.accounts.values())}
        board = new_id(applicant.name, taken, "board")
        account = await self._uplink.give(AddBoard(board, room))
        applicant.expires = self._clock() + OPEN_SECONDS
        applicant.answer = {
            "state": "approved",
            "board": board,
            "port": settings.port,
            "username": account.username,
            "password": account.password,
            "prefix": settings.prefix,
            "instance": directory.instance,
        }

    async def _apply(self, request: Request) -> Response:
        if "origin" in request.headers:  # a page can pass for one of ours by DNS rebinding, but never for a board
            return _error(403, "Only a board can ask to be paired.")
        if not self.seconds_left:
            return _error(403, "Pairing is closed. Open it on the dashboard's Boards page.")
        now = self._clock()
        self._applicants = {ticket: one for ticket, one in self._applicants.items() if one.expires > now}
        if len(self.waiting()) >= MOST_APPLICANTS or not self._limit.allow(address_of(request)):
            return _error(429, "Too many pairing requests. Try again in a moment.")
        with contextlib.suppress(ValueError, RecursionError):
            match await request.json() if body_bytes(request) <= FORM_BYTES else None:
                case {"name": str(name)} if name.isprintable():
                    return self._enrol(name[: limits.NAME_LENGTH], address_of(request))
        return _error(400, 'Send JSON such as {"name": "kitchen-pi"}.')

    def _enrol(self, name: str, address: str) -> Response:
        shown = {one.code for one in self.waiting()}
        code = secrets.choice([code for code in map(str, range(1000, 10_000)) if code not in shown])
        ticket = secrets.token_urlsafe(24)
        self._applicants[ticket] = Applicant(name, address, code, self._closes)
        return JSONResponse({"code": code, "ticket": ticket})

    async def _poll(self, request: Request) -> Response:
        ticket = request.path_params["ticket"]
        applicant = self._applicants.get(ticket)
        if applicant is None or applicant.expires <= self._clock():
            return JSONResponse({"state": "expired"})
        if applicant.answer["state"] != "waiting":
            del self._applicants[ticket]
        return JSONResponse(applicant.answer)


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
