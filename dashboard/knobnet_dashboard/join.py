"""The join page: the code, then a name and a team."""

import hmac
import math
import secrets

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guard import FORM_BYTES, address_of, body_bytes
from knobnet_dashboard.links import Seating
from knobnet_dashboard.pages import notice, page, redirect, remember
from knobnet_dashboard.uplink import Uplink
from knobnet_dashboard.visitors import Visitor, same_secret
from knobnet_shared import limits
from knobnet_shared.commands.classroom import TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.rates import RateLimit
from knobnet_shared.views import Directory

BROWSER_GUESSES = 6  # wrong codes at once; then one in ten seconds
ADDRESS_GUESSES = 120  # wrong codes at once; then one in two seconds
_BROWSER_COOKIE = "knobnet-browser"


def join_key(directory: Directory) -> str:
    """Stands for the code in the QR code and on the name form. Too long to guess, so it is never rate-limited."""
    secret = next(link.token for link in directory.links if link.role == "host")
    return hmac.digest(secret.encode(), directory.code.encode(), "sha256")[:8].hex()


class JoinRoutes:
    """Only wrong codes count. One browser runs out long before its address does, which a whole class may share."""

    def __init__(self, uplink: Uplink, seating: Seating) -> None:
        self._uplink = uplink
        self._seating = seating
        self._browsers = RateLimit(1 / 10, BROWSER_GUESSES)
        self._addresses = RateLimit(1 / 2, ADDRESS_GUESSES)
        self.public = [
            Route("/", self._start),
            Route("/join", self._start),
            Route("/join", self._take_seat, methods=["POST"]),
            Route("/j/{code}", self._start),
        ]

    async def _start(self, request: Request) -> Response:
        directory = self._uplink.known()
        typed = request.path_params.get("code") or request.query_params.get("code", "")
        seated = Visitor.of(request, "player").actor(directory)
        if seated:
            return redirect(request, "/play")
        if not typed:
            return self._ask_code(request)
        if same_secret(request.query_params.get("k"), join_key(directory)):
            return self._ask_name(request)
        browser, address = request.cookies.get(_BROWSER_COOKIE, "")[:32], address_of(request)
        if seconds := max(self._browsers.wait(browser) if browser else 0, self._addresses.wait(address)):
            problem = f"Too many wrong codes. Scan the QR code, or try again in {math.ceil(seconds)} s."
            return self._ask_code(request, 429, problem)
        if same_secret(_plain(typed), _plain(directory.code)):
            return self._ask_name(request)
        self._browsers.spend(browser)
        self._addresses.spend(address)
        return self._ask_code(request, 404, "That is not the code. Look at the host's screen.")

    async def _take_seat(self, request: Request) -> Response:
        if body_bytes(request) > FORM_BYTES:
            return notice(request, 413, "That is too long", f"A name has at most {limits.NAME_LENGTH} characters.")
        form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
        directory = self._uplink.known()
        if Visitor.of(request, "player").actor(directory):
            return redirect(request, "/play")
        if not same_secret(form.get("key"), join_key(directory)):
            return self._ask_code(request, 403, "The code has changed. Look at the host's screen.")
        name, team = form.get("name", "").strip(), form.get("team") or None
        try:
            if team and team not in _teams(directory):
                raise KnobnetError("That team cannot be joined now. Pick another.")
            return await self._seating.take(request, TakeSeat(name, team), redirect(request, "/play"))
        except KnobnetError as error:
            return self._ask_name(request, 400, str(error), name)

    def _ask_code(self, request: Request, status: int = 200, problem: str = "") -> Response:
        response = page(
            request, "code.html", status, problem=problem, digits=_plain(self._uplink.known().code).isdigit()
        )
        if _BROWSER_COOKIE in request.cookies:
            return response
        return remember(request, response, _BROWSER_COOKIE, secrets.token_hex(8))

    def _ask_name(self, request: Request, status: int = 200, problem: str = "", name: str = "") -> Response:
        directory = self._uplink.known()
        if directory.locked:
            return notice(request, 403, "The class is locked", "Ask the host to let you in, then reload this page.")
        values = {"key": join_key(directory), "teams": _teams(directory), "longest": limits.NAME_LENGTH}
        return page(request, "name.html", status, problem=problem, name=name, **values)


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()


def _teams(directory: Directory) -> dict[str, tuple[str, int]]:
    """The rooms on offer, each with its name and size."""
    rooms = [board.room for board in directory.boards.values() if board.online]
    offered = (room for room in directory.rooms.values() if room.joinable and directory.joining == "pick")
    return {room.id: (room.name, rooms.count(room.id)) for room in offered}
