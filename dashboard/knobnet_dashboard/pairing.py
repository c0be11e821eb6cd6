"""Gives a wired board its account with no secret typed: it shows a code, and the host approves that code.

knobnet_shared/pairing.py describes the exchange.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from knobnet_dashboard.incoming import FORM_BYTES, address_of, body_bytes
from knobnet_dashboard.uplink import Uplink
from knobnet_shared import limits
from knobnet_shared.commands.classroom import AddBoard
from knobnet_shared.names import new_id
from knobnet_shared.pairing import Session, commitment, new_nonce, pairing_code
from knobnet_shared.rates import RateLimit
from knobnet_shared.trust import host_certificate, host_context
from knobnet_shared.views import HOST_BOARD

OPEN_SECONDS = 600
GREETING_SECONDS = 30  # from a board's first request until it has a code
MOST_APPLICANTS = 60
REQUESTS_AT_ONCE = 10  # from one address; then one in five seconds


@dataclass
class Applicant:
    session: Session
    address: str
    expires: float
    nonce: str = field(default_factory=new_nonce)
    name: str = ""
    commitment: str = ""
    code: str = ""
    answer: str = ""  # sealed

    def tell(self, **answer: Any) -> None:
        self.answer = self.answer or self.session.seal(answer)


class Pairing:
    """Lives in memory only: after a restart, pairing is closed and a waiting board is told "expired"."""

    def __init__(self, uplink: Uplink, key_file: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._uplink = uplink
        self._key_file = key_file
        self._clock = clock
        self._closes = 0.0
        self._approving = asyncio.Lock()  # two boards of one name must not be given one id
        self._applicants: dict[str, Applicant] = {}
        self._limit = RateLimit(1 / 5, REQUESTS_AT_ONCE, clock)
        self.public = [
            Route("/api/pair", self._apply, methods=["POST"]),
            Route("/api/pair/{ticket}", self._greet, methods=["POST"]),
            Route("/api/pair/{ticket}", self._poll),
        ]

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._closes - self._clock())

    def open(self) -> None:
        self._closes = self._clock() + OPEN_SECONDS

    def close(self) -> None:
        self._closes = 0
        for applicant in self.waiting():
            applicant.tell(state="denied")

    def waiting(self) -> list[Applicant]:
        everyone = list(self._applicants.values())
        return [one for one in everyone if one.code and not one.answer and one.expires > self._clock()]

    async def answer(self, code: str, room: str | None) -> None:
        """Approve the board that shows this code, or with no room deny it. Does nothing if none is waiting."""
        async with self._approving:
            applicant = next((one for one in self.waiting() if one.code == code), None)
            if applicant and room:
                await self._add_board(applicant, room)
            elif applicant:
                applicant.tell(state="denied")

    async def _add_board(self, applicant: Applicant, room: str) -> None:
        """Its id is a new one, so no board can ask its way into another's account."""
        directory, settings = self._uplink.known(), self._uplink.settings
        taken = {HOST_BOARD, *directory.boards, *(account.username for account in settings.accounts.values())}
        board = new_id(applicant.name, taken, "board")
        account = await self._uplink.give(AddBoard(board, room))
        applicant.expires = self._clock() + OPEN_SECONDS
        applicant.tell(
            state="approved",
            port=settings.boards_port,
            username=account.username,
            password=account.password,
            prefix=settings.prefix,
            instance=directory.instance,
        )

    async def _apply(self, request: Request) -> Response:
        if "origin" in request.headers:  # a page can pass for one of ours by DNS rebinding, but never for a board
            return _error(403, "Only a board can ask to be paired.")
        if not self._uplink.settings.boards_port:
            return _error(409, "Pairing needs Knobnet's own Mosquitto.")
        if not self.seconds_left:
            return _error(403, "Pairing is closed. Open it on the dashboard's Boards page.")
        now = self._clock()
        self._applicants = {ticket: one for ticket, one in self._applicants.items() if one.expires > now}
        unanswered = sum(not one.answer for one in self._applicants.values())
        if unanswered >= MOST_APPLICANTS or not self._limit.allow(address_of(request)):
            return _error(429, "Too many pairing requests. Try again in a moment.")
        ticket, session = secrets.token_urlsafe(24), Session(host_context(self._key_file))
        self._applicants[ticket] = Applicant(session, address_of(request), now + GREETING_SECONDS)
        try:
            session.open(await _sealed_text(request))
            if handshake := session.seal():
                return JSONResponse({"ticket": ticket, "tls": handshake})
        except ValueError:
            pass
        return self._turn_away(ticket)

    async def _greet(self, request: Request) -> Response:
        ticket, text = request.path_params["ticket"], await _sealed_text(request)
        applicant = self._applicant(ticket)
        if applicant is None or applicant.code or not self.seconds_left:
            return JSONResponse({"state": "expired"})
        try:
            message = applicant.session.open(text)
        except ValueError:
            return self._turn_away(ticket)
        match message:
            case {"name": str(name), "commitment": str(promised)} if name.isprintable() and not applicant.commitment:
                applicant.name, applicant.commitment = name[: limits.NAME_LENGTH], promised or "none"
                return JSONResponse({"tls": applicant.session.seal({"nonce": applicant.nonce})})
            case {"nonce": str(nonce)} if commitment(nonce) == applicant.commitment:
                applicant.code = pairing_code(host_certificate(self._key_file), nonce, applicant.nonce)
                applicant.expires = self._closes
                return JSONResponse({"state": "waiting"})
        return self._turn_away(ticket)

    async def _poll(self, request: Request) -> Response:
        """Anyone on the network can see a ticket, but only its board can read the answer."""
        applicant = self._applicant(request.path_params["ticket"])
        if applicant is None:
            return JSONResponse({"state": "expired"})
        return JSONResponse({"tls": applicant.answer} if applicant.answer else {"state": "waiting"})

    def _applicant(self, ticket: str) -> Applicant | None:
        applicant = self._applicants.get(ticket)
        return applicant if applicant and applicant.expires > self._clock() else None

    def _turn_away(self, ticket: str) -> Response:
        self._applicants.pop(ticket, None)
        return _error(400, "This is not how a board pairs. Upgrade Knobnet on the board.")


async def _sealed_text(request: Request) -> object:
    try:
        body = await request.json() if body_bytes(request) <= FORM_BYTES else None
    except (ValueError, RecursionError):
        return None
    return body.get("tls") if isinstance(body, dict) else None


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
