"""Who is asking. The address decides the role, so one browser can be host, player and viewer in three tabs.

    /host/...        the host, by the host cookie
    /p/<token>/...   a player, by a seat cookie, however the seat was taken
    /play/...        the same
    /v/<token>/...   a viewer

Browsers share cookies between the ports of one machine, so their names hold the database's instance.
"""

import re
import secrets
from dataclasses import dataclass
from typing import Self

from starlette.requests import HTTPConnection

from knobnet_shared.commands import Actor
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM, Directory, Link, Role

FROM_AFAR = "knobnet-from-afar"  # in the scope of a request that came through the tunnel


def host_cookie(directory: Directory) -> str:
    return f"knobnet-{directory.instance}-host"


def seat_cookie(directory: Directory, classroom: str) -> str:
    """One for each class, since classes share devices."""
    return f"knobnet-{directory.instance}-seat-{classroom}"


def seat_cookies(directory: Directory, cookies: dict[str, str]) -> dict[str, str]:
    pattern = seat_cookie(directory, "[a-z0-9]+")
    return {name: token for name, token in cookies.items() if re.fullmatch(pattern, name)}


def same_secret(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())


def find_link(directory: Directory, role: Role, token: str | None) -> Link | None:
    return next((link for link in directory.links if link.role == role and same_secret(token, link.token)), None)


def host_actor(directory: Directory) -> Actor:
    board = directory.boards.get(HOST_BOARD)
    return Actor("host", room=board.room if board else MAIN_ROOM, board=HOST_BOARD)


@dataclass(frozen=True)
class Visitor:
    """What a request showed. What that is worth is asked of each new directory, since links are revoked."""

    role: Role
    token: str | None
    cookies: dict[str, str]
    from_afar: bool

    @classmethod
    def of(cls, connection: HTTPConnection, role: Role) -> Self:
        return cls(role, connection.path_params.get("token"), connection.cookies, FROM_AFAR in connection.scope)

    def actor(self, directory: Directory) -> Actor | None:
        if self.role == "host":
            is_host = find_link(directory, "host", self.cookies.get(host_cookie(directory)))
            return host_actor(directory) if is_host else None
        board = self._seat(directory)
        if self.role == "viewer":
            link = find_link(directory, "viewer", self.token)
            classroom = directory.classroom
            return Actor("viewer", link.room, link.contest, board, classroom, self.from_afar) if link else None
        if board is None:
            return None
        room = directory.boards[board].room if board in directory.boards else None
        return Actor("player", room, board=board, classroom=directory.students[board].classroom)

    def _seat(self, directory: Directory) -> str | None:
        """A contestant's comes first, then one of the present class, then the newest."""

        def rank(board: str) -> tuple[bool, bool]:
            sealed = board in directory.boards and directory.rooms[directory.boards[board].room].sealed
            return sealed, directory.students[board].classroom == directory.classroom

        tokens = reversed(seat_cookies(directory, self.cookies).values())
        return max(filter(None, map(directory.seats.get, tokens)), key=rank, default=None)
