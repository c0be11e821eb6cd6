"""Who is asking. The address decides the role, so one browser can be host, player and viewer in three tabs.

    /host/...        the host, by the host cookie
    /p/<token>/...   a player, by the seat cookie of that play link
    /play/...        a player, by the seat cookie that joining gave
    /v/<token>/...   a viewer

Browsers share cookies between the ports of one machine, so their names hold the database's instance.
"""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Self

from starlette.requests import HTTPConnection

from knobnet_shared.commands import Actor
from knobnet_shared.views import HOST_BOARD, MAIN_ROOM, Directory, Link, Role


def host_cookie(directory: Directory) -> str:
    return f"knobnet-{directory.instance}-host"


def seat_cookie(directory: Directory, link: str | None) -> str:
    way = hashlib.sha256(link.encode()).hexdigest()[:8] if link else "join"
    return f"{_seat_cookies(directory)}{way}"


def _seat_cookies(directory: Directory) -> str:
    return f"knobnet-{directory.instance}-seat-"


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

    @classmethod
    def of(cls, connection: HTTPConnection, role: Role) -> Self:
        return cls(role, connection.path_params.get("token"), connection.cookies)

    def actor(self, directory: Directory) -> Actor | None:
        if self.role == "host":
            is_host = find_link(directory, "host", self.cookies.get(host_cookie(directory)))
            return host_actor(directory) if is_host else None
        link = find_link(directory, self.role, self.token)
        if self.role == "viewer":
            return (
                Actor("viewer", link.room, link.contest, self._seat(directory), directory.classroom) if link else None
            )
        board = self._seat(directory)
        if board is None or (self.token and not link):
            return None
        return Actor("player", directory.boards[board].room, board=board, classroom=directory.classroom)

    def _seat(self, directory: Directory) -> str | None:
        """The seat that belongs to this address; but a contestant is a contestant in every tab."""
        seats = {
            name: board
            for name, token in self.cookies.items()
            if name.startswith(_seat_cookies(directory))
            and (board := directory.boards.get(directory.seats.get(token, "")))
        }
        own = seats.get(seat_cookie(directory, self.token))
        for seat in (own, *seats.values()):
            if seat and (room := directory.rooms.get(seat.room)) and room.sealed:
                return seat.id
        return own.id if own else None
