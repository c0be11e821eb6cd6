"""A student's personal code: using it, seeing it on one's own phone, and the host's cards for printing."""

import asyncio
from dataclasses import dataclass

import segno
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guessing import Guesses, has_key, key_for, mark_browser
from knobnet_dashboard.pages import base_of, page, redirect
from knobnet_dashboard.seating import directory_with, hand_over, sign_out
from knobnet_dashboard.site import Site
from knobnet_dashboard.visitors import Visitor
from knobnet_shared.commands.classroom import ComeBack, ListCodes, Seated
from knobnet_shared.errors import KnobnetError

_STATUS = {"forbidden": 404, "busy": 429}
_CHECKS_AT_ONCE = 8  # each counts as a guess while it lasts, so a hall's right codes must take turns


@dataclass(frozen=True)
class Card:
    name: str
    classroom: str
    code: str
    address: str
    url: str

    @property
    def qr_code(self) -> str:
        return segno.make_qr(self.url).svg_data_uri(border=2, light="white", omitsize=True)


class PersonalRoutes:
    def __init__(self, site: Site, guesses: Guesses) -> None:
        self._site, self._uplink, self._guesses = site, site.uplink, guesses
        self._checks = asyncio.Semaphore(_CHECKS_AT_ONCE)
        self.public = [
            Route("/me", self._me),
            Route("/me/{code}", self._me),
            Route("/leave", self._leave, methods=["POST"]),
        ]
        self.for_host = [Route("/cards", self._print)]

    async def come_back(self, request: Request, typed: str) -> Response:
        """The browser is this student's from now on, and nobody else's."""
        try:
            async with self._checks:
                seated = await self._check(request, typed)
        except KnobnetError as error:
            if error.kind in _STATUS:
                return self._ask(request, _STATUS[error.kind], str(error), typed)
            raise
        directory = await directory_with(seated, self._uplink)
        return hand_over(request, sign_out(request, redirect(request, "/play"), directory), directory, seated)

    async def _check(self, request: Request, typed: str) -> Seated:
        if counts := not has_key(request, typed, self._uplink.known()):
            self._guesses.take(request)
        try:
            seated = await self._uplink.ask(ComeBack(typed[:40]))
        except KnobnetError as error:
            if counts and error.kind not in _STATUS:
                self._guesses.give_back(request)
            raise
        if counts:
            self._guesses.give_back(request)
        return seated

    async def _me(self, request: Request) -> Response:
        if typed := request.path_params.get("code") or request.query_params.get("code"):
            return await self.come_back(request, typed)
        directory = self._uplink.known()
        actor = Visitor.of(request, "player").actor(directory)
        if actor is None or "other" in request.query_params:
            return self._ask(request)
        student = directory.students[actor.board or ""]
        if student.classroom != directory.classroom:  # a shared device may be in the hands of the next class
            return page(request, "me.html", name=student.name, classroom=directory.classes[student.classroom])
        address = self._site.public_url or f"{request.url.scheme}://{request.url.netloc}{base_of(request)}"
        (card,) = await self._cards(actor.board, address)
        return page(request, "me.html", name=card.name, card=card)

    async def _leave(self, request: Request) -> Response:
        return sign_out(request, redirect(request, "/join"), self._uplink.known())

    async def _print(self, request: Request) -> Response:
        cards = await self._cards(request.query_params.get("board"), self._site.address())
        cards.sort(key=lambda card: card.name.casefold())
        return page(request, "cards.html", cards=cards, local_only=self._site.local_only)

    async def _cards(self, board: str | None, address: str) -> list[Card]:
        codes, directory = (await self._uplink.ask(ListCodes(board))).codes, self._uplink.known()
        typed, cards = f"{address.removeprefix('http://')}/me", []
        for each, code in codes.items():
            if student := directory.students.get(each):
                url = f"{address}/me/{code}?k={key_for(code, directory)}"
                cards.append(Card(student.name, directory.classes[student.classroom], code, typed, url))
        return cards

    def _ask(self, request: Request, status: int = 200, problem: str = "", typed: str = "") -> Response:
        return mark_browser(request, page(request, "personal.html", status, problem=problem, typed=typed))
