"""The join page: the code, then a name and a team."""

import hashlib
import secrets
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knobnet_dashboard.guessing import Guesses, has_key, key_for, mark_browser
from knobnet_dashboard.incoming import FORM_BYTES, body_bytes
from knobnet_dashboard.pages import notice, page, redirect
from knobnet_dashboard.personal import PersonalRoutes
from knobnet_dashboard.site import Site
from knobnet_dashboard.visitors import FROM_AFAR, Visitor, find_link, same_secret
from knobnet_shared import limits
from knobnet_shared.commands.classroom import SetHomework, TakeSeat
from knobnet_shared.errors import KnobnetError
from knobnet_shared.messages import encode
from knobnet_shared.views import Directory, StudentEntry


class JoinRoutes:
    def __init__(self, site: Site, guesses: Guesses, personal: PersonalRoutes) -> None:
        self._site, self._uplink, self._guesses, self._personal = site, site.uplink, guesses, personal
        self.public = [
            Route("/", self._home),
            Route("/join", self._start),
            Route("/join", self._take_seat, methods=["POST"]),
            Route("/j/{code}", self._start),
        ]

    async def _home(self, request: Request) -> Response:
        student = self._student(request)
        class_is_on = student and student.classroom == self._uplink.known().classroom
        return redirect(request, "/play") if class_is_on else await self._start(request)

    async def _start(self, request: Request) -> Response:
        directory = self._uplink.known()
        typed = request.path_params.get("code") or request.query_params.get("code", "")
        if len(_plain(typed)) == limits.PERSONAL_CODE_LENGTH:
            return await self._personal.come_back(request, typed)
        if (seat := Visitor.of(request, "player").actor(directory)) and seat.classroom == directory.classroom:
            if typed and directory.students[seat.board or ""].homework:
                with suppress(KnobnetError):  # their page offers it again
                    await self._uplink.give(SetHomework(False), seat)
            return redirect(request, "/play")
        if not typed:
            return self._ask_code(request)
        if has_key(request, directory.code, directory):
            self._guesses.forgive_typos(request)
            return self.ask_name(request)
        try:
            self._guesses.take(request)
        except KnobnetError as error:
            return self._ask_code(request, 429, str(error))
        if not same_secret(_plain(typed), _plain(directory.code)):
            self._guesses.note_typo(request)
            return self._ask_code(
                request, 404, "That is not the code of the class that is on. Look at the host's screen."
            )
        self._guesses.give_back(request)
        self._guesses.forgive_typos(request)
        return self.ask_name(request)

    async def _take_seat(self, request: Request) -> Response:
        if body_bytes(request) > FORM_BYTES:
            return notice(request, 413, "That is too long", f"A name has at most {limits.NAME_LENGTH} characters.")
        form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
        directory = self._uplink.known()
        if (student := self._student(request)) and student.classroom == directory.classroom:
            return redirect(request, "/play")
        link = form["link"] if find_link(directory, "player", form.get("link")) else ""
        if not link and not same_secret(form.get("key"), key_for(directory.code, directory)):
            return self._ask_code(request, 403, "The code has changed. Look at the host's screen.")
        name, team = form.get("name", "").strip(), form.get("team") or None
        once = hashlib.sha256(encode([form.get("once") or secrets.token_hex(), name])).hexdigest()
        command = TakeSeat(name, team, link or None)
        try:
            if FROM_AFAR in request.scope:
                return self._site.admissions.apply(request, command, once)
            return await self._site.seating.take(request, command, redirect(request, "/play"), once)
        except KnobnetError as error:
            return self.ask_name(request, link, 400, str(error), name)

    def _student(self, request: Request) -> StudentEntry | None:
        directory = self._uplink.known()
        seat = Visitor.of(request, "player").actor(directory)
        return directory.students[seat.board or ""] if seat else None

    def _ask_code(self, request: Request, status: int = 200, problem: str = "") -> Response:
        values = {"digits": _plain(self._uplink.known().code).isdigit(), "student": self._student(request)}
        return mark_browser(request, page(request, "code.html", status, problem=problem, **values))

    def ask_name(
        self, request: Request, link: str = "", status: int = 200, problem: str = "", name: str = ""
    ) -> Response:
        """The form carries on what has let the visitor this far: a play link's token, or else the join code's key."""
        directory = self._uplink.known()
        if directory.locked:
            return self._ask_code(
                request, 403, "The class is locked. Ask the host to let you in, then reload this page."
            )
        proof = ("link", link) if link else ("key", key_for(directory.code, directory))
        teams = {} if FROM_AFAR in request.scope else _teams(directory)
        values = {"proof": proof, "once": secrets.token_hex(16), "teams": teams}
        shown = {"longest": limits.NAME_LENGTH, "student": self._student(request)}
        return page(request, "name.html", status, problem=problem, name=name, **values, **shown)


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()


def _teams(directory: Directory) -> dict[str, tuple[str, int]]:
    """The rooms on offer, each with its name and size."""
    rooms = [board.room for board in directory.boards.values() if board.online]
    offered = (room for room in directory.rooms.values() if room.joinable and directory.joining == "pick")
    return {room.id: (room.name, rooms.count(room.id)) for room in offered}
